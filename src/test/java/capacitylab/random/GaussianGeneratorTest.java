package capacitylab.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GaussianGeneratorTest {
    private static final int SAMPLE_COUNT = 1 << 22;
    private static final RunRandomKeys KEYS = new RunRandomKeys(1);

    private static float[] generateSamples(RandomKey key, int stream) {
        return Arrays.copyOf(new GaussianGenerator().generateSamples(key, stream, 0, SAMPLE_COUNT), SAMPLE_COUNT);
    }

    /// The expected values are Random123's known-answer vectors.
    @Test
    void threefryMatchesKnownAnswerVectors() {
        assertThat(Threefry.encryptCounter(0, 0, 0)).isEqualTo(0x99ba4efe_6b200159L);
        assertThat(Threefry.encryptCounter(-1, -1, -1)).isEqualTo(0xbb002be7_1cb996fcL);
        assertThat(Threefry.encryptCounter(0x03707344_13198a2eL, 0x243f6a88, 0x85a308d3))
                .isEqualTo(0x483df7a0_c4923a9cL);
    }

    @Tag("vectors")
    @ParameterizedTest
    @ValueSource(ints = {0, 13, 1_000_003, 500_000_017})
    void samplesMatchScalarReference(int firstElement) {
        float[] values = new GaussianGenerator().generateSamples(KEYS.getTrainingNoiseKey(3), 7, firstElement, 3001);
        for (int i = 0; i < 3001; i++) {
            assertThat((double) values[GaussianGenerator.getSampleOffset(firstElement) + i])
                    .isCloseTo(
                            ReferenceGaussian.computeSample(KEYS.getTrainingNoiseKey(3), 7, firstElement + i),
                            within(3e-6));
        }
    }

    /// The expected probabilities are from normal distribution tables. The tolerance is four standard deviations
    /// of each count.
    @ParameterizedTest
    @CsvSource({
        "0, 0.5",
        "0.25, 0.4012937",
        "0.5, 0.3085375",
        "1, 0.1586553",
        "1.5, 0.0668072",
        "2, 0.0227501",
        "3, 0.0013499",
        "4, 0.00003167",
        "4.5, 0.000003398"
    })
    void tailProbabilitiesMatchNormalDistribution(double threshold, double probability) {
        float[] values = generateSamples(KEYS.getTrainingNoiseKey(0), 0);
        for (int sign : List.of(1, -1)) {
            double tailCount = (double) IntStream.range(0, SAMPLE_COUNT)
                    .filter(i -> sign * values[i] > threshold)
                    .count();
            assertThat(tailCount)
                    .isCloseTo(
                            SAMPLE_COUNT * probability,
                            within(4 * Math.sqrt(SAMPLE_COUNT * probability * (1 - probability))));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 1", "2, 1, 2", "3, 0, 15", "4, 3, 96"})
    void momentsMatchNormalDistribution(int power, double expectedMoment, double variance) {
        float[] values = generateSamples(KEYS.getTrainingNoiseKey(1), 2);
        double mean = IntStream.range(0, SAMPLE_COUNT)
                .mapToDouble(i -> Math.pow(values[i], power))
                .average()
                .orElseThrow();
        assertThat(mean).isCloseTo(expectedMoment, within(4 * Math.sqrt(variance / SAMPLE_COUNT)));
    }

    /// A lag of 16 pairs the two values of one counter.
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8, 16, 32, 1024, 16384})
    void elementsAreIndependent(int lag) {
        float[] values = generateSamples(KEYS.getTrainingNoiseKey(2), 0);
        assertIndependent(values, Arrays.copyOfRange(values, lag, SAMPLE_COUNT));
    }

    @Test
    void streamsAreIndependent() {
        float[] values = generateSamples(KEYS.getTrainingNoiseKey(0), 0);
        assertIndependent(values, generateSamples(KEYS.getTrainingNoiseKey(0), 1));
        assertIndependent(values, generateSamples(KEYS.getTrainingNoiseKey(1), 0));
        assertIndependent(values, generateSamples(new RunRandomKeys(2).getTrainingNoiseKey(0), 0));
        assertIndependent(values, generateSamples(KEYS.getEvaluationKey(0), 0));
        assertIndependent(values, generateSamples(KEYS.getRandomPixelKey(0), 0));
    }

    @Test
    void shuffleIsUniformOverPermutations() {
        UniformGenerator generator = KEYS.getBatchOrderKey(0).createGenerator();
        Map<String, Long> counts = IntStream.range(0, 60_000)
                .mapToObj(_ -> Arrays.toString(generator.shuffleCopy(new int[] {0, 1, 2})))
                .collect(Collectors.groupingBy(order -> order, Collectors.counting()));
        assertThat(counts.values())
                .hasSize(6)
                .allSatisfy(count -> assertThat(count).isBetween(9_600L, 10_400L));
    }

    /// Asserts that the values are uncorrelated, and also their squares, which would reveal a shared radius.
    private static void assertIndependent(float[] a, float[] b) {
        double productSum = 0;
        double squareProductSum = 0;
        for (int i = 0; i < b.length; i++) {
            productSum += a[i] * b[i];
            squareProductSum += (a[i] * a[i] - 1) * (b[i] * b[i] - 1) / 2;
        }
        assertThat(Math.abs(productSum)).isLessThan(4 * Math.sqrt(b.length));
        assertThat(Math.abs(squareProductSum)).isLessThan(4 * Math.sqrt(b.length));
    }
}
