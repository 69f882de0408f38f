package capacitylab.ui.images;

import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.Condition;
import capacitylab.data.DataSplit;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.transform.Degradation;
import capacitylab.format.TextFormats;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.DataSetPickerPane;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.FxImageConverter;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.RunSettingsModel;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.value.ChangeListener;
import javafx.beans.value.ObservableValue;
import javafx.beans.value.WeakChangeListener;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.Separator;
import javafx.scene.image.ImageView;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.controlsfx.control.GridCell;
import org.controlsfx.control.GridView;
import org.jspecify.annotations.Nullable;

/// The Images view, with the data set, condition and degradation on the left, the images in the centre and a summary
/// on the right.
public final class ImagesView extends BorderPane {
    private static final int THUMBNAIL_SIZE = 64;

    private final ImagesModel model;
    private final DataSetSelectionModel data;
    private final FilePicker picker;

    /// Loads thumbnails one at a time, since a thread for each would starve the JavaFX thread.
    private final BackgroundExecutor thumbnailExecutor;

    /// Creates the view, and restores its stored inputs.
    ///
    /// @param trainingBusy whether the Bench is training, when the data set cannot be changed
    public ImagesView(
            DataSetSelectionModel data,
            FilePicker picker,
            ExportController exporter,
            NotificationModel notifications,
            InputStore inputStore,
            RunSettingsModel settingsModel,
            ObservableValue<Boolean> trainingBusy) {
        this.data = data;
        this.picker = picker;
        thumbnailExecutor = BackgroundExecutor.createSerial(notifications::showError);
        model = new ImagesModel(data, settingsModel, notifications);
        inputStore.bind("images.split", model.split);
        inputStore.bind("images.condition", model.condition);
        inputStore.bind("images.strength", model.strength);
        inputStore.bindOptional("images.degradation", Degradation.class, model.degradation);
        var sourceControls = new VBox(
                new DataSetPickerPane(LayoutFactory.createForm(), "images-", data, picker), createImportControls());
        sourceControls.disableProperty().bind(trainingBusy);
        Node sidebar = LayoutFactory.createScrollPane(
                new VBox(sourceControls, new Separator(), createConditionForm(settingsModel)));
        sidebar.getStyleClass().addAll("side", "setup");
        setLeft(sidebar);

        var grid = new GridView<ImagesModel.GridItem>();
        grid.setId("grid");
        grid.setAccessibleText("Images");
        grid.setCellWidth(THUMBNAIL_SIZE + 6);
        grid.setCellHeight(THUMBNAIL_SIZE + 18);
        grid.setHorizontalCellSpacing(3);
        grid.setVerticalCellSpacing(2);
        grid.setCellFactory(_ -> new ThumbnailCell());
        model.items.subscribe(items -> grid.setItems(FXCollections.observableList(items)));
        VBox.setVgrow(grid, Priority.ALWAYS);
        Label countLabel = LabelFactory.createLabel(
                model.items.map(items -> TextFormats.formatCount(items.size()) + " images"), "hint");
        countLabel.setId("shown-images");
        Button exportButton = ControlFactory.createButton(
                "export-grid", "_Export…", () -> exporter.export("images", model.createFigure()));
        exportButton.disableProperty().bind(model.items.map(List::isEmpty));
        HBox toolbar = LayoutFactory.createJustifiedRow(
                ControlFactory.createSegmentedButton(
                        List.of(DataSplit.values()), LabelFactory::formatEnumName, model.split),
                countLabel,
                exportButton);
        toolbar.getStyleClass().addAll("tools", "compact");
        var centreColumn = new VBox(toolbar, grid);
        centreColumn.setMinWidth(0);
        setCenter(centreColumn);
        setRight(new DataSetSummaryPane(model));
    }

