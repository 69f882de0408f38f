package capacitylab.api;

import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentSnapshot;
import java.util.List;

/// The results in an experiment's directory at one point in time. Instances are immutable.
public final class ExperimentResults {
    private final ExperimentSnapshot snapshot;

    ExperimentResults(ExperimentSnapshot snapshot) {
        this.snapshot = snapshot;
    }

    /// Returns the stored experiment, with which a [RunRequest] resumes or extends it.
    public Experiment getExperiment() {
        return snapshot.experiment();
    }

    /// Returns the runs that have started and can be read, in the experiment's order.
    public List<RunSummary> listRuns() {
        return snapshot.listResults().stream().map(RunSummary::new).toList();
    }

    /// Returns a message for each run that cannot be read, and that [#listRuns] therefore omits.
    public List<String> listErrors() {
        return snapshot.errors();
    }

    /// Returns whether every run has diverged, or has finished and been tested.
    public boolean isComplete() {
        return snapshot.isDone();
    }

    /// Returns the run counts by status, as in "41 of 60 runs done; 1 diverged, 2 running".
    @Override
    public String toString() {
        return snapshot.formatSummary();
    }
}
