package capacitylab.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalParserTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"0.25|0.25", "0,25|0.25", "1,500|1.5", "−2,5|-2.5", "1,5E-3|0.0015", "' 7 '|7"})
    void decimalSeparatorIsPointOrComma(String text, double expected) {
        assertThat(DecimalParser.tryParse(text)).hasValue(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "cat", "NaN", "Infinity", "2d", "2f ", "1,234.5", "5 %"})
    void otherTextIsNotNumber(String text) {
        assertThat(DecimalParser.tryParse(text)).isEmpty();
    }

    @Test
    void errorNamesFieldAndText() {
        assertThatThrownBy(() -> DecimalParser.parse("The width", "wide"))
                .hasMessage("The width must be a number, but is 'wide'");
    }
}
