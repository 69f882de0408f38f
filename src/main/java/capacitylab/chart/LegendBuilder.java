package capacitylab.chart;

import java.awt.Color;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jfree.chart.LegendItem;
import org.jfree.chart.LegendItemCollection;
import org.jfree.chart.title.LegendTitle;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;

/// Builds the legend of a figure. An entry with a duplicate label is ignored.
public final class LegendBuilder {
    private final FigureTheme theme;
    private final Map<String, LegendItem> items = new LinkedHashMap<>();

    public LegendBuilder(FigureTheme theme) {
        this.theme = theme;
    }

    /// Adds an entry for a line without markers.
    public LegendBuilder addLineEntry(String label, Color colour, Stroke stroke) {
        items.putIfAbsent(label, new LegendItem(label, null, null, null, createLineShape(), stroke, colour));
        return this;
    }

    /// Adds an entry for a line in `style`, with its marker if it shows published results.
    public LegendBuilder addLineEntry(String label, Color colour, PlotSeries.Style style) {
        items.putIfAbsent(
                label,
                new LegendItem(
                        label,
                        null,
                        null,
                        null,
                        style.isReference(),
                        style.createMarker(theme),
                        true,
                        Color.WHITE,
                        true,
                        colour,
                        theme.createThinStroke(),
                        true,
                        createLineShape(),
                        style.createStroke(theme),
                        colour));
        return this;
    }

    /// Adds an entry for a line with a filled `marker`.
    public LegendBuilder addLineEntry(String label, Color colour, Stroke stroke, Shape marker) {
        var item = new LegendItem(label, null, null, null, createLineShape(), stroke, colour);
        item.setShape(marker);
        item.setShapeVisible(true);
        item.setFillPaint(colour);
        items.putIfAbsent(label, item);
        return this;
    }

    /// Adds an entry for points that have `marker` and no line.
    public LegendBuilder addMarkerEntry(String label, Color colour, Shape marker) {
        items.putIfAbsent(label, new LegendItem(label, null, null, null, marker, colour));
        return this;
    }

    /// Adds an entry with a filled square, as for a band.
    public LegendBuilder addPatchEntry(String label, Color colour) {
        double halfSize = 0.4 * theme.getFontSize();
        items.putIfAbsent(
                label,
                new LegendItem(
                        label,
                        null,
                        null,
                        null,
                        new Rectangle2D.Double(-halfSize, -halfSize, 2 * halfSize, 2 * halfSize),
                        colour));
        return this;
    }

    /// Adds the entry for the dotted line at the chance level.
    public LegendBuilder addChanceEntry() {
        return addLineEntry("Chance", theme.getMutedColour(), theme.createDottedStroke());
    }

    /// Returns whether `other` has the same labels, in the same order, colours and strokes.
    boolean hasSameEntries(LegendBuilder other) {
        Function<LegendItem, List<Object>> toKey =
                item -> List.of(item.getLabel(), item.getLinePaint(), item.getFillPaint(), item.getLineStroke());
        return items.values().stream()
                .map(toKey)
                .toList()
                .equals(other.items.values().stream().map(toKey).toList());
    }

    /// Returns the entries in the order in which they were added.
    List<LegendItem> listItems() {
        return List.copyOf(items.values());
    }

    /// Returns the legend for an interactive chart, with its entries in the order in which they were added.
    public LegendTitle buildLegend() {
        var itemCollection = new LegendItemCollection();
        items.values().forEach(itemCollection::add);
        var legend = new LegendTitle(() -> itemCollection);
        legend.setPosition(RectangleEdge.BOTTOM);
        legend.setItemFont(theme.getFont());
        legend.setItemPaint(theme.getTextColour());
        legend.setItemLabelPadding(new RectangleInsets(2, 3, 2, theme.getFontSize()));
        return legend;
    }

    private Line2D createLineShape() {
        return new Line2D.Double(-0.8 * theme.getFontSize(), 0, 0.8 * theme.getFontSize(), 0);
    }
}
