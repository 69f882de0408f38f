package capacitylab.figure.plot;

import capacitylab.chart.FigureTheme;
import capacitylab.format.TextFormats;
import java.awt.Color;
import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import org.jfree.chart.annotations.AbstractXYAnnotation;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleEdge;

/// Paints a heat map's cells, each with its mean as text if that fits.
@SuppressWarnings("serial") // Charts are never serialised.
final class HeatMapCells extends AbstractXYAnnotation {
    private final PanelLayout layout;
    private final AxisScale colourScale;
    private final FigureTheme theme;

    /// @param colourScale maps a mean to its position on the colour bar
    HeatMapCells(PanelLayout layout, AxisScale colourScale, FigureTheme theme) {
        this.layout = layout;
        this.colourScale = colourScale;
        this.theme = theme;
    }

    @Override
    public void draw(
            Graphics2D graphics,
            XYPlot plot,
            Rectangle2D area,
            ValueAxis xAxis,
            ValueAxis yAxis,
            int rendererIndex,
            PlotRenderingInfo info) {
        graphics.setFont(theme.getSmallFont());
        FontMetrics metrics = graphics.getFontMetrics();
        Rectangle2D cellSize = computeBounds(new Point2D.Double(), plot, area);
        boolean showsText = cellSize.getHeight() > metrics.getHeight()
                && layout.streamMarks()
                        .allMatch(mark -> metrics.stringWidth(formatMean(mark)) + 3 < cellSize.getWidth());
        layout.streamMarks().forEach(mark -> {
            Rectangle2D bounds = computeBounds(mark.position(), plot, area);
            Color colour = theme.getScaleColour(colourScale.toFraction(
                    colourScale.factor() * mark.point().sample().computeMean()));
            graphics.setColor(colour);
            graphics.fill(bounds);
            if (showsText && area.contains(bounds.getCenterX(), bounds.getCenterY())) {
                String text = formatMean(mark);
                boolean isLight = 0.3 * colour.getRed() + 0.59 * colour.getGreen() + 0.11 * colour.getBlue() > 128;
                graphics.setColor(isLight ? Color.BLACK : Color.WHITE);
                graphics.drawString(text, (float) (bounds.getCenterX() - metrics.stringWidth(text) / 2.0), (float)
                        (bounds.getCenterY() + 0.35 * theme.getSmallFont().getSize2D()));
            }
        });
    }

    private String formatMean(PanelLayout.Mark mark) {
        double mean = colourScale.factor() * mark.point().sample().computeMean();
        return TextFormats.formatFixed(mean, colourScale.upper() < 10 ? 2 : colourScale.upper() < 200 ? 1 : 0);
    }

    private static Rectangle2D computeBounds(Point2D centre, XYPlot plot, Rectangle2D area) {
        ValueAxis xAxis = plot.getDomainAxis();
        ValueAxis yAxis = plot.getRangeAxis();
        var bounds = new Rectangle2D.Double();
        bounds.setFrameFromDiagonal(
                xAxis.valueToJava2D(centre.getX() - 0.5, area, RectangleEdge.BOTTOM),
                yAxis.valueToJava2D(centre.getY() - 0.5, area, RectangleEdge.LEFT),
                xAxis.valueToJava2D(centre.getX() + 0.5, area, RectangleEdge.BOTTOM),
                yAxis.valueToJava2D(centre.getY() + 0.5, area, RectangleEdge.LEFT));
        return bounds;
    }
}
