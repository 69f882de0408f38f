package capacitylab.api;

import capacitylab.experiment.execution.Shard;

/// The front end that starts an experiment, which determines whether it reuses other experiments' runs and writes a
/// report. Only the front ends use this type.
public sealed interface RunContext {
    /// A run by the `run` command or by [CapacityLab].
    record Standalone() implements RunContext {}

    /// A run by the window. Only a queued study writes a report.
    ///
    /// @param isQueuedStudy false for the Bench, where users expect to watch every run train
    record Window(boolean isQueuedStudy) implements RunContext {}

    /// One task of a Slurm job array. Finished runs were copied when the job was submitted.
    record SlurmTask(Shard shard) implements RunContext {}
}
