package capacitylab.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LearningHistoryTest {
    /// Each character of `answers` is one epoch's answer, with 1 for a correct one.
    @ParameterizedTest
    @CsvSource({"000, 0, 0, 0", "111, 1, 1, 0", "011, 2, 2, 0", "0100, 2, 0, 1", "1010011, 1, 6, 2"})
    void answersDetermineTheEvents(String answers, int firstLearned, int lastLearned, int forgetCount) {
        var history = new LearningHistory(2);
        for (int i = 0; i < answers.length(); i++) {
            history.recordAnswer(1, i + 1, answers.charAt(i) == '1');
        }
        assertThat(List.of(
                        history.findFirstLearnedEpoch(1).orElse(0),
                        history.findLastLearnedEpoch(1).orElse(0),
                        history.getForgetCount(1)))
                .containsExactly(firstLearned, lastLearned, forgetCount);
    }
}
