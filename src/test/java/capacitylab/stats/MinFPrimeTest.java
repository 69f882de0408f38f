package capacitylab.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MinFPrimeTest {
    private static final int TRIAL_COUNT = 1000;
    private static final List<double[]> FIRST_SCORES = List.of(
            new double[] {.10, .14, .12, .17}, new double[] {.13, .15, .16, .18}, new double[] {.09, .15, .11, .15});
    private static final List<double[]> SECOND_SCORES =
            List.of(new double[] {.07, .12, .06, .13}, new double[] {.09, .11, .10, .16});

    /// The expected value is F₁F₂ / (F₁ + F₂) of SciPy's `ttest_rel` over subjects and Welch's `ttest_ind` over seeds.
    @Test
    void pValueMatchesScipy() {
        assertThat(MinFPrime.computePValue(FIRST_SCORES, SECOND_SCORES).orElseThrow())
                .isCloseTo(0.10313512588586489, within(1e-12));
    }

    @Test
    void singleSubjectMatchesWelchTest() {
        assertThat(MinFPrime.computePValue(keepFirstSubject(FIRST_SCORES), keepFirstSubject(SECOND_SCORES))
                        .orElseThrow())
                .isCloseTo(0.1889784097531925, within(1e-12));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void variationBetweenSeedsAloneIsRarelySignificant(int seedCount) {
        assertThat(simulateRejectionRate(seedCount, 0)).isLessThan(0.06);
    }

    @Test
    void differenceOfFourSeedDeviationsIsUsuallySignificant() {
        assertThat(simulateRejectionRate(4, 0.04)).isGreaterThan(0.9);
    }

    private static List<double[]> keepFirstSubject(List<double[]> scores) {
        return scores.stream().map(seedScores -> Arrays.copyOf(seedScores, 1)).toList();
    }

    private static double simulateRejectionRate(int seedCount, double difference) {
        var random = new Random(1);
        return IntStream.range(0, TRIAL_COUNT)
                        .filter(_ -> MinFPrime.computePValue(
                                                simulateScores(random, seedCount, difference),
                                                simulateScores(random, seedCount, 0))
                                        .orElseThrow()
                                <= 0.05)
                        .count()
                / (double) TRIAL_COUNT;
    }

    /// Returns simulated scores for 15 subjects. The standard deviation is 0.01 between seeds and 0.005 within a
    /// seed.
    private static List<double[]> simulateScores(Random random, int seedCount, double mean) {
        return Stream.generate(() -> random.nextGaussian(mean, 0.01))
                .limit(seedCount)
                .map(seedMean -> IntStream.range(0, 15)
                        .mapToDouble(_ -> random.nextGaussian(seedMean, 0.005))
                        .toArray())
                .toList();
    }
}
