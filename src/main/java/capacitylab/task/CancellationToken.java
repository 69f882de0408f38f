package capacitylab.task;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/// A request to end an operation early, which the operation polls. A token cannot be reset, and is thread-safe.
public final class CancellationToken {
    private final CompletableFuture<Boolean> cancellation = new CompletableFuture<>();

    /// Requests cancellation, and returns without waiting for the operation to end.
    public void cancel() {
        cancellation.complete(true);
    }

    public boolean isCancelled() {
        return cancellation.isDone();
    }

    /// Ends the calling operation if it has been cancelled.
    ///
    /// @throws CancellationException if [#cancel] has been called
    public void throwIfCancelled() {
        if (isCancelled()) {
            throw new CancellationException("The operation was cancelled");
        }
    }

    /// Runs `action` once, on the thread that cancels, or immediately if this token is already cancelled. `action`
    /// must not throw.
    public void onCancel(Runnable action) {
        var _ = cancellation.thenRun(action);
    }
}
