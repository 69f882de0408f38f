package capacitylab.rsa;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SampleSizeLimitTest {
    @Test
    void fourSubjectsCannotReachSignificance() {
        assertThat(PairedModelTest.describeSampleSizeLimit(4)).contains("With 4 subjects, p cannot go below 0.125.");
    }

    @Test
    void sixSubjectsNeedNoWarning() {
        assertThat(PairedModelTest.describeSampleSizeLimit(6)).isEmpty();
    }
}
