package capacitylab.figure;

import capacitylab.chart.FigureTheme;
import capacitylab.chart.Panel;
import capacitylab.chart.WrappedText;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.awt.geom.RoundRectangle2D;
import java.util.ArrayList;
import java.util.List;

/// Draws a network's layers from top to bottom. On a wide page they continue in further columns.
record NetworkDiagramPanel(FigureTheme theme, List<Row> rows) implements Panel {
    private static final double MIN_COLUMN_WIDTH_EMS = 23;
    private static final double NUMBER_WIDTH_EMS = 2;
    private static final double DIAGRAM_WIDTH_FRACTION = 0.56;

    /// The length of a connector, and the padding of a box.
    private static final double GAP_EMS = 0.4;

    /// One layer, with its number on the left and its `notes` on the right.
    record Row(String number, LayerDiagram diagram, String notes) {}

    @Override
    public double computeHeight(double width) {
        double columnWidth = width / countColumns(width);
        return splitIntoColumns(width).stream()
                .mapToDouble(column -> sumHeights(column, columnWidth))
                .max()
                .orElseThrow();
    }

    /// Returns the preferred height, since the text in the boxes cannot shrink.
    @Override
    public double computeMinHeight(double width) {
        return computeHeight(width);
    }

    @Override
    public Rectangle2D draw(Graphics2D graphics, Rectangle2D area) {
        double columnWidth = area.getWidth() / countColumns(area.getWidth());
        double stretch = area.getHeight() / computeHeight(area.getWidth());
        double left = area.getX();
        graphics.setStroke(theme.createThinStroke());
        for (List<Row> column : splitIntoColumns(area.getWidth())) {
            double top = area.getY();
            for (Row row : column) {
                double height = stretch * computeRowHeight(row, columnWidth);
                drawRow(graphics, row, new Rectangle2D.Double(left, top, columnWidth, height));
                top += height;
            }
            left += columnWidth;
        }
        return area;
    }

    private void drawRow(Graphics2D graphics, Row row, Rectangle2D cell) {
        List<LayerDiagram.Box> branches = row.diagram.branches();
        double diagramWidth = DIAGRAM_WIDTH_FRACTION * cell.getWidth();
        double diagramLeft = cell.getX() + NUMBER_WIDTH_EMS * theme.getFontSize();
        double centreX = diagramLeft + diagramWidth / 2;
        double branchWidth = diagramWidth / branches.size();
        WrappedText mergeText = wrapText(row.diagram.mergeLabel(), diagramWidth);
        double splitY = cell.getY() + (branches.size() > 1 ? getGap() : 0);
        double mergeY = cell.getMaxY() - (branches.size() > 1 ? getGap() + mergeText.getHeight() / 2 : 0);
        double centreY = (splitY + mergeY - mergeText.getHeight() / 2) / 2;
        for (int i = 0; i < branches.size(); i++) {
            double branchX = diagramLeft + (i + 0.5) * branchWidth;
            double startY = rows.getFirst().equals(row) ? centreY : splitY;
            double endY = rows.getLast().equals(row) ? centreY : mergeY;
            graphics.setColor(theme.getMutedColour());
            graphics.draw(new Line2D.Double(branchX, startY, branchX, endY));
            if (branches.size() > 1) {
                graphics.draw(new Line2D.Double(centreX, splitY, branchX, splitY));
                graphics.draw(new Line2D.Double(centreX, mergeY, branchX, mergeY));
            }
            drawBox(graphics, row, branches.get(i), branchX, centreY, branchWidth);
        }
        if (branches.size() > 1) {
            graphics.setColor(theme.getMutedColour());
            graphics.draw(new Line2D.Double(centreX, cell.getY(), centreX, splitY));
            graphics.draw(new Line2D.Double(centreX, mergeY, centreX, cell.getMaxY()));
            graphics.setColor(Color.WHITE);
            graphics.fill(
                    createCentredBox(centreX, mergeY, mergeText.getWidth() + 2 * getGap(), mergeText.getHeight()));
            mergeText.draw(graphics, theme.getMutedColour(), centreX, mergeY - mergeText.getHeight() / 2, 0.5);
        }
        WrappedText number = wrapText(row.number, diagramWidth);
        number.draw(graphics, theme.getMutedColour(), diagramLeft - getGap(), centreY - number.getHeight() / 2, 1);
        WrappedText notes = wrapNotes(row, cell.getWidth());
        double notesTop = Math.max(cell.getY(), centreY - notes.getHeight() / 2);
        notes.draw(graphics, theme.getMutedColour(), diagramLeft + diagramWidth + getGap(), notesTop, 0);
    }

