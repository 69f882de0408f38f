package capacitylab.ui.images;

import capacitylab.chart.ImageGridFigure;
import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.Condition;
import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.DataWarnings;
import capacitylab.data.ImageSource;
import capacitylab.data.LabelledImages;
import capacitylab.data.TrainTestDuplicate;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.data.transform.Degradation;
import capacitylab.format.TextFormats;
import capacitylab.random.RunRandomKeys;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.RunSettingsModel;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/// Holds the displayed images of the selected data set, and a summary of that data set.
final class ImagesModel {
    static final int ALL_CLASSES = -1;
    private static final int EXPORTED_IMAGE_COUNT = 32;

    /// One image in the grid.
    record GridItem(DataSet data, DataSplit split, LabelledImages images, int index) {
        LabelledThumbnail loadThumbnail() {
            return LabelledThumbnail.readImage(images, index, data.getClassNames());
        }

        String getTitle() {
            return images.getImages() instanceof ImageSource.RandomPixels
                    ? "random pixels " + index
                    : data.getImageTitle(new DataSet.SplitIndex(split, index));
        }
    }

    record ClassCount(int label, String name, int trainingCount, int testCount) {}

    final ObjectProperty<DataSplit> split = new SimpleObjectProperty<>(DataSplit.TRAINING);
    final ObjectProperty<Condition> condition = new SimpleObjectProperty<>(Condition.NATURAL);
    final ObjectProperty<Optional<Degradation>> degradation = new SimpleObjectProperty<>(Optional.empty());
    final DoubleProperty strength = new SimpleDoubleProperty(0.4);
    final IntegerProperty selectedLabel = new SimpleIntegerProperty(ALL_CLASSES);
    final ObjectProperty<List<GridItem>> items = new SimpleObjectProperty<>(List.of());
    final ObservableList<ClassCount> classes = FXCollections.observableArrayList();
    final ObservableList<String> rejectedFiles = FXCollections.observableArrayList();
    final ObservableList<String> duplicates = FXCollections.observableArrayList();
    final StringProperty warnings = new SimpleStringProperty("");
    final StringProperty duplicatesTitle = new SimpleStringProperty("");

    private final DataSetSelectionModel data;
    private final RunSettingsModel settingsModel;
    private final BackgroundExecutor listExecutor;
    private final BackgroundExecutor duplicateExecutor;

    ImagesModel(DataSetSelectionModel data, RunSettingsModel settingsModel, NotificationModel notifications) {
        this.data = data;
        this.settingsModel = settingsModel;
        listExecutor = new BackgroundExecutor(notifications::showError);
        duplicateExecutor = new BackgroundExecutor(notifications::showError);
        data.dataSet.subscribe(this::updateSummary);
        Stream.<ObservableValue<?>>of(data.dataSet, split, condition, selectedLabel, settingsModel.shuffledFraction)
                .forEach(input -> input.subscribe((_, _) -> reloadItems()));
        settingsModel.settings.subscribe((oldSettings, newSettings) -> {
            if (oldSettings.getSeed() != newSettings.getSeed()) {
                reloadItems();
            }
        });
        reloadItems();
    }

    double getDegradationLevel() {
        return degradation.get().orElse(Degradation.UNIFORM).computeLevel(strength.get());
    }

    LabelledThumbnail applyDegradation(LabelledThumbnail thumbnail, int index) {
        return degradation
                .get()
                .map(type -> new LabelledThumbnail(
                        thumbnail.getLabel(),
                        type.degradeImage(
                                thumbnail.getValues(),
                                getDegradationLevel(),
                                createRandomKeys().getDegradationKey(index))))
                .orElse(thumbnail);
    }

    ImageGridFigure createFigure() {
        String title = condition.get().getTitle()
                + degradation
                        .get()
                        .map(type -> ", " + type.getTitle().toLowerCase(Locale.ROOT) + " at "
                                + TextFormats.formatNumber(getDegradationLevel()))
                        .orElse("");
        return new ImageGridFigure(
                "Data: %s, %s images, seed %s"
                        .formatted(
                                items.get().getFirst().data.getName(),
                                split.get().getKeyword(),
                                createRandomKeys().seed()),
                ImageGridFigure.splitIntoRows(
                        title,
                        items.get().stream()
                                .limit(EXPORTED_IMAGE_COUNT)
                                .map(item -> applyDegradation(item.loadThumbnail(), item.index))
                                .toList(),
                        8));
    }

    private RunRandomKeys createRandomKeys() {
        return new RunRandomKeys(settingsModel.settings.get().getSeed());
    }

    private void reloadItems() {
        Optional<DataSet> openDataSet = data.dataSet.get();
        DataSplit selectedSplit = split.get();
        Condition selectedCondition = condition.get();
        double shuffledFraction = settingsModel.shuffledFraction.get();
        int labelFilter = selectedLabel.get();
        RunRandomKeys randomKeys = createRandomKeys();
        listExecutor.runLatest(
                () -> openDataSet
                        .map(dataSet -> {
                            LabelledImages images = DataSubset.streamSplit(
                                    dataSet, selectedSplit, selectedCondition, shuffledFraction, randomKeys);
                            return IntStream.range(0, images.getImageCount())
                                    .filter(index ->
                                            labelFilter == ALL_CLASSES || images.getLabel(index) == labelFilter)
                                    .mapToObj(index -> new GridItem(dataSet, selectedSplit, images, index))
                                    .toList();
                        })
                        .orElse(List.of()),
                items::set);
    }

    private void updateSummary(Optional<DataSet> openDataSet) {
        classes.clear();
        selectedLabel.set(ALL_CLASSES);
        duplicates.clear();
        warnings.set(
                String.join("\n", openDataSet.map(DataWarnings::collectWarnings).orElse(List.of())));
        rejectedFiles.setAll(openDataSet.stream()
                .flatMap(dataSet -> dataSet.getRejectedFiles().stream())
                .map(rejectedFile -> rejectedFile.file() + ": " + rejectedFile.reason())
                .toList());
        openDataSet.ifPresent(dataSet -> {
            int[] trainingCounts = dataSet.countImagesByClass(DataSplit.TRAINING);
            int[] testCounts = dataSet.countImagesByClass(DataSplit.TEST);
            classes.add(new ClassCount(
                    ALL_CLASSES,
                    "All classes",
                    Arrays.stream(trainingCounts).sum(),
                    Arrays.stream(testCounts).sum()));
            classes.addAll(IntStream.range(0, trainingCounts.length)
                    .mapToObj(i -> new ClassCount(i, dataSet.getClassNames().get(i), trainingCounts[i], testCounts[i]))
                    .toList());
        });
        // The built-in data set is not searched, since rendering all of its images would take CPU time from
        // training.
        Optional<DataSet> storedDataSet = openDataSet.filter(dataSet -> !(dataSet instanceof SyntheticDataSet));
        duplicatesTitle.set(storedDataSet.isPresent() ? "Looking for duplicates…" : "");
        duplicateExecutor.runLatest(
                () -> storedDataSet.map(TrainTestDuplicate::findDuplicates).orElse(List.of()), duplicatePairs -> {
                    duplicates.setAll(duplicatePairs.stream()
                            .map(duplicate -> duplicate.test() + " = " + duplicate.training())
                            .toList());
                    duplicatesTitle.set(
                            storedDataSet.isPresent()
                                    ? "Test images also in training: " + TextFormats.formatCount(duplicatePairs.size())
                                    : "");
                });
    }
}
