package capacitylab.data.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.random.RandomKey;
import java.util.Arrays;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DegradationTest {
    @ParameterizedTest
    @EnumSource(Degradation.class)
    void fractionZeroOnlyTurnsTheImageGrey(Degradation degradation) {
        assertThat(degradation.degradeImage(
                        new float[] {1, 0, 0, 0, 1, 0}, degradation.computeLevel(0), new RandomKey(1)))
                .containsExactly(0.2125f, 0.2125f, 0.2125f, 0.7154f, 0.7154f, 0.7154f);
    }

    @Test
    void saltAndPepperAreEquallyFrequent() {
        float[] saltAndPepper = Degradation.SALT_AND_PEPPER.degradeImage(createGreyImage(), 0.3, new RandomKey(1));
        assertThat(computeFraction(saltAndPepper, value -> value == 0)).isCloseTo(0.15, within(0.008));
        assertThat(computeFraction(saltAndPepper, value -> value == 1)).isCloseTo(0.15, within(0.008));
    }

    @Test
    void uniformNoiseIsClippedAtWhite() {
        float[] noisy = Degradation.UNIFORM.degradeImage(createGreyImage(), 0.2, new RandomKey(1));
        assertThat(computeFraction(noisy, value -> value < 0.6999 || value > 1)).isZero();
        assertThat(computeFraction(noisy, value -> value < 0.8)).isCloseTo(0.25, within(0.01));
        assertThat(computeFraction(noisy, value -> value == 1)).isCloseTo(0.25, within(0.01));
    }

    /// The expected values are from SciPy's `gaussian_filter`, with the constant 0.4423 outside the image.
    @Test
    void filtersMatchScipy() {
        float[] image = new float[3 * 16];
        IntStream.range(0, image.length).forEach(i -> image[i] = i / 3 * 7 % 16 / 15f);
        float[] lowPass = Degradation.LOW_PASS.degradeImage(image, 1.5, new RandomKey(1));
        float[] highPass = Degradation.HIGH_PASS.degradeImage(image, 1.5, new RandomKey(1));
        assertThat(new float[] {
                    lowPass[0], lowPass[3 * 6], lowPass[3 * 13], highPass[0], highPass[3 * 6], highPass[3 * 13]
                })
                .containsExactly(
                        new float[] {0.4535824f, 0.4908790f, 0.4859004f, 0, 0.5975875f, 0.6692328f}, within(1e-6f));
    }

    /// The expected values of pixels 0, 6 and 13 are from NumPy's `fft2`, with the uniform samples of the same key,
    /// from its `rot90`, and from SciPy's `rotate`.
    @ParameterizedTest
    @CsvSource({
        "CONTRAST, 4, 0, 0.5, 0.5, 0.5",
        "CONTRAST, 4, 0.3, 0.35, 0.55, 0.57",
        "PHASE_SCRAMBLING, 4, 90, 0.0471452, 0.8378068, 0.5235487",
        "PHASE_SCRAMBLING, 5, 180, 0.5265247, 0.220418, 0.3691745",
        "ROTATION, 4, 90, 0.3333333, 0.4, 0.8",
        "ROTATION, 5, 270, 0.8, 0, 0.0666667",
        "ROTATION, 4, 30, 0.4429684, 0.5342093, 0.5348506"
    })
    void degradedImageMatchesNumpy(
            Degradation degradation, int imageSize, double level, float first, float second, float third) {
        float[] image = new float[3 * imageSize * imageSize];
        IntStream.range(0, image.length).forEach(i -> image[i] = i / 3 * 7 % 16 / 15f);
        float[] degraded = degradation.degradeImage(image, level, new RandomKey(1));
        assertThat(new float[] {degraded[0], degraded[3 * 6], degraded[3 * 13]})
                .containsExactly(new float[] {first, second, third}, within(1e-6f));
    }

    private static double computeFraction(float[] values, DoublePredicate predicate) {
        return (double) IntStream.range(0, values.length)
                        .filter(i -> predicate.test(values[i]))
                        .count()
                / values.length;
    }

    private static float[] createGreyImage() {
        float[] image = new float[3 * 40_000];
        Arrays.fill(image, 0.9f);
        return image;
    }
}
