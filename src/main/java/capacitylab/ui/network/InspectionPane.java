package capacitylab.ui.network;

import atlantafx.base.theme.Styles;
import capacitylab.data.DataSplit;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.evaluation.InspectionRequest;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.model.TrainedModel;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.RunStatus;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.FigureView;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.OpenedRun;
import capacitylab.ui.state.RunRow;
import capacitylab.ui.state.TrainingService;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javafx.beans.property.IntegerProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.Separator;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.apache.commons.lang3.StringUtils;

/// Shows a run's filters, receptive fields, feature maps, signal-to-noise ratios and confusion matrix, and lets the
/// user export or reuse its weights.
public final class InspectionPane extends BorderPane {
    private final InspectionModel model;
    private final DataSetRepository repository;
    private final ExportController exporter;

    /// Creates the pane, and restores its stored inputs.
    ///
    /// @param usePretrainedRun receives the directory of a finished run from whose weights the next runs should
    ///     start
    public InspectionPane(
            HistoryModel history,
            DataSetRepository repository,
            TrainingService worker,
            ExportController exporter,
            NotificationModel notifications,
            InputStore inputStore,
            Consumer<Path> usePretrainedRun) {
        this.repository = repository;
        this.exporter = exporter;
        model = new InspectionModel(history, worker);
        inputStore.bind("inside.aspect", model.inspectionType);
        inputStore.bind("inside.split", model.split);
        model.visible.bind(sceneProperty().isNotNull());

        Button exportButton = ControlFactory.createButton(
                "export-inside",
                "_Export…",
                () -> model.figure.get().ifPresent(figure -> exporter.export("inside", figure)));
        exportButton.disableProperty().bind(model.figure.map(Optional::isEmpty));
        HBox toolbar = LayoutFactory.createJustifiedRow(
                ControlFactory.createSegmentedButton(
                        List.of(InspectionRequest.InspectionType.values()),
                        InspectionRequest.InspectionType::getTitle,
                        model.inspectionType),
                exportButton);
        toolbar.getStyleClass().addAll("tools", "compact");
        Label messageLabel = LabelFactory.createLabel(model.message, "invitation");
        messageLabel.setId("inside-message");
        messageLabel.visibleProperty().bind(exportButton.disableProperty());
        var figureArea = new StackPane(new FigureView(model.figure, notifications), messageLabel);
        VBox.setVgrow(figureArea, Priority.ALWAYS);
        var centreColumn = new VBox(toolbar, figureArea);
        centreColumn.setMinWidth(0);
        setCenter(centreColumn);

        Label description = LabelFactory.createParagraph(model.inspectionType.map(InspectionPane::getDescription));
        var runList = new ListView<>(history.rows);
        runList.setId("inside-runs");
        runList.setAccessibleText("Runs");
        runList.setCellFactory(_ -> {
            var cell = new ListCell<RunRow>();
            cell.textProperty().bind(cell.itemProperty().flatMap(RunRow::titleProperty));
            return cell;
        });
        runList.getStyleClass().add(Styles.DENSE);
        ControlFactory.bindSelection(runList.getSelectionModel(), history.selectedRun);
        VBox.setVgrow(runList, Priority.ALWAYS);
        LayoutFactory.bindVisibility(runList, model.openedRun.map(Optional::isEmpty));
        var sidebar = new VBox(
                LabelFactory.createLabel("Run", "heading"),
                runList,
                createOpenedRunPane(),
                createOptionsForm(),
                description,
                new Separator(),
                createExportControls(usePretrainedRun));
        sidebar.getStyleClass().addAll("side", "setup", "section", "compact");
        setLeft(sidebar);
    }

    /// Inspects `run` instead of the Bench's selected run.
    public void openRun(OpenedRun run) {
        model.openedRun.set(Optional.of(run));
    }

    private Node createOpenedRunPane() {
        Label titleLabel = LabelFactory.createParagraph("", "value");
        titleLabel.setId("inside-opened-run");
        titleLabel
                .textProperty()
                .bind(model.openedRun.map(run -> run.map(OpenedRun::title).orElse("")));
        var pane = new VBox(
                6,
                titleLabel,
                ControlFactory.createButton(
                        "inside-bench-runs", "Show the Bench's runs", () -> model.openedRun.set(Optional.empty())));
        VBox.setVgrow(pane, Priority.ALWAYS);
        LayoutFactory.bindVisibility(pane, model.openedRun.map(Optional::isPresent));
        return pane;
    }

