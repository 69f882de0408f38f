package capacitylab.experiment.execution;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalDouble;

/// Estimates the remaining time from the rate over the latter half of the elapsed time, which excludes the slow start
/// during JIT compilation.
final class EtaEstimator {
    private static final double MIN_WINDOW_SECONDS = 3;
    private static final double MAX_WINDOW_SECONDS = 120;
    private static final int MIN_SAMPLE_COUNT = 8;

    private record ProgressSample(double seconds, double cost, double imageCount) {}

    private final Deque<ProgressSample> samples = new ArrayDeque<>();
    private final double totalCost;
    private final double startSeconds;
    private double skippedCost;

    /// Creates an estimator at time `seconds`. The costs may be in any unit.
    EtaEstimator(double totalCost, double completedCost, double seconds) {
        this.totalCost = totalCost;
        startSeconds = seconds;
        samples.add(new ProgressSample(seconds, completedCost, 0));
    }

    /// Records cost that took no time in this process: the completed part of a resumed run, or the remainder of a
    /// diverged one.
    ExperimentProgress recordSkippedCost(double cost, double seconds) {
        skippedCost += cost;
        return recordProgress(0, 0, seconds);
    }

    ExperimentProgress recordProgress(double cost, double imageCount, double seconds) {
        ProgressSample previous = samples.getLast();
        var latest = new ProgressSample(seconds, previous.cost + cost, previous.imageCount + imageCount);
        samples.add(latest);
        double windowSeconds = Math.clamp((seconds - startSeconds) / 2, MIN_WINDOW_SECONDS, MAX_WINDOW_SECONDS);
        while (samples.size() > MIN_SAMPLE_COUNT && seconds - samples.getFirst().seconds > windowSeconds) {
            samples.removeFirst();
        }
        ProgressSample oldest = samples.getFirst();
        double spanSeconds = Math.max(1e-3, seconds - oldest.seconds);
        double rate = (latest.cost - oldest.cost) / spanSeconds;
        boolean isRateKnown = samples.size() >= MIN_SAMPLE_COUNT && spanSeconds > 1 && rate > 0;
        return new ExperimentProgress(
                Math.min(1, (latest.cost + skippedCost) / totalCost),
                isRateKnown
                        ? OptionalDouble.of(Math.max(0, totalCost - latest.cost - skippedCost) / rate)
                        : OptionalDouble.empty(),
                (latest.imageCount - oldest.imageCount) / spanSeconds);
    }
}
