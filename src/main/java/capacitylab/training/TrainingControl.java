package capacitylab.training;

import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleConsumer;

/// Thread-safe pause, stop and σ controls for active runs.
public final class TrainingControl {
    private final CancellationToken stopToken = new CancellationToken();
    private boolean paused;
    /// The sum of the end times of all pauses, minus the sum of their start times.
    private long pausedNanoseconds;

    private final Map<RunSettings, Double> sigmaOverrides = new ConcurrentHashMap<>();

    /// Pauses or resumes training. Runs pause at their next call to [#awaitResumeOrStop].
    public synchronized void setPaused(boolean shouldPause) {
        if (shouldPause != paused) {
            pausedNanoseconds += (shouldPause ? -1 : 1) * System.nanoTime();
        }
        paused = shouldPause;
        notifyAll();
    }

    /// Makes all runs stop at a checkpoint, including paused ones. A stop request cannot be withdrawn.
    public synchronized void requestStop() {
        stopToken.cancel();
        notifyAll();
    }

    /// Ends the calling operation if a stop has been requested.
    ///
    /// @throws java.util.concurrent.CancellationException after [#requestStop]
    public void throwIfStopped() {
        stopToken.throwIfCancelled();
    }

    /// Returns a monitor for work that precedes training, which then pauses and stops as training does.
    public TaskMonitor createMonitor(DoubleConsumer progressListener) {
        return new TaskMonitor(
                fraction -> {
                    if (awaitResumeOrStop()) {
                        progressListener.accept(fraction);
                    }
                },
                stopToken);
    }

    /// Sets the σ of `run`, with effect from its next step.
    public void setSigma(RunSettings run, double sigma) {
        Settings.SIGMA.getType().validate(Settings.SIGMA.getKey(), sigma);
        sigmaOverrides.put(run, sigma);
    }

    /// Blocks while training is paused. Returns true to continue, or false once a stop has been requested.
    public synchronized boolean awaitResumeOrStop() {

        try {
            while (paused && !stopToken.isCancelled()) {
                wait();
            }
        } catch (InterruptedException _) {
            requestStop();
        }

        return !stopToken.isCancelled();
    }

    /// Returns the time in seconds on a monotonic clock that does not advance during pauses.
    public synchronized double getActiveSeconds() {
        return ((paused ? 0 : System.nanoTime()) - pausedNanoseconds) / 1e9;
    }

    double getSigma(RunSettings run, double currentSigma) {
        return sigmaOverrides.getOrDefault(run, currentSigma);
    }
}
