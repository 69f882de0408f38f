package capacitylab.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class FalseDiscoveryRateTest {
    @Test
    void adjustedValuesFollowBenjaminiHochberg() {
        assertThat(FalseDiscoveryRate.adjustPValues(0.01, 0.04, 0.03, 0.5))
                .containsExactly(new double[] {0.04, 0.16 / 3, 0.16 / 3, 0.5}, within(1e-12));
    }
}
