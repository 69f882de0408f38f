package capacitylab.chart;

import capacitylab.format.TextFormats;
import capacitylab.stats.IntervalType;
import capacitylab.stats.SampleAtX;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Stroke;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jfree.chart.annotations.XYPolygonAnnotation;
import org.jfree.chart.ui.Layer;

/// A panel of [PlotSeries] objects. Each is drawn as a line of means, with a band for its interval and optionally a
/// dot for each value.
public final class IntervalPlotPanel {
    private static final int MAX_MARKED_POINTS = 30;

    private final PlotPanel panel;
    private final List<PlotSeries> seriesList = new ArrayList<>();
    private final IntervalType interval;
    private final boolean showsValues;
    private final double scale;

    private Optional<IntervalPlotPanel> inset = Optional.empty();
    private DoubleUnaryOperator xTransform = x -> x;
    private Function<Double, Object> xCellFormatter = x -> x;

    /// Creates a panel without series that draws on `panel`.
    ///
    /// @param showsValues whether each value is drawn as a dot
    /// @param scale the factor by which values are multiplied: 100 for percentages
    public IntervalPlotPanel(PlotPanel panel, IntervalType interval, boolean showsValues, double scale) {
        this.panel = panel;
        this.interval = interval;
        this.showsValues = showsValues;
        this.scale = scale;
    }

    /// Returns the axes that the series are drawn on.
    public PlotPanel getPlotPanel() {
        return panel;
    }

    /// Returns the series in the order of the legend and the table.
    List<PlotSeries> listSeries() {
        return List.copyOf(seriesList);
    }

    /// Reverses the order of the series in the legend and the table. The drawing order does not change.
    public void reverseSeriesOrder() {
        Collections.reverse(seriesList);
    }

    /// Makes the x-axis logarithmic, with ticks at `ticks`. Call this before adding any series.
    public void useLogarithmicAxis(Stream<Double> ticks) {
        xTransform = Math::log;
        var tickLabels = new TreeMap<Double, String>();
        ticks.forEach(x -> tickLabels.put(Math.log(x), TextFormats.formatCount(Math.round(x))));
        ((LabelledTickAxis) panel.setTickLabels(tickLabels).getPlot().getDomainAxis()).markLogarithmic();
    }

    /// Labels the x-axis with `categories`, by position. The table then has these labels instead of the positions.
    public void useCategoryAxis(NavigableMap<Double, String> categories) {
        panel.setTickLabels(categories);
        xCellFormatter = x -> categories.getOrDefault(x, "");
    }

    /// Adds `series`, and returns the renderer's index for its line.
    public int addSeries(PlotSeries series) {
        return addSeries(series, interval::computeBounds);
    }

    /// Adds `series` as [#addSeries(PlotSeries)] does, but draws the band that `boundsFunction` returns for each point.
    public int addSeries(PlotSeries series, Function<SampleAtX, Optional<IntervalType.Bounds>> boundsFunction) {
        seriesList.add(series);
        FigureTheme theme = panel.getTheme();
        boolean isReference = series.style().isReference();
        addBands(series, boundsFunction);
        if (showsValues && !isReference) {
            List<Point2D> valuePoints = series.points().stream()
                    .flatMap(point -> point.values().stream().map(value -> toPlotPoint(point, value)))
                    .toList();
            panel.addDots(valuePoints, series.colour());
        }
        List<Point2D> means = series.points().stream()
                .map(point -> toPlotPoint(point, point.computeMean()))
                .toList();
        int lineIndex = panel.addLine(
                means,
                series.colour(),
                series.style().createStroke(theme),
                means.size() <= MAX_MARKED_POINTS && (isReference || !showsValues || means.size() == 1),
                "");
        panel.getRenderer().setSeriesShape(lineIndex, series.style().createMarker(theme));
        panel.getRenderer().setSeriesFillPaint(lineIndex, isReference ? Color.WHITE : series.colour());
        return lineIndex;
    }

    /// Draws `insetPanel` in an upper corner, and includes its values in this panel's table rows.
    public void addInset(IntervalPlotPanel insetPanel, boolean isOnLeft) {
        panel.addInset(insetPanel.panel, isOnLeft);
        inset = Optional.of(insetPanel);
    }

    /// Returns a table row for each point of each series.
    Stream<List<Object>> createTableRows() {
        return Stream.concat(
                createTableRows(this, ""),
                inset.stream().flatMap(insetPanel -> createTableRows(insetPanel, insetPanel.panel.heading + " of ")));
    }

    private Stream<List<Object>> createTableRows(IntervalPlotPanel source, String prefix) {
        return source.seriesList.stream()
                .flatMap(series -> series.points().stream().map(point -> {
                    Optional<IntervalType.Bounds> bounds = interval.computeBounds(point);
                    return List.<Object>of(
                            panel.heading,
                            prefix + series.formatLabel(),
                            panel.getPlot().getDomainAxis().getLabel(),
                            xCellFormatter.apply(point.x()),
                            point.computeMean(),
                            bounds.<Object>map(IntervalType.Bounds::low).orElse(""),
                            bounds.<Object>map(IntervalType.Bounds::high).orElse(""),
                            interval.getTitle(),
                            series.style().isReference() ? "" : point.values().size());
                }));
    }

    /// Draws a band over consecutive points that have an interval, and a bar for an isolated point.
    private void addBands(PlotSeries series, Function<SampleAtX, Optional<IntervalType.Bounds>> boundsFunction) {
        var segment = new ArrayList<Map.Entry<SampleAtX, IntervalType.Bounds>>();
        for (int i = 0; i <= series.points().size(); i++) {
            Optional<SampleAtX> point =
                    i < series.points().size() ? Optional.of(series.points().get(i)) : Optional.empty();
            Optional<IntervalType.Bounds> bounds = point.flatMap(boundsFunction);
            if (bounds.isPresent()) {
                segment.add(Map.entry(point.orElseThrow(), bounds.get()));
            } else if (!segment.isEmpty()) {
                double[] outline = Stream.concat(
                                segment.stream()
                                        .map(entry -> toPlotPoint(
                                                entry.getKey(), entry.getValue().high())),
                                segment.reversed().stream()
                                        .map(entry -> toPlotPoint(
                                                entry.getKey(), entry.getValue().low())))
                        .flatMapToDouble(corner -> DoubleStream.of(corner.getX(), corner.getY()))
                        .toArray();
                Color bandColour = FigureTheme.applyOpacity(series.colour(), FigureTheme.BAND_OPACITY);
                Stroke barStroke =
                        segment.size() == 1 ? new BasicStroke(panel.getTheme().getFontSize() / 2) : null;
                panel.getRenderer()
                        .addAnnotation(
                                new XYPolygonAnnotation(outline, barStroke, bandColour, bandColour), Layer.BACKGROUND);
                // Automatic axis ranges ignore annotations, so an invisible line extends the range to
                // the band.
                panel.addLine(
                        segment.stream()
                                .flatMap(entry -> Stream.of(
                                                entry.getValue().low(),
                                                entry.getValue().high())
                                        .map(value -> toPlotPoint(entry.getKey(), value)))
                                .toList(),
                        FigureTheme.applyOpacity(bandColour, 0),
                        panel.getTheme().createThinStroke(),
                        false,
                        "");
                segment.clear();
            }
        }
    }

    private Point2D toPlotPoint(SampleAtX point, double value) {
        return new Point2D.Double(xTransform.applyAsDouble(point.x()), scale * value);
    }
}
