package capacitylab.ui.bench;

import capacitylab.chart.FigureTheme;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.DataSetPickerPane;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.InputStore;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/// The Bench view, with settings on the left, results in the centre and image previews on the right.
public final class BenchView extends BorderPane {
    private final TrainingControlBar controlBar;

    /// Creates the view.
    ///
    /// @param editLayers opens the network editor
    public BenchView(
            BenchModel model,
            DataSetSelectionModel data,
            FilePicker picker,
            ExportController exporter,
            PresentationMode presentation,
            InputStore inputStore,
            ObservableValue<FigureTheme> theme,
            Runnable editLayers) {

        ObservableValue<Boolean> busy = model.training.busy;
        Tab constraintsTab = createTab("Constraints", new ConstraintsPane(model.settingsModel, busy, presentation));
        var tabPane = new TabPane(
                constraintsTab,
                createTab("Eye", disableWhileBusy(new EyePane(model.settingsModel), busy)),
                createTab("Training", disableWhileBusy(new TrainingPane(model.settingsModel), busy)),
                createTab(
                        "Pre-training",
                        disableWhileBusy(new PretrainingPane(model.settingsModel.pretraining, picker), busy)));
        tabPane.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        tabPane.setMinHeight(0);
        VBox.setVgrow(tabPane, Priority.ALWAYS);
        controlBar = new TrainingControlBar(model);
        GridPane form = LayoutFactory.createForm();
        ComboBox<String> presetBox = ControlFactory.createComboBox(
                "preset", model.settingsModel.presets, name -> name, model.settingsModel.preset);
        presetBox.setPrefWidth(0);
        presetBox.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(presetBox, Priority.ALWAYS);
        presetBox.setAccessibleText("Preset");
        HBox networkRow =
                LayoutFactory.createRow(presetBox, ControlFactory.createButton("edit-layers", "Layers…", editLayers));
        networkRow.getStyleClass().add("compact");
        LayoutFactory.addRow(form, "Preset", networkRow);
        Node dataPane =
                disableWhileBusy(new DataSetPickerPane(form, "", data, picker, model.dataStatusProperty()), busy);
        var sidebar = new VBox(dataPane, new NetworkOverviewPane(model.settingsModel), tabPane, controlBar);
        sidebar.getStyleClass().addAll("side", "setup");
        setLeft(sidebar);

        var runsPane = new RunsPane(model, exporter);
        var resultsPane = new SplitPane(
                new CurvesPane(model.history, model.learningOrder, theme, exporter, presentation, inputStore));
        resultsPane.setOrientation(Orientation.VERTICAL);

        resultsPane.setMinWidth(0);
        setCenter(resultsPane);

        var previewColumn = LayoutFactory.createScrollPane(
                new VBox(new PreviewPane(model.previews, exporter), new FiltersPane(model.history, exporter)));
        previewColumn.getStyleClass().addAll("side", "previews");
        setRight(previewColumn);

        Stream.of(dataPane, previewColumn)
                .forEach(node -> LayoutFactory.bindVisibility(node, presentation.enabled.not()));
        presentation.enabled.subscribe(presenting -> {
            if (presenting) {
                resultsPane.getItems().remove(runsPane);
                tabPane.getSelectionModel().select(constraintsTab);
            } else {
                resultsPane.getItems().add(runsPane);
                resultsPane.setDividerPositions(0.68);
            }
        });
    }

    /// Focuses the Train button, which is the view's primary action.
    @Override
    public void requestFocus() {
        controlBar.requestFocus();
    }

    private static Tab createTab(String title, Region content) {
        content.getStyleClass().add("section");
        ScrollPane scrollPane = LayoutFactory.createScrollPane(content);
        scrollPane.setFitToHeight(true);
        return new Tab(title, scrollPane);
    }

    /// Disables `controls` while `busy` is true, and returns them. Only the noise can change during training.
    private static Region disableWhileBusy(Region controls, ObservableValue<Boolean> busy) {
        controls.disableProperty().bind(busy);
        return controls;
    }
}
