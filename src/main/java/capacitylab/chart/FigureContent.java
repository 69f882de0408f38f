package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.List;

/// The elements of a figure, before they are arranged on a page.
///
/// @param panels at least one panel, in reading order
/// @param maxColumnCount the number of columns on a page that is wide enough; a narrower page has fewer
/// @param isLettered whether the panels have letters regardless of the style, because `caption` refers to them
public record FigureContent(
        List<Panel> panels, int maxColumnCount, LegendBuilder legend, String caption, boolean isLettered) {
    public FigureContent(List<Panel> panels, int maxColumnCount, LegendBuilder legend, String caption) {
        this(panels, maxColumnCount, legend, caption, false);
    }

    /// Fills `area` with the panels and, below them, the legend. It draws no background and no caption.
    public void drawPanels(Graphics2D graphics, Rectangle2D area, FigureTheme theme) {
        new GridPanel(theme, this, LegendPosition.BELOW, isLettered).draw(graphics, area);
    }

    /// Returns content with one panel and no legend.
    public static FigureContent createSinglePanel(FigureTheme theme, Panel panel, String caption) {
        return new FigureContent(List.of(panel), 1, new LegendBuilder(theme), caption);
    }
}
