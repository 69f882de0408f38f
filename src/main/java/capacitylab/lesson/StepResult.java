package capacitylab.lesson;

import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import java.util.List;
import java.util.stream.Collectors;

/// The outcome of one attempt at a [LessonStep].
///
/// @param settingsChanged whether the learner changed a setting after the step was set up
public record StepResult(State state, boolean settingsChanged, List<AccuracyMeasurement> measurements) {
    public static final StepResult RUNNING = new StepResult(State.RUNNING, false, List.of());
    public static final StepResult INCOMPLETE = new StepResult(State.INCOMPLETE, false, List.of());

    /// How far the attempt has progressed.
    public enum State {
        RUNNING,
        /// The attempt was stopped or interrupted.
        INCOMPLETE,
        /// Every run ended, but at least one did not finish normally.
        OPTIMISATION_FAILED,
        COMPLETE
    }

    /// Returns the result of an attempt that trained `runs`.
    ///
    /// @param allEnded whether every planned run has a final status
    public static StepResult summariseRuns(List<RunResult> runs, boolean allEnded, boolean settingsChanged) {
        if (!allEnded) {
            return INCOMPLETE;
        }
        if (runs.stream().anyMatch(run -> !run.record().hasConstantNoise())) {
            return new StepResult(State.COMPLETE, true, List.of());
        }
        boolean allFinished = runs.stream().allMatch(run -> run.record().status() == RunStatus.FINISHED);
        return new StepResult(
                allFinished ? State.COMPLETE : State.OPTIMISATION_FAILED,
                settingsChanged,
                AccuracyMeasurement.collectMeasurements(runs));
    }

    /// Returns the result of an attempt that ran the yoked networks. It counts as failed optimisation if any
    /// diverged.
    public static StepResult summariseYokedNetwork(YokedNetwork.Result yokedResult, boolean settingsChanged) {
        return new StepResult(
                yokedResult.divergedCount() == 0 ? State.COMPLETE : State.OPTIMISATION_FAILED,
                settingsChanged,
                AccuracyMeasurement.collectMeasurements(yokedResult));
    }

    /// Returns the explanation of `step` if this result meets its expectations, and otherwise the reason why it
    /// does not.
    ///
    /// @param selectedOption the one-based index of the option that the learner selected
    public String describeVerdict(LessonStep step, int selectedOption) {
        if (state == State.INCOMPLETE) {
            return step.getTargetView() == LessonStep.TargetView.HUMAN
                    ? "The trials were not completed, so there is no result. Press F5 to set the step up again."
                    : "The training did not finish. Press Resume to finish it, or F5 to set the step up again.";
        }
        if (step.areExpectationsMetBy(measurements)) {
            return (selectedOption == step.answer() ? "As you predicted. " : "Not what you predicted. ") + step.why();
        }
        String resetHint = settingsChanged ? " The settings were changed; press F5 to set the step up again." : "";
        if (state == State.OPTIMISATION_FAILED) {
            return "Optimisation failed in a run, so the result says nothing about capacity." + resetHint;
        }
        return step.expect().stream()
                .filter(expectation -> !expectation.isMetBy(measurements))
                .map(ExpectedResult::describeBounds)
                .collect(Collectors.joining(
                        "; ", "The result is not what this step expects, which is ", "." + resetHint));
    }
}
