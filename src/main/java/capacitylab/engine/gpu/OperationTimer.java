package capacitylab.engine.gpu;

/// Times enqueued commands with the host's clock.
public final class OperationTimer {
    private static final int SAMPLE_COUNT = 2;

    private OperationTimer() {}

    /// Returns the minimum duration of a few runs of `task` in seconds, after one warm-up run.
    ///
    /// @param synchronize waits until the command queue is empty
    public static double measureSeconds(Runnable task, Runnable synchronize) {
        task.run();
        synchronize.run();
        long minNanos = Long.MAX_VALUE;
        for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            long startNanos = System.nanoTime();
            task.run();
            synchronize.run();
            minNanos = Math.min(minNanos, System.nanoTime() - startNanos);
        }
        return minNanos / 1e9;
    }
}
