package capacitylab.chart;

import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.TextAnchor;

/// A horizontal axis with labelled ticks at explicit positions. Labels that would overlap are rotated, and skipped if
/// they still overlap.
@SuppressWarnings("serial") // Charts are never serialised.
final class LabelledTickAxis extends NumberAxis {
    private final NavigableMap<Double, String> tickLabels;
    private boolean isLogarithmic;

    LabelledTickAxis(String label, NavigableMap<Double, String> tickLabels) {
        super(label);
        this.tickLabels = tickLabels;
    }

    /// Declares that positions on this axis are the natural logarithms of values.
    void markLogarithmic() {
        isLogarithmic = true;
    }

    /// Returns the position of `value` on this axis.
    double toPosition(double value) {
        return isLogarithmic ? Math.log(value) : value;
    }

    @Override
    protected List<NumberTick> refreshTicksHorizontal(Graphics2D graphics, Rectangle2D area, RectangleEdge edge) {
        FontMetrics metrics = graphics.getFontMetrics(getTickLabelFont());
        boolean isRotated = tickLabels.values().stream()
                                .mapToInt(metrics::stringWidth)
                                .max()
                                .orElse(0)
                        * tickLabels.size()
                > 0.8 * area.getWidth();
        if (isRotated != isVerticalTickLabels()) {
            setVerticalTickLabels(isRotated);
        }
        TextAnchor anchor = isRotated ? TextAnchor.CENTER_RIGHT : TextAnchor.TOP_CENTER;
        var ticks = new ArrayList<NumberTick>();
        double nextFreeX = Double.NEGATIVE_INFINITY;
        for (var tickLabel : tickLabels.entrySet()) {
            double x = valueToJava2D(tickLabel.getKey(), area, edge);
            double halfWidth = (isRotated ? metrics.getAscent() : metrics.stringWidth(tickLabel.getValue()) + 2) / 2.0;
            if (x - halfWidth >= nextFreeX && getRange().contains(tickLabel.getKey())) {
                ticks.add(new NumberTick(
                        tickLabel.getKey(), tickLabel.getValue(), anchor, anchor, isRotated ? -Math.PI / 2 : 0));
                nextFreeX = x + halfWidth;
            }
        }
        return ticks;
    }
}
