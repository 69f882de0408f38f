package capacitylab.figure.plot;

import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotData;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.PlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.stats.SampleAtX;
import java.awt.Color;
import java.awt.geom.Point2D;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;

/// Builds the axes, lines and markers of a plot's panels in one theme.
record PanelBuilder(PlotData data, SeriesEncoding encoding, FigureTheme theme) {
    /// More points on a curve would slow drawing without visible benefit.
    private static final int MAX_CURVE_POINTS = 400;

    /// Returns the panel of `layout`. That of a heat map has only its axes.
    IntervalPlotPanel buildPanel(PanelLayout layout) {
        PlotPanel axes = buildAxes(layout);
        var panel = new IntervalPlotPanel(
                axes,
                data.query().interval(),
                layout.showsRuns() && !data.layout().isScatter(),
                layout.yScale().factor());
        if (!layout.isHeatMap()) {
            PanelLayouts.findChanceLevel(data, layout.panel())
                    .ifPresent(level -> axes.addReferenceLine(layout.yScale().factor() * level));
            // The first series is drawn last, so that it is on top where lines coincide.
            layout.panel().series().reversed().forEach(series -> addSeries(panel, layout, series));
            panel.reverseSeriesOrder();
        }
        return panel;
    }

    private PlotPanel buildAxes(PanelLayout layout) {
        AxisScale xScale = layout.xScale();
        AxisScale yScale = layout.yScale();
        var axes = new PlotPanel(theme, layout.heading(), xScale.label(), yScale.label());
        XYPlot plot = axes.getPlot();
        NavigableMap<Double, String> categoryTicks = xScale.listCategoryTicks();
        if (!categoryTicks.isEmpty()) {
            axes.setTickLabels(categoryTicks);
        } else if (xScale.logarithmic() || xScale.isCategorical()) {
            plot.setDomainAxis(new ScaledAxis(xScale, plot.getDomainAxis()));
        } else if (data.layout().x().equals(Columns.EPOCH) && xScale.upper() - xScale.lower() > 2) {
            plot.getDomainAxis().setStandardTickUnits(NumberAxis.createIntegerTickUnits(Locale.ROOT));
        }
        if (yScale.logarithmic() || yScale.isCategorical()) {
            plot.setRangeAxis(new ScaledAxis(yScale, plot.getRangeAxis()));
        }
        plot.setRangeGridlinesVisible(!layout.isHeatMap());
        plot.getDomainAxis().setRange(xScale.lower(), xScale.upper());
        plot.getRangeAxis().setRange(yScale.lower(), yScale.upper());
        return axes;
    }

    private void addSeries(IntervalPlotPanel panel, PanelLayout layout, PlotData.Series series) {
        List<PlotData.Point> points = layout.listDrawablePoints(series);
        if (points.isEmpty()) {
            return;
        }
        XYLineAndShapeRenderer renderer = panel.getPlotPanel().getRenderer();
        if (data.layout().isScatter()) {
            points.stream()
                    .collect(Collectors.groupingBy(point -> encoding.getColour(theme, series, point)))
                    .values()
                    .forEach(group -> renderer.setSeriesLinesVisible(addMeans(panel, layout, series, group), false));
        } else if (layout.xScale().isCategorical()) {
            if (Columns.isOrdered(data.layout().x())) {
                addMeans(panel, layout, series, points);
            }
            // An isolated point has a bar instead of a band.
            points.forEach(point -> addIntervals(panel, layout, series, List.of(point)));
        } else if (data.layout().x().equals(Columns.EPOCH) && points.size() > 1) {
            int stride = Math.ceilDiv(points.size(), MAX_CURVE_POINTS);
            List<PlotData.Point> thinnedPoints = IntStream.range(0, points.size())
                    .filter(index -> (points.size() - 1 - index) % stride == 0)
                    .mapToObj(points::get)
                    .toList();
            renderer.setSeriesShapesVisible(addIntervals(panel, layout, series, thinnedPoints), false);
        } else {
            addIntervals(panel, layout, series, points);
        }
    }

    /// Adds a line with markers through the means of `points`, and returns its index in the renderer.
    private int addMeans(
            IntervalPlotPanel panel, PanelLayout layout, PlotData.Series series, List<PlotData.Point> points) {
        LinePattern pattern = encoding.getPattern(series.style());
        int index = panel.getPlotPanel()
                .addLine(
                        points.stream()
                                .<Point2D>map(point -> new Point2D.Double(
                                        layout.computeX(series, point),
                                        layout.yScale().factor()
                                                * point.sample().computeMean()))
                                .toList(),
                        encoding.getColour(theme, series, points.getFirst()),
                        pattern.createStroke(theme),
                        true,
                        "");
        panel.getPlotPanel().getRenderer().setSeriesShape(index, pattern.createMarker(theme), false);
        return index;
    }

    /// Adds the line and the intervals of `points`, and returns the line's index in the renderer.
    private int addIntervals(
            IntervalPlotPanel panel, PanelLayout layout, PlotData.Series series, List<PlotData.Point> points) {
        LinePattern pattern = encoding.getPattern(series.style());
        Color colour = encoding.getColour(theme, series, points.getFirst());
        int index = panel.addSeries(new PlotSeries(
                encoding.describeColour(series, points.getFirst()),
                colour,
                encoding.describeStyle(series),
                pattern == LinePattern.SOLID ? PlotSeries.Style.SOLID : PlotSeries.Style.DASHED,
                points.stream()
                        .map(point -> new SampleAtX(
                                layout.computeX(series, point), point.sample().values()))
                        .toList()));
        panel.getPlotPanel().getRenderer().setSeriesStroke(index, pattern.createStroke(theme), false);
        panel.getPlotPanel().getRenderer().setSeriesShape(index, pattern.createMarker(theme), false);
        return index;
    }
}
