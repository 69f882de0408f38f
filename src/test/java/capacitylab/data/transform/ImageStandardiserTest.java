package capacitylab.data.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.random.RandomKey;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImageStandardiserTest {
    @Test
    void lowContrastImageGetsUnitVariance() {
        float[] image = new float[3072];
        IntStream.range(0, image.length).forEach(i -> image[i] = (100 + i % 2) / 255f);
        ImageStandardiser.standardiseImage(image);
        assertThat(Arrays.copyOf(image, 2)).containsExactly(new float[] {-1, 1}, within(1e-4f));
    }

    @Test
    void highPassedImageGetsUnitVariance() {
        float[] ramp = new float[3072];
        IntStream.range(0, ramp.length).forEach(i -> ramp[i] = 0.3f + i / 3 % 32 / 100f);
        float[] image = Degradation.HIGH_PASS.degradeImage(ramp, 0.5, new RandomKey(1));
        ImageStandardiser.standardiseImage(image);
        assertThat(IntStream.range(0, image.length)
                        .mapToDouble(i -> image[i] * image[i])
                        .average()
                        .orElseThrow())
                .isCloseTo(1, within(1e-4));
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 224})
    void imageThatIsConstantUpToRoundingBecomesZero(int imageSize) {
        float[] image = new float[3 * imageSize * imageSize];
        IntStream.range(0, image.length).forEach(i -> image[i] = i % 2 == 0 ? 0.7f : Math.nextUp(0.7f));
        ImageStandardiser.standardiseImage(image);
        assertThat(image).containsOnly(new float[] {0}, within(0f));
    }

    @Test
    void standardisedImageHasZeroMeanAndUnitVariance() {
        float[] image = {0, 0, 2, 2, 2, 2, 4, 4};
        ImageStandardiser.standardiseImage(image);
        float sqrtTwo = (float) Math.sqrt(2);
        assertThat(image)
                .containsExactly(new float[] {-sqrtTwo, -sqrtTwo, 0, 0, 0, 0, sqrtTwo, sqrtTwo}, within(1e-6f));
    }

    @Test
    void constantImageBecomesZero() {
        float[] constantImage = {0.5f, 0.5f};
        ImageStandardiser.standardiseImage(constantImage);
        assertThat(constantImage).containsOnly(0);
    }
}
