package capacitylab.ui.results.plot;

import capacitylab.chart.FigureTheme;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.results.ResultsModel;
import capacitylab.ui.state.InputStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;

/// Creates the plot, comparison and figure panes of the Results view, and connects them to its runs.
public final class RunExplorer {
    private final ResultsModel results;
    private final AppDirectories home;
    private final ExportController exporter;
    private final ObservableValue<FigureTheme> theme;
    private final PlotModel plot;
    private final ComparisonModel comparison;
    private final FigureLibraryModel library;

    /// Restores the choices of the panes from `inputStore`, and starts listing the figures in `home`.
    public RunExplorer(
            ResultsModel results,
            AppDirectories home,
            InputStore inputStore,
            ExportController exporter,
            ObservableValue<FigureTheme> theme) {
        this.results = results;
        this.home = home;
        this.exporter = exporter;
        this.theme = theme;
        plot = new PlotModel(results.plottedRowsProperty(), inputStore, exporter.notifications());
        comparison = new ComparisonModel(results.plottedRowsProperty(), inputStore, exporter.notifications());
        library = new FigureLibraryModel(home, inputStore, exporter.notifications());
    }

    /// Returns the factory of each pane, which may be called once.
    public Map<ResultsModel.Mode, Supplier<Node>> getPaneFactories() {
        return Map.of(
                ResultsModel.Mode.PLOT, this::createPlotPane,
                ResultsModel.Mode.COMPARE, this::createComparisonPane,
                ResultsModel.Mode.FIGURES, this::createFiguresPane);
    }

    /// Shows `figure` among the saved figures, to which it is added unless an equal one is there.
    ///
    /// @param namePrefix the start of its name, if it is added
    /// @param directories the directories of its runs that exist. Those outside the home directory join the view
    public void openFigure(String namePrefix, SavedFigure figure, List<Path> directories) {
        directories.stream()
                .filter(directory -> !directory.startsWith(home.root().toAbsolutePath()))
                .forEach(results::openPath);
        library.importFigure(namePrefix, figure);
        results.mode.set(ResultsModel.Mode.FIGURES);
    }

    private Node createPlotPane() {
        var pane = new PlotPane(plot, library, theme, exporter, results::openRuns);
        plot.active.bind(LayoutFactory.showingProperty(pane));
        return pane;
    }

    private Node createComparisonPane() {
        var pane = new ComparisonPane(comparison, exporter);
        comparison.active.bind(LayoutFactory.showingProperty(pane));
        return pane;
    }

    private Node createFiguresPane() {
        return new FiguresPane(library, results.allRowsProperty(), exporter, this::showPlot, results::openPath);
    }

    /// Shows a figure's panel in the plot pane, with its runs selected.
    private void showPlot(SavedPlot savedPlot) {
        results.openRuns(savedPlot.selectRows(results.allRowsProperty().getValue()));
        plot.specification.set(savedPlot.specification());
        results.mode.set(ResultsModel.Mode.PLOT);
    }
}
