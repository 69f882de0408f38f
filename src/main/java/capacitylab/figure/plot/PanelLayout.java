package capacitylab.figure.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.PlotData;
import capacitylab.stats.SampleAtX;
import java.awt.geom.Point2D;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The axes of one panel, and the coordinates of its points. It does not depend on a theme or a size.
///
/// @param seriesKeys the colour and style cells of every series in the figure, in the order in which they are set side
///     by side on a categorical axis; empty if they are not
record PanelLayout(
        PlotData.Panel panel,
        String heading,
        AxisScale xScale,
        AxisScale yScale,
        List<List<Cell>> seriesKeys,
        boolean showsRuns) {
    /// The part of a category's width that its series are spread over, and the largest step between two of them.
    private static final double DODGE_WIDTH = 0.55;

    private static final double MAX_DODGE_STEP = 0.12;

    /// A mean, a heat map's cell, or the dot of one run.
    record Mark(PlotData.Series series, PlotData.Point point, Point2D position) {}

    boolean isHeatMap() {
        return yScale.isCategorical();
    }

    /// Returns the points of `series` that have a position on both axes.
    List<PlotData.Point> listDrawablePoints(PlotData.Series series) {
        return series.points().stream()
                .filter(point -> xScale.canShow(point.x().rank())
                        && yScale.canShow(point.sample().computeMean()))
                .toList();
    }

    double computeX(PlotData.Series series, PlotData.Point point) {
        double x = xScale.toCoordinate(point.x());
        if (seriesKeys.isEmpty()) {
            return x;
        }
        int index = seriesKeys.indexOf(List.of(series.color(), series.style()));
        return x + (index - (seriesKeys.size() - 1) / 2.0) * Math.min(MAX_DODGE_STEP, DODGE_WIDTH / seriesKeys.size());
    }

    /// Returns the means and, if they are shown, the runs' dots.
    Stream<Mark> streamMarks() {
        return panel.series().stream()
                .flatMap(series -> listDrawablePoints(series).stream()
                        .flatMap(point -> showsRuns && !isHeatMap()
                                ? Stream.concat(Stream.of(point), splitByRun(point))
                                : Stream.of(point))
                        .map(point -> new Mark(
                                series,
                                point,
                                new Point2D.Double(
                                        computeX(series, point),
                                        isHeatMap()
                                                ? yScale.toCoordinate(series.heatMapRow())
                                                : yScale.factor()
                                                        * point.sample().computeMean()))));
    }

    private static Stream<PlotData.Point> splitByRun(PlotData.Point point) {
        return IntStream.range(0, point.rows().size())
                .mapToObj(index -> new PlotData.Point(
                        point.x(),
                        SampleAtX.of(point.sample().x(), point.sample().values().get(index)),
                        List.of(point.rows().get(index))));
    }
}
