package capacitylab.ui.network;

import atlantafx.base.theme.Styles;
import capacitylab.figure.NetworkDiagramFigure;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.NetworkDefinition;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.SavedNetworksModel;
import capacitylab.ui.state.TrainingService;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.Separator;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.TextInputDialog;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// The network editor. It contains the layer palette, the diagram, the selected layer's properties, and a toolbar for
/// editing and saving.
public final class NetworkEditorPane extends BorderPane {
    private final SavedNetworksModel savedNetworks;
    private final FilePicker picker;
    private final NotificationModel notifications;
    private final NetworkEditorModel editor;

    /// Creates the pane.
    ///
    /// @param trainingBusy whether the Bench is training, which postpones the measurement of throughput
    /// @param trainDisabled whether `trainOnBench` cannot run now
    public NetworkEditorPane(
            NetworkEditorModel editor,
            RunSettingsModel settingsModel,
            SavedNetworksModel savedNetworks,
            TrainingService worker,
            ExportController exporter,
            ObservableValue<Boolean> trainingBusy,
            ObservableValue<Boolean> trainDisabled,
            Runnable trainOnBench) {
        this.savedNetworks = savedNetworks;
        picker = exporter.picker();
        notifications = exporter.notifications();
        this.editor = editor;
        var diagram = new LayerListView(editor, settingsModel);
        VBox.setVgrow(diagram, Priority.ALWAYS);
        diagram.addEventFilter(KeyEvent.KEY_PRESSED, this::handleEditKey);

        var estimate =
                new EpochTimeEstimateModel(settingsModel, worker, () -> getScene() != null && !trainingBusy.getValue());
        sceneProperty().subscribe(_ -> estimate.scheduleMeasurement());
        Label summaryLabel = new Label();
        summaryLabel.setId("summary");
        summaryLabel.textProperty().bind(estimate.summary);
        Button trainButton =
                ControlFactory.createButton("train-network", "_Train on the Bench", trainOnBench, Styles.ACCENT);
        trainButton.disableProperty().bind(trainDisabled);
        HBox footer = LayoutFactory.createJustifiedRow(
                summaryLabel, createExportButton(settingsModel, exporter), trainButton);
        footer.getStyleClass().addAll("tools", "footer");

        var centreColumn = new VBox(createToolbar(), LayerListView.createHeaderRow(), diagram, footer);
        centreColumn.setMinWidth(0);
        setCenter(centreColumn);
        setLeft(createPalette(diagram));
        Node propertiesPane = LayoutFactory.createScrollPane(new LayerPropertiesPane(editor));
        propertiesPane.getStyleClass().addAll("side", "previews");
        setRight(propertiesPane);
        addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (event.isShortcutDown() && (event.getCode() == KeyCode.Z || event.getCode() == KeyCode.Y)) {
                (event.isShiftDown() || event.getCode() == KeyCode.Y
                                ? (Runnable) editor::redo
                                : (Runnable) editor::undo)
                        .run();
            }
        });
    }

    private Button createExportButton(RunSettingsModel settingsModel, ExportController exporter) {
        Button button = ControlFactory.createButton(
                "export-diagram",
                "Export…",
                () -> exporter.export(
                        "network",
                        new NetworkDiagramFigure(
                                editor.network.get(),
                                settingsModel.partialGraph.get().graph(),
                                settingsModel.bottleneck.get())));
        button.disableProperty()
                .bind(settingsModel
                        .partialGraph
                        .map(graph -> !graph.error().isEmpty())
                        .orElse(true));
        return LabelFactory.setHelpText(button, "Saves this diagram as a figure.");
    }

    private void handleEditKey(KeyEvent event) {
        int layerIndex = editor.selectedIndex.get();
        switch (event.getCode()) {
            case DELETE, BACK_SPACE -> editor.removeSelectedLayer();
            case KeyCode code when code == KeyCode.D && event.isShortcutDown() -> editor.duplicateSelectedLayer();
            case KeyCode code
            when code == KeyCode.UP && event.isAltDown() -> editor.moveLayer(layerIndex, layerIndex - 1);
            case KeyCode code
            when code == KeyCode.DOWN && event.isAltDown() -> editor.moveLayer(layerIndex, layerIndex + 1);
            default -> {
                return;
            }
        }
        event.consume();
    }

    private Node createPalette(LayerListView diagram) {
        var palette = new VBox(
                LabelFactory.createLabel("Layers", "heading"),
                LabelFactory.createLabel("Click one, or drag it into place.", "hint"));
        for (LayerTemplate template : LayerTemplate.values()) {
            Button button = ControlFactory.createButton(
                    "add-" + template.name().toLowerCase(Locale.ROOT), template.title, () -> editor.addLayer(template));
            button.setMaxWidth(Double.MAX_VALUE);
            LabelFactory.setHelpText(button, template.getDescription());
            diagram.makeDraggable(button, layerIndex -> editor.insertLayer(layerIndex, template.defaultLayer));
            palette.getChildren().add(button);
        }
        palette.getStyleClass().addAll("section", "compact");
        Node scrollPane = LayoutFactory.createScrollPane(palette);
        scrollPane.getStyleClass().addAll("side", "palette");
        return scrollPane;
    }

    private Node createToolbar() {
        Label nameLabel = LabelFactory.createLabel(editor.network.map(NetworkDefinition::name), "heading");
        nameLabel.setId("network-name");
        Button undoButton = ControlFactory.createButton("undo", "Undo", editor::undo);
        undoButton.disableProperty().bind(Bindings.isEmpty(editor.undoStack));
        Button redoButton = ControlFactory.createButton("redo", "Redo", editor::redo);
        redoButton.disableProperty().bind(Bindings.isEmpty(editor.redoStack));
        Button duplicateButton =
                ControlFactory.createButton("duplicate-layer", "Duplicate", editor::duplicateSelectedLayer);
        Button removeButton = ControlFactory.createButton("remove-layer", "Delete", editor::removeSelectedLayer);
        duplicateButton
                .disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> editor.findLayer(editor.selectedIndex.get()).isEmpty(),
                        editor.selectedIndex,
                        editor.network));
        removeButton.disableProperty().bind(duplicateButton.disableProperty());
        HBox toolbar = LayoutFactory.createJustifiedRow(
                nameLabel,
                undoButton,
                redoButton,
                duplicateButton,
                removeButton,
                new Separator(Orientation.VERTICAL),
                createOpenMenu(),
                ControlFactory.createButton("save-network", "Save…", this::showSaveDialog));
        toolbar.getStyleClass().addAll("tools", "compact");
        return toolbar;
    }

    private Node createOpenMenu() {
        var openMenu = new MenuButton("Open");
        openMenu.setId("open-network");
        openMenu.setMinWidth(USE_PREF_SIZE);
        Runnable updateItems = () -> {
            openMenu.getItems()
                    .setAll(
                            ControlFactory.createMenuItem(
                                    "New, empty", () -> editor.network.set(new NetworkDefinition("new", List.of()))),
                            new SeparatorMenuItem());
            NetworkDefinition.PRESETS
                    .presetNames()
                    .forEach(preset -> openMenu.getItems()
                            .add(ControlFactory.createMenuItem(
                                    preset, () -> editor.network.set(NetworkDefinition.PRESETS.load(preset)))));
            openMenu.getItems().add(new SeparatorMenuItem());
            savedNetworks.networks.forEach(savedNetwork -> openMenu.getItems()
                    .add(ControlFactory.createMenuItem(savedNetwork.name(), () -> editor.network.set(savedNetwork))));
            openMenu.getItems()
                    .add(ControlFactory.createMenuItem(
                            "From a file…",
                            () -> picker.chooseFile("Choose a network's JSON file")
                                    .ifPresent(file -> new BackgroundExecutor(notifications::showError)
                                            .runAsync(
                                                    () -> JsonFiles.read(file, NetworkDefinition.class),
                                                    editor.network::set))));
        };
        savedNetworks.networks.subscribe(updateItems);
        updateItems.run();
        return openMenu;
    }

    private void showSaveDialog() {
        var dialog = new TextInputDialog(editor.getBaseName());
        dialog.initOwner(getScene().getWindow());
        dialog.setTitle("Save as a preset");
        dialog.setGraphic(null);
        dialog.getEditor().setId("preset-name");
        var saveButton = (Button) dialog.getDialogPane().lookupButton(ButtonType.OK);
        saveButton.setId("confirm-save");
        dialog.getEditor().textProperty().subscribe(name -> {
            Optional<NetworkDefinition> conflictingNetwork = savedNetworks.findConflictingNetwork(name.strip());
            dialog.setHeaderText(conflictingNetwork
                    .map(savedNetwork -> "This replaces the saved " + savedNetwork.name() + ".")
                    .orElse("A name for this network:"));
            saveButton.setText(conflictingNetwork.isPresent() ? "Replace" : "Save");
            saveButton.setDisable(name.isBlank());
        });
        dialog.setOnHidden(_ -> Optional.ofNullable(dialog.getResult()).ifPresent(name -> {
            NetworkDefinition renamedNetwork = editor.network
                    .get()
                    .withNameAndLayers(name.strip(), editor.network.get().layers());
            savedNetworks.saveNetwork(renamedNetwork);
            editor.network.set(renamedNetwork);
        }));
        dialog.show();
    }
}
