package capacitylab.figure;

import capacitylab.analysis.replication.PublishedResults;
import capacitylab.analysis.results.MetricSeries;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.PlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.data.Condition;
import capacitylab.data.transform.Degradation;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.format.TextFormats;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.awt.Color;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;

/// Test accuracy against degradation level, with an inset of the gain from internal noise, as in the paper's Figure 7.
final class RobustnessFigure extends StudyFigure {
    RobustnessFigure(ExperimentSnapshot snapshot) {
        super(snapshot);
    }

    @Override
    Set<Setting<?>> getPlottedSettings() {
        return Set.of(Settings.SIGMA, Settings.ACTIVATION);
    }

    @Override
    Set<Setting<?>> getHeadingSettings() {
        Set<Setting<?>> settings = RunGrouping.findVaryingSettings(plannedRuns);
        settings.removeAll(getPlottedSettings());
        return settings;
    }

    /// Returns one column for each degradation, or two columns if there are four degradations.
    @Override
    protected int countColumns(int panelCount) {
        int degradationCount = options.get(Settings.DEGRADATION).size();
        return degradationCount == 1 ? super.countColumns(panelCount) : degradationCount == 3 ? 3 : 2;
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        List<List<IntervalPlotPanel>> columns = options.get(Settings.DEGRADATION).stream()
                .map(this::createDegradationPanels)
                .toList();
        return IntStream.range(0, columns.getFirst().size())
                .boxed()
                .flatMap(row -> columns.stream().map(column -> column.get(row)))
                .toList();
    }

    @Override
    String createCaptionNotes() {
        boolean hasNoiseDegradation = options.get(Settings.DEGRADATION).stream()
                .anyMatch(degradation ->
                        !PublishedResults.getRobustnessCurve(degradation).isEmpty());
        String humanDataText = options.get(Settings.PEOPLE)
                        && options.get(Settings.DEGRADATION).contains(Degradation.UNIFORM)
                ? " People: five observers of Geirhos et al. (2018), who saw low-contrast ImageNet images in 16 classes, so their levels are not these images'."
                : "";
        return " Test images are grey."
                + (options.get(Settings.DEGRADATION).contains(Degradation.CONTRAST)
                        ? " Contrast has no effect on a network that standardises each image."
                        : "")
                + (plannedRuns.stream().anyMatch(run -> run.getSigma() > 0)
                        ? " Insets: points gained over the noiseless network of the same seed."
                        : "")
                + (hasNoiseDegradation
                        ? describePublishedSource("small-inception with ReLU and the bottleneck, without noise")
                        : "")
                + humanDataText;
    }

