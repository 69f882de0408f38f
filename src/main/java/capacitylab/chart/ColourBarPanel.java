package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;

/// A panel with a labelled bar on its right, which maps the theme's continuous scale to values from `min` to `max`.
record ColourBarPanel(FigureTheme theme, Panel panel, String label, double min, double max) implements Panel {
    private static final int SHADE_COUNT = 256;
    private static final double GAP_EMS = 0.6;
    private static final double BAR_WIDTH_EMS = 0.9;
    private static final double TICKS_WIDTH_EMS = 3.2;
    private static final double MAX_LABEL_LENGTH_EMS = 15;

    @Override
    public String getHeading() {
        return panel.getHeading();
    }

    @Override
    public double getMinWidthEms() {
        return panel.getMinWidthEms() + computeBarSpace() / theme.getFontSize();
    }

    @Override
    public double computeHeight(double width) {
        return Math.max(wrapLabel().getWidth(), panel.computeHeight(width - computeBarSpace()));
    }

    @Override
    public double computeMinHeight(double width) {
        return Math.max(wrapLabel().getWidth(), panel.computeMinHeight(width - computeBarSpace()));
    }

    @Override
    public void applyAxisStyles(AxisStyle xAxis, AxisStyle yAxis) {
        panel.applyAxisStyles(xAxis, yAxis);
    }

    @Override
    public Rectangle2D draw(Graphics2D graphics, Rectangle2D area) {
        double em = theme.getFontSize();
        Rectangle2D dataArea = panel.draw(
                graphics,
                new Rectangle2D.Double(
                        area.getX(), area.getY(), area.getWidth() - computeBarSpace(), area.getHeight()));
        // The bar is shorter than the data area, so that the labels at its ends stay inside the panel.
        var bar = new Rectangle2D.Double(
                dataArea.getMaxX() + GAP_EMS * em,
                dataArea.getY() + em / 2,
                BAR_WIDTH_EMS * em,
                dataArea.getHeight() - em);
        var shades = new BufferedImage(1, SHADE_COUNT, BufferedImage.TYPE_INT_RGB);
        for (int row = 0; row < SHADE_COUNT; row++) {
            shades.setRGB(
                    0, row, theme.getScaleColour(1 - row / (SHADE_COUNT - 1.0)).getRGB());
        }
        graphics.drawImage(shades, new AffineTransform(bar.width, 0, 0, bar.height / SHADE_COUNT, bar.x, bar.y), null);
        NumberAxis axis = PlotPanel.createAxis(theme, "");
        axis.setRange(min, max > min ? max : min + 1);
        axis.setAxisLineVisible(false);
        axis.setTickMarkInsideLength((float) (em / 4));
        axis.setTickMarkOutsideLength(0);
        axis.setTickLabelInsets(new RectangleInsets(em / 2, em / 2, em / 2, 0));
        double ticksEnd = axis.draw(graphics, bar.getMaxX(), area, bar, RectangleEdge.RIGHT, null)
                .getCursor();
        WrappedText text = wrapLabel();
        text.drawRotated(
                graphics,
                theme.getTextColour(),
                Math.min(ticksEnd + em / 4, area.getMaxX() - text.getHeight()),
                text.clampCentre(bar.getCenterY(), area.getY(), area.getMaxY()),
                0.5);
        return dataArea;
    }

    private double computeBarSpace() {
        return (GAP_EMS + BAR_WIDTH_EMS + TICKS_WIDTH_EMS) * theme.getFontSize()
                + wrapLabel().getHeight();
    }

    private WrappedText wrapLabel() {
        return WrappedText.wrapText(label, theme.getFont(), MAX_LABEL_LENGTH_EMS * theme.getFontSize());
    }
}
