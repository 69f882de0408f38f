package capacitylab.figure;

import capacitylab.analysis.replication.PublishedResults;
import capacitylab.analysis.results.MetricSeries;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/// The last epoch's training accuracy against σ, as in the paper's Figure 5.
final class NoiseSweepFigure extends StudyFigure {
    private final List<SeriesGroup> groups;
    private final IntSummaryStatistics sizeRange;

    NoiseSweepFigure(ExperimentSnapshot snapshot) {
        super(snapshot);
        groups = groupByPanel(aggregator.aggregateBySigma());
        sizeRange =
                plannedRuns.stream().mapToInt(RunSettings::getImagesPerClass).summaryStatistics();
    }

    @Override
    Set<Setting<?>> getPlottedSettings() {
        return Set.of(Settings.SIGMA);
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        Map<Activation, DoubleSummaryStatistics> sigmaRanges = plannedRuns.stream()
                .collect(Collectors.groupingBy(
                        RunSettings::getActivation, Collectors.summarizingDouble(RunSettings::getSigma)));
        return groups.stream()
                .map(group -> {
                    IntervalPlotPanel panel = createAccuracyPanel(
                            group.getSettings(),
                            group.heading(),
                            "Noise σ",
                            CurveMetric.TRAINING_ACCURACY.getAxisLabel());
                    panel.getPlotPanel()
                            .setXRange(
                                    0,
                                    Objects.requireNonNull(sigmaRanges.get(group.series()
                                                    .getFirst()
                                                    .settings()
                                                    .getActivation()))
                                            .getMax());
                    group.series()
                            .forEach(series -> panel.addSeries(createPublishedSeries(
                                    series,
                                    PublishedResults.findNoiseSweep(
                                            series.settings(), selectPublishedSize(series.settings())))));
                    group.series().forEach(series -> panel.addSeries(createSeries(series)));
                    return panel;
                })
                .toList();
    }

    @Override
    String createCaptionNotes() {
        List<String> sources = groups.stream()
                .flatMap(group -> group.series().stream().map(MetricSeries::settings))
                .filter(run -> !PublishedResults.findNoiseSweep(run, selectPublishedSize(run))
                        .isEmpty())
                .map(run -> PublishedResults.getReferenceNetworkName(run) + " on "
                        + TextFormats.formatCount(selectPublishedSize(run))
                        + (sizeRange.getMin() < sizeRange.getMax()
                                        && run.getImagesPerClass() != selectPublishedSize(run)
                                ? " (beside " + TextFormats.formatCount(run.getImagesPerClass()) + ")"
                                : ""))
                .distinct()
                .toList();
        return " A point is the last epoch's accuracy."
                + (sources.isEmpty()
                        ? ""
                        : describePublishedSource(String.join(" and ", sources) + " images per class"));
    }

    /// Returns the published data set size to compare `run` with. Of several sizes, the largest maps to the
    /// paper's full set and the smallest to its small set.
    private int selectPublishedSize(RunSettings run) {
        int imagesPerClass = run.getImagesPerClass();
        if (imagesPerClass == PublishedResults.SMALL_IMAGES_PER_CLASS && sizeRange.getMin() == imagesPerClass) {
            return imagesPerClass;
        }
        return imagesPerClass == sizeRange.getMax()
                ? PublishedResults.FULL_IMAGES_PER_CLASS
                : imagesPerClass == sizeRange.getMin() ? PublishedResults.SMALL_IMAGES_PER_CLASS : imagesPerClass;
    }
}
