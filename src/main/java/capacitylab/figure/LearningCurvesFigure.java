package capacitylab.figure;

import capacitylab.analysis.results.ResultTables;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureContent;
import capacitylab.chart.FigureLayout;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.IntervalPlotFigure;
import capacitylab.chart.LegendBuilder;
import capacitylab.chart.Panel;
import capacitylab.chart.PanelGrid;
import capacitylab.chart.PlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.data.DataSubset;
import capacitylab.engine.BatchMetrics;
import capacitylab.figure.plot.CaptionBuilder;
import capacitylab.figure.plot.LineEndLabels;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.network.Bottleneck;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.awt.Color;
import java.awt.geom.Point2D;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.annotations.XYTextAnnotation;
import org.jfree.chart.plot.XYPlot;

/// Learning curves, with one line for each run and one panel for each combination of the settings that vary.
///
/// On screen, earlier runs are faded in the background and identified by tooltips. An exported figure omits them.
public final class LearningCurvesFigure implements Figure {
    /// Dragging the noise slider records many changes. Of changes closer together than this fraction of the run,
    /// only the last is marked.
    private static final double MIN_MARKER_SPACING = 0.04;

    /// The height of a seed's label in a small panel, as a fraction of the y-axis.
    private static final double MIN_SEED_LABEL_SPACING = 0.08;

    /// More panels are too narrow for labels at the ends of their lines.
    private static final int MAX_LABELLED_PANELS = 2;

    private final List<RunResult> runs;
    private final List<RunSettings> settings;
    private final List<Long> seeds;
    private final List<RunResult> earlierRuns;
    private final CurveMetric metric;
    private final Set<Setting<?>> panelSettings;

    /// Creates a figure of `metric` against epochs.
    ///
    /// @param runs at least one run
    public LearningCurvesFigure(List<RunResult> runs, List<RunResult> earlierRuns, CurveMetric metric) {
        this.runs = List.copyOf(runs);
        this.earlierRuns =
                earlierRuns.stream().filter(LearningCurvesFigure::isDrawn).toList();
        this.metric = metric;
        settings = runs.stream().map(RunResult::getSettings).toList();
        seeds = settings.stream().map(RunSettings::getSeed).distinct().toList();
        panelSettings = RunGrouping.findPanelSettings(settings);
        if (!panelSettings.contains(Settings.START)) {
            panelSettings.add(Settings.SIGMA);
        }
    }

    /// Renders a chart off screen, since the first chart takes half a second to load its classes and fonts.
    public static void warmUp(RunSettings settings) {
        var record = RunRecord.createInitial(settings, new DataSubset.Identity("", 2, "", List.of()), Optional.empty());
        var run = new RunResult(
                record, List.of(new MetricsRecord(1, 0, 0, new BatchMetrics(1, 1, 1), Optional.empty(), 0)));
        new FigureLayout(
                        new LearningCurvesFigure(List.of(run), List.of(), CurveMetric.TRAINING_ACCURACY),
                        FigureStyle.DEFAULT.withDpi(36))
                .renderImage();
    }

    /// Returns a description of the condition, the seed and every non-default setting of `run`.
    public static String describeRun(RunSettings run) {
        return run.getCondition().getTitle() + ", seed " + run.getSeed() + ". "
                + RunGrouping.describeSettings(
                        run,
                        Settings.RUN_SETTINGS.stream()
                                .filter(setting -> !run.isDefault(setting))
                                .toList());
    }

    /// Returns whether any run has a metrics record to plot.
    public boolean hasPoints() {
        return runs.stream().anyMatch(run -> !run.metricsRecords().isEmpty());
    }

    /// Returns the chart for the screen, with the earlier runs and the labels of the lines, and without its caption.
    public JFreeChart createScreenChart(FigureTheme theme) {
        List<XYPlot> plots = groupRunsByPanel().entrySet().stream()
                .limit(countPanels())
                .map(group -> {
                    PlotPanel panel = createPanel(theme, group.getKey(), group.getValue());
                    if (countPanels() <= MAX_LABELLED_PANELS) {
                        LineEndLabels.addTo(panel, CurveLabels.createLabels(theme, group.getValue(), metric));
                    }
                    return panel.getPlot();
                })
                .toList();
        shareYRange(plots);
        JFreeChart chart = new PanelGrid(plots, PanelGrid.countColumns(plots.size())).toChart(theme);
        chart.addSubtitle(createLegend(
                        theme,
                        Stream.concat(runs.stream(), earlierRuns.stream()).toList())
                .buildLegend());
        return chart;
    }

    /// Returns the caption of [#createScreenChart].
    public String createScreenCaption() {
        String sigmas = earlierRuns.stream()
                .map(run -> run.getSettings().getSigma())
                .distinct()
                .sorted()
                .map(TextFormats::formatNumber)
                .collect(Collectors.joining(" or "));
        return createCaption()
                + (earlierRuns.isEmpty()
                        ? ""
                        : " Faded: other runs, with σ = " + sigmas + ", on " + joinDataSetNames(earlierRuns)
                                + describeEarlierDifferences() + ".");
    }

