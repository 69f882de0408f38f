package capacitylab.ui.bench;

import capacitylab.chart.ImageGridFigure;
import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.ClassSelection;
import capacitylab.data.Condition;
import capacitylab.data.DataSet;
import capacitylab.data.DataSubset;
import capacitylab.data.LabelledImages;
import capacitylab.data.transform.Degradation;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.network.Augmentation;
import capacitylab.network.GraphOptions.InputStage;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import capacitylab.settings.Settings;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.RunSettingsModel;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/// Supplies the first images of each condition, exactly as the next run will receive them, and degraded copies.
final class PreviewModel {
    private static final int LOADED_IMAGE_COUNT = 40;
    private static final int EXPORTED_IMAGE_COUNT = 8;

    /// The settings that select the images.
    private record Selection(
            Optional<DataSet> dataSet,
            ClassSelection classes,
            int imagesPerClass,
            double shuffledFraction,
            long seed) {}

    private record LoadedImages(
            String dataName, long seed, List<String> classNames, Map<Condition, LabelledImages> byCondition) {}

    /// The thumbnails from `firstIndex` on.
    ///
    /// @param originals the natural images without the input stage, which the degradations start from
    private record Page(
            String dataName,
            long seed,
            int firstIndex,
            InputStage inputStage,
            Map<Condition, List<LabelledThumbnail>> thumbnails,
            List<LabelledThumbnail> originals) {}

    private static final Page EMPTY_PAGE = new Page("", 0, 0, InputStage.NONE, Map.of(), List.of());

    final ObjectProperty<Degradation> degradation = new SimpleObjectProperty<>(Degradation.UNIFORM);
    final DoubleProperty strength = new SimpleDoubleProperty(0.4);
    /// Changes whenever any of the undegraded thumbnails changes.
    final ObservableValue<?> imageState;

    private final ObjectProperty<Page> page = new SimpleObjectProperty<>(EMPTY_PAGE);
    private final IntegerProperty firstIndex = new SimpleIntegerProperty();

    PreviewModel(DataSetSelectionModel data, RunSettingsModel settingsModel, NotificationModel notifications) {
        imageState = page;
        var loadedImages = new SimpleObjectProperty<Optional<LoadedImages>>(Optional.empty());
        var loadExecutor = new BackgroundExecutor(notifications::showError);
        data.dataSet
                .flatMap(dataSet -> settingsModel.shuffledFraction.flatMap(
                        fraction -> settingsModel.draftSettings.map(run -> new Selection(
                                dataSet,
                                run.get(Settings.CLASSES),
                                run.getImagesPerClass(),
                                fraction.doubleValue(),
                                run.getSeed()))))
                .subscribe(selection -> loadExecutor.runLatest(() -> loadImages(selection), loadedImages::set));

        // The executor is serial, so that it skips the positions that a slider has already left.
        BackgroundExecutor renderExecutor = BackgroundExecutor.createSerial(notifications::showError);
        Runnable render = () -> {
            Optional<LoadedImages> images = loadedImages.get();
            InputRenderer renderer = InputRenderer.of(settingsModel.draftSettings.get());
            int index = firstIndex.get();
            renderExecutor.runLatest(
                    () -> images.map(source -> renderPage(source, renderer, index))
                            .orElse(EMPTY_PAGE),
                    page::set);
        };
        Stream.of(loadedImages, firstIndex, settingsModel.draftSettings.map(InputRenderer::of))
                .forEach(input -> input.subscribe((_, _) -> render.run()));
    }

    double getDegradationLevel() {
        return degradation.get().computeLevel(strength.get());
    }

    String getDataName() {
        return page.get().dataName;
    }

    void skipImages(int count) {
        firstIndex.set(firstIndex.get() + count);
    }

