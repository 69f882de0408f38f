package capacitylab.figure;

import capacitylab.analysis.replication.PaperProtocol;
import capacitylab.analysis.results.MetricSeries;
import capacitylab.analysis.results.ResultAggregator;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureWithMetadata;
import capacitylab.chart.IntervalPlotFigure;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.PlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.experiment.StudyOptions;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.figure.plot.CaptionBuilder;
import capacitylab.run.RunResult;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The base class of study figures. There is one panel for each combination of the settings that the series do not
/// distinguish, with ReLU to the left of the sigmoid as in the paper.
public abstract class StudyFigure extends IntervalPlotFigure {
    static final String PUBLISHED_LABEL = "published";
    static final String DIGITISATION_NOTE = ", read by a model off the paper's plots to about ±3 points.";

    final ExperimentSnapshot snapshot;
    final StudyOptions options;
    final boolean showsPublished;
    final ResultAggregator aggregator;
    final List<RunSettings> plannedRuns;

    /// The series of one panel.
    record SeriesGroup(String heading, List<MetricSeries> series) {
        /// Returns the settings of the first run.
        RunSettings getSettings() {
            return series.getFirst().settings();
        }
    }

    StudyFigure(ExperimentSnapshot snapshot) {
        super(snapshot.experiment().parseOptions().get(Settings.INTERVAL), "seeds");
        this.snapshot = snapshot;
        options = snapshot.experiment().parseOptions();
        showsPublished = PaperProtocol.showsPublished(snapshot);
        aggregator = new ResultAggregator(snapshot);
        plannedRuns = snapshot.listPlannedRuns();
    }

    /// Returns the figure for the snapshot's study type, or the noise sweep figure if the experiment is not a
    /// study. Its PNG embeds the experiment.
    public static Figure createFigure(ExperimentSnapshot snapshot) {
        return createFigure(snapshot, List::of);
    }

    /// Returns the figure for the snapshot's study type.
    ///
    /// @param curveSupplier supplies the runs with all their metrics records, for a figure that plots them
    public static Figure createFigure(ExperimentSnapshot snapshot, Supplier<List<RunResult>> curveSupplier) {
        return new FigureWithMetadata(
                switch (snapshot.experiment().study().orElse(StudyType.NOISE_SWEEP)) {
                    case NOISE_SWEEP, CAPACITY -> new NoiseSweepFigure(snapshot);
                    case ROBUSTNESS -> new RobustnessFigure(snapshot);
                    case PERTURBED -> SpecifiedStudyFigure.createPerturbedFigure(snapshot);
                    case BOTTLENECK -> new BottleneckWidthFigure(snapshot);
                    case DIETS -> SpecifiedStudyFigure.createDietFigure(snapshot, curveSupplier.get());
                    case FINDER -> new CapacitySearchFigure(snapshot);
                    case CONSTRAINTS -> new ConstraintFigure(snapshot);
                    case LAYER_NOISE -> new LayerNoiseFigure(snapshot);
                },
                snapshot::toShareableExperiment);
    }

    /// Returns the settings that the x-axis and the series distinguish. They are omitted from the headings and the
    /// caption.
    abstract Set<Setting<?>> getPlottedSettings();

    /// Returns the sentences that follow the settings in the caption.
    abstract String createCaptionNotes();

    @Override
    protected String createCaption() {
        long excludedCount = snapshot.entries().stream()
                .filter(entry -> entry.getIncludedResult().isEmpty())
                .count();
        String stepsNote = options.get(Settings.SAME_STEPS) ? " Every size trains for the steps of the largest." : "";
        return CaptionBuilder.buildCaption(
                        snapshot.getDataName(), plannedRuns, snapshot.listResults(), getPlottedSettings())
                + stepsNote
                + createCaptionNotes()
                + (excludedCount == 0 ? "" : " Only finished runs count: " + snapshot.formatSummary() + ".");
    }

    @Override
    protected int countColumns(int panelCount) {
        boolean pairsActivations = !getPlottedSettings().contains(Settings.ACTIVATION)
                && !RunGrouping.findSharedSettings(plannedRuns).contains(Settings.ACTIVATION);
        return pairsActivations ? 2 : super.countColumns(panelCount);
    }

