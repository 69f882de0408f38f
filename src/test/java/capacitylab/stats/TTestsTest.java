package capacitylab.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class TTestsTest {
    @Test
    void publishedSummaryReproducesPublishedStatistics() {
        var pixels = new TTests.Group(21, 0.529, 0.11);
        var objects = new TTests.Group(20, 0.895, 0.157);
        assertThat(TTests.testTwoSamples(objects, pixels).orElseThrow().t()).isCloseTo(8.68, within(0.005));
        assertThat(TTests.testTwoSamples(objects, pixels).orElseThrow().df()).isEqualTo(39);
        assertThat(TTests.computeEffectSize(objects, pixels).orElseThrow().d()).isCloseTo(2.71, within(0.005));
    }

    @Test
    void effectSizeIntervalMatchesPublishedInterval() {
        TTests.Effect publishedEffect = TTests.computeEffectSize(
                        new TTests.Group(20, 2.699, 1), new TTests.Group(21, 0, 1))
                .orElseThrow();
        assertThat(new double[] {publishedEffect.low(), publishedEffect.high()})
                .containsExactly(new double[] {1.825, 3.572}, within(0.001));
    }
}
