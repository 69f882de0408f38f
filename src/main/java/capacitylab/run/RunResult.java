package capacitylab.run;

import capacitylab.engine.BatchMetrics;
import capacitylab.settings.RunSettings;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A run's record and its metrics so far, from which tables and figures are built.
public record RunResult(RunRecord record, List<MetricsRecord> metricsRecords) {
    public RunResult {
        metricsRecords = List.copyOf(metricsRecords);
    }

    public RunSettings getSettings() {
        return record.settings();
    }

    public RunResult withStatus(RunStatus status) {
        return new RunResult(record.withStatus(status), metricsRecords);
    }

    /// Returns, for each metrics record, the training metrics over the epoch that ends there. For a finished run,
    /// the last element is the paper's measure: the running accuracy of the last epoch.
    public List<BatchMetrics> computeRunningMetrics() {
        return IntStream.range(0, metricsRecords.size())
                .mapToObj(this::computeRunningMetricsAt)
                .toList();
    }

    /// Returns the training metrics over the latest epoch. It is empty before the first record and for a diverged
    /// run, whose accuracy would be mistaken for chance performance.
    public Optional<BatchMetrics> computeTrainingMetrics() {
        return metricsRecords.isEmpty() || record.status() == RunStatus.DIVERGED
                ? Optional.empty()
                : Optional.of(computeRunningMetricsAt(metricsRecords.size() - 1));
    }

    /// Returns the metrics of the latest test, or empty if there is none or the run diverged.
    public Optional<BatchMetrics> findTestMetrics() {
        return computeTrainingMetrics()
                .flatMap(_ -> metricsRecords.reversed().stream()
                        .flatMap(metricsRecord -> metricsRecord.test().stream())
                        .findFirst());
    }

    /// Returns whether the run contributes to means: it has finished, and its σ was never changed during training.
    public boolean isIncludedInAnalysis() {
        return record.status() == RunStatus.FINISHED && record.hasConstantNoise();
    }

    /// Returns a single record for which [#computeTrainingMetrics] and [#findTestMetrics] equal those of all
    /// records together.
    public Optional<MetricsRecord> computeSummary() {
        return computeTrainingMetrics().map(trainingMetrics -> {
            MetricsRecord last = metricsRecords.getLast();
            return new MetricsRecord(
                    last.step(), last.epoch(), last.sigma(), trainingMetrics, findTestMetrics(), last.seconds());
        });
    }

    public double getCompletedEpochs() {
        return metricsRecords.isEmpty() ? 0 : metricsRecords.getLast().epoch();
    }

    public double getElapsedSeconds() {
        return metricsRecords.isEmpty() ? 0 : metricsRecords.getLast().seconds();
    }

    private BatchMetrics computeRunningMetricsAt(int lastIndex) {
        int epochImageCount = getSettings().getImagesPerClass() * record.data().classes();
        BatchMetrics total = BatchMetrics.NONE;
        for (int i = lastIndex; i >= 0 && total.images() < epochImageCount; i--) {
            total = total.plus(metricsRecords.get(i).training());
        }
        return total;
    }
}
