package capacitylab.figure;

import capacitylab.analysis.replication.PublishedResults;
import capacitylab.analysis.results.ResultAggregator;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// Test accuracy against the width of the bottleneck, as in the paper's appendix G.
final class BottleneckWidthFigure extends StudyFigure {
    BottleneckWidthFigure(ExperimentSnapshot snapshot) {
        super(snapshot);
    }

    @Override
    Set<Setting<?>> getPlottedSettings() {
        return Set.of(Settings.BOTTLENECK);
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        return groupByPanel(aggregator.aggregateByWidth()).stream()
                .map(group -> {
                    IntervalPlotPanel panel = createAccuracyPanel(
                            group.getSettings(),
                            group.heading(),
                            "Filters in the bottleneck's layer",
                            CurveMetric.TEST_ACCURACY.getAxisLabel());
                    panel.useLogarithmicAxis(Stream.concat(
                            plannedRuns.stream().map(run -> (double) ResultAggregator.getBottleneckWidth(run)),
                            PublishedResults.ACCURACY_BY_WIDTH.stream()
                                    .filter(_ -> showsPublished)
                                    .map(SampleAtX::x)));
                    group.series().forEach(series -> panel.addSeries(createSeries(series)));
                    addPublishedSeries(panel, PublishedResults.ACCURACY_BY_WIDTH);
                    return panel;
                })
                .toList();
    }

    @Override
    String createCaptionNotes() {
        return describePublishedSource("small-alexnet with ReLU on 5,000 images per class");
    }
}
