package capacitylab.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.jfree.chart.ChartRenderingInfo;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.Plot;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.PlotState;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleInsets;

/// Lays out the plots of an interactive chart in rows and columns. [FigureLayout] does so for exported figures.
@SuppressWarnings("serial") // Charts are never serialised.
public final class PanelGrid extends Plot {
    private static final int MAX_COLUMNS = 3;

    private final List<XYPlot> panels;
    private final int columnCount;

    /// Creates a grid that is filled row by row, with at most `columnCount` columns.
    public PanelGrid(List<XYPlot> panels, int columnCount) {
        this.panels = panels;
        this.columnCount = Math.min(columnCount, panels.size());
    }

    /// Returns the column count that fills the minimum number of rows evenly.
    public static int countColumns(int panelCount) {
        return Math.ceilDiv(panelCount, Math.ceilDiv(panelCount, MAX_COLUMNS));
    }

    /// Returns a caption sentence if some panels are omitted, and otherwise an empty string.
    public static String describeTruncation(int visibleCount, int totalCount) {
        return visibleCount < totalCount
                ? " Only the first " + visibleCount + " of " + totalCount + " panels are shown."
                : "";
    }

    /// Returns a chart of this grid with a transparent background and no title or legend.
    public JFreeChart toChart(FigureTheme theme) {
        var chart = new JFreeChart(null, JFreeChart.DEFAULT_TITLE_FONT, this, false) {
            // The JavaFX canvas resets its font, stroke and paint between draws, but its Graphics2D skips
            // a setter if the value is unchanged. Each draw therefore starts by setting values that
            // nothing else uses.
            @Override
            public void draw(Graphics2D graphics, Rectangle2D area, Point2D anchor, ChartRenderingInfo info) {
                graphics.setFont(DEFAULT_TITLE_FONT);
                graphics.setStroke(new BasicStroke(99));
                graphics.setPaint(Color.MAGENTA);
                super.draw(graphics, area, anchor, info);
            }
        };
        chart.setBackgroundPaint(null);
        chart.setPadding(new RectangleInsets(theme.getFontSize() / 3, 0, theme.getFontSize() / 3, 0));
        return chart;
    }

    @Override
    public String getPlotType() {
        return "Panels";
    }

    @Override
    public void draw(Graphics2D graphics, Rectangle2D area, Point2D anchor, PlotState state, PlotRenderingInfo info) {
        int rowCount = Math.ceilDiv(panels.size(), columnCount);
        double width = area.getWidth() / columnCount;
        double height = area.getHeight() / rowCount;
        for (int i = 0; i < panels.size(); i++) {
            int row = i / columnCount;
            var cell = new Rectangle2D.Double(
                    area.getX() + i % columnCount * width, area.getY() + row * height, width, height);
            panels.get(i).draw(graphics, cell, null, null, info);
        }
    }
}
