package capacitylab.api;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.backend.EngineType;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.model.WeightsSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/// An experiment, the directory that stores it, and the options of the `run` command. Instances are immutable.
public final class RunRequest {
    private final Experiment experiment;
    private final Path outputDirectory;
    private final EngineType engine;
    private final List<Path> reuseDirectories;
    private final boolean retrainsDamagedRuns;

    private RunRequest(
            Experiment experiment,
            Path outputDirectory,
            EngineType engine,
            List<Path> reuseDirectories,
            boolean retrainsDamagedRuns) {
        this.experiment = experiment;
        this.outputDirectory = Objects.requireNonNull(outputDirectory, "outputDirectory");
        this.engine = Objects.requireNonNull(engine, "engine");
        this.reuseDirectories = List.copyOf(reuseDirectories);
        this.retrainsDamagedRuns = retrainsDamagedRuns;
    }

    /// Returns a request to train `experiment` on the fastest engine. Relative paths to its data and weights are
    /// resolved against the working directory, so that it can be resumed from anywhere.
    public static RunRequest of(Experiment experiment, Path outputDirectory) {
        Experiment resolved = experiment
                .weights()
                .map(source -> experiment.withWeights(WeightsSource.resolveSource(source, Path.of(""))))
                .orElse(experiment)
                .withData(DataSetRepository.resolveSource(experiment.data(), Path.of("")));
        return new RunRequest(resolved, outputDirectory, EngineType.AUTO, List.of(), false);
    }

    /// Returns a copy that trains on `newEngine`, as `--engine` does.
    public RunRequest withEngine(EngineType newEngine) {
        return new RunRequest(experiment, outputDirectory, newEngine, reuseDirectories, retrainsDamagedRuns);
    }

    /// Returns a copy that copies matching finished runs from the experiments in `directories`, as `--reuse` does.
    public RunRequest withReuseDirectories(List<Path> directories) {
        return new RunRequest(experiment, outputDirectory, engine, directories, retrainsDamagedRuns);
    }

    /// Returns a copy that trains damaged runs again if `isEnabled`, as `--retrain-damaged` does.
    public RunRequest withRetrainDamaged(boolean isEnabled) {
        return new RunRequest(experiment, outputDirectory, engine, reuseDirectories, isEnabled);
    }

    /// Returns the experiment, with absolute paths.
    public Experiment getExperiment() {
        return experiment;
    }

    ExperimentDirectory getDirectory() {
        return new ExperimentDirectory(outputDirectory);
    }

    EngineType getEngine() {
        return engine;
    }

    List<Path> getReuseDirectories() {
        return reuseDirectories;
    }

    boolean retrainsDamagedRuns() {
        return retrainsDamagedRuns;
    }
}
