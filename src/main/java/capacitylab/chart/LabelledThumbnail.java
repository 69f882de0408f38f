package capacitylab.chart;

import capacitylab.data.LabelledImages;
import capacitylab.io.file.AtomicFiles;
import capacitylab.random.GaussianGenerator;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.apache.commons.lang3.ArrayUtils;

/// A small square colour image with a label.
public final class LabelledThumbnail {
    private final String label;
    private final int imageSize;
    private final float[] values;

    /// Creates a thumbnail from a copy of `values`.
    ///
    /// @param values red, green and blue, by row and column; clipped to 0–1 for display
    public LabelledThumbnail(String label, float[] values) {
        this.label = label;
        this.values = values.clone();
        imageSize = (int) Math.round(Math.sqrt(values.length / 3.0));
    }

    /// Returns a thumbnail for each filter of a convolution on the input image. Each is scaled to the full range,
    /// with zero as mid-grey.
    ///
    /// @param weights indexed by row, column, colour and filter
    public static List<LabelledThumbnail> renderFilters(List<Float> weights, int filterCount) {
        return IntStream.range(0, filterCount)
                .mapToObj(filter -> renderWeights(
                        String.valueOf(filter + 1),
                        IntStream.range(0, weights.size() / filterCount)
                                .mapToObj(i -> weights.get(i * filterCount + filter))
                                .toList()))
                .toList();
    }

    /// Returns `weights` as an image, scaled so that zero is mid-grey and the largest magnitude is black or white.
    ///
    /// @param weights indexed by row, column and colour
    public static LabelledThumbnail renderWeights(String label, List<Float> weights) {
        float maxMagnitude = weights.stream().map(Math::abs).reduce(Float.MIN_NORMAL, Math::max);
        return new LabelledThumbnail(
                label,
                toFloatArray(weights.stream()
                        .map(weight -> 0.5f + 0.5f * weight / maxMagnitude)
                        .toList()));
    }

    private static float[] toFloatArray(List<Float> values) {
        return ArrayUtils.toPrimitive(values.toArray(Float[]::new));
    }

    /// Returns the image at `index`, labelled with its class name.
    public static LabelledThumbnail readImage(LabelledImages images, int index, List<String> classNames) {
        float[] values = new float
                [3 * images.getImages().getImageSize() * images.getImages().getImageSize()];
        images.getImages().readImage(index, values, new GaussianGenerator());
        return new LabelledThumbnail(classNames.get(images.getLabel(index)), values);
    }

    public String getLabel() {
        return label;
    }

    public int getImageSize() {
        return imageSize;
    }

    /// Returns a copy of the unclipped red, green and blue values, by row and column.
    public float[] getValues() {
        return values.clone();
    }

    /// Returns opaque ARGB pixels, upscaled by `scaleFactor`. Upscaling is nearest-neighbour, since interpolation
    /// would change the appearance of random pixels.
    public int[] toArgbPixels(int scaleFactor) {
        int scaledSize = imageSize * scaleFactor;
        int[] pixels = new int[scaledSize * scaledSize];
        for (int y = 0; y < imageSize; y++) {
            int rowOffset = y * scaleFactor * scaledSize;
            for (int x = 0; x < imageSize; x++) {
                int valueOffset = 3 * (y * imageSize + x);
                int argb = 0xFF << 24
                        | quantiseValue(valueOffset) << 16
                        | quantiseValue(valueOffset + 1) << 8
                        | quantiseValue(valueOffset + 2);
                Arrays.fill(pixels, rowOffset + x * scaleFactor, rowOffset + (x + 1) * scaleFactor, argb);
            }
            for (int repeat = 1; repeat < scaleFactor; repeat++) {
                System.arraycopy(pixels, rowOffset, pixels, rowOffset + repeat * scaledSize, scaledSize);
            }
        }
        return pixels;
    }

    /// Returns the pixels of [#toArgbPixels] as an image.
    public BufferedImage toBufferedImage(int scaleFactor) {
        int scaledSize = scaleFactor * imageSize;
        var image = new BufferedImage(scaledSize, scaledSize, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, scaledSize, scaledSize, toArgbPixels(scaleFactor), 0, scaledSize);
        return image;
    }

    /// Writes this thumbnail to `file` as a PNG, without upscaling. An existing file is replaced atomically.
    public void savePng(Path file) {
        AtomicFiles.replace(file, out -> ImageIO.write(toBufferedImage(1), "png", out));
    }

    private int quantiseValue(int index) {
        return Math.clamp(Math.round(255 * values[index]), 0, 255);
    }
}
