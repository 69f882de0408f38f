package capacitylab.figure.plot;

import capacitylab.chart.AxisStyle;
import capacitylab.chart.Panel;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.Optional;

/// A plot's panel that records where it was drawn.
final class DrawnPanel implements Panel {
    private final Panel panel;
    private final PanelLayout layout;
    private final double minWidthEms;
    private Optional<PlotGeometry.PanelArea> area = Optional.empty();

    DrawnPanel(Panel panel, PanelLayout layout, double minWidthEms) {
        this.panel = panel;
        this.layout = layout;
        this.minWidthEms = minWidthEms;
    }

    /// Returns the area of the latest drawing, or empty if there was no room for the axes.
    Optional<PlotGeometry.PanelArea> findArea() {
        return area;
    }

    @Override
    public String getHeading() {
        return panel.getHeading();
    }

    @Override
    public double getMinWidthEms() {
        return minWidthEms;
    }

    @Override
    public double computeHeight(double width) {
        return panel.computeHeight(width);
    }

    @Override
    public double computeMinHeight(double width) {
        return panel.computeMinHeight(width);
    }

    @Override
    public void applyAxisStyles(AxisStyle xAxis, AxisStyle yAxis) {
        panel.applyAxisStyles(xAxis, yAxis);
    }

    @Override
    public Rectangle2D draw(Graphics2D graphics, Rectangle2D cell) {
        Rectangle2D bounds = panel.draw(graphics, cell);
        area = bounds.isEmpty() ? Optional.empty() : Optional.of(new PlotGeometry.PanelArea(layout, bounds));
        return bounds;
    }
}
