package capacitylab.chart;

import capacitylab.error.UserFacingException;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.Objects;
import org.jfree.chart.ChartRenderingInfo;
import org.jfree.chart.axis.AxisSpace;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.LogarithmicAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;

/// A panel that draws a JFreeChart plot. It draws the axis labels itself, because JFreeChart does not wrap them.
final class AxesPanel implements Panel {
    /// The default height of the data area is the geometric mean of this length and the panel's width, so that a wide
    /// panel is flatter than a narrow one.
    private static final double HEIGHT_SCALE_EMS = 11;

    private static final double MIN_DATA_HEIGHT_EMS = 6;

    /// The approximate width of the y-axis with its label.
    private static final double Y_AXIS_WIDTH_EMS = 5;

    private final FigureTheme theme;
    private final XYPlot plot;
    private final double heightFactor;
    private final String heading;
    private String xLabel;
    private String yLabel;

    AxesPanel(FigureTheme theme, XYPlot plot, double heightFactor) {
        this.theme = theme;
        this.plot = plot;
        this.heightFactor = heightFactor;
        if (plot.getDomainAxis(1) instanceof HeadingAxis headingAxis) {
            heading = removeLabel(headingAxis);
            plot.setDomainAxis(1, null);
        } else {
            heading = "";
        }
        xLabel = removeLabel(plot.getDomainAxis());
        yLabel = removeLabel(plot.getRangeAxis());
        // The margins hold the outer halves of the tick labels and markers at the ends of the axes.
        double em = theme.getFontSize();
        plot.setInsets(new RectangleInsets(
                em / 2, 0, 0, Math.max(1.2 * em, plot.getInsets().getRight())));
    }

    @Override
    public String getHeading() {
        return heading;
    }

    @Override
    public double computeHeight(double width) {
        return computeDataHeight(width) + computeXAxisHeight(width);
    }

    @Override
    public double computeMinHeight(double width) {
        return Math.min(computeDataHeight(width), heightFactor * MIN_DATA_HEIGHT_EMS * theme.getFontSize())
                + computeXAxisHeight(width);
    }

    @Override
    public void applyAxisStyles(AxisStyle xAxis, AxisStyle yAxis) {
        xLabel = xAxis.label().isBlank() ? xLabel : xAxis.label();
        yLabel = yAxis.label().isBlank() ? yLabel : yAxis.label();
        applyLimits("x", plot.getDomainAxis(), xAxis);
        applyLimits("y", plot.getRangeAxis(), yAxis);
    }

    @Override
    public Rectangle2D draw(Graphics2D graphics, Rectangle2D area) {
        WrappedText xText = wrapLabel(xLabel, area.getWidth());
        double plotHeight = area.getHeight() - xText.getHeight();
        WrappedText yText = wrapLabel(yLabel, plotHeight);
        var info = new PlotRenderingInfo(new ChartRenderingInfo(null));
        var plotArea = new Rectangle2D.Double(
                area.getX() + yText.getHeight(), area.getY(), area.getWidth() - yText.getHeight(), plotHeight);
        plot.draw(graphics, plotArea, null, null, info);
        Rectangle2D dataArea = info.getDataArea();
        double centreX = xText.clampCentre(dataArea.getCenterX(), area.getX(), area.getMaxX());
        double centreY = yText.clampCentre(dataArea.getCenterY(), area.getY(), area.getY() + plotHeight);
        xText.draw(graphics, theme.getTextColour(), centreX, area.getY() + plotHeight, 0.5);
        yText.drawRotated(graphics, theme.getTextColour(), area.getX(), centreY, 0.5);
        return dataArea;
    }

    private double computeDataHeight(double width) {
        return heightFactor * Math.sqrt(HEIGHT_SCALE_EMS * theme.getFontSize() * width);
    }

    /// Returns the height of the x-axis with its label. Rotated tick labels increase it.
    private double computeXAxisHeight(double width) {
        double em = theme.getFontSize();
        var dataArea =
                new Rectangle2D.Double(0, 0, Math.max(em, width - Y_AXIS_WIDTH_EMS * em), computeDataHeight(width));
        Graphics2D graphics = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics();
        AxisSpace space =
                plot.getDomainAxis().reserveSpace(graphics, plot, dataArea, RectangleEdge.BOTTOM, new AxisSpace());
        return space.getBottom() + wrapLabel(xLabel, width).getHeight();
    }

    private WrappedText wrapLabel(String label, double maxWidth) {
        return WrappedText.wrapText(label, theme.getFont(), maxWidth);
    }

    private static String removeLabel(ValueAxis axis) {
        String label = axis.isVisible() ? Objects.requireNonNullElse(axis.getLabel(), "") : "";
        axis.setLabel(null);
        return label;
    }

    private static void applyLimits(String axisName, ValueAxis axis, AxisStyle style) {
        if (!style.hasLimit()) {
            return;
        }
        double min = style.min().map(value -> toPosition(axis, value)).orElse(axis.getLowerBound());
        double max = style.max().map(value -> toPosition(axis, value)).orElse(axis.getUpperBound());
        boolean isLogarithmic = axis instanceof LogAxis || axis instanceof LogarithmicAxis;
        if (!Double.isFinite(min) || !Double.isFinite(max) || (isLogarithmic && min <= 0)) {
            throw new UserFacingException("The " + axisName + "-axis is logarithmic, so its limits must be above 0");
        }
        if (min >= max) {
            throw new UserFacingException(
                    "The limit of the " + axisName + "-axis excludes all the data. Change it, or set both limits");
        }
        axis.setRange(min, max);
        axis.setAutoTickUnitSelection(true);
    }

    private static double toPosition(ValueAxis axis, double value) {
        return axis instanceof LabelledTickAxis labelledAxis ? labelledAxis.toPosition(value) : value;
    }
}
