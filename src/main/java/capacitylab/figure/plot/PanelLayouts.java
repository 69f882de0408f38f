package capacitylab.figure.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.RunTable;
import capacitylab.data.transform.Degradation;
import capacitylab.error.UserFacingException;
import capacitylab.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Chooses the axes of a plot's panels. All panels share their y-axis, and their x-axis too unless its unit differs.
final class PanelLayouts {
    static final int MAX_PANEL_COUNT = 24;
    static final int MAX_SERIES_COUNT = 100;

    /// The ratio of the largest x to the smallest from which the axis is logarithmic by default.
    private static final double MIN_LOGARITHMIC_RATIO = 30;

    private PanelLayouts() {}

    /// Returns the layout of each of `data`'s panels.
    ///
    /// @throws UserFacingException if there are too many categories, or an axis cannot be drawn
    static List<PanelLayout> createLayouts(PlotData data, PlotSpecification specification, SeriesEncoding encoding) {
        AxisScale yScale = createYScale(data, specification);
        List<Column> panelColumns = data.layout().panel();
        boolean sharesX = !(data.layout().x().equals(Columns.LEVEL) && panelColumns.contains(Columns.DEGRADATION))
                && !(data.layout().x().equals(Columns.getForSetting(Settings.SIGMA))
                        && panelColumns.contains(Columns.getForSetting(Settings.ACTIVATION)));
        AxisScale sharedXScale = createXScale(data, data.panels(), specification.xAxis());
        List<List<Cell>> seriesKeys = data.panels().stream()
                .flatMap(panel -> panel.series().stream())
                .filter(_ -> sharedXScale.isCategorical())
                .map(series -> List.of(series.color(), series.style()))
                .distinct()
                .sorted(Comparator.<List<Cell>, Cell>comparing(List::getFirst)
                        .thenComparingInt(key -> encoding.getStyleCells().indexOf(key.getLast())))
                .toList();
        // A channel that repeats the x-axis has one series in each category.
        boolean isDodged = Stream.of(data.layout().color(), data.layout().style())
                .anyMatch(channel -> channel.filter(
                                column -> !column.equals(data.layout().x()))
                        .isPresent());
        return data.panels().stream()
                .map(panel -> new PanelLayout(
                        panel,
                        IntStream.range(0, panelColumns.size())
                                .mapToObj(index -> panelColumns
                                        .get(index)
                                        .describeCell(panel.key().get(index)))
                                .collect(Collectors.joining(", ")),
                        sharesX ? sharedXScale : createXScale(data, List.of(panel), specification.xAxis()),
                        yScale,
                        isDodged ? seriesKeys : List.of(),
                        specification.showsRuns()))
                .toList();
    }

    /// Returns the value of uniform guessing, if the runs of `panel` have one such value and the metric is an accuracy.
    static OptionalDouble findChanceLevel(PlotData data, PlotData.Panel panel) {
        if (data.query().y().getFirst().getScale() != Column.Scale.FRACTION) {
            return OptionalDouble.empty();
        }
        int[] classCounts = streamPoints(List.of(panel))
                .flatMap(point -> point.rows().stream())
                .map(RunTable.Row::getRun)
                .mapToInt(run -> run.getSummary().record().data().classes())
                .distinct()
                .toArray();
        return classCounts.length == 1 ? OptionalDouble.of(1.0 / classCounts[0]) : OptionalDouble.empty();
    }

    /// Returns the scale of a heat map's colours, which spans the means of all panels.
    static AxisScale createHeatMapScale(PlotData data) {
        return AxisScale.createNumeric(
                getMetricLabel(data),
                data.query().y().getFirst().getScale(),
                streamPoints(data.panels()).mapToDouble(point -> point.sample().computeMean()),
                false,
                AxisOptions.AUTOMATIC);
    }

    static Stream<PlotData.Point> streamPoints(List<PlotData.Panel> panels) {
        return panels.stream().flatMap(panel -> panel.series().stream()).flatMap(series -> series.points().stream());
    }

