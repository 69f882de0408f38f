package capacitylab.api;

import capacitylab.experiment.execution.ExperimentProgress;

/// Receives the progress of [CapacityLab#runExperiment]. Calls arrive one at a time, on any thread, and training waits
/// for them to return. To end an experiment early, cancel its token instead of throwing.
@FunctionalInterface
public interface ProgressListener {
    /// Called whenever training or testing has advanced, which may be many times a second.
    void onProgress(ExperimentProgress progress);

    /// Called with the current activity while nothing trains: importing, pre-training, or waiting for another process.
    default void onPreparing(String activity) {}

    /// Called with a warning or a notice, such as that test images were excluded. By default, it is printed on standard
    /// error.
    default void onMessage(String message) {
        System.err.println(message);
    }
}