    private Node createImportControls() {
        Button removeButton = ControlFactory.createButton("forget-data", "Remove", data::removeSelectedImport);
        LabelFactory.setHelpText(
                removeButton, "Removes the data set from the list and deletes its cache. Your files are not changed.");
        removeButton
                .disableProperty()
                .bind(data.source
                        .isEqualTo(DataSetRepository.BUILT_IN)
                        .or(data.source.isEqualTo(DataSetRepository.CIFAR_10)));
        HBox buttons = LayoutFactory.createRow(
                ControlFactory.createButton(
                        "import-photos",
                        "Import directory…",
                        () -> picker.chooseDirectory("Choose a directory with a subdirectory for each class")
                                .ifPresent(data::importDataSet)),
                ControlFactory.createButton(
                        "import-cifar100",
                        "CIFAR-100…",
                        () -> picker.chooseFile("Choose CIFAR-100's binary or Python archive")
                                .ifPresent(data::importDataSet)),
                removeButton);
        buttons.disableProperty().bind(data.installTask.running);
        Label description = LabelFactory.createParagraph(
                "The directory needs a subdirectory for each class, optionally under train and test. Without those, a fifth of each class is held out for testing.");
        var box = new VBox(buttons, description);
        box.getStyleClass().addAll("section", "compact");
        return box;
    }

    private Node createConditionForm(RunSettingsModel settingsModel) {
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(
                form,
                "Condition",
                ControlFactory.createComboBox(
                        "images-condition", List.of(Condition.values()), Condition::getTitle, model.condition),
                Settings.CONDITION.getHelp());
        LayoutFactory.addRow(
                        form,
                        "Shuffled",
                        ControlFactory.createShuffledFractionSlider("images-share", settingsModel.shuffledFraction),
                        Settings.SHUFFLED_SHARE.getHelp())
                .disableProperty()
                .bind(model.condition.isNotEqualTo(Condition.SHUFFLED_LABELS));
        List<Optional<Degradation>> degradations = Stream.concat(
                        Stream.of(Optional.<Degradation>empty()),
                        Stream.of(Degradation.values()).map(Optional::of))
                .toList();
        LayoutFactory.addRow(
                form,
                "Degradation",
                ControlFactory.createComboBox(
                        "images-degradation",
                        degradations,
                        degradation -> degradation.map(Degradation::getTitle).orElse("None"),
                        model.degradation),
                Settings.DEGRADATION.getHelp());
        LayoutFactory.addRow(
                        form,
                        "Level",
                        ControlFactory.createSlider(
                                "images-level",
                                "Level of degradation",
                                model.strength,
                                model.degradation.flatMap(_ -> model.strength.map(
                                        _ -> TextFormats.formatFixed(model.getDegradationLevel(), 2)))))
                .disableProperty()
                .bind(model.degradation.map(Optional::isEmpty));
        var box = new VBox(form);
        box.getStyleClass().addAll("section", "compact");
        return box;
    }

    private final class ThumbnailCell extends GridCell<ImagesModel.GridItem> {
        private final ImageView imageView = new ImageView();
        private final BackgroundExecutor loadExecutor = thumbnailExecutor.createSibling();
        private final ChangeListener<Object> repaintListener = (_, _, _) -> updateThumbnail();
        private Optional<LabelledThumbnail> loadedThumbnail = Optional.empty();
        private int imageIndex;

        ThumbnailCell() {
            imageView.setFitWidth(THUMBNAIL_SIZE);
            imageView.setFitHeight(THUMBNAIL_SIZE);
            setGraphic(imageView);
            setContentDisplay(ContentDisplay.TOP);
            setGraphicTextGap(1);
            getStyleClass().add("caption");
            LabelFactory.installTooltip(this, () -> isEmpty() ? "" : getItem().getTitle());
            model.strength.addListener(new WeakChangeListener<>(repaintListener));
            model.degradation.addListener(new WeakChangeListener<>(repaintListener));
        }

        @Override
        protected void updateItem(ImagesModel.@Nullable GridItem item, boolean empty) {
            boolean isUnchanged = Objects.equals(item, getItem());
            super.updateItem(item, empty);
            if (!isUnchanged) {
                loadExecutor.runLatest(
                        () -> Optional.ofNullable(item).map(ImagesModel.GridItem::loadThumbnail), thumbnail -> {
                            loadedThumbnail = thumbnail;
                            imageIndex = item == null ? 0 : item.index();

                            updateThumbnail();
                        });
            }
        }

        private void updateThumbnail() {

            imageView.setImage(loadedThumbnail
                    .map(thumbnail -> FxImageConverter.toUpscaledImage(
                            model.applyDegradation(thumbnail, imageIndex), THUMBNAIL_SIZE))
                    .orElse(null));
            setText(loadedThumbnail.map(LabelledThumbnail::getLabel).orElse(""));
        }
    }
}
