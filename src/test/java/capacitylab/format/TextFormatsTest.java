package capacitylab.format;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextFormatsTest {
    @Test
    void percentageAndFractionHaveSameDigits() {
        for (int correctCount = 200; correctCount < 1999; correctCount++) {
            double accuracy = correctCount / 2000.0;
            assertThat(TextFormats.formatPercent(accuracy).replace(".", ""))
                    .isEqualTo(TextFormats.formatFixed(accuracy, 3).substring(2) + " %");
        }
    }
}
