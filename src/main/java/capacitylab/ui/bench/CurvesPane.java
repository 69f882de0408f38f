package capacitylab.ui.bench;

import capacitylab.chart.FigureTheme;
import capacitylab.figure.CurveMetric;
import capacitylab.figure.LearningCurvesFigure;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.InputStore;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.PauseTransition;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.fx.ChartViewer;

/// Shows the live learning curves or, in their place, a [LearningOrderPane]. Every change redraws the whole chart, so
/// redraws are throttled to a few per second.
final class CurvesPane extends VBox {
    private static final Duration REDRAW_INTERVAL = Duration.millis(300);

    private final ObjectProperty<CurveMetric> metric = new SimpleObjectProperty<>(CurveMetric.TRAINING_ACCURACY);
    private final ObjectProperty<Optional<JFreeChart>> chart = new SimpleObjectProperty<>(Optional.empty());
    private final Label caption = LabelFactory.createLabel("", "hint");
    private final PauseTransition throttleTimer = new PauseTransition(REDRAW_INTERVAL);
    private final HistoryModel history;
    private final ObservableValue<FigureTheme> theme;
    private final BackgroundExecutor chartExecutor;
    private boolean isStale;

    CurvesPane(
            HistoryModel history,
            LearningOrderModel learningOrder,
            ObservableValue<FigureTheme> theme,
            ExportController exporter,
            PresentationMode presentation,
            InputStore inputStore) {
        inputStore.bind("bench.measure", metric);
        this.history = history;
        this.theme = theme;
        chartExecutor = new BackgroundExecutor(exporter.notifications()::showError);
        var viewer = new ChartViewer(null, false);
        viewer.setId("curves");
        viewer.setMinSize(0, 0);
        viewer.setAccessibleText("Learning curves. The table below lists their latest values");
        viewer.getCanvas().setDomainZoomable(false);
        viewer.getCanvas().setRangeZoomable(false);
        chart.subscribe((_, result) -> result.ifPresent(viewer::setChart));
        viewer.visibleProperty().bind(chart.map(Optional::isPresent));

        VBox placeholder = LabelFactory.createWelcomePane(
                "Can a network memorise TV static?",
                "Press Train. The same network tries to learn natural images, the same images with shuffled labels, and random pixels: without noise, and with noise in its units. Or choose from the Lessons menu, and be guided.");
        placeholder
                .visibleProperty()
                .bind(history.selectedRun
                        .isEqualTo(Optional.empty())
                        .and(presentation.requiredControls.isEqualTo(Optional.empty())));
        LayoutFactory.bindVisibility(caption, presentation.enabled.not());
        var chartArea = new StackPane(placeholder, viewer);
        chartArea.setMinSize(0, 0);
        VBox.setVgrow(chartArea, Priority.ALWAYS);

        var curvesPage = new VBox(chartArea, caption);
        curvesPage.visibleProperty().bind(learningOrder.visible.not());
        var learningOrderPage = new LearningOrderPane(learningOrder);
        learningOrderPage.visibleProperty().bind(learningOrder.visible);
        var pages = new StackPane(curvesPage, learningOrderPage);
        pages.setMinSize(0, 0);
        VBox.setVgrow(pages, Priority.ALWAYS);

        Button exportButton = ControlFactory.createButton("export-curves", "_Export…", () -> {
            if (learningOrder.visible.get()) {
                learningOrder.order.get().ifPresent(order -> exporter.export("learning-order", order.createFigure()));
            } else {
                exportCurves(exporter);
            }
        });
        exportButton
                .disableProperty()
                .bind(Bindings.when(learningOrder.visible)
                        .then(learningOrder.order.isEqualTo(Optional.empty()))
                        .otherwise(chart.isEqualTo(Optional.empty())));
        HBox toolbar = LayoutFactory.createJustifiedRow(createPageSelector(learningOrder), exportButton);
        toolbar.getStyleClass().addAll("tools", "compact");
        caption.setId("caption");
        caption.setMinHeight(USE_PREF_SIZE);
        getChildren().addAll(toolbar, pages);

        throttleTimer.setOnFinished(_ -> {
            if (isStale) {
                redrawChart();
            }
        });
        metric.subscribe((_, _) -> redrawChart());
        theme.subscribe((_, _) -> redrawChart());
        history.revision.subscribe((_, _) -> {
            isStale = true;
            if (throttleTimer.getStatus() != Animation.Status.RUNNING) {
                redrawChart();
            }
        });
    }

    /// Creates a button for each metric's curves, and one for the learning order.
    private Node createPageSelector(LearningOrderModel learningOrder) {
        var page = new SimpleObjectProperty<>(Optional.of(metric.get()));
        page.subscribe((_, selectedMetric) -> {
            selectedMetric.ifPresent(metric::set);
            learningOrder.visible.set(selectedMetric.isEmpty());
        });
        return ControlFactory.createSegmentedButton(
                Stream.concat(
                                Stream.of(CurveMetric.values()).map(Optional::of),
                                Stream.of(Optional.<CurveMetric>empty()))
                        .toList(),
                option -> option.map(CurveMetric::getTitle).orElse("Learning order"),
                page);
    }

    private void exportCurves(ExportController exporter) {
        history.createExportFigure(metric.get())
                .ifPresent(curves -> exporter.export(
                        "curves",
                        curves,
                        history.createFigureWithOtherRuns(metric.get())
                                .map(figureWithOtherRuns -> new ExportController.Variant(
                                        "Include the faded runs, in panels of their own", figureWithOtherRuns))));
    }

    private void redrawChart() {
        isStale = false;
        Optional<LearningCurvesFigure> curves = history.createCurves(metric.get());
        // The interval is shorter while the chart is empty, so that the first point is not delayed.
        throttleTimer.setDuration(
                curves.filter(LearningCurvesFigure::hasPoints).isPresent()
                        ? REDRAW_INTERVAL
                        : REDRAW_INTERVAL.divide(6));
        throttleTimer.playFromStart();
        FigureTheme currentTheme = theme.getValue();
        chartExecutor.runLatest(
                () -> curves.map(
                        figure -> Map.entry(figure.createScreenChart(currentTheme), figure.createScreenCaption())),
                result -> {
                    chart.set(result.map(Map.Entry::getKey));
                    caption.setText(result.map(Map.Entry::getValue).orElse(""));
                });
    }
}
