package capacitylab.chart;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class PageSizeTest {
    @Test
    void oversizedPageIsRejected() {
        assertThatThrownBy(() -> new PageSize(2000, 2000, 600).requireRenderable())
                .hasMessageContaining("million pixels");
    }
}
