package capacitylab.figure.plot;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.TextAnchor;

/// A logarithmic axis whose ticks are plain numbers, or a vertical axis of categories. A label that would overlap its
/// neighbour is skipped.
@SuppressWarnings("serial") // Charts are never serialised.
final class ScaledAxis extends NumberAxis {
    private final AxisScale scale;

    /// Creates an axis for `scale` that looks like `template`.
    ScaledAxis(AxisScale scale, ValueAxis template) {
        super(template.getLabel());
        this.scale = scale;
        setLabelFont(template.getLabelFont());
        setLabelPaint(template.getLabelPaint());
        setTickLabelFont(template.getTickLabelFont());
        setTickLabelPaint(template.getTickLabelPaint());
        setTickLabelInsets(template.getTickLabelInsets());
        setAxisLinePaint(template.getAxisLinePaint());
        setAxisLineStroke(template.getAxisLineStroke());
        setTickMarkPaint(template.getTickMarkPaint());
        setTickMarkStroke(template.getTickMarkStroke());
    }

    @Override
    public double valueToJava2D(double value, Rectangle2D area, RectangleEdge edge) {
        // A value that has no logarithm, such as the lower end of an interval, is far below the axis.
        double fraction = getScale().canShow(value) ? getScale().toFraction(value) : -1;
        return RectangleEdge.isTopOrBottom(edge)
                ? area.getX() + fraction * area.getWidth()
                : area.getMaxY() - fraction * area.getHeight();
    }

    @Override
    public List<?> refreshTicks(Graphics2D graphics, AxisState state, Rectangle2D area, RectangleEdge edge) {
        boolean isHorizontal = RectangleEdge.isTopOrBottom(edge);
        double fontSize = getTickLabelFont().getSize2D();
        NavigableMap<Double, String> labels = scale.isCategorical()
                ? getScale().listCategoryTicks()
                : getScale()
                        .listLogarithmicTicks(
                                (int) (isHorizontal ? area.getWidth() / 4 : area.getHeight() / 2) / (int) fontSize);
        if (labels.size() < 2 && !scale.isCategorical()) {
            return super.refreshTicks(graphics, state, area, edge);
        }
        TextAnchor anchor = isHorizontal ? TextAnchor.TOP_CENTER : TextAnchor.CENTER_RIGHT;
        var ticks = new ArrayList<NumberTick>();
        double nextFreePosition = Double.NEGATIVE_INFINITY;
        for (var label : labels.entrySet()) {
            double position = (isHorizontal ? 1 : -1) * valueToJava2D(label.getKey(), area, edge);
            double halfSize = isHorizontal
                    ? (graphics.getFontMetrics(getTickLabelFont()).stringWidth(label.getValue()) + fontSize / 2) / 2
                    : 0.6 * fontSize;
            if (position - halfSize >= nextFreePosition) {
                ticks.add(new NumberTick(label.getKey(), label.getValue(), anchor, anchor, 0));
                nextFreePosition = position + halfSize;
            }
        }
        return ticks;
    }

    /// Returns the scale with this axis' current range, which an export's style may have changed.
    private AxisScale getScale() {
        boolean isValid = scale.canShow(getLowerBound());
        return new AxisScale(
                scale.label(),
                scale.categories(),
                scale.factor(),
                scale.logarithmic(),
                isValid ? getLowerBound() : Math.min(scale.lower(), getUpperBound() / 10),
                getUpperBound());
    }
}
