package capacitylab.chart;

import capacitylab.format.TextFormats;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Stroke;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.function.BiConsumer;
import org.jfree.chart.annotations.AbstractXYAnnotation;
import org.jfree.chart.annotations.XYTextAnnotation;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.SeriesRenderingOrder;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.Layer;
import org.jfree.chart.ui.RectangleAnchor;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/// One pair of axes, with a heading and its lines.
public final class PlotPanel {
    private final FigureTheme theme;
    final String heading;
    private final XYSeriesCollection dataset = new XYSeriesCollection();
    private final XYLineAndShapeRenderer renderer = new UnclippedMarkerRenderer();
    private final List<String> tooltips = new ArrayList<>();
    private final XYPlot plot;

    /// Creates a panel without lines, whose axes range automatically.
    public PlotPanel(FigureTheme theme, String heading, String xLabel, String yLabel) {
        this.theme = theme;
        this.heading = heading;
        plot = new XYPlot(dataset, createAxis(theme, xLabel), createAxis(theme, yLabel), renderer);
        plot.setDomainAxis(1, new HeadingAxis(theme, heading));
        plot.setBackgroundPaint(null);
        plot.setOutlineVisible(false);
        plot.setDomainGridlinesVisible(false);
        plot.setRangeGridlinePaint(theme.getGridColour());
        plot.setRangeGridlineStroke(theme.createThinStroke());
        plot.setInsets(new RectangleInsets(0, theme.getFontSize() / 3, 0, theme.getFontSize()));
        plot.setSeriesRenderingOrder(SeriesRenderingOrder.FORWARD);
        // Each series is drawn as one path, since the dash pattern would otherwise restart at every point.
        renderer.setDrawSeriesLineAsPath(true);
        renderer.setUseFillPaint(true);
        renderer.setDefaultOutlineStroke(theme.createThinStroke());
        renderer.setDefaultToolTipGenerator((data, series, item) ->
                tooltips.get(series) + "\n" + yLabel + ": " + TextFormats.formatFixed(data.getYValue(series, item), 2));
    }

    public FigureTheme getTheme() {
        return theme;
    }

    /// Returns the underlying plot. Changes to it affect this panel.
    public XYPlot getPlot() {
        return plot;
    }

    /// Fixes the y-axis to 0 to 100, with a margin above and a tick every 20.
    public PlotPanel usePercentAxis() {
        plot.getRangeAxis().setRange(0, 103);
        ((NumberAxis) plot.getRangeAxis())
                .setTickUnit(
                        new NumberTickUnit(20, new DecimalFormat("0", DecimalFormatSymbols.getInstance(Locale.ROOT))));
        return this;
    }

    /// Adds a dotted horizontal line at `y`, such as the chance level.
    public PlotPanel addReferenceLine(double y) {
        plot.addRangeMarker(new ValueMarker(y, theme.getMutedColour(), theme.createDottedStroke()), Layer.BACKGROUND);
        return this;
    }

    /// Adds a dotted vertical line at `x`.
    public void addVerticalReferenceLine(double x) {
        plot.addDomainMarker(new ValueMarker(x, theme.getMutedColour(), theme.createDottedStroke()), Layer.BACKGROUND);
    }

    /// Adds a small, translucent dot at each of `points`.
    public void addDots(List<Point2D> points, Color colour) {
        int index = addLine(points, FigureTheme.applyOpacity(colour, 0x90), theme.createThinStroke(), true, "");
        double radius = theme.getFontSize() / 7;
        renderer.setSeriesLinesVisible(index, false);
        renderer.setSeriesShape(index, new Ellipse2D.Double(-radius, -radius, 2 * radius, 2 * radius));
    }

    /// Adds `text`, below and to the right of `point`, which is in data coordinates.
    public void addLabel(Point2D point, String text, Color colour) {
        var label = new XYTextAnnotation(text, point.getX(), point.getY());
        label.setFont(theme.getSmallFont());
        label.setPaint(colour);
        label.setTextAnchor(TextAnchor.TOP_LEFT);
        plot.addAnnotation(label);
    }

    /// Fixes the x-axis to 0 to `epochCount`, with integer ticks if there are several epochs.
    public void setEpochRange(int epochCount) {
        plot.getDomainAxis().setRange(0, epochCount);
        if (epochCount > 1) {
            plot.getDomainAxis().setStandardTickUnits(NumberAxis.createIntegerTickUnits(Locale.ROOT));
        }
    }

    /// Sets the range of the x-axis, with a margin for the markers at its ends.
    public PlotPanel setXRange(double minX, double maxX) {
        double margin = maxX > minX ? (maxX - minX) / 40 : Math.max(0.05, Math.abs(maxX) / 10);
        plot.getDomainAxis().setRange(minX - margin, maxX + margin);
        return this;
    }

    /// Replaces the x-axis ticks with `tickLabels`, which maps positions to labels.
    public PlotPanel setTickLabels(NavigableMap<Double, String> tickLabels) {
        plot.setDomainAxis(
                applyTheme(theme, new LabelledTickAxis(plot.getDomainAxis().getLabel(), tickLabels)));
        double margin = (tickLabels.lastKey() - tickLabels.firstKey()) / Math.max(16, 2 * tickLabels.size());
        return setXRange(tickLabels.firstKey() - margin, tickLabels.lastKey() + margin);
    }

