package capacitylab.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import org.junit.jupiter.api.Test;

class RankedValuesTest {
    @Test
    void tauAMatchesDefinitionWithTies() {
        assertThat(new RankedValues(new double[] {0, 0, 1}).computeTauA(new RankedValues(new double[] {1, 2, 3})))
                .isEqualTo(2.0 / 3);
        var random = new Random(1);
        for (int trial = 0; trial < 300; trial++) {
            int count = random.nextInt(2, 300);
            double[] x = generateValues(random, count);
            double[] y = generateValues(random, count);
            double netConcordantCount = 0;
            for (int i = 0; i < count; i++) {
                for (int j = 0; j < i; j++) {
                    netConcordantCount += Math.signum(x[i] - x[j]) * Math.signum(y[i] - y[j]);
                }
            }
            assertThat(new RankedValues(x).computeTauA(new RankedValues(y)))
                    .isCloseTo(netConcordantCount / (count * (count - 1) / 2.0), within(1e-15));
        }
    }

    /// Returns random values that range from all equal to all distinct. They include both signs, −0, and values
    /// that differ only in their lowest bits.
    private static double[] generateValues(Random random, int count) {
        int levelCount = 1 << random.nextInt(12);
        double step = random.nextBoolean() ? 1 : 0x1p-45;
        double centre = step == 1 ? 0 : 1;
        return random.ints(count, 0, levelCount)
                .mapToDouble(level -> (random.nextBoolean() ? 1 : -1) * (centre + step * level))
                .toArray();
    }

    @Test
    void weightCountsAsRepeatedValues() {
        // Of the 171 × 170 / 2 pairs, 100 × 70 are discordant and 100 × 1 + 70 × 1 are concordant.
        int[] weights = {100, 70, 1};
        assertThat(new RankedValues(new double[] {1, 2, 3}, weights)
                        .computeTauA(new RankedValues(new double[] {2, 1, 3}, weights)))
                .isEqualTo((170 - 7000) / (171 * 170 / 2.0));
    }
}