    /// Returns the name of what the plot measures, without a unit.
    static String getMetricLabel(PlotData data) {
        List<Column> metrics = data.query().y();
        if (metrics.size() == 1) {
            return metrics.getFirst().getLabel();
        }
        if (metrics.getFirst().getScale() == Column.Scale.FRACTION) {
            return "Accuracy";
        }
        return List.of(Columns.TRAIN_LOSS, Columns.TEST_LOSS).containsAll(metrics) ? "Loss" : "Value";
    }

    private static AxisScale createXScale(PlotData data, List<PlotData.Panel> panels, AxisOptions options) {
        Column x = data.layout().x();
        if (!x.isNumeric() || data.layout().heatMapRows().isPresent()) {
            return AxisScale.createCategorical(
                    x,
                    streamPoints(panels)
                            .map(PlotData.Point::x)
                            .distinct()
                            .sorted()
                            .toList(),
                    options);
        }
        double[] values = streamPoints(panels)
                .mapToDouble(point -> point.x().rank())
                .sorted()
                .distinct()
                .toArray();
        int degradationIndex = data.layout().panel().indexOf(Columns.DEGRADATION);
        String label = x.equals(Columns.LEVEL) && degradationIndex >= 0 && panels.size() == 1
                ? getLevelLabel(panels.getFirst().key().get(degradationIndex))
                : x.getLabel();
        return AxisScale.createNumeric(
                label,
                x.getScale(),
                DoubleStream.of(values),
                options.logarithmic().orElse(!x.equals(Columns.EPOCH) && isGeometric(values)),
                options);
    }

    private static String getLevelLabel(Cell degradation) {
        return Stream.of(Degradation.values())
                .filter(value -> value.getKeyword().equals(degradation.text()))
                .map(Degradation::getAxisLabel)
                .findFirst()
                .orElse("Share of values replaced");
    }

    /// Returns whether the ascending `values` span decades, and crowd at the low end of a linear axis.
    private static boolean isGeometric(double[] values) {
        double max = values[values.length - 1];
        return values.length > 2
                && values[0] > 0
                && max >= MIN_LOGARITHMIC_RATIO * values[0]
                && values[(values.length - 1) / 2] < max / 5;
    }

    private static AxisScale createYScale(PlotData data, PlotSpecification specification) {
        AxisOptions options = specification.yAxis();
        if (data.layout().heatMapRows().isPresent()) {
            return AxisScale.createCategorical(
                    data.layout().heatMapRows().get(),
                    data.panels().stream()
                            .flatMap(panel -> panel.series().stream())
                            .map(PlotData.Series::heatMapRow)
                            .distinct()
                            .sorted()
                            .toList(),
                    options);
        }
        DoubleStream.Builder values = DoubleStream.builder();
        streamPoints(data.panels()).forEach(point -> {
            values.add(point.sample().computeMean());
            data.query()
                    .interval()
                    .computeBounds(point.sample())
                    .ifPresent(bounds -> values.add(bounds.low()).add(bounds.high()));
            if (specification.showsRuns()) {
                point.sample().values().forEach(values::add);
            }
        });
        data.panels().forEach(panel -> findChanceLevel(data, panel).ifPresent(values));
        return AxisScale.createNumeric(
                getMetricLabel(data),
                data.query().y().getFirst().getScale(),
                values.build(),
                options.logarithmic().orElse(false),
                options);
    }

    /// @throws UserFacingException if there are too many panels, or lines in a panel
    static void requireLegibleCounts(PlotData data) {
        if (data.panels().size() > MAX_PANEL_COUNT) {
            throw new UserFacingException(
                    "The plot would have %d panels, for %s, but at most %d are drawn. Add a filter, or average over a setting"
                            .formatted(
                                    data.panels().size(),
                                    data.layout().panel().stream()
                                            .map(Column::getKey)
                                            .collect(Collectors.joining(" and ")),
                                    MAX_PANEL_COUNT));
        }
        int seriesCount = data.panels().stream()
                .mapToInt(panel -> panel.series().size())
                .max()
                .orElse(0);
        if (seriesCount > MAX_SERIES_COUNT && data.layout().heatMapRows().isEmpty()) {
            throw new UserFacingException(
                    "A panel would have %d lines, but at most %d are drawn. Add a filter, or use a heat map"
                            .formatted(seriesCount, MAX_SERIES_COUNT));
        }
    }
}
