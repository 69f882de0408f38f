package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.error.UserFacingException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueRangeTest {
    @ParameterizedTest
    @CsvSource({
        "0 to 0.3 by 0.1, 0 0.1 0.2 0.3",
        "0.7 to 1 by .2, 0.7 0.9",
        "-1 to 1, -1 0 1",
        "5 to 5, 5",
        "1e-3 to 2e-3 by 1e-3, 0.001 0.002",
        "none, none"
    })
    void termExpandsToExactDecimals(String term, String expectedValues) {
        assertThat(ValueRange.expandTerm(term)).containsExactly(expectedValues.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource({
        "0 to 1 by 0, greater than 0",
        "2 to 1, must ascend",
        "0 to 1 by 1e-99, values at most",
        "0 to 1 by, needs numbers",
        "a to b, needs numbers"
    })
    void invalidRangeIsRejected(String term, String expectedMessage) {
        assertThatThrownBy(() -> ValueRange.expandTerm(term))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void equallySpacedValuesFormRange() {
        assertThat(ValueRange.findRange(List.of("0.1", "0.2", "0.3")).map(ValueRange::toString))
                .hasValue("0.1 to 0.3 by 0.1");
    }

    @Test
    void unequallySpacedValuesFormNoRange() {
        assertThat(ValueRange.findRange(List.of("0", "0.3", "0.5"))).isEmpty();
    }
}
