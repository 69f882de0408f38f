package capacitylab.figure;

import capacitylab.analysis.results.MetricSeries;
import capacitylab.analysis.rsa.StudyRsaAnalysis;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.PlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.data.Condition;
import capacitylab.data.PerturbationTest;
import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.run.RunResult;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Memorisation, test accuracy, robustness and similarity to the brain, each against σ.
public final class NoiseSummaryFigure extends StudyFigure {
    private final StudyRsaAnalysis.NoiseSummary noiseSummary;

    public NoiseSummaryFigure(StudyRsaAnalysis.NoiseSummary noiseSummary) {
        super(noiseSummary.snapshot());
        this.noiseSummary = noiseSummary;
    }

    @Override
    Set<Setting<?>> getPlottedSettings() {
        return Set.of(Settings.SIGMA);
    }

    @Override
    protected int countColumns(int panelCount) {
        return Math.clamp(panelCount / 4, 2, 3);
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        var panels = new ArrayList<IntervalPlotPanel>();
        for (SeriesGroup group : groupByPanel(aggregator.aggregateBySigma())) {
            IntervalPlotPanel panel = addPanel(
                    panels,
                    group,
                    createAccuracyPanel(
                            group.getSettings(),
                            formatHeading("Memorisation", group),
                            "Noise σ",
                            CurveMetric.TRAINING_ACCURACY.getAxisLabel()));
            group.series().forEach(series -> panel.addSeries(createSeries(series)));
        }
        for (SeriesGroup group : groupNaturalSeries(
                run -> OptionalDouble.of(run.findTestMetrics().orElseThrow().getAccuracy()))) {
            IntervalPlotPanel panel = addPanel(
                    panels,
                    group,
                    createAccuracyPanel(
                            group.getSettings(),
                            formatHeading("Generalisation", group),
                            "Noise σ",
                            CurveMetric.TEST_ACCURACY.getAxisLabel()));
            group.series().forEach(series -> panel.addSeries(createSeries(series)));
        }
        List<List<SeriesGroup>> groupsByTest = IntStream.range(0, StudyRsaAnalysis.ROBUSTNESS_TESTS.size())
                .mapToObj(i -> groupNaturalSeries(run -> findMeasurement(
                        run,
                        measurements ->
                                OptionalDouble.of(measurements.robustness().get(i)))))
                .toList();
        for (int groupIndex = 0; groupIndex < groupsByTest.getFirst().size(); groupIndex++) {
            SeriesGroup group = groupsByTest.getFirst().get(groupIndex);
            IntervalPlotPanel panel = addPanel(
                    panels,
                    group,
                    createAccuracyPanel(
                            group.getSettings(), formatHeading("Robustness", group), "Noise σ", "Degraded test (%)"));
            for (int i = 0; i < groupsByTest.size(); i++) {
                PerturbationTest perturbationTest = StudyRsaAnalysis.ROBUSTNESS_TESTS.get(i);
                for (MetricSeries series : groupsByTest.get(i).get(groupIndex).series()) {
                    PlotSeries baseSeries = createSeries(series);
                    panel.addSeries(new PlotSeries(
                            perturbationTest.degradation().orElseThrow().getTitle() + " "
                                    + TextFormats.formatNumber(perturbationTest.level()),
                            i == 0
                                    ? theme.getTextColour()
                                    : theme.selectColour(theme.getActivationColour(Activation.RELU), 1),
                            baseSeries.variant(),
                            baseSeries.style(),
                            baseSeries.points()));
                }
            }
        }
        for (SeriesGroup group :
                groupNaturalSeries(run -> findMeasurement(run, StudyRsaAnalysis.RunMeasures::similarity))) {
            String metricName = noiseSummary.config().reference().isMeasured()
                    ? "Similarity to the brain"
                    : "Similarity to the model";
            IntervalPlotPanel panel = addPanel(
                    panels,
                    group,
                    new IntervalPlotPanel(
                            new PlotPanel(
                                    theme,
                                    formatHeading(metricName, group),
                                    "Noise σ",
                                    noiseSummary.config().method().getTitle()),
                            interval,
                            options.get(Settings.SHOW_SEEDS),
                            1));
            group.series().forEach(series -> panel.addSeries(createSeries(series)));
        }
        return panels;
    }

    @Override
    String createCaptionNotes() {
        return " Similarity is the last hidden layer's, as a mean over subjects. "
                + noiseSummary.config().formatCaption();
    }

    private IntervalPlotPanel addPanel(List<IntervalPlotPanel> panels, SeriesGroup group, IntervalPlotPanel panel) {
        panel.getPlotPanel()
                .setXRange(
                        0,
                        group.series().stream()
                                .flatMap(series -> series.points().stream())
                                .mapToDouble(SampleAtX::x)
                                .max()
                                .orElse(1));
        panels.add(panel);
        return panel;
    }

    private static String formatHeading(String metricName, SeriesGroup group) {
        return metricName + (group.heading().isEmpty() ? "" : ", " + group.heading());
    }

    private List<SeriesGroup> groupNaturalSeries(Function<RunResult, OptionalDouble> metric) {
        return groupByPanel(aggregator.aggregateBySigma(metric).stream()
                .filter(series -> series.settings().getCondition() == Condition.NATURAL)
                .toList());
    }

    private OptionalDouble findMeasurement(
            RunResult run, Function<StudyRsaAnalysis.RunMeasures, OptionalDouble> selector) {
        return Optional.ofNullable(noiseSummary.measures().get(run.getSettings()))
                .map(selector)
                .orElse(OptionalDouble.empty());
    }
}
