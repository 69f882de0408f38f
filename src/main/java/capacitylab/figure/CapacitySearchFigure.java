package capacitylab.figure;

import capacitylab.analysis.replication.PublishedResults;
import capacitylab.analysis.results.MetricSeries;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.LegendBuilder;
import capacitylab.chart.PlotPanel;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.format.TextFormats;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// The threshold σ, at which accuracy falls halfway to chance, against the size of the data set.
final class CapacitySearchFigure extends StudyFigure {
    private static final List<Integer> PUBLISHED_SIZES =
            List.of(PublishedResults.SMALL_IMAGES_PER_CLASS, PublishedResults.FULL_IMAGES_PER_CLASS);

    private final List<MetricSeries> thresholdSeries;

    CapacitySearchFigure(ExperimentSnapshot snapshot) {
        super(snapshot);
        thresholdSeries = aggregator.computeThresholds();
    }

    @Override
    Set<Setting<?>> getPlottedSettings() {
        return aggregator.getSizeSettingsAnd(Settings.SIGMA);
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        return groupByPanel(thresholdSeries).stream()
                .map(group -> {
                    var panel = new IntervalPlotPanel(
                            new PlotPanel(theme, group.heading(), "Images per class", "Noise σ at halfway to chance"),
                            interval,
                            options.get(Settings.SHOW_SEEDS),
                            1);
                    panel.useLogarithmicAxis(Stream.concat(
                                    plannedRuns.stream().map(RunSettings::getImagesPerClass),
                                    PUBLISHED_SIZES.stream().filter(_ -> showsPublished))
                            .map(Integer::doubleValue));
                    for (MetricSeries series : group.series()) {
                        panel.addSeries(createPublishedSeries(
                                series,
                                PUBLISHED_SIZES.stream()
                                        .flatMap(size -> MetricSeries.computeThresholdSigma(
                                                        PublishedResults.findNoiseSweep(series.settings(), size), 0.1)
                                                .stream()
                                                .filter(Double::isFinite)
                                                .mapToObj(sigma -> SampleAtX.of(size, sigma)))
                                        .toList()));
                    }
                    group.series()
                            .forEach(series -> panel.addSeries(createSeries(new MetricSeries(
                                    series.settings(),
                                    series.points().stream()
                                            .filter(CapacitySearchFigure::hasThreshold)
                                            .toList(),
                                    series.complete()))));
                    return panel;
                })
                .toList();
    }

    @Override
    protected void addExtraLegendEntries(LegendBuilder legend) {}

    @Override
    String createCaptionNotes() {
        long missingCount = thresholdSeries.stream()
                .flatMap(series -> series.points().stream())
                .filter(point -> !hasThreshold(point))
                .count();
        return " Each seed's σ is searched for to within " + Math.round(100 * options.get(Settings.TOLERANCE))
                + " %, and interpolated."
                + (missingCount == 0
                        ? ""
                        : " Not drawn, as a seed never fell that far: "
                                + TextFormats.formatQuantity(missingCount, "point") + ".")
                + describePublishedSource("where the curves of "
                        + PublishedResults.getReferenceNetworkName(plannedRuns.getFirst()) + " cross halfway");
    }

    private static boolean hasThreshold(SampleAtX point) {
        return Double.isFinite(point.computeMean());
    }
}
