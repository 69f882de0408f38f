package capacitylab.figure;

import capacitylab.chart.FigureTheme;
import capacitylab.rsa.Rdm;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.stream.Stream;

/// An RDM as an image. Each cell is coloured by its percentile, from dark to light, and a band along the top and left
/// edges shows the stimulus categories.
public final class RdmHeatMap {
    /// Okabe and Ito's palette, followed by three greys.
    private static final List<Color> CATEGORY_COLOURS = Stream.of(
                    0xD55E00, 0xE69F00, 0x0072B2, 0x56B4E9, 0x009E73, 0xCC79A7, 0xF0E442, 0x333333, 0x888888, 0xCCCCCC)
            .map(Color::new)
            .toList();

    /// The maximum number of categories that get a legend. With more, the colours repeat and a legend would be
    /// misleading.
    public static final int MAX_LEGEND_CATEGORIES = CATEGORY_COLOURS.size();

    public final Rdm rdm;
    public final BufferedImage image;

    /// The width of the category band and its gap, in cells.
    public final int margin;

    /// Renders `rdm` with one pixel for each cell, in the standard palette.
    public RdmHeatMap(Rdm rdm, List<String> categories) {
        this(rdm, categories, FigureTheme.PRINT);
    }

    /// Renders `rdm` with one pixel for each cell, in the palette of `theme`.
    public RdmHeatMap(Rdm rdm, List<String> categories, FigureTheme theme) {
        this.rdm = rdm;
        List<String> distinctCategories = listDistinctCategories(categories);
        int bandWidth = distinctCategories.isEmpty() ? 0 : Math.max(1, rdm.getStimulusCount() / 30);
        margin = bandWidth + Math.ceilDiv(bandWidth, 3);
        image = new BufferedImage(
                margin + rdm.getStimulusCount(), margin + rdm.getStimulusCount(), BufferedImage.TYPE_INT_ARGB);
        Rdm percentiles = rdm.toPercentiles();
        for (int row = 0; row < rdm.getStimulusCount(); row++) {
            for (int column = 0; column < rdm.getStimulusCount(); column++) {
                image.setRGB(
                        margin + column,
                        margin + row,
                        theme.getScaleColour(percentiles.getValue(row, column)).getRGB());
            }
            for (int offset = 0; offset < bandWidth; offset++) {
                int colour = selectCategoryColour(theme, distinctCategories.indexOf(categories.get(row)))
                        .getRGB();
                image.setRGB(offset, margin + row, colour);
                image.setRGB(margin + row, offset, colour);
            }
        }
    }

    /// Returns the distinct categories in order of first occurrence, or an empty list if there are fewer than two.
    public static List<String> listDistinctCategories(List<String> categories) {
        List<String> distinctCategories = categories.stream().distinct().toList();
        return distinctCategories.size() > 1 ? distinctCategories : List.of();
    }

    /// Returns the colour of the category at `categoryIndex`. Colours repeat after [#MAX_LEGEND_CATEGORIES].
    public static Color getCategoryColour(int categoryIndex) {
        return CATEGORY_COLOURS.get(categoryIndex % CATEGORY_COLOURS.size());
    }

    static Color selectCategoryColour(FigureTheme theme, int categoryIndex) {
        return theme.selectColour(getCategoryColour(categoryIndex), categoryIndex);
    }

    /// Returns the image at a width of at least `minWidth` pixels. Upscaling is nearest-neighbour, since
    /// interpolation would blur the cells.
    public BufferedImage upscaleImage(int minWidth) {
        int imageSize = image.getWidth() * Math.ceilDiv(minWidth, image.getWidth());
        var upscaled = new BufferedImage(imageSize, imageSize, BufferedImage.TYPE_INT_ARGB);
        Graphics2D graphics = upscaled.createGraphics();
        graphics.drawImage(image, 0, 0, imageSize, imageSize, null);
        graphics.dispose();
        return upscaled;
    }
}