    List<SeriesGroup> groupByPanel(List<MetricSeries> allSeries) {
        Set<Setting<?>> settings = getHeadingSettings();
        Set<Setting<?>> rowSettings = settings.stream()
                .filter(setting -> !setting.equals(Settings.ACTIVATION))
                .collect(Collectors.toSet());
        List<Setting<?>> describedSettings = settings.stream()
                .filter(setting -> !options.get(Settings.SAME_STEPS)
                        || !Set.of(Settings.EPOCHS, Settings.DECAY).contains(setting)
                        || isSwept(setting))
                .toList();
        return groupByKey(allSeries, series -> RunGrouping.describeSettings(series.settings(), rowSettings))
                .flatMap(rowSeries ->
                        groupByKey(rowSeries, series -> RunGrouping.describeSettings(series.settings(), settings)))
                .map(panelSeries -> new SeriesGroup(
                        RunGrouping.describeSettings(panelSeries.getFirst().settings(), describedSettings),
                        panelSeries))
                .toList();
    }

    /// Returns the settings that appear in panel headings.
    Set<Setting<?>> getHeadingSettings() {
        Set<Setting<?>> settings = RunGrouping.findPanelSettings(plannedRuns);
        settings.removeAll(getPlottedSettings());
        return settings;
    }

    /// Returns a panel with a percent axis, and a line at the chance level of `run`.
    IntervalPlotPanel createAccuracyPanel(RunSettings run, String heading, String xLabel, String yLabel) {
        return new IntervalPlotPanel(
                new PlotPanel(theme, heading, xLabel, yLabel)
                        .usePercentAxis()
                        .addReferenceLine(100.0 / snapshot.getClassCount(run)),
                interval,
                options.get(Settings.SHOW_SEEDS),
                100);
    }

    /// Styles `series` in its condition's colour, dashed if it has a bottleneck.
    PlotSeries createSeries(MetricSeries series) {
        RunSettings run = series.settings();
        boolean dashed =
                run.getBottleneck().isEnabled() && !getPlottedSettings().contains(Settings.BOTTLENECK);
        String variant = !dashed
                ? ""
                : getHeadingSettings().contains(Settings.BOTTLENECK)
                        ? "bottleneck"
                        : "bottleneck " + run.getBottleneck();
        return new PlotSeries(
                run.getCondition().getTitle(),
                theme.getConditionColour(run.getCondition(), false),
                variant,
                dashed ? PlotSeries.Style.DASHED : PlotSeries.Style.SOLID,
                series.points());
    }

    /// Returns the published series to draw behind `series`.
    PlotSeries createPublishedSeries(MetricSeries series, List<SampleAtX> points) {
        PlotSeries measuredSeries = createSeries(series);
        boolean hasBottleneck = measuredSeries.style() == PlotSeries.Style.DASHED;
        return new PlotSeries(
                measuredSeries.name(),
                measuredSeries.colour(),
                hasBottleneck ? PUBLISHED_LABEL + ", bottleneck" : PUBLISHED_LABEL,
                hasBottleneck ? PlotSeries.Style.SECOND_REFERENCE : PlotSeries.Style.REFERENCE,
                showsPublished ? points : List.of());
    }

    /// Adds a published series that corresponds to no measured series.
    void addPublishedSeries(IntervalPlotPanel panel, List<SampleAtX> points) {
        if (showsPublished && !points.isEmpty()) {
            panel.addSeries(
                    new PlotSeries("Published", theme.getMutedColour(), "", PlotSeries.Style.REFERENCE, points));
        }
    }

    String describePublishedSource(String source) {
        return showsPublished ? " Published: " + source + DIGITISATION_NOTE : "";
    }

    private boolean isSwept(Setting<?> setting) {
        return setting.equals(Settings.DECAY)
                && plannedRuns.stream().map(RunSettings::getDecay).distinct().count() > 1;
    }

    private static Stream<List<MetricSeries>> groupByKey(
            List<MetricSeries> allSeries, Function<MetricSeries, String> keyFunction) {
        return allSeries.stream()
                .collect(Collectors.groupingBy(keyFunction, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream();
    }
}
