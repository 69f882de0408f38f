package capacitylab.analysis.query;

import capacitylab.engine.BatchMetrics;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.FakeRunResults;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunResult;
import capacitylab.run.StepCounts;
import capacitylab.settings.RunSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/// Creates tables and directories of runs without training.
public final class FakeRunTables {
    private FakeRunTables() {}

    /// Returns the classroom experiment on natural images at σ = 0, changed by `assignments`.
    public static Experiment createExperiment(String... assignments) {
        return Experiment.load("classroom")
                .withAssignments(List.of("condition=natural", "sigma=0"))
                .withAssignments(List.of(assignments));
    }

    /// Returns a finished run for each run of `experiment`, with `accuracy` in training and in testing.
    public static List<RunResult> createResults(Experiment experiment, ToDoubleFunction<RunSettings> accuracy) {
        return experiment.expandRuns().stream()
                .map(run -> FakeRunResults.createResult(run, accuracy.applyAsDouble(run)))
                .toList();
    }

    /// Returns the rows of `results`, which have no files.
    public static List<RunTable.Row> createRows(List<RunResult> results) {
        var directory = new ExperimentDirectory(Path.of("study"));
        return new RunTable(
                        results.stream()
                                .map(run -> new StoredRun(run.record().computeId(), directory, run))
                                .toList(),
                        Map.of())
                .getRows();
    }

    /// Stores the runs of [#createResults] in `path`, without weights, and returns `path`.
    public static Path writeExperiment(Path path, Experiment experiment, ToDoubleFunction<RunSettings> accuracy) {
        var directory = new ExperimentDirectory(path);
        directory.create(experiment);
        for (RunResult run : createResults(experiment, accuracy).stream()
                .map(FakeRunTables::coverAllSteps)
                .toList()) {
            directory.getRunDirectory(run.record().computeId()).saveMetrics(run.metricsRecords());
            directory.getRunDirectory(run.record().computeId()).saveRecord(run.record());
        }
        return path;
    }

    /// Returns `run` with one metrics record that spans its whole training, as a stored run's checks require.
    public static RunResult coverAllSteps(RunResult run) {
        StepCounts counts = run.record().computeStepCounts();
        MetricsRecord last = run.metricsRecords().getLast();
        int imageCount =
                Math.toIntExact(counts.epochImageCount() * run.getSettings().getEpochs());
        var metricsRecord = new MetricsRecord(
                Math.toIntExact(counts.totalSteps()),
                last.epoch(),
                last.sigma(),
                new BatchMetrics(
                        imageCount,
                        (int) Math.round(imageCount * last.training().getAccuracy()),
                        1),
                last.test(),
                last.seconds());
        return new RunResult(
                run.record().withOutcome(new RunOutcome(Optional.of(metricsRecord), Optional.empty(), List.of())),
                List.of(metricsRecord));
    }
}
