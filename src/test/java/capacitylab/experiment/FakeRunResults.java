package capacitylab.experiment;

import capacitylab.data.DataSubset;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.Precision;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunProvenance;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.RunSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Creates run results without training, for tests of the code that consumes results.
public final class FakeRunResults {
    private FakeRunResults() {}

    public static RunResult createResult(RunSettings settings, double accuracy) {
        return createResult(settings, accuracy, List.of());
    }

    /// Returns a finished run whose training and test accuracy are both `accuracy`.
    public static RunResult createResult(
            RunSettings settings, double accuracy, List<RunOutcome.PerturbationResult> perturbationResults) {
        var metricsRecord = new MetricsRecord(
                1,
                settings.getEpochs(),
                settings.getSigma(),
                createMetrics(accuracy),
                Optional.of(createMetrics(accuracy)),
                1);
        var record = new RunRecord(
                1,
                settings,
                new DataSubset.Identity("CIFAR-10", 10, "", List.of()),
                List.of(new RunProvenance("0.1.0", "cpu", "2 cores", Precision.FLOAT32, "25", "Linux")),
                RunStatus.FINISHED,
                List.of(),
                Optional.empty(),
                Optional.of(new RunOutcome(Optional.of(metricsRecord), Optional.empty(), perturbationResults)));
        return new RunResult(record, List.of(metricsRecord));
    }

    public static BatchMetrics createMetrics(double accuracy) {
        return new BatchMetrics(100_000, (int) Math.round(100_000 * accuracy), 1);
    }

    /// Returns a snapshot of `experiment` in which `findResult` supplies the result of each run.
    public static ExperimentSnapshot createSnapshot(
            Experiment experiment, Function<RunSettings, Optional<RunResult>> findResult) {
        return new ExperimentSnapshot(
                experiment,
                experiment.expandRuns().stream()
                        .map(run -> new ExperimentSnapshot.RunEntry(run, findResult.apply(run)))
                        .toList(),
                List.of());
    }
}
