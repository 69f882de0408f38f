package capacitylab.worker;

import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.engine.backend.EngineType;
import capacitylab.evaluation.InspectionRequest;
import capacitylab.experiment.Experiment;
import capacitylab.human.ParticipantRecord;
import capacitylab.settings.RunSettings;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// A request from the window to the worker process.
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface WorkerRequest {
    /// Starts `experiment`, or resumes the one in `experimentDirectory`.
    ///
    /// @param isQueuedStudy whether it comes from the study queue rather than from the Bench
    /// @param retrainDamaged whether to retrain the runs whose files are damaged or missing, instead of reporting
    ///     them
    record Train(
            Experiment experiment,
            Path experimentDirectory,
            EngineType engine,
            boolean isQueuedStudy,
            boolean retrainDamaged)
            implements WorkerRequest {}

    /// Pauses or resumes training.
    record Pause(boolean paused) implements WorkerRequest {}

    /// Changes the noise level of `runs` while they train.
    record SetNoise(List<RunSettings> runs, double sigma) implements WorkerRequest {}

    /// Inspects the run in `runDirectory`.
    record Inspect(Path runDirectory, InspectionRequest inspection) implements WorkerRequest {}

    /// Measures the training throughput of `settings`. If it has not started, a later measurement or training
    /// request supersedes it.
    record MeasureThroughput(RunSettings settings, EngineType engine, double seconds) implements WorkerRequest {}

    /// Runs a network on a participant's trials.
    ///
    /// @param stimulusDirectory the user's image directory, if the participant saw its images
    /// @param matchedSource the source whose level is searched for, to match the participant; empty to use `noise`
    record RunYokedNetwork(
            ParticipantRecord participant,
            Optional<Path> stimulusDirectory,
            YokedNoise noise,
            Optional<YokedNoise.Source> matchedSource)
            implements WorkerRequest {}

    /// Stops training at a checkpoint.
    record Stop() implements WorkerRequest {}
}
