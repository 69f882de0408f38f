package capacitylab.chart;

import java.awt.Graphics2D;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;

/// A panel of labelled thumbnails in at most `maxColumnCount` columns. A narrow panel has fewer.
record ThumbnailPanel(FigureTheme theme, String heading, List<LabelledThumbnail> thumbnails, int maxColumnCount)
        implements Panel {
    /// Thumbnails are upscaled to about this width before they are drawn, so that a viewer's interpolation cannot
    /// blur them.
    private static final int UPSCALED_PIXELS = 256;

    private static final double MIN_CELL_WIDTH_EMS = 3.5;
    private static final double GAP_EMS = 0.4;
    private static final int MAX_LABEL_LINES = 2;

    @Override
    public String getHeading() {
        return heading;
    }

    @Override
    public double computeHeight(double width) {
        double imageSize = computeCellWidth(width) - getGap();
        return countRows(width) * (imageSize + computeLabelHeight(imageSize));
    }

    @Override
    public Rectangle2D draw(Graphics2D graphics, Rectangle2D area) {
        int columnCount = countColumns(area.getWidth());
        double cellWidth = computeCellWidth(area.getWidth());
        double labelWidth = cellWidth - getGap();
        double labelHeight = computeLabelHeight(labelWidth);
        double imageSize =
                Math.max(1, Math.min(labelWidth, area.getHeight() / countRows(area.getWidth()) - labelHeight));
        for (int i = 0; i < thumbnails.size(); i++) {
            LabelledThumbnail thumbnail = thumbnails.get(i);
            int rowIndex = i / columnCount;
            double centreX = area.getX() + i % columnCount * cellWidth + labelWidth / 2;
            double top = area.getY() + rowIndex * (imageSize + labelHeight);
            BufferedImage image = thumbnail.toBufferedImage(Math.ceilDiv(UPSCALED_PIXELS, thumbnail.getImageSize()));
            double scale = imageSize / image.getWidth();
            graphics.drawImage(image, new AffineTransform(scale, 0, 0, scale, centreX - imageSize / 2, top), null);
            wrapLabel(thumbnail, labelWidth).draw(graphics, theme.getTextColour(), centreX, top + imageSize, 0.5);
        }
        double usedWidth = Math.min(columnCount, thumbnails.size()) * cellWidth - getGap();
        return new Rectangle2D.Double(area.getX(), area.getY(), usedWidth, area.getHeight());
    }

    /// Returns `maxColumnCount`, halved until a cell is wide enough for the longest word of a label.
    private int countColumns(double width) {
        double longestWordWidth = thumbnails.stream()
                .flatMap(thumbnail -> Arrays.stream(thumbnail.getLabel().split(" ", -1)))
                .mapToDouble(word -> WrappedText.measureWidth(word, theme.getSmallFont()))
                .max()
                .orElse(0);
        double minCellWidth = Math.clamp(
                longestWordWidth + getGap(),
                MIN_CELL_WIDTH_EMS * theme.getFontSize(),
                2 * MIN_CELL_WIDTH_EMS * theme.getFontSize());
        int columnCount = maxColumnCount;
        while (columnCount > 1 && (width + getGap()) / columnCount < minCellWidth) {
            columnCount = Math.ceilDiv(columnCount, 2);
        }
        return columnCount;
    }

    private int countRows(double width) {
        return Math.max(1, Math.ceilDiv(thumbnails.size(), countColumns(width)));
    }

    private double computeCellWidth(double width) {
        return (width + getGap()) / countColumns(width);
    }

    private double computeLabelHeight(double labelWidth) {
        return getGap()
                + thumbnails.stream()
                        .mapToDouble(
                                thumbnail -> wrapLabel(thumbnail, labelWidth).getHeight())
                        .max()
                        .orElse(0);
    }

    private WrappedText wrapLabel(LabelledThumbnail thumbnail, double labelWidth) {
        return WrappedText.wrapText(thumbnail.getLabel(), theme.getSmallFont(), labelWidth)
                .limitLines(MAX_LABEL_LINES, labelWidth);
    }

    private double getGap() {
        return GAP_EMS * theme.getFontSize();
    }
}
