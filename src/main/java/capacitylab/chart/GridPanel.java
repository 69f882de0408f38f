package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.stream.IntStream;

/// The panels of a figure in rows and columns, with their headings, letters and legend. It is itself a panel, so that
/// a [CompositeFigure] can nest it.
record GridPanel(FigureTheme theme, FigureContent content, LegendPosition legendPosition, boolean isLettered)
        implements Panel {
    private static final double GAP_EMS = 0.8;
    private static final double LETTER_WIDTH_EMS = 1.5;
    private static final double MAX_SIDE_LEGEND_FRACTION = 0.35;

    /// Returns the letter of the panel at the zero-based `index`: a to z, then aa, ab and so on.
    static String formatLetter(int index) {
        return (index < 26 ? "" : formatLetter(index / 26 - 1)) + (char) ('a' + index % 26);
    }

    @Override
    public double getMinWidthEms() {
        int columnCount = getMaxColumnCount();
        return columnCount * (findMinCellWidthEms() + GAP_EMS) - GAP_EMS;
    }

    @Override
    public double computeHeight(double width) {
        LegendLayout legend = arrangeLegend(width);
        double gridHeight = computeGridHeight(width - computeSideSpace(legend));
        return legendPosition == LegendPosition.RIGHT
                ? Math.max(gridHeight, legend.getHeight())
                : gridHeight + computeVerticalSpace(legend);
    }

    @Override
    public double computeMinHeight(double width) {
        LegendLayout legend = arrangeLegend(width);
        List<Row> rows = listRows(width - computeSideSpace(legend));
        // All rows shrink by the same factor, so the least flexible panel sets it.
        double minStretch = rows.stream()
                .flatMapToDouble(row -> content.panels().subList(row.startIndex, row.endIndex).stream()
                        .mapToDouble(panel -> panel.computeMinHeight(row.cellWidth) / row.panelHeight))
                .max()
                .orElseThrow();
        double panelsHeight = rows.stream().mapToDouble(Row::panelHeight).sum();
        return Math.max(
                legend.getHeight(), sumHeights(rows) + computeVerticalSpace(legend) - (1 - minStretch) * panelsHeight);
    }

    @Override
    public void applyAxisStyles(AxisStyle xAxis, AxisStyle yAxis) {
        content.panels().forEach(panel -> panel.applyAxisStyles(xAxis, yAxis));
    }

    @Override
    public Rectangle2D draw(Graphics2D graphics, Rectangle2D area) {
        LegendLayout legend = arrangeLegend(area.getWidth());
        double verticalSpace = computeVerticalSpace(legend);
        var gridArea = new Rectangle2D.Double(
                area.getX(),
                area.getY() + (legendPosition == LegendPosition.ABOVE ? verticalSpace : 0),
                area.getWidth() - computeSideSpace(legend),
                area.getHeight() - verticalSpace);
        drawGrid(graphics, gridArea);
        double centredX = area.getCenterX() - legend.getWidth() / 2;
        switch (legendPosition) {
            case ABOVE -> legend.draw(graphics, centredX, area.getY());
            case BELOW, HIDDEN -> legend.draw(graphics, centredX, area.getMaxY() - legend.getHeight());
            case RIGHT ->
                legend.draw(graphics, area.getMaxX() - legend.getWidth(), area.getCenterY() - legend.getHeight() / 2);
        }
        return gridArea;
    }

    /// The panels from `startIndex` to `endIndex` (exclusive), with the heights of their headings and bodies.
    private record Row(int startIndex, int endIndex, double cellWidth, double headingHeight, double panelHeight) {}

    private void drawGrid(Graphics2D graphics, Rectangle2D area) {
        List<Row> rows = listRows(area.getWidth());
        double panelsHeight = rows.stream().mapToDouble(Row::panelHeight).sum();
        double stretch = 1 + (area.getHeight() - sumHeights(rows)) / panelsHeight;
        double top = area.getY();
        for (Row row : rows) {
            for (int index = row.startIndex; index < row.endIndex; index++) {
                double left = area.getX() + (index - row.startIndex) * (row.cellWidth + getGap());
                var cell =
                        new Rectangle2D.Double(left, top + row.headingHeight, row.cellWidth, stretch * row.panelHeight);
                Rectangle2D dataArea = content.panels().get(index).draw(graphics, cell);
                WrappedText heading = wrapHeading(index, row.cellWidth);
                double centreX = heading.clampCentre(dataArea.getCenterX(), left + getLetterWidth(), cell.getMaxX());
                heading.draw(
                        graphics, theme.getTextColour(), centreX, cell.y - heading.getHeight() - getGap() / 4, 0.5);
                createLetter(index).draw(graphics, theme.getTextColour(), left, top, 0);
            }
            top += row.headingHeight + stretch * row.panelHeight + getGap();
        }
    }

    private double computeGridHeight(double width) {
        return sumHeights(listRows(width));
    }

    private double sumHeights(List<Row> rows) {
        return rows.stream()
                        .mapToDouble(row -> row.headingHeight + row.panelHeight + getGap())
                        .sum()
                - getGap();
    }

    private List<Row> listRows(double width) {
        int panelCount = content.panels().size();
        int columnCount = Math.clamp(
                (long) ((width + getGap()) / (findMinCellWidthEms() * theme.getFontSize() + getGap())),
                1,
                getMaxColumnCount());
        double cellWidth = (width + getGap()) / columnCount - getGap();
        return IntStream.iterate(0, start -> start < panelCount, start -> start + columnCount)
                .mapToObj(start -> measureRow(start, Math.min(panelCount, start + columnCount), cellWidth))
                .toList();
    }

    private Row measureRow(int startIndex, int endIndex, double cellWidth) {
        double headingHeight = 0;
        double panelHeight = 0;
        for (int index = startIndex; index < endIndex; index++) {
            headingHeight = Math.max(
                    headingHeight,
                    Math.max(
                            wrapHeading(index, cellWidth).getHeight(),
                            createLetter(index).getHeight()));
            panelHeight = Math.max(panelHeight, content.panels().get(index).computeHeight(cellWidth));
        }
        return new Row(
                startIndex, endIndex, cellWidth, headingHeight > 0 ? headingHeight + getGap() / 4 : 0, panelHeight);
    }

    private WrappedText wrapHeading(int index, double cellWidth) {
        return WrappedText.wrapText(
                content.panels().get(index).getHeading(), theme.getBoldFont(), cellWidth - getLetterWidth());
    }

    private WrappedText createLetter(int index) {
        return new WrappedText(isLettered ? List.of(formatLetter(index)) : List.of(), theme.getTitleFont());
    }

    private LegendLayout arrangeLegend(double width) {
        boolean isColumn = legendPosition == LegendPosition.RIGHT;
        return new LegendLayout(
                theme,
                legendPosition == LegendPosition.HIDDEN
                        ? List.of()
                        : content.legend().listItems(),
                isColumn ? MAX_SIDE_LEGEND_FRACTION * width : width,
                isColumn);
    }

    private double computeSideSpace(LegendLayout legend) {
        return legendPosition == LegendPosition.RIGHT && legend.getWidth() > 0 ? legend.getWidth() + getGap() : 0;
    }

    private double computeVerticalSpace(LegendLayout legend) {
        return legendPosition != LegendPosition.RIGHT && legend.getHeight() > 0 ? legend.getHeight() + getGap() : 0;
    }

    private double findMinCellWidthEms() {
        return content.panels().stream()
                .mapToDouble(Panel::getMinWidthEms)
                .max()
                .orElseThrow();
    }

    private int getMaxColumnCount() {
        return Math.min(content.maxColumnCount(), content.panels().size());
    }

    private double getLetterWidth() {
        return isLettered ? LETTER_WIDTH_EMS * theme.getFontSize() : 0;
    }

    private double getGap() {
        return GAP_EMS * theme.getFontSize();
    }
}