    /// Returns the augmentation, blur and noise that the thumbnails show, or empty text if there are none.
    String describeInputStage() {
        InputStage stage = page.get().inputStage;
        return Stream.of(
                        stage.augmentation() == Augmentation.NONE
                                ? ""
                                : stage.augmentation().getKeyword() + " augmentation",
                        stage.blur() == 0
                                ? ""
                                : Settings.INPUT_BLUR.describeValue(TextFormats.formatNumber(stage.blur())),
                        stage.noise() == 0
                                ? ""
                                : Settings.INPUT_NOISE.describeValue(TextFormats.formatNumber(stage.noise())))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(", "));
    }

    /// Returns up to `count` images as the network receives them; none while no data set is open.
    List<LabelledThumbnail> getThumbnails(Condition condition, int count) {
        return page.get().thumbnails.getOrDefault(condition, List.of()).stream()
                .limit(count)
                .toList();
    }

    List<LabelledThumbnail> createDegradedThumbnails(int count) {
        List<LabelledThumbnail> naturalImages =
                page.get().originals.stream().limit(count).toList();
        var randomKeys = new RunRandomKeys(page.get().seed);
        return IntStream.range(0, naturalImages.size())
                .mapToObj(i -> new LabelledThumbnail(
                        naturalImages.get(i).getLabel(),
                        degradation
                                .get()
                                .degradeImage(
                                        naturalImages.get(i).getValues(),
                                        getDegradationLevel(),
                                        randomKeys.getDegradationKey(page.get().firstIndex + i))))
                .toList();
    }

    ImageGridFigure createFigure() {
        var rows = new ArrayList<ImageGridFigure.Row>();
        for (Condition condition : Condition.values()) {
            rows.add(new ImageGridFigure.Row(
                    condition.getTitle() + (describeInputStage().isEmpty() ? "" : ", with " + describeInputStage()),
                    getThumbnails(condition, EXPORTED_IMAGE_COUNT)));
        }
        rows.add(new ImageGridFigure.Row(
                degradation.get().getTitle() + ", level " + TextFormats.formatNumber(getDegradationLevel()),
                createDegradedThumbnails(EXPORTED_IMAGE_COUNT)));
        return new ImageGridFigure("Data: " + getDataName() + ", seed " + page.get().seed, rows);
    }

    /// Loads the preview images, limiting the images per class to what the data set can supply. If the settings
    /// require more, or a class that it lacks, no run can start, and the control bar shows the error.
    private static Optional<LoadedImages> loadImages(Selection selection) {
        return selection
                .dataSet
                .flatMap(dataSet -> selectClasses(dataSet, selection.classes))
                .map(data -> {
                    var images = new EnumMap<Condition, LabelledImages>(Condition.class);
                    for (Condition condition : Condition.values()) {
                        images.put(
                                condition,
                                DataSubset.createPreview(
                                        data,
                                        Math.min(selection.imagesPerClass, data.getMaxImagesPerClass()),
                                        condition,
                                        selection.shuffledFraction,
                                        new RunRandomKeys(selection.seed),
                                        LOADED_IMAGE_COUNT));
                    }
                    return new LoadedImages(data.getName(), selection.seed, data.getClassNames(), images);
                });
    }

    private static Optional<DataSet> selectClasses(DataSet dataSet, ClassSelection classes) {
        try {
            return Optional.of(classes.applyTo(dataSet));
        } catch (UserFacingException _) {
            return Optional.empty();
        }
    }

    private static Page renderPage(LoadedImages source, InputRenderer renderer, int firstIndex) {
        LabelledImages naturalImages = Objects.requireNonNull(source.byCondition.get(Condition.NATURAL));
        int imageCount = naturalImages.getImageCount();
        List<Integer> indices = IntStream.range(0, imageCount == 0 ? 0 : EXPORTED_IMAGE_COUNT)
                .mapToObj(i -> (firstIndex + i) % imageCount)
                .toList();
        RandomKey pageKey = new RunRandomKeys(source.seed).getTrainingNoiseKey(firstIndex);
        var thumbnails = new EnumMap<Condition, List<LabelledThumbnail>>(Condition.class);
        source.byCondition.forEach((condition, images) -> thumbnails.put(
                condition,
                indices.stream()
                        .map(index ->
                                renderer.renderImage(images, index, source.classNames, pageKey.deriveChild(index)))
                        .toList()));
        return new Page(
                source.dataName,
                source.seed,
                firstIndex,
                renderer.stage(),
                thumbnails,
                indices.stream()
                        .map(index -> LabelledThumbnail.readImage(naturalImages, index, source.classNames))
                        .toList());
    }
}
