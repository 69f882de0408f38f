package capacitylab.data.transform;

import capacitylab.platform.SimdConfig;
import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/// Gaussian filters on a square grey image, as Geirhos et al. (2018) define them.
final class GaussianFilters {
    /// The mean grey level of the images of Geirhos et al. It is the padding value, and the mean of a high-pass
    /// filtered image.
    static final double BACKGROUND_LEVEL = 0.4423;

    private static final VectorSpecies<Double> DOUBLE_SPECIES = SimdConfig.FLOAT_SPECIES.withLanes(double.class);

    private GaussianFilters() {}

    static double[] applyLowPass(double[] greyImage, double standardDeviation) {
        // SciPy truncates the kernel at four standard deviations.
        int radius = (int) (4 * standardDeviation + 0.5);
        double[] weights = new double[2 * radius + 1];
        Arrays.setAll(
                weights,
                i -> StrictMath.exp(-0.5 * (i - radius) * (i - radius) / (standardDeviation * standardDeviation)));
        double weightSum = Arrays.stream(weights).sum();
        Arrays.setAll(weights, i -> weights[i] / weightSum);
        return convolveRowsAndTranspose(convolveRowsAndTranspose(greyImage, weights), weights);
    }

    static double[] applyHighPass(double[] greyImage, double standardDeviation) {
        double[] residual = applyLowPass(greyImage, standardDeviation);
        Arrays.setAll(residual, i -> greyImage[i] - residual[i]);
        double shift = BACKGROUND_LEVEL - Arrays.stream(residual).sum() / residual.length;
        Arrays.setAll(residual, i -> residual[i] + shift);
        return residual;
    }

    private static double[] convolveRowsAndTranspose(double[] image, double[] weights) {
        int imageSize = (int) Math.sqrt(image.length);
        int radius = weights.length / 2;
        double[] transposed = new double[image.length + DOUBLE_SPECIES.length()];
        for (int y = 0; y < imageSize; y++) {
            for (int x = 0; x < imageSize; x++) {
                transposed[x * imageSize + y] = image[y * imageSize + x] - BACKGROUND_LEVEL;
            }
        }
        // A row's last vector may overrun into the next row, which is written afterwards.
        double[] result = new double[transposed.length];
        for (int x = 0; x < imageSize; x++) {
            for (int y = 0; y < imageSize; y += DOUBLE_SPECIES.length()) {
                DoubleVector sum = DoubleVector.broadcast(DOUBLE_SPECIES, BACKGROUND_LEVEL);
                for (int sourceX = Math.max(0, x - radius); sourceX <= Math.min(imageSize - 1, x + radius); sourceX++) {
                    sum = sum.add(DoubleVector.fromArray(DOUBLE_SPECIES, transposed, sourceX * imageSize + y)
                            .mul(weights[sourceX - x + radius]));
                }
                sum.intoArray(result, x * imageSize + y);
            }
        }
        return Arrays.copyOf(result, image.length);
    }
}
