package capacitylab.run;

import capacitylab.format.KeywordEnum;

/// The lifecycle state of a run.
public enum RunStatus implements KeywordEnum {
    RUNNING,
    FINISHED,
    /// The user stopped the run. It can be resumed.
    STOPPED,
    /// The run's process exited unexpectedly. It can be resumed from its last checkpoint.
    INTERRUPTED,
    /// An error unrelated to optimisation occurred. Resuming retries the run.
    FAILED,
    /// The loss exploded, so the accuracy is not evidence about capacity.
    DIVERGED;

    /// Returns whether the run will never be trained further.
    public boolean isFinal() {
        return this == FINISHED || this == DIVERGED;
    }
}
