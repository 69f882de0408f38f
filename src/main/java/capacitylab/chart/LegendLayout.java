package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.util.ArrayList;
import java.util.List;
import org.jfree.chart.LegendItem;

/// Arranges legend entries in rows, or in one column, and wraps their labels. Lengths are in points.
final class LegendLayout {
    private static final double KEY_WIDTH_EMS = 2.1;
    private static final double ENTRY_GAP_EMS = 1.2;
    private static final double ROW_GAP_EMS = 0.15;

    private record Entry(LegendItem item, WrappedText label, double x, double y) {}

    private final FigureTheme theme;
    private final List<Entry> entries = new ArrayList<>();
    private double width;
    private double height;

    LegendLayout(FigureTheme theme, List<LegendItem> items, double maxWidth, boolean isColumn) {
        this.theme = theme;
        double em = theme.getFontSize();
        double x = 0;
        double y = 0;
        for (LegendItem item : items) {
            WrappedText label = WrappedText.wrapText(item.getLabel(), theme.getFont(), maxWidth - KEY_WIDTH_EMS * em);
            double entryWidth = KEY_WIDTH_EMS * em + label.getWidth();
            if (x > 0 && (isColumn || x + entryWidth > maxWidth)) {
                x = 0;
                y = height + ROW_GAP_EMS * em;
            }
            entries.add(new Entry(item, label, x, y));
            width = Math.max(width, x + entryWidth);
            height = Math.max(height, y + label.getHeight());
            x += entryWidth + ENTRY_GAP_EMS * em;
        }
    }

    double getWidth() {
        return width;
    }

    double getHeight() {
        return height;
    }

    void draw(Graphics2D graphics, double left, double top) {
        double em = theme.getFontSize();
        for (Entry entry : entries) {
            drawKey(
                    graphics,
                    entry.item,
                    AffineTransform.getTranslateInstance(left + entry.x + 0.8 * em, top + entry.y + 0.62 * em));
            entry.label.draw(graphics, theme.getTextColour(), left + entry.x + KEY_WIDTH_EMS * em, top + entry.y, 0);
        }
    }

    private static void drawKey(Graphics2D graphics, LegendItem item, AffineTransform toCentre) {
        if (item.isLineVisible()) {
            graphics.setPaint(item.getLinePaint());
            graphics.setStroke(item.getLineStroke());
            graphics.draw(toCentre.createTransformedShape(item.getLine()));
        }
        if (item.isShapeVisible()) {
            Shape marker = toCentre.createTransformedShape(item.getShape());
            graphics.setPaint(item.getFillPaint());
            graphics.fill(marker);
            if (item.isShapeOutlineVisible()) {
                graphics.setPaint(item.getOutlinePaint());
                graphics.setStroke(item.getOutlineStroke());
                graphics.draw(marker);
            }
        }
    }
}
