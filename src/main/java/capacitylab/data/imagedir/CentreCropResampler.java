package capacitylab.data.imagedir;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Resamples an image's centre crop to a new size. Each output pixel is the mean of the area that it covers, which is
/// at least one source pixel, so upscaling is bilinear.
final class CentreCropResampler {
    private final BufferedImage image;
    private final int outputSize;
    private final int cropSize;

    /// One output pixel's weights for the source pixels from `firstIndex` on, along one axis.
    private static final class FilterKernel {
        final int firstIndex;
        final float[] weights;

        FilterKernel(int outputIndex, int outputSize, int cropSize, int sourceLength) {
            double centre = (sourceLength - cropSize) / 2.0 + (outputIndex + 0.5) * cropSize / outputSize;
            double halfWidth = Math.max(1.0, (double) cropSize / outputSize) / 2;
            double start = Math.max(0, centre - halfWidth);
            double end = Math.min(sourceLength, centre + halfWidth);
            firstIndex = (int) start;
            weights = new float[(int) Math.ceil(end) - firstIndex];
            for (int i = 0; i < weights.length; i++) {
                weights[i] =
                        (float) ((Math.min(end, firstIndex + i + 1) - Math.max(start, firstIndex + i)) / (end - start));
            }
        }
    }

    CentreCropResampler(BufferedImage image, int outputSize) {
        this.image = image;
        this.outputSize = outputSize;
        cropSize = Math.min(image.getWidth(), image.getHeight());
    }

    /// Returns the resampled crop as RGB bytes by row and column.
    byte[] resamplePixels() {
        List<FilterKernel> horizontalKernels = IntStream.range(0, outputSize)
                .mapToObj(x -> new FilterKernel(x, outputSize, cropSize, image.getWidth()))
                .toList();
        int left = horizontalKernels.getFirst().firstIndex;
        int width = horizontalKernels.getLast().firstIndex + horizontalKernels.getLast().weights.length - left;
        var rowImage = new BufferedImage(width, 1, BufferedImage.TYPE_3BYTE_BGR);
        byte[] rowBytes = ((DataBufferByte) rowImage.getRaster().getDataBuffer()).getData();
        byte[] result = new byte[3 * outputSize * outputSize];
        float[] weightedSums = new float[rowBytes.length];
        for (int y = 0; y < outputSize; y++) {
            var verticalKernel = new FilterKernel(y, outputSize, cropSize, image.getHeight());
            Arrays.fill(weightedSums, 0);
            for (int i = 0; i < verticalKernel.weights.length; i++) {
                readRow(left, verticalKernel.firstIndex + i, rowImage, rowBytes);
                float weight = verticalKernel.weights[i];
                for (int offset = 0; offset < rowBytes.length; offset++) {
                    weightedSums[offset] += weight * Byte.toUnsignedInt(rowBytes[offset]);
                }
            }
            for (int offset = 0; offset < 3 * outputSize; offset++) {
                FilterKernel kernel = horizontalKernels.get(offset / 3);
                float value = 0;
                for (int i = 0; i < kernel.weights.length; i++) {
                    value += kernel.weights[i] * weightedSums[3 * (kernel.firstIndex - left + i) + 2 - offset % 3];
                }
                result[3 * y * outputSize + offset] = (byte) Math.round(value);
            }
        }
        return result;
    }

    /// Reads row `y` into `rowBytes` as BGR values, composited on white.
    private void readRow(int left, int y, BufferedImage rowImage, byte[] rowBytes) {
        ColorModel model = image.getColorModel();
        if (model.getColorSpace().getType() != ColorSpace.TYPE_GRAY) {
            Graphics2D graphics = rowImage.createGraphics();
            graphics.drawImage(image, -left, -y, Color.WHITE, null);
            graphics.dispose();
            return;
        }
        // Java treats grey values as linear and would brighten them, but files encode them with the sRGB
        // curve.
        int bandCount = image.getRaster().getNumBands();
        float[] samples = image.getRaster().getPixels(left, y, rowImage.getWidth(), 1, (float[]) null);
        float maxSample = model.getTransferType() == DataBuffer.TYPE_FLOAT ? 1 : (1L << model.getComponentSize(0)) - 1;
        for (int x = 0; x < rowImage.getWidth(); x++) {
            float alpha = model.hasAlpha() ? samples[x * bandCount + 1] / maxSample : 1;
            float grey = samples[x * bandCount] / maxSample * (model.isAlphaPremultiplied() ? 1 : alpha) + 1 - alpha;
            Arrays.fill(rowBytes, 3 * x, 3 * x + 3, (byte) Math.clamp(Math.round(255 * grey), 0, 255));
        }
    }
}
