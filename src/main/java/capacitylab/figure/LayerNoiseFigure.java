package capacitylab.figure;

import capacitylab.analysis.results.MetricSeries;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.network.LayerSelection;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The last epoch's training accuracy against the layers that have noise, with one panel for each σ above 0. A line
/// joins the single layers. The noiseless network comes before them, and other selections come after them.
final class LayerNoiseFigure extends StudyFigure {
    private static final double NOISELESS_POSITION = -1;

    /// The selections of the noisy runs, indexed by their x position: single layers by number, and all layers last.
    private final List<LayerSelection> selections;

    LayerNoiseFigure(ExperimentSnapshot snapshot) {
        super(snapshot);
        selections = plannedRuns.stream()
                .filter(run -> run.getSigma() > 0)
                .map(run -> run.get(Settings.NOISE_LAYERS))
                .distinct()
                .sorted(Comparator.<LayerSelection, Boolean>comparing(LayerSelection.ALL::equals)
                        .thenComparingInt(selection -> selection.numbers().size())
                        .thenComparingInt(selection ->
                                selection.numbers().stream().findFirst().orElse(0)))
                .toList();
    }

    @Override
    Set<Setting<?>> getPlottedSettings() {
        return Set.of(Settings.NOISE_LAYERS);
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        List<MetricSeries> allSeries = aggregator.aggregateBySetting(Settings.NOISE_LAYERS, this::getPosition);
        return groupByPanel(allSeries.stream()
                        .filter(series -> series.settings().getSigma() > 0)
                        .toList())
                .stream()
                .map(group -> createPanel(group, allSeries))
                .toList();
    }

    @Override
    String createCaptionNotes() {
        return " A point is the last epoch's accuracy. Layers are numbered as in the network's diagram.";
    }

    private IntervalPlotPanel createPanel(SeriesGroup group, List<MetricSeries> allSeries) {
        IntervalPlotPanel panel = createAccuracyPanel(
                group.getSettings(),
                group.heading(),
                "Layers with noise",
                CurveMetric.TRAINING_ACCURACY.getAxisLabel());
        panel.useCategoryAxis(plannedRuns.stream()
                .filter(run -> run.getNetwork().equals(group.getSettings().getNetwork()))
                .collect(Collectors.toMap(
                        this::getPosition, LayerNoiseFigure::formatTickLabel, (first, _) -> first, TreeMap::new)));
        for (MetricSeries series : group.series()) {
            RunSettings noiselessRun =
                    series.settings().with(Settings.SIGMA, 0.0).with(Settings.NOISE_LAYERS, LayerSelection.ALL);
            PlotSeries style = createSeries(series);
            Stream.concat(
                            allSeries.stream()
                                    .filter(other -> other.settings().equals(noiselessRun))
                                    .flatMap(other -> other.points().stream()),
                            series.points().stream())
                    .collect(Collectors.groupingBy(this::getSegmentStart, TreeMap::new, Collectors.toList()))
                    .values()
                    .forEach(points -> panel.addSeries(style.withPoints(points)));
            // An empty series gives the condition its legend entry before any run has finished.
            panel.addSeries(style.withPoints(List.of()));
        }
        return panel;
    }

    private double getPosition(RunSettings run) {
        return run.getSigma() == 0 ? NOISELESS_POSITION : selections.indexOf(run.get(Settings.NOISE_LAYERS));
    }

    /// Returns the x position at which the line through `point` starts. Only single layers share a line.
    private double getSegmentStart(SampleAtX point) {
        return point.x() >= 0 && selections.get((int) point.x()).numbers().size() == 1 ? 0 : point.x();
    }

    private static String formatTickLabel(RunSettings run) {
        List<Integer> numbers = run.get(Settings.NOISE_LAYERS).numbers();
        if (run.getSigma() == 0) {
            return "none";
        }
        return numbers.size() == 1
                ? run.getNetwork().getLayerName(numbers.getFirst() - 1)
                : Settings.NOISE_LAYERS.formatValueIn(run);
    }
}