    private List<IntervalPlotPanel> createDegradationPanels(Degradation degradation) {
        List<MetricSeries> gains = aggregator.computeGains(degradation);
        DoubleSummaryStatistics levelRange = options.get(Settings.getLevelSetting(degradation)).stream()
                .mapToDouble(level -> level)
                .summaryStatistics();
        boolean hasBottleneck =
                plannedRuns.stream().anyMatch(run -> run.getBottleneck().isEnabled());
        boolean hasSeveralConditions =
                plannedRuns.stream().map(RunSettings::getCondition).distinct().count() > 1;
        var panels = new ArrayList<IntervalPlotPanel>();
        for (SeriesGroup group : groupByPanel(aggregator.aggregateByLevel(Optional.of(degradation)))) {
            for (Condition condition : group.series().stream()
                    .map(series -> series.settings().getCondition())
                    .distinct()
                    .toList()) {
                List<MetricSeries> conditionSeries = group.series().stream()
                        .filter(series -> series.settings().getCondition() == condition)
                        .toList();
                String heading = Stream.of(hasSeveralConditions ? condition.getTitle() : "", group.heading())
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(", "));
                IntervalPlotPanel panel = createAccuracyPanel(
                        group.getSettings(),
                        StringUtils.capitalize(heading),
                        degradation.getAxisLabel(),
                        CurveMetric.TEST_ACCURACY.getAxisLabel());
                panel.getPlotPanel().setXRange(levelRange.getMin(), levelRange.getMax());
                conditionSeries.forEach(series -> panel.getPlotPanel()
                        .getRenderer()
                        .setSeriesShapesVisible(
                                panel.addSeries(createActivationSeries(series)),
                                series.points().size() == 1));
                if (conditionSeries.getFirst().settings().getBottleneck().isEnabled() == hasBottleneck) {
                    addPublishedSeries(panel, PublishedResults.getRobustnessCurve(degradation));
                }
                if (options.get(Settings.PEOPLE) && degradation == Degradation.UNIFORM) {
                    panel.addSeries(new PlotSeries(
                            "People",
                            theme.getTextColour(),
                            "",
                            PlotSeries.Style.SECOND_REFERENCE,
                            PublishedResults.readHumanAccuracy()));
                }
                Set<RunSettings> conditionRuns =
                        conditionSeries.stream().map(MetricSeries::settings).collect(Collectors.toSet());
                addInset(
                        panel,
                        gains.stream()
                                .filter(series -> conditionRuns.contains(series.settings())
                                        && !series.points().isEmpty())
                                .toList(),
                        levelRange,
                        degradation);
                panels.add(panel);
            }
        }
        return panels;
    }

    private void addInset(
            IntervalPlotPanel panel,
            List<MetricSeries> gains,
            DoubleSummaryStatistics levelRange,
            Degradation degradation) {
        if (!gains.isEmpty()) {
            var inset = new IntervalPlotPanel(
                    new PlotPanel(theme, "Gain", "", "")
                            .addReferenceLine(0)
                            .setXRange(levelRange.getMin(), levelRange.getMax()),
                    interval,
                    false,
                    100);
            gains.forEach(series -> inset.getPlotPanel()
                    .getRenderer()
                    .setSeriesShapesVisible(inset.addSeries(createActivationSeries(series)), false));
            double maxGain = gains.stream()
                    .flatMap(series -> series.points().stream())
                    .flatMapToDouble(point -> interval.computeBounds(point)
                            .map(bounds -> DoubleStream.of(bounds.low(), bounds.high()))
                            .orElseGet(() -> DoubleStream.of(point.computeMean())))
                    .map(gain -> 100 * Math.abs(gain))
                    .max()
                    .orElseThrow();
            double axisLimit = 5 * Math.ceil(Math.max(1, maxGain) / 5);
            inset.getPlotPanel().getPlot().getRangeAxis().setRange(-1.15 * axisLimit, 1.15 * axisLimit);
            ((NumberAxis) inset.getPlotPanel().getPlot().getRangeAxis()).setTickUnit(new NumberTickUnit(axisLimit));
            panel.addInset(inset, degradation == Degradation.HIGH_PASS || degradation == Degradation.CONTRAST);
        }
    }

    /// Styles `series` in its activation's colour. A noisy network is dashed, and each larger σ is darker.
    private PlotSeries createActivationSeries(MetricSeries series) {
        RunSettings run = series.settings();

        long lowerSigmaCount = plannedRuns.stream()
                .filter(other -> other.getActivation() == run.getActivation()
                        && other.getSigma() > 0
                        && other.getSigma() < run.getSigma())
                .map(RunSettings::getSigma)
                .distinct()
                .count();
        Color colour = FigureTheme.darkenColour(theme.getActivationColour(run.getActivation()), lowerSigmaCount);
        boolean isNoisy = run.getSigma() > 0;
        return new PlotSeries(
                run.getActivation().getTitle()
                        + (isNoisy ? ", σ = " + TextFormats.formatNumber(run.getSigma()) : ", no noise"),
                colour,
                "",
                isNoisy ? PlotSeries.Style.DASHED : PlotSeries.Style.SOLID,
                series.points());
    }
}
