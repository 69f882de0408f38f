package capacitylab.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.data.Condition;
import java.util.List;
import org.junit.jupiter.api.Test;

class StepResultTest {
    private static final LessonStep STEP =
            Lesson.PRESETS.load("capacity").steps().getFirst();
    private static final List<AccuracyMeasurement> MEASUREMENTS_ABOVE_BOUND = List.of(
            new AccuracyMeasurement(AccuracyMeasurement.Measure.TRAINING, Condition.RANDOM_PIXELS, 0.7, 0, 0.4));

    @Test
    void verdictStatesUnmetExpectation() {
        assertThat(new StepResult(StepResult.State.COMPLETE, false, MEASUREMENTS_ABOVE_BOUND).describeVerdict(STEP, 1))
                .isEqualTo("The result is not what this step expects, which is at most 25.0 % in training.");
    }

    @Test
    void verdictMentionsChangedSettings() {
        assertThat(new StepResult(StepResult.State.COMPLETE, true, MEASUREMENTS_ABOVE_BOUND).describeVerdict(STEP, 1))
                .contains("at most 25.0 %", "The settings were changed");
    }

    @Test
    void verdictReportsFailedOptimisation() {
        assertThat(new StepResult(StepResult.State.OPTIMISATION_FAILED, false, List.of()).describeVerdict(STEP, 1))
                .startsWith("Optimisation failed");
    }
}
