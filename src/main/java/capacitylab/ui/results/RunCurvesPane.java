package capacitylab.ui.results;

import capacitylab.analysis.query.StoredRun;
import capacitylab.chart.FigureTheme;
import capacitylab.figure.CurveMetric;
import capacitylab.figure.LearningCurvesFigure;
import capacitylab.run.RunResult;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import java.util.List;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jfree.chart.fx.ChartViewer;

/// Shows the learning curve of one stored run, which is read in the background.
final class RunCurvesPane extends VBox {
    RunCurvesPane(
            ObservableValue<Optional<StoredRun>> run, ObservableValue<FigureTheme> theme, ExportController exporter) {
        var metric = new SimpleObjectProperty<>(CurveMetric.TRAINING_ACCURACY);
        NotificationModel notifications = exporter.notifications();
        ObservableValue<Optional<RunResult>> result =
                BackgroundExecutor.mapAsync(run, StoredRun::readFullResult, notifications);
        ObservableValue<Optional<LearningCurvesFigure>> figure = Bindings.createObjectBinding(
                () -> result.getValue().map(value -> new LearningCurvesFigure(List.of(value), List.of(), metric.get())),
                result,
                metric);

        var viewer = new ChartViewer(null, false);
        viewer.setId("results-curves");
        viewer.setMinSize(0, 0);
        viewer.setPrefSize(0, 0);
        viewer.setAccessibleText("The learning curve of the selected run. Export saves its data as CSV");
        viewer.getCanvas().setDomainZoomable(false);
        viewer.getCanvas().setRangeZoomable(false);
        viewer.visibleProperty().bind(figure.map(Optional::isPresent));
        var executor = new BackgroundExecutor(notifications::showError);
        Runnable redrawChart = () -> {
            FigureTheme currentTheme = theme.getValue();
            figure.getValue()
                    .ifPresent(curves ->
                            executor.runLatest(() -> curves.createScreenChart(currentTheme), viewer::setChart));
        };
        figure.subscribe(_ -> redrawChart.run());
        theme.subscribe((_, _) -> redrawChart.run());
        VBox.setVgrow(viewer, Priority.ALWAYS);

        HBox toolbar = LayoutFactory.createJustifiedRow(
                ControlFactory.createSegmentedButton(List.of(CurveMetric.values()), CurveMetric::getTitle, metric),
                ControlFactory.createButton(
                        "results-export-curves",
                        "Export…",
                        () -> figure.getValue().ifPresent(curves -> exporter.export("curves", curves))));
        toolbar.getStyleClass().add("tools");
        getChildren().addAll(toolbar, viewer);
        setMinSize(0, 0);
    }
}