    /// Returns a clause that names the settings, other than σ, that only the earlier runs vary; empty text if none.
    private String describeEarlierDifferences() {
        Set<Setting<?>> differences = RunGrouping.findVaryingSettings(Stream.concat(runs.stream(), earlierRuns.stream())
                .map(RunResult::getSettings)
                .toList());
        differences.removeAll(panelSettings);
        differences.remove(Settings.SIGMA);
        return differences.isEmpty()
                ? ""
                : Settings.RUN_SETTINGS.stream()
                        .filter(differences::contains)
                        .map(setting -> setting.getLabel().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(", ", "; they differ in ", ""));
    }

    @Override
    public FigureContent createContent(FigureTheme theme) {
        return createContent(
                theme, new LearningCurvesFigure(runs, List.of(), metric).createPlots(theme, ""), runs, createCaption());
    }

    @Override
    public ExportTable toTable() {
        return ResultTables.buildMetricsTable(runs);
    }

    /// Arranges `plots` on a common vertical scale, with a legend for `drawnRuns`.
    static FigureContent createContent(
            FigureTheme theme, List<XYPlot> plots, List<RunResult> drawnRuns, String caption) {
        shareYRange(plots);
        return new FigureContent(
                plots.stream().map(plot -> Panel.fromPlot(theme, plot)).toList(),
                PanelGrid.countColumns(plots.size()),
                createLegend(theme, drawnRuns),
                caption);
    }

    private static void shareYRange(List<XYPlot> plots) {
        double maxY = plots.stream()
                .mapToDouble(plot -> plot.getRangeAxis().getUpperBound())
                .max()
                .orElseThrow();
        plots.forEach(plot -> plot.getRangeAxis().setRange(0, maxY));
    }

    int countPanels() {
        return Math.min(IntervalPlotFigure.MAX_PANELS, groupRunsByPanel().size());
    }

    List<XYPlot> createPlots(FigureTheme theme, String headingPrefix) {
        return groupRunsByPanel().entrySet().stream()
                .limit(IntervalPlotFigure.MAX_PANELS)
                .map(group -> createPanel(theme, headingPrefix + group.getKey(), group.getValue())
                        .getPlot())
                .toList();
    }

    String createCaption() {
        return CaptionBuilder.buildCaption(joinDataSetNames(runs), settings, runs, panelSettings)
                + (seeds.size() > 1 ? " The number on a line is its seed." : "")
                + switch (metric) {
                    case TEST_ACCURACY -> " The last point is on the whole test set.";
                    case BOTH_ACCURACIES ->
                        " Thick lines: training. Thin lines with dots: test, the last on the whole test set.";
                    case TRAINING_ACCURACY, TRAINING_LOSS -> "";
                }
                + PanelGrid.describeTruncation(countPanels(), groupRunsByPanel().size());
    }

    PlotPanel createPanel(FigureTheme theme, String heading, List<RunResult> panelRuns) {
        boolean hasConstantNoise =
                panelRuns.stream().allMatch(run -> run.record().hasConstantNoise());
        var panel = new PlotPanel(
                theme, hasConstantNoise ? heading : heading + ", then changed", "Epoch", metric.getAxisLabel());
        panel.addReferenceLine(
                metric.computeChanceLevel(panelRuns.getFirst().record().data().classes()));
        if (metric != CurveMetric.TRAINING_LOSS) {
            panel.usePercentAxis();
        }
        int epochCount = panelRuns.getFirst().getSettings().getEpochs();
        panel.setEpochRange(epochCount);
        // If there are both noiseless and noisy panels, an earlier run is drawn only in the panels that match
        // it.
        boolean hasNoiselessPanel =
                runs.stream().map(LearningCurvesFigure::isNoiseless).distinct().count() > 1;
        earlierRuns.stream()
                .filter(run -> !hasNoiselessPanel || isNoiseless(run) == isNoiseless(panelRuns.getFirst()))
                .filter(run -> !panelSettings.contains(Settings.START)
                        || run.getSettings().getInitialisation()
                                == panelRuns.getFirst().getSettings().getInitialisation())
                .forEach(run -> addLines(panel, run, true));
        // Natural images are drawn last, since the lines overlap at maximum accuracy.
        panelRuns.reversed().stream().filter(LearningCurvesFigure::isDrawn).forEach(run -> addLines(panel, run, false));
        annotateDivergedRuns(panel, panelRuns);
        markNoiseChanges(panel, panelRuns, epochCount);
        return panel;
    }

    /// Adds the lines of `run`. A faded run has only the first, which keeps the panel legible.
    private void addLines(PlotPanel panel, RunResult run, boolean faded) {
        metric.listLineMetrics().stream()
                .limit(faded ? 1 : Long.MAX_VALUE)
                .forEach(lineMetric -> addLine(panel, run, lineMetric, faded));
    }

