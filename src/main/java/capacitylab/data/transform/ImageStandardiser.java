package capacitylab.data.transform;

import capacitylab.network.Operation;
import java.util.Arrays;
import java.util.List;

/// Standardises pixel values.
public final class ImageStandardiser {
    public static final List<Float> IMAGENET_MEANS = List.of(0.485f, 0.456f, 0.406f);
    public static final List<Float> IMAGENET_STANDARD_DEVIATIONS = List.of(0.229f, 0.224f, 0.225f);

    /// An image with less variance is constant up to float32 rounding. One 8-bit step in one value of a 32×32
    /// image produces a variance of 5e-9.
    public static final double MIN_VARIANCE = 1e-10;

    private ImageStandardiser() {}

    /// Standardises `image` in place with the channel statistics that ImageNet weights expect.
    public static void standardiseForImagenet(float[] image) {
        for (int channel = 0; channel < 3; channel++) {
            float mean = IMAGENET_MEANS.get(channel);
            float standardDeviation = IMAGENET_STANDARD_DEVIATIONS.get(channel);
            for (int i = channel; i < image.length; i += 3) {
                image[i] = (image[i] - mean) / standardDeviation;
            }
        }
    }

    /// Returns a description of `input` outside training, for the metadata of an exported model.
    public static String describePreprocessing(Operation.Input input) {
        String standardisation = input.imagenetScaling()
                ? "scaled to 0-1, minus the channel means " + IMAGENET_MEANS + ", divided by the standard deviations "
                        + IMAGENET_STANDARD_DEVIATIONS
                : "each image scaled to 0-1, then standardised to mean 0 and standard deviation 1";
        return input.blur() == 0
                ? standardisation
                : standardisation + ", then blurred by a Gaussian with a standard deviation of " + input.blur()
                        + " pixels and zeros outside the image";
    }

    /// Standardises `image` in place to mean 0 and standard deviation 1 over all of its values. A constant image
    /// becomes all zeros.
    public static void standardiseImage(float[] image) {
        double sum = 0;
        double sumOfSquares = 0;
        for (float value : image) {
            sum += value;
            sumOfSquares += (double) value * value;
        }
        double mean = sum / image.length;
        double variance = sumOfSquares / image.length - mean * mean;
        if (variance < MIN_VARIANCE) {
            Arrays.fill(image, 0);
            return;
        }
        float centre = (float) mean;
        float scale = (float) (1 / Math.sqrt(variance));
        for (int i = 0; i < image.length; i++) {
            image[i] = (image[i] - centre) * scale;
        }
    }
}
