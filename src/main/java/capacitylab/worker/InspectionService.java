package capacitylab.worker;

import capacitylab.data.DataSubset;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.NetworkInspector;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.run.Checkpoint;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.training.TrainingRun;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/// Serves the window's inspection requests, from a run's in-memory state if it is training and otherwise from its
/// directory.
final class InspectionService {
    private record InspectableRun(RunRecord record, Supplier<Checkpoint> checkpoint) {}

    private record CachedSubset(String sha256, DataSubset subset) {}

    private final DataSetRepository repository;
    private final Map<Path, InspectableRun> liveRuns = new ConcurrentHashMap<>();
    private Optional<CachedSubset> cachedSubset = Optional.empty();

    InspectionService(DataSetRepository repository) {
        this.repository = repository;
    }

    /// Registers `run` while it is running, and removes it otherwise. Must be called on the thread that trains
    /// `run`.
    void updateLiveRun(ExperimentDirectory experimentDirectory, TrainingRun run) {
        RunRecord record = run.getResult().record();
        liveRuns.compute(
                experimentDirectory.getRunDirectory(record.computeId()).path(),
                (_, _) -> run.isRunning() ? new InspectableRun(record, run::readCheckpoint) : null);
    }

    void clearLiveRuns() {
        liveRuns.clear();
    }

    /// Returns the inspection's result or failure. This method is not thread-safe.
    WorkerEvent handleRequest(WorkerRequest.Inspect request) {
        try {
            var runDirectory = new RunDirectory(request.runDirectory());
            InspectableRun run = Optional.ofNullable(liveRuns.get(request.runDirectory()))
                    .orElseGet(() -> loadStoredRun(runDirectory));
            RunRecord record = run.record;
            Checkpoint checkpoint = run.checkpoint.get();
            DataSubset subset = loadSubset(request.runDirectory(), record);
            // Use one thread while runs are training, to slow them as little as possible.
            int threadCount = liveRuns.isEmpty() ? Runtime.getRuntime().availableProcessors() : 1;
            try (var inspector = new NetworkInspector(record, checkpoint.state(), subset, threadCount)) {
                double epoch =
                        (double) checkpoint.step() / record.computeStepCounts().stepsPerEpoch();
                return new WorkerEvent.InspectionSucceeded(
                        request, record, epoch, inspector.runInspection(request.inspection()));
            }
        } catch (RuntimeException | Error e) {
            return new WorkerEvent.InspectionFailed(request, UserFacingException.describeError(e));
        }
    }

    private static InspectableRun loadStoredRun(RunDirectory runDirectory) {
        Optional<RunRecord> record = runDirectory.readSummary().map(RunResult::record);
        if (record.filter(run -> run.status() == RunStatus.DIVERGED).isPresent()) {
            throw new UserFacingException("This run diverged, so it cannot be inspected");
        }
        return record.flatMap(run -> runDirectory
                        .readCheckpoint(run.buildGraph())
                        .map(savedCheckpoint -> new InspectableRun(run, () -> savedCheckpoint)))
                .orElseThrow(() -> new UserFacingException("This run has no saved weights. Resume it first"));
    }

    private DataSubset loadSubset(Path runDirectory, RunRecord record) {
        DataSubset subset = cachedSubset
                .filter(cached -> cached.sha256.equals(record.data().sha256()))
                .map(CachedSubset::subset)
                .or(() -> new ModelLoader(repository).findSample(runDirectory, record))
                .orElseThrow(() -> new UserFacingException(
                        "The images of %s are missing, or have changed since this run. Add them in the Images view"
                                .formatted(record.data().name())));
        cachedSubset = Optional.of(new CachedSubset(record.data().sha256(), subset));
        return subset;
    }
}
