package capacitylab.ui.results;

import capacitylab.chart.FigureTheme;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.OpenedRun;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.SplitPane;
import javafx.scene.layout.BorderPane;

/// The Results view: the filters, above the table of runs or the pane of another mode.
public final class ResultsView extends BorderPane {
    private static final double TABLE_SHARE = 0.56;

    /// Creates the view.
    ///
    /// @param runOpener opens a run in another view
    /// @param paneFactories creates the pane of each mode other than the table's, when it is first shown
    public ResultsView(
            ResultsModel model,
            ObservableValue<FigureTheme> theme,
            ExportController exporter,
            BiConsumer<RunDestination, OpenedRun> runOpener,
            Map<ResultsModel.Mode, Supplier<Node>> paneFactories) {
        var factories = new EnumMap<ResultsModel.Mode, Supplier<Node>>(ResultsModel.Mode.class);
        factories.put(
                ResultsModel.Mode.RUNS,
                () -> createRunsPane(model, () -> new SelectionPane(model, theme, exporter, runOpener)));
        factories.putAll(paneFactories);
        var panes = new HashMap<Supplier<Node>, Node>();
        centerProperty()
                .bind(model.mode.map(factories::get).map(factory -> panes.computeIfAbsent(factory, Supplier::get)));
        setTop(new ResultsToolbar(model, List.copyOf(factories.keySet()), exporter));
        LayoutFactory.showingProperty(this).subscribe(model.visible::set);
    }

    /// Creates the table, above the pane of the selection while there is one.
    private static Node createRunsPane(ResultsModel model, Supplier<Node> selectionPaneFactory) {
        var splitPane = new SplitPane(new RunTableView(model));
        splitPane.setOrientation(Orientation.VERTICAL);
        splitPane.setMinHeight(0);
        var selectionPanes = new HashMap<Supplier<Node>, Node>();
        Runnable showSelectionPane = () -> {
            if (model.selectedRows.isEmpty()) {
                splitPane.getItems().remove(1, splitPane.getItems().size());
            } else if (splitPane.getItems().size() == 1) {
                splitPane.getItems().add(selectionPanes.computeIfAbsent(selectionPaneFactory, Supplier::get));
                splitPane.setDividerPositions(TABLE_SHARE);
            }
        };
        model.selectedRows.subscribe(showSelectionPane);
        showSelectionPane.run();
        return splitPane;
    }
}
