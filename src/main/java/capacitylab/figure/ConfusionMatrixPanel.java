package capacitylab.figure;

import capacitylab.chart.AxisStyle;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.Panel;
import capacitylab.chart.WrappedText;
import capacitylab.evaluation.InspectionResult;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.List;

/// A square confusion matrix. Counts are written in the cells if they fit, and class names are skipped if they would
/// overlap.
final class ConfusionMatrixPanel implements Panel {
    private static final double MAX_NAME_WIDTH_EMS = 7;
    private static final double MAX_MATRIX_SIZE_EMS = 32;
    private static final double GAP_EMS = 0.4;
    private static final int MIN_IMAGE_PIXELS = 1000;

    private final FigureTheme theme;
    private final List<List<Integer>> counts;
    private final List<WrappedText> classNames;

    /// The space left of and below the matrix for the class names.
    private final double namesSpace;

    private String xLabel = "The network's answer";
    private String yLabel = "Label";

    ConfusionMatrixPanel(FigureTheme theme, InspectionResult.ConfusionMatrix confusion) {
        this.theme = theme;
        counts = confusion.counts();
        classNames = confusion.classes().stream()
                .map(name ->
                        WrappedText.truncateText(name, theme.getSmallFont(), MAX_NAME_WIDTH_EMS * theme.getFontSize()))
                .toList();
        namesSpace =
                classNames.stream().mapToDouble(WrappedText::getWidth).max().orElse(0)
                        + 2 * GAP_EMS * theme.getFontSize();
    }

    @Override
    public void applyAxisStyles(AxisStyle xAxis, AxisStyle yAxis) {
        xLabel = xAxis.label().isBlank() ? xLabel : xAxis.label();
        yLabel = yAxis.label().isBlank() ? yLabel : yAxis.label();
    }

    @Override
    public double computeHeight(double width) {
        return Math.min(width, MAX_MATRIX_SIZE_EMS * theme.getFontSize() + namesSpace);
    }

    @Override
    public Rectangle2D draw(Graphics2D graphics, Rectangle2D area) {
        double maxLabelLength = Math.min(area.getWidth(), area.getHeight()) - namesSpace;
        WrappedText xText = WrappedText.wrapText(xLabel, theme.getFont(), maxLabelLength);
        WrappedText yText = WrappedText.wrapText(yLabel, theme.getFont(), maxLabelLength);
        double size = Math.max(
                1, Math.min(area.getWidth() - yText.getHeight(), area.getHeight() - xText.getHeight()) - namesSpace);
        double left = area.getCenterX() - (yText.getHeight() + namesSpace + size) / 2;
        var matrix = new Rectangle2D.Double(left + yText.getHeight() + namesSpace, area.getY(), size, size);
        drawCells(graphics, matrix);
        drawCounts(graphics, matrix);
        drawClassNames(graphics, matrix);
        xText.draw(graphics, theme.getTextColour(), matrix.getCenterX(), matrix.getMaxY() + namesSpace, 0.5);
        yText.drawRotated(
                graphics,
                theme.getTextColour(),
                left,
                yText.clampCentre(matrix.getCenterY(), area.getY(), area.getMaxY()),
                0.5);
        return matrix;
    }

    private void drawCells(Graphics2D graphics, Rectangle2D matrix) {
        int cellPixels = Math.ceilDiv(MIN_IMAGE_PIXELS, counts.size());
        var image =
                new BufferedImage(cellPixels * counts.size(), cellPixels * counts.size(), BufferedImage.TYPE_INT_RGB);
        Graphics2D imageGraphics = image.createGraphics();
        for (int row = 0; row < counts.size(); row++) {
            double rowTotal = sumRow(row);
            for (int column = 0; column < counts.size(); column++) {
                imageGraphics.setColor(theme.getScaleColour(counts.get(row).get(column) / rowTotal));
                imageGraphics.fillRect(column * cellPixels, row * cellPixels, cellPixels, cellPixels);
            }
        }
        imageGraphics.dispose();
        double scale = matrix.getWidth() / image.getWidth();
        graphics.drawImage(image, new AffineTransform(scale, 0, 0, scale, matrix.getX(), matrix.getY()), null);
    }

    private void drawCounts(Graphics2D graphics, Rectangle2D matrix) {
        double cellSize = matrix.getWidth() / counts.size();
        WrappedText widestCount =
                createCountText(counts.stream().flatMap(List::stream).reduce(0, Math::max));
        if (Math.max(widestCount.getWidth() + 1, widestCount.getHeight()) > cellSize) {
            return;
        }
        for (int row = 0; row < counts.size(); row++) {
            double top = matrix.getY() + (row + 0.5) * cellSize - widestCount.getHeight() / 2;
            for (int column = 0; column < counts.size(); column++) {
                int count = counts.get(row).get(column);
                if (count > 0) {
                    Color colour = 2 * count > sumRow(row) ? Color.BLACK : Color.WHITE;
                    createCountText(count).draw(graphics, colour, matrix.getX() + (column + 0.5) * cellSize, top, 0.5);
                }
            }
        }
    }

    private void drawClassNames(Graphics2D graphics, Rectangle2D matrix) {
        double cellSize = matrix.getWidth() / counts.size();
        double lineHeight = classNames.getFirst().getHeight();
        double gap = GAP_EMS * theme.getFontSize();
        int stride = (int) Math.ceil(lineHeight / cellSize);
        for (int index = stride / 2; index < classNames.size(); index += stride) {
            double offset = (index + 0.5) * cellSize - lineHeight / 2;
            classNames
                    .get(index)
                    .draw(graphics, theme.getMutedColour(), matrix.getX() - gap, matrix.getY() + offset, 1);
            classNames
                    .get(index)
                    .drawRotated(graphics, theme.getMutedColour(), matrix.getX() + offset, matrix.getMaxY() + gap, 1);
        }
    }

    private WrappedText createCountText(int count) {
        return new WrappedText(List.of(String.valueOf(count)), theme.getSmallFont());
    }

    /// Returns the number of images in `row`, or 1 if there are none.
    private int sumRow(int row) {
        return Math.max(1, counts.get(row).stream().mapToInt(Integer::intValue).sum());
    }
}