    private Node createOptionsForm() {
        ObservableValue<Optional<NetworkDefinition>> network =
                model.result.map(run -> run.map(value -> value.getSettings().getNetwork()));
        ObservableList<Integer> layerIndices = FXCollections.observableArrayList();
        ComboBox<Integer> layerBox = ControlFactory.createComboBox(
                "inside-layer",
                layerIndices,
                layerIndex -> network.getValue()
                        .filter(value -> layerIndex <= value.layers().size())
                        .map(value -> value.getLayerName(layerIndex))
                        .orElse(""),
                model.layerIndex);
        layerBox.setPrefWidth(0);

        network.subscribe(selected -> {
            int previousIndex = Objects.requireNonNullElse(model.layerIndex.get(), 0);
            layerIndices.setAll(IntStream.rangeClosed(
                            0, selected.map(value -> value.layers().size()).orElse(0))
                    .boxed()
                    .toList());
            layerBox.getSelectionModel().clearSelection();
            model.layerIndex.set(Math.min(previousIndex, layerIndices.getLast()));
        });
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(form, "Layer", layerBox);
        Node unitStepper = LayoutFactory.addRow(form, "Units", createStepper("units", model.pageIndex));
        Node imageStepper = LayoutFactory.addRow(form, "Image", createStepper("image", model.imageIndex));
        Node splitButtons = LayoutFactory.addRow(
                form,
                "From",
                ControlFactory.createSegmentedButton(
                        List.of(DataSplit.values()),
                        selected -> StringUtils.capitalize(selected.getKeyword()) + " images",
                        model.split));
        model.inspectionType.subscribe(inspectionType -> {
            layerBox.setDisable(inspectionType != InspectionRequest.InspectionType.RECEPTIVE_FIELDS
                    && inspectionType != InspectionRequest.InspectionType.FEATURE_MAPS);
            unitStepper.setDisable(layerBox.isDisable());
            imageStepper.setDisable(inspectionType != InspectionRequest.InspectionType.FEATURE_MAPS);
            splitButtons.setDisable(inspectionType == InspectionRequest.InspectionType.FILTERS
                    || inspectionType == InspectionRequest.InspectionType.RECEPTIVE_FIELDS);
        });
        return form;
    }

    private static HBox createStepper(String id, IntegerProperty index) {
        return LayoutFactory.createRow(
                ControlFactory.createButton("previous-" + id, "Previous", () -> index.set(index.get() - 1)),
                ControlFactory.createButton("next-" + id, "Next", () -> index.set(index.get() + 1)));
    }

    private Node createExportControls(Consumer<Path> usePretrainedRun) {
        var exportMenu = new MenuButton("Export network");
        exportMenu.setId("export-model");
        exportMenu
                .getItems()
                .addAll(
                        ControlFactory.createMenuItem(
                                "As safetensors…", () -> exportModel(TrainedModel.Format.SAFETENSORS)),
                        ControlFactory.createMenuItem(
                                "As ONNX, without noise…", () -> exportModel(TrainedModel.Format.ONNX)),
                        ControlFactory.createMenuItem(
                                "For Deeplearning4j, without noise…",
                                () -> exportModel(TrainedModel.Format.DEEPLEARNING4J)));
        Button reuseButton = ControlFactory.createButton(
                "use-pretrained",
                "Use as pre-trained",
                () -> model.getRunDirectory().ifPresent(usePretrainedRun));
        HBox row = LayoutFactory.createRow(exportMenu, reuseButton);
        row.disableProperty()
                .bind(model.result.map(
                        run -> run.filter(result -> result.record().status() == RunStatus.FINISHED)
                                .isEmpty()));
        return row;
    }

    private void exportModel(TrainedModel.Format format) {
        model.getRunDirectory()
                .ifPresent(runDirectory -> exporter.saveFile(
                        "network",
                        format.extension,
                        format.caveat,
                        file -> new ModelLoader(repository)
                                .loadModel(runDirectory)
                                .save(format, file)));
    }

    private static String getDescription(InspectionRequest.InspectionType inspectionType) {
        return switch (inspectionType) {
            case FILTERS -> "The first convolution's weights. Grey is zero.";
            case RECEPTIVE_FIELDS ->
                "The pattern that drives each unit, as reverse correlation with noise would find it. A centre-surround cell is a spot in a ring of the opposite shade. Compare runs with and without a bottleneck. A unit that noise never drives stays grey.";
            case FEATURE_MAPS -> "Each unit's response to one image, on the same scale without and with noise.";
            case SIGNAL_TO_NOISE ->
                "How much responses differ between images, against how much they differ between two presentations of one image.";
            case CONFUSION -> "How often each class is predicted for each label, with the test-time noise.";
        };
    }
}
