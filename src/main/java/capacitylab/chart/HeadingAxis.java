package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import org.jfree.chart.axis.AxisSpace;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.text.G2TextMeasurer;
import org.jfree.chart.text.TextBlock;
import org.jfree.chart.text.TextBlockAnchor;
import org.jfree.chart.text.TextUtils;
import org.jfree.chart.ui.RectangleEdge;

/// A panel's heading, as the label of an otherwise invisible top axis. It wraps if it is wider than the panel.
@SuppressWarnings("serial") // Charts are never serialised.
final class HeadingAxis extends NumberAxis {
    HeadingAxis(FigureTheme theme, String heading) {
        super(heading);
        setLabelFont(theme.getBoldFont());
        setLabelPaint(theme.getTextColour());
        setTickLabelsVisible(false);
        setTickMarksVisible(false);
        setAxisLineVisible(false);
    }

    @Override
    public AxisSpace reserveSpace(
            Graphics2D graphics, Plot plot, Rectangle2D plotArea, RectangleEdge edge, AxisSpace space) {
        AxisSpace reserved = super.reserveSpace(graphics, plot, plotArea, edge, space);
        TextBlock block = wrapHeading(graphics, plotArea);
        int lineCount = block.getLines().size();
        if (lineCount > 1) {
            reserved.add(block.calculateDimensions(graphics).getHeight() * (lineCount - 1) / lineCount, edge);
        }
        return reserved;
    }

    @Override
    protected AxisState drawLabel(
            String label,
            Graphics2D graphics,
            Rectangle2D plotArea,
            Rectangle2D dataArea,
            RectangleEdge edge,
            AxisState state) {
        TextBlock block = wrapHeading(graphics, plotArea);
        if (block.getLines().size() <= 1) {
            return super.drawLabel(label, graphics, plotArea, dataArea, edge, state);
        }
        block.draw(
                graphics,
                (float) plotArea.getCenterX(),
                (float) (state.getCursor() - getLabelInsets().getBottom()),
                TextBlockAnchor.BOTTOM_CENTER);
        return state;
    }

    private TextBlock wrapHeading(Graphics2D graphics, Rectangle2D plotArea) {
        float fontSize = getLabelFont().getSize2D();
        // The measurer uses the graphics' current font.
        graphics.setFont(getLabelFont());
        return TextUtils.createTextBlock(
                getLabel(),
                getLabelFont(),
                getLabelPaint(),
                (float) Math.max(8 * fontSize, plotArea.getWidth() - fontSize),
                new G2TextMeasurer(graphics));
    }
}
