package capacitylab.api;

import capacitylab.engine.BatchMetrics;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.Setting;
import java.util.Optional;
import java.util.OptionalDouble;

/// The settings and the latest scores of one run, as in its row of `results.csv`. Instances are immutable.
public final class RunSummary {
    private final RunResult result;

    RunSummary(RunResult result) {
        this.result = result;
    }

    /// Returns the run's ID, which is also the name of its directory under `runs`.
    public String getId() {
        return result.record().computeId();
    }

    /// Returns the value of `setting` with which the run started.
    ///
    /// @param setting a setting of a run, such as `Settings.SIGMA`
    public <T> T getSetting(Setting<T> setting) {
        return result.getSettings().get(setting);
    }

    public RunStatus getStatus() {
        return result.record().status();
    }

    /// Returns whether the run may be averaged with others: it has finished, and its σ never changed during training.
    public boolean isIncludedInAnalysis() {
        return result.isIncludedInAnalysis();
    }

    /// Returns the running accuracy over the latest epoch, 0 to 1. It is empty before the first step and for a
    /// diverged run.
    public OptionalDouble getTrainingAccuracy() {
        return toAccuracy(result.computeTrainingMetrics());
    }

    /// Returns the accuracy in the latest test, 0 to 1. It is empty before the first test and for a diverged run.
    public OptionalDouble getTestAccuracy() {
        return toAccuracy(result.findTestMetrics());
    }

    @Override
    public String toString() {
        return "run " + getId() + ", " + getStatus().getKeyword();
    }

    private static OptionalDouble toAccuracy(Optional<BatchMetrics> metrics) {
        return metrics.stream().mapToDouble(BatchMetrics::getAccuracy).findFirst();
    }
}
