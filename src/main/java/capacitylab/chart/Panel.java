package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import org.jfree.chart.plot.XYPlot;

/// One cell of a figure's grid. Lengths are in points, and exclude the heading, which the layout draws.
public interface Panel {
    /// Returns a panel that draws `plot`, and takes over its heading and axis labels so that they can wrap.
    static Panel fromPlot(FigureTheme theme, XYPlot plot) {
        return fromPlot(theme, plot, 1);
    }

    /// Returns a panel as [#fromPlot(FigureTheme, XYPlot)] does, with `heightFactor` times the default height.
    static Panel fromPlot(FigureTheme theme, XYPlot plot, double heightFactor) {
        return new AxesPanel(theme, plot, heightFactor);
    }

    /// Returns the text above this panel, which may be empty.
    default String getHeading() {
        return "";
    }

    /// Returns the width below which a grid uses fewer columns, in multiples of the font size.
    default double getMinWidthEms() {
        return 19;
    }

    /// Returns the preferred height at `width`.
    double computeHeight(double width);

    /// Returns the smallest height at `width` at which this panel is legible.
    default double computeMinHeight(double width) {
        return computeHeight(width) / 2;
    }

    /// Applies the user's labels and ranges. A panel without axes ignores them.
    default void applyAxisStyles(AxisStyle xAxis, AxisStyle yAxis) {}

    /// Draws this panel inside `area`.
    ///
    /// @return the part of `area` that shows data, to which a heading and a colour bar are aligned
    Rectangle2D draw(Graphics2D graphics, Rectangle2D area);

    /// Returns this panel with a bar on its right that maps [FigureTheme#getScaleColour] to values from `min` to `max`.
    default Panel withColourBar(FigureTheme theme, String label, double min, double max) {
        return new ColourBarPanel(theme, this, label, min, max);
    }
}
