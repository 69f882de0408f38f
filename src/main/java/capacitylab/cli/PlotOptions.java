package capacitylab.cli;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunFilter;
import capacitylab.figure.plot.AxisOptions;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.stats.IntervalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of the `plot` command that make up a [PlotSpecification].
final class PlotOptions {
    @Option(
            names = "--x",
            paramLabel = "KEY",
            description = "A setting, epoch, or a metric for a scatter plot. By default, the most swept setting.")
    private @Nullable String x;

    @Option(
            names = "--y",
            paramLabel = "METRIC",
            split = ",",
            description = "One or more metrics, such as test_accuracy. The default is train_accuracy.")
    private List<String> metrics = new ArrayList<>();

    @Option(names = "--color", paramLabel = "KEY", description = "The setting that colours distinguish.")
    private @Nullable String color;

    @Option(names = "--style", paramLabel = "KEY", description = "The setting that dashes and markers distinguish.")
    private @Nullable String style;

    @Option(names = "--panel", paramLabel = "KEY", description = "The setting that panels distinguish.")
    private @Nullable String panel;

    @Option(names = "--heat-map", paramLabel = "KEY", description = "Draws a heat map, with this setting as its rows.")
    private @Nullable String heatMapRows;

    @Option(
            names = "--where",
            paramLabel = "KEY=VALUE",
            description = "Keeps only these runs. !=, <, <=, > and >= work too.")
    private List<String> filters = new ArrayList<>();

    @Option(
            names = "--average-over",
            paramLabel = "KEY",
            split = ",",
            description = "A setting that may differ among the runs of one point, as the seed does.")
    private List<String> averageOver = new ArrayList<>();

    @Option(names = "--interval", paramLabel = "TYPE", description = "range (the default), deviation or confidence.")
    private @Nullable String interval;

    @Option(
            names = "--log-x",
            negatable = true,
            description = "Makes the x-axis logarithmic. By default it is if the values span decades.")
    private @Nullable Boolean logarithmicX;

    @Option(names = "--log-y", description = "Makes the y-axis logarithmic.")
    private @Nullable Boolean logarithmicY;

    @Option(names = "--x-min", paramLabel = "N", description = "The start of the x-axis.")
    private @Nullable Double minX;

    @Option(names = "--x-max", paramLabel = "N", description = "The end of the x-axis.")
    private @Nullable Double maxX;

    @Option(names = "--y-min", paramLabel = "N", description = "The start of the y-axis, in percent for an accuracy.")
    private @Nullable Double minY;

    @Option(names = "--y-max", paramLabel = "N", description = "The end of the y-axis.")
    private @Nullable Double maxY;

    @Option(names = "--show-runs", description = "Also draws each run as a dot.")
    private boolean showsRuns;

    @Option(names = "--legend", description = "Names the lines in the legend instead of at their ends.")
    private boolean usesLegend;

    PlotSpecification toSpecification() {
        return new PlotSpecification(
                new PlotQuery(
                        parseColumn(x),
                        metrics.isEmpty()
                                ? PlotQuery.DEFAULT.y()
                                : metrics.stream().map(Column::parse).toList(),
                        parseColumn(color),
                        parseColumn(style),
                        parseColumn(panel),
                        parseColumn(heatMapRows),
                        filters.stream().map(RunFilter::parse).toList(),
                        averageOver.stream().map(Column::parse).toList(),
                        interval == null ? PlotQuery.DEFAULT.interval() : IntervalType.parse(interval)),
                new AxisOptions(
                        Optional.ofNullable(logarithmicX), Optional.ofNullable(minX), Optional.ofNullable(maxX)),
                new AxisOptions(
                        Optional.ofNullable(logarithmicY), Optional.ofNullable(minY), Optional.ofNullable(maxY)),
                showsRuns,
                !usesLegend);
    }

    private static Optional<Column> parseColumn(@Nullable String key) {
        return Optional.ofNullable(key).map(Column::parse);
    }
}
