package capacitylab.experiment.execution;

import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.format.TextFormats;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/// Copies finished runs from other experiments. Equal run IDs imply equal settings and data.
final class FinishedRunCopier {
    private final List<ExperimentDirectory> sourceDirectories;
    private final EngineType engineType;
    private final ExperimentDirectory directory;
    private final AtomicInteger copiedCount = new AtomicInteger();

    /// Creates a copier from `sourceDirectories` into `directory`.
    ///
    /// @param engineType only runs of this engine are copied, so that the results equal those of training; `AUTO`
    ///     accepts any engine
    FinishedRunCopier(
            List<ExperimentDirectory> sourceDirectories, EngineType engineType, ExperimentDirectory directory) {
        this.sourceDirectories = sourceDirectories;
        this.engineType = engineType;
        this.directory = directory;
    }

    /// Copies the run of `job` from another experiment, unless it has already started here. The caller must hold
    /// the run's lock.
    void copyIfAvailable(TrainingJob job) {
        RunDirectory runDirectory = directory.getRunDirectory(job.id());
        // Older runs of this kind have the same ID, but kept batch-norm statistics from another noise level.
        boolean needsRecalibration = job.weights()
                .filter(weights -> weights.needsRecalibration(job.initialRecord()))
                .isPresent();
        if (!runDirectory.hasStarted() && !needsRecalibration) {
            sourceDirectories.stream()
                    .map(other -> other.getRunDirectory(job.id()))
                    .filter(this::isReusable)
                    .findFirst()
                    .ifPresent(source -> {
                        runDirectory.copyFrom(source);
                        copiedCount.incrementAndGet();
                    });
        }
    }

    Optional<String> formatSummary() {
        return Optional.of(copiedCount.get())
                .filter(count -> count > 0)
                .map(count ->
                        "Reused " + TextFormats.formatQuantity(count, "finished run") + " from other experiments");
    }

    private boolean isReusable(RunDirectory run) {
        try {
            return run.readResult()
                    .filter(RunResult::isIncludedInAnalysis)
                    .filter(result -> result.record().provenance().stream()
                            .allMatch(provenance -> engineType == EngineType.AUTO
                                    || provenance.engine().equals(engineType.getKeyword())))
                    .flatMap(result -> run.readCheckpoint(result.record().buildGraph()))
                    .isPresent();
        } catch (UserFacingException _) {
            return false;
        }
    }
}
