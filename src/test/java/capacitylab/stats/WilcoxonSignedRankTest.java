package capacitylab.stats;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WilcoxonSignedRankTest {
    /// The expected values are from SciPy's exhaustive permutation test.
    @Test
    void resultMatchesSciPyWithTies() {
        assertThat(WilcoxonSignedRank.computeTest(new double[] {3, -1, 4, 1, -5, 9, 2, 6, 5, 3, 0}, new double[11]))
                .isEqualTo(new WilcoxonSignedRank(9, 0.068359375));
    }
}
