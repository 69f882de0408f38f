package capacitylab.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class IntervalTypeTest {
    /// The expected values are from SciPy.
    @Test
    void boundsMatchScipy() {
        var sample = SampleAtX.of(0, 1, 2, 4, 9);
        assertThat(IntervalType.RANGE.computeBounds(sample)).contains(new IntervalType.Bounds(1, 9));
        assertThat(IntervalType.DEVIATION.computeBounds(sample).orElseThrow().high())
                .isCloseTo(4 + 3.559026084, within(1e-8));
        assertThat(IntervalType.CONFIDENCE.computeBounds(sample).orElseThrow().high())
                .isCloseTo(9.663204707, within(1e-8));
        assertThat(IntervalType.CONFIDENCE.computeBounds(SampleAtX.of(0, 1))).isEmpty();
    }
}