    private void drawBox(
            Graphics2D graphics, Row row, LayerDiagram.Box box, double centreX, double centreY, double branchWidth) {
        if (box.text().isEmpty()) {
            return;
        }
        WrappedText text = wrapBoxText(box, branchWidth);
        RoundRectangle2D outline =
                createCentredBox(centreX, centreY, branchWidth - getGap(), text.getHeight() + getGap());
        Color colour =
                box.hasUnits() ? theme.getSeriesColour(row.diagram.isBottleneck() ? 2 : 0) : theme.getMutedColour();
        graphics.setColor(Color.WHITE);
        graphics.fill(outline);
        if (box.hasUnits()) {
            graphics.setColor(FigureTheme.applyOpacity(colour, FigureTheme.BAND_OPACITY));
            graphics.fill(outline);
        }
        graphics.setColor(colour);
        graphics.draw(outline);
        text.draw(graphics, theme.getTextColour(), centreX, centreY - text.getHeight() / 2, 0.5);
    }

    private RoundRectangle2D createCentredBox(double centreX, double centreY, double width, double height) {
        return new RoundRectangle2D.Double(
                centreX - width / 2, centreY - height / 2, width, height, getGap(), getGap());
    }

    /// Splits the rows into columns of about equal height.
    private List<List<Row>> splitIntoColumns(double width) {
        int columnCount = countColumns(width);
        double targetHeight = sumHeights(rows, width / columnCount) / columnCount;
        var columns = new ArrayList<List<Row>>();
        double top = 0;
        for (Row row : rows) {
            double height = computeRowHeight(row, width / columnCount);
            if (top + height / 2 > columns.size() * targetHeight) {
                columns.add(new ArrayList<>());
            }
            columns.getLast().add(row);
            top += height;
        }
        return columns;
    }

    private int countColumns(double width) {
        return Math.clamp((long) (width / (MIN_COLUMN_WIDTH_EMS * theme.getFontSize())), 1, rows.size());
    }

    private double sumHeights(List<Row> someRows, double columnWidth) {
        return someRows.stream()
                .mapToDouble(row -> computeRowHeight(row, columnWidth))
                .sum();
    }

    private double computeRowHeight(Row row, double columnWidth) {
        List<LayerDiagram.Box> branches = row.diagram.branches();
        double diagramWidth = DIAGRAM_WIDTH_FRACTION * columnWidth;
        double textHeight = branches.stream()
                .mapToDouble(
                        box -> wrapBoxText(box, diagramWidth / branches.size()).getHeight())
                .max()
                .orElseThrow();
        double mergeHeight = branches.size() > 1
                ? wrapText(row.diagram.mergeLabel(), diagramWidth).getHeight() + 3 * getGap()
                : 0;
        return Math.max(
                textHeight + 3 * getGap() + mergeHeight,
                wrapNotes(row, columnWidth).getHeight() + getGap());
    }

    private WrappedText wrapBoxText(LayerDiagram.Box box, double branchWidth) {
        return wrapText(box.text(), branchWidth - 2 * getGap());
    }

    private WrappedText wrapNotes(Row row, double columnWidth) {
        return wrapText(
                row.notes,
                (1 - DIAGRAM_WIDTH_FRACTION) * columnWidth - NUMBER_WIDTH_EMS * theme.getFontSize() - getGap());
    }

    private WrappedText wrapText(String text, double maxWidth) {
        return WrappedText.wrapText(text, theme.getSmallFont(), maxWidth);
    }

    private double getGap() {
        return GAP_EMS * theme.getFontSize();
    }
}