    private void addLine(PlotPanel panel, RunResult run, CurveMetric lineMetric, boolean faded) {
        boolean isTest = lineMetric == CurveMetric.TEST_ACCURACY;
        boolean isThin = faded || (isTest && lineMetric != metric);
        String noiseChangeText = run.record().hasConstantNoise() ? "" : ". The noise was changed during training";
        List<Point2D> points = lineMetric.computeCurve(run);
        panel.addLine(
                points,
                panel.getTheme().getConditionColour(run.getSettings().getCondition(), faded),
                panel.getTheme()
                        .createLineStroke(run.getSettings().getBottleneck().isEnabled(), isThin),
                isTest && !faded,
                run.record().data().name() + ". " + describeRun(run.getSettings()) + noiseChangeText);
        if (!isThin && seeds.size() > 1 && !points.isEmpty()) {
            labelSeed(panel, run.getSettings(), points);
        }
    }

    /// Labels a line with its seed. Each seed has its own horizontal position, so that the labels of coinciding
    /// lines do not overlap. Where lines of one seed coincide, only the first has a label.
    private void labelSeed(PlotPanel panel, RunSettings run, List<Point2D> points) {
        Point2D point = points.get((seeds.indexOf(run.getSeed()) + 1) * points.size() / (seeds.size() + 1));
        double minDistance = MIN_SEED_LABEL_SPACING
                * panel.getPlot().getRangeAxis().getRange().getLength();
        for (Object annotation : panel.getPlot().getAnnotations()) {
            if (annotation instanceof XYTextAnnotation other
                    && other.getX() == point.getX()
                    && Math.abs(other.getY() - point.getY()) < minDistance) {
                return;
            }
        }
        var label = new XYTextAnnotation(String.valueOf(run.getSeed()), point.getX(), point.getY());
        label.setFont(panel.getTheme().getTinyFont());
        label.setPaint(
                panel.getTheme().getConditionColour(run.getCondition(), false).darker());
        label.setBackgroundPaint(Color.WHITE);
        panel.getPlot().addAnnotation(label);
    }

    /// Lists the diverged runs in an annotation. Their lines are omitted, because they would look like chance
    /// performance.
    private static void annotateDivergedRuns(PlotPanel panel, List<RunResult> panelRuns) {
        String conditionNames = panelRuns.stream()
                .filter(run -> !isDrawn(run))
                .collect(Collectors.groupingBy(
                        run -> run.getSettings().getCondition(), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(entry ->
                        entry.getKey().getTitle() + (entry.getValue() > 1 ? " (" + entry.getValue() + " runs)" : ""))
                .collect(Collectors.joining("\n"));
        if (!conditionNames.isEmpty()) {
            panel.addMessage("Diverged, not drawn:\n" + conditionNames);
        }
    }

    private static void markNoiseChanges(PlotPanel panel, List<RunResult> panelRuns, int epochCount) {
        List<RunRecord.NoiseChange> changes = panelRuns.stream()
                .flatMap(run -> run.record().noiseChanges().stream())
                .sorted(Comparator.comparingInt(RunRecord.NoiseChange::step))
                .toList();
        int markerCount = 0;
        for (int i = 0; i < changes.size(); i++) {
            if (i + 1 == changes.size()
                    || changes.get(i + 1).epoch() - changes.get(i).epoch() > MIN_MARKER_SPACING * epochCount) {
                panel.markEpoch(
                        changes.get(i).epoch(),
                        "σ = " + TextFormats.formatNumber(changes.get(i).sigma()),
                        markerCount++);
            }
        }
    }

    private static LegendBuilder createLegend(FigureTheme theme, List<RunResult> drawnRuns) {
        var legend = new LegendBuilder(theme);
        drawnRuns.stream()
                .map(run -> run.getSettings().getCondition())
                .sorted()
                .forEach(condition -> legend.addLineEntry(
                        condition.getTitle(), theme.getConditionColour(condition, false), PlotSeries.Style.SOLID));
        String widths = drawnRuns.stream()
                .map(run -> run.getSettings().getBottleneck())
                .filter(Bottleneck::isEnabled)
                .map(Bottleneck::toString)
                .distinct()
                .collect(Collectors.joining(" or "));
        if (!widths.isEmpty()) {
            legend.addLineEntry("Bottleneck " + widths, theme.getMutedColour(), PlotSeries.Style.DASHED);
        }
        return legend.addChanceEntry();
    }

    private Map<String, List<RunResult>> groupRunsByPanel() {
        return runs.stream()
                .collect(Collectors.groupingBy(
                        run -> RunGrouping.describeSettings(run.getSettings(), panelSettings),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }

    private static String joinDataSetNames(List<RunResult> sourceRuns) {
        return sourceRuns.stream()
                .map(run -> run.record().data().name())
                .distinct()
                .collect(Collectors.joining(" and "));
    }

    static boolean isDrawn(RunResult run) {
        return run.record().status() != RunStatus.DIVERGED;
    }

    private static boolean isNoiseless(RunResult run) {
        return run.getSettings().getSigma() == 0;
    }
}
