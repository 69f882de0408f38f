package capacitylab.task;

import java.util.function.DoubleConsumer;
import java.util.function.DoubleUnaryOperator;

/// The progress listener and the cancellation token of one long operation. The operation throws `CancellationException`
/// when it finds `token` cancelled.
///
/// @param progressListener receives the completed fraction, 0 to 1, or [#INDETERMINATE]; must not throw
public record TaskMonitor(DoubleConsumer progressListener, CancellationToken token) {
    /// The fraction that is reported while the amount of work is unknown.
    public static final double INDETERMINATE = -1;

    /// Creates a monitor with a new token.
    public TaskMonitor(DoubleConsumer progressListener) {
        this(progressListener, new CancellationToken());
    }

    /// Returns a monitor that discards progress, for an operation that is never cancelled.
    public static TaskMonitor createSilent() {
        return new TaskMonitor(_ -> {});
    }

    public void reportProgress(double fraction) {
        progressListener.accept(fraction);
    }

    /// Returns the monitor for a subtask, which shares the token.
    ///
    /// @param toOverallFraction converts the subtask's completed fraction to that of this operation
    public TaskMonitor createSubtask(DoubleUnaryOperator toOverallFraction) {
        return new TaskMonitor(fraction -> reportProgress(toOverallFraction.applyAsDouble(fraction)), token);
    }
}
