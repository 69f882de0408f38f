package capacitylab.engine;

import capacitylab.data.transform.ImageStandardiser;
import capacitylab.network.Augmentation;
import capacitylab.network.Operation;
import capacitylab.platform.MultiplyAdd;
import capacitylab.platform.SimdConfig;
import capacitylab.random.RandomKey;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/// Applies an [Operation.Input] on the host: standardisation, then augmentation, then blur. `gather.cl` does the same
/// on
/// a GPU. An instance reuses its buffers, and is not thread-safe.
public final class ImagePreprocessor {
    /// The random stream of the augmentation, which no noise layer uses.
    public static final int AUGMENTATION_STREAM = -2;

    private static final VectorSpecies<Float> SPECIES = SimdConfig.FLOAT_SPECIES;

    /// The number of floats that one iteration of the blur computes.
    private static final int BLOCK_FLOATS = 2 * SPECIES.length();

    private float[] paddedRow = new float[0];
    private float[] paddedImage = new float[0];
    private double weightsBlur;
    private float[] blurWeights = {1};

    /// Preprocesses a square `image` in place. It is ordered by row, column and channel, on the scale 0 to 1.
    ///
    /// @param key with `batchIndex`, determines the augmentation
    public void preprocessImage(float[] image, Operation.Input input, RandomKey key, int batchIndex) {
        if (input.imagenetScaling()) {
            ImageStandardiser.standardiseForImagenet(image);
        } else {
            ImageStandardiser.standardiseImage(image);
        }
        int imageSize = (int) Math.sqrt(image.length / 3.0);
        if (input.augmentation() != Augmentation.NONE) {
            long bits = key.deriveChild((long) AUGMENTATION_STREAM << 32 | batchIndex)
                    .bits();
            int maxShift = input.augmentation().getMaxShift(imageSize);
            shiftImage(
                    image,
                    imageSize,
                    ((int) bits >>> 8) % (2 * maxShift + 1) - maxShift,
                    (int) (bits >>> 40) % (2 * maxShift + 1) - maxShift,
                    input.augmentation() == Augmentation.SHIFT_FLIP && (bits & 1) == 1);
        }
        if (input.blur() > 0) {
            if (input.blur() != weightsBlur) {
                weightsBlur = input.blur();
                blurWeights = input.computeBlurWeights();
            }
            blurImage(image, imageSize);
        }
    }

    /// Replaces pixel (x, y) by pixel (x + `shiftX`, y + `shiftY`) of the optionally mirrored image, or by 0.
    private void shiftImage(float[] image, int imageSize, int shiftX, int shiftY, boolean isMirrored) {
        float[] source = ensureImageCapacity(image.length);
        System.arraycopy(image, 0, source, 0, image.length);
        Arrays.fill(image, 0);
        int firstX = Math.max(0, -shiftX);
        int endX = Math.min(imageSize, imageSize - shiftX);
        for (int y = Math.max(0, -shiftY); y < Math.min(imageSize, imageSize - shiftY); y++) {
            int sourceRow = 3 * (y + shiftY) * imageSize;
            int targetRow = 3 * y * imageSize;
            if (isMirrored) {
                for (int x = firstX; x < endX; x++) {
                    for (int channel = 0; channel < 3; channel++) {
                        image[targetRow + 3 * x + channel] =
                                source[sourceRow + 3 * (imageSize - 1 - x - shiftX) + channel];
                    }
                }
            } else {
                System.arraycopy(
                        source, sourceRow + 3 * (firstX + shiftX), image, targetRow + 3 * firstX, 3 * (endX - firstX));
            }
        }
    }

    /// Convolves the rows and then the columns with [#blurWeights], with zeros outside the image.
    private void blurImage(float[] image, int imageSize) {
        int radius = blurWeights.length / 2;
        int rowLength = 3 * imageSize;
        int marginLength = radius * rowLength;
        if (paddedRow.length < rowLength + 6 * radius + BLOCK_FLOATS) {
            paddedRow = new float[rowLength + 6 * radius + BLOCK_FLOATS];
        }
        Arrays.fill(paddedRow, 0);
        float[] padded = ensureImageCapacity(image.length + 2 * marginLength + BLOCK_FLOATS);
        for (int y = 0; y < imageSize; y++) {
            System.arraycopy(image, y * rowLength, paddedRow, 3 * radius, rowLength);
            convolveLoop(paddedRow, 3, padded, marginLength + y * rowLength, rowLength);
        }
        Arrays.fill(padded, 0, marginLength, 0);
        Arrays.fill(padded, marginLength + image.length, 2 * marginLength + image.length, 0);
        // Each result depends only on values at or after its own index, so it can replace its input.
        convolveLoop(padded, rowLength, padded, 0, image.length);
        System.arraycopy(padded, 0, image, 0, image.length);
    }

    /// Computes target[offset + i] = Σ weights[k] × source[i + k × stride], for `count` values rounded up to
    /// [#BLOCK_FLOATS].
    private void convolveLoop(float[] source, int stride, float[] target, int offset, int count) {
        for (int i = 0; i < count; i += BLOCK_FLOATS) {
            FloatVector first = FloatVector.zero(SPECIES);
            FloatVector second = first;
            for (int k = 0; k < blurWeights.length; k++) {
                FloatVector weight = FloatVector.broadcast(SPECIES, blurWeights[k]);
                int index = i + k * stride;
                first = MultiplyAdd.multiplyAdd(FloatVector.fromArray(SPECIES, source, index), weight, first);
                second = MultiplyAdd.multiplyAdd(
                        FloatVector.fromArray(SPECIES, source, index + SPECIES.length()), weight, second);
            }
            first.intoArray(target, offset + i);
            second.intoArray(target, offset + i + SPECIES.length());
        }
    }

    private float[] ensureImageCapacity(int floatCount) {
        if (paddedImage.length < floatCount) {
            paddedImage = new float[floatCount];
        }
        return paddedImage;
    }
}
