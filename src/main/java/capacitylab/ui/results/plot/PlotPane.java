package capacitylab.ui.results.plot;

import capacitylab.analysis.query.RunTable;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.FigureTheme;
import capacitylab.figure.plot.PlotFigure;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.state.BackgroundExecutor;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Insets;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;

/// Shows the choices of a plot beside the plot and its caption.
final class PlotPane extends BorderPane {
    /// @param onOpenRuns receives the runs of a point that is clicked
    PlotPane(
            PlotModel model,
            FigureLibraryModel library,
            ObservableValue<FigureTheme> theme,
            ExportController exporter,
            Consumer<List<RunTable.Row>> onOpenRuns) {
        setLeft(ExplorerLayout.createSidebar(new PlotChoicesPane(model)));
        ObservableValue<Optional<PlotFigure>> figure =
                model.state.map(state -> state.figure().value());
        var canvas = new PlotCanvas(model.state.map(PlotModel.State::figure), theme, exporter.notifications());
        PlotPointerController.install(canvas, model, onOpenRuns);

        Button resetButton = ControlFactory.createButton("plot-reset-zoom", "Reset _zoom", model::resetZoom);
        resetButton.disableProperty().bind(model.zoomedProperty().map(isZoomed -> !isZoomed));
        Button addButton = ControlFactory.createButton(
                "plot-add",
                "_Add to figure",
                () -> model.state.get().toSavedPlot().ifPresent(library::addPlot));
        LabelFactory.installTooltip(
                addButton,
                () -> "Adds this plot as a panel of "
                        + library.state.get().selectedName().orElse("a new figure") + ", under Figures.");
        Button exportButton =
                ControlFactory.createButton("plot-export", "_Export…", () -> exportPlot(model.state.get(), exporter));
        List.of(addButton, exportButton)
                .forEach(button -> button.disableProperty().bind(figure.map(Optional::isEmpty)));

        Label caption = LabelFactory.createParagraph(model.state.map(PlotModel.State::caption));
        caption.setId("caption");
        StackPane.setMargin(canvas, new Insets(0, 8, 6, 10));
        var plotArea =
                new BorderPane(new StackPane(canvas, ExplorerLayout.createMessageBox("plot-message", canvas.message)));
        plotArea.setTop(ExplorerLayout.createToolbar(
                LabelFactory.createLabel(
                        model.specification.map(
                                current -> current.query().heatMapRows().isPresent()
                                        ? "Click a cell to open its runs."
                                        : "Click a point to open its runs. Drag or scroll to zoom."),
                        "hint"),
                resetButton,
                addButton,
                exportButton));
        plotArea.setBottom(caption);
        setCenter(plotArea);
    }

    /// Exports the plot of `state` as a figure of one panel, so that its PNG can be reopened.
    private static void exportPlot(PlotModel.State state, ExportController exporter) {
        new BackgroundExecutor(exporter.notifications()::showError)
                .runAsync(
                        () -> SavedFigure.of(List.of(state.toSavedPlot().orElseThrow()), FigureStyle.DEFAULT)
                                .createFigure(state.rows()),
                        figure -> exporter.export("plot", figure));
    }
}