    /// Adds a line above the existing ones.
    ///
    /// @return its series index in [#getRenderer]
    public int addLine(List<Point2D> points, Color colour, Stroke stroke, boolean showsMarkers, String tooltip) {
        int index = dataset.getSeriesCount();
        var series = new XYSeries(index, false);
        points.forEach(point -> series.add(point.getX(), point.getY(), false));
        dataset.addSeries(series);
        tooltips.add(tooltip);
        renderer.setSeriesPaint(index, colour, false);
        renderer.setSeriesFillPaint(index, colour, false);
        renderer.setSeriesStroke(index, stroke, false);
        renderer.setSeriesShape(index, PlotSeries.Style.SOLID.createMarker(theme), false);
        renderer.setSeriesShapesVisible(index, showsMarkers);
        return index;
    }

    /// Returns the renderer of all lines, indexed as [#addLine] returns.
    public XYLineAndShapeRenderer getRenderer() {
        return renderer;
    }

    /// Adds a labelled vertical line at `epoch`.
    ///
    /// @param markerIndex zero-based; staggers adjacent labels vertically
    public void markEpoch(double epoch, String label, int markerIndex) {
        var marker = new ValueMarker(epoch, theme.getMutedColour(), theme.createThinStroke());
        boolean isNearEnd = epoch > 0.7 * plot.getDomainAxis().getUpperBound();
        marker.setLabel(label);
        marker.setLabelFont(theme.getSmallFont());
        marker.setLabelPaint(theme.getTextColour());
        marker.setLabelBackgroundColor(new Color(0, true));
        marker.setLabelAnchor(isNearEnd ? RectangleAnchor.TOP_LEFT : RectangleAnchor.TOP_RIGHT);
        marker.setLabelTextAnchor(isNearEnd ? TextAnchor.TOP_RIGHT : TextAnchor.TOP_LEFT);
        marker.setLabelOffset(new RectangleInsets(theme.getFontSize() * (1 + 1.2 * (markerIndex % 3)), 3, 0, 3));
        plot.addDomainMarker(marker);
    }

    /// Shows `message` at the centre of the panel, as a substitute for lines that would be misleading.
    public void addMessage(String message) {
        addPainter((graphics, area) -> {
            WrappedText text = WrappedText.wrapText(message, theme.getFont(), area.getWidth());
            text.draw(
                    graphics, theme.getTextColour(), area.getCenterX(), area.getCenterY() - text.getHeight() / 2, 0.5);
        });
    }

    /// Draws `insetPanel` at a reduced size in an upper corner.
    void addInset(PlotPanel insetPanel, boolean isOnLeft) {
        insetPanel.plot.setBackgroundPaint(Color.WHITE);
        insetPanel.plot.setInsets(RectangleInsets.ZERO_INSETS);
        insetPanel.plot.setRangeGridlinesVisible(false);
        insetPanel.plot.getDomainAxis().setVisible(false);
        insetPanel.plot.getDomainAxis(1).setLabelFont(theme.getTinyFont());
        insetPanel.plot.getDomainAxis(1).setLabelInsets(RectangleInsets.ZERO_INSETS);
        insetPanel.plot.getRangeAxis().setLabel(null);
        insetPanel.plot.getRangeAxis().setTickLabelFont(theme.getTinyFont());
        addPainter((graphics, area) -> {
            double width = 0.46 * area.getWidth();
            var insetArea = new Rectangle2D.Double(
                    isOnLeft ? area.getX() : area.getMaxX() - width, area.getY(), width, 0.42 * area.getHeight());
            graphics.setColor(Color.WHITE);
            graphics.fill(insetArea);
            insetPanel.plot.draw(graphics, insetArea, null, null, null);
        });
    }

    @SuppressWarnings("serial") // Charts are never serialised.
    private void addPainter(BiConsumer<Graphics2D, Rectangle2D> painter) {
        plot.addAnnotation(new AbstractXYAnnotation() {
            @Override
            public void draw(
                    Graphics2D graphics,
                    XYPlot parentPlot,
                    Rectangle2D area,
                    ValueAxis xAxis,
                    ValueAxis yAxis,
                    int rendererIndex,
                    PlotRenderingInfo info) {
                painter.accept(graphics, area);
            }
        });
    }

    /// Returns an axis in the style of `theme`, whose tick labels do not depend on the locale.
    public static NumberAxis createAxis(FigureTheme theme, String label) {
        return applyTheme(theme, new NumberAxis(label));
    }

    private static NumberAxis applyTheme(FigureTheme theme, NumberAxis axis) {
        axis.setStandardTickUnits(NumberAxis.createStandardTickUnits(Locale.ROOT));
        axis.setLabelFont(theme.getFont());
        axis.setLabelPaint(theme.getTextColour());
        axis.setTickLabelFont(theme.getSmallFont());
        axis.setTickLabelPaint(theme.getMutedColour());
        axis.setTickLabelInsets(new RectangleInsets(2, theme.getFontSize() / 2, 2, theme.getFontSize() / 3));
        axis.setAxisLinePaint(theme.getMutedColour());
        axis.setAxisLineStroke(theme.createThinStroke());
        axis.setTickMarkPaint(theme.getMutedColour());
        axis.setTickMarkStroke(theme.createThinStroke());
        return axis;
    }
}
