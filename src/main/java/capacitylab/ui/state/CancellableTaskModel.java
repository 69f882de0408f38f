package capacitylab.ui.state;

import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleDoubleProperty;

/// Runs one long background task at a time, exposes its progress, and lets the user cancel it.
public final class CancellableTaskModel {
    public final BooleanProperty running = new SimpleBooleanProperty();

    /// The completed fraction, from 0 to 1; negative if unknown.
    public final DoubleProperty progress = new SimpleDoubleProperty();

    private CancellationToken currentToken = new CancellationToken();

    /// Cancels the previous task, and starts `task`.
    ///
    /// @param task receives a monitor whose token [#cancel] cancels
    /// @param onFailure not called for a cancelled task
    public <T> void startTask(Function<TaskMonitor, T> task, Consumer<T> onSuccess, Consumer<Throwable> onFailure) {
        cancel();
        var token = new CancellationToken();
        var lastReportedStep = new AtomicLong(Long.MIN_VALUE);
        currentToken = token;
        progress.set(TaskMonitor.INDETERMINATE);
        running.set(true);
        DoubleConsumer progressListener = fraction -> {
            long step = Math.round(200 * fraction);
            if (lastReportedStep.getAndSet(step) != step) {
                Platform.runLater(() -> {
                    if (!token.isCancelled()) {
                        progress.set(fraction < 1 ? fraction : TaskMonitor.INDETERMINATE);
                    }
                });
            }
        };
        new BackgroundExecutor(skipIfCancelled(token, onFailure))
                .runAsync(
                        () -> task.apply(new TaskMonitor(progressListener, token)), skipIfCancelled(token, onSuccess));
    }

    /// Cancels the running task, if there is one. Neither of its callbacks is called afterwards.
    public void cancel() {
        currentToken.cancel();
        running.set(false);
    }

    private <T> Consumer<T> skipIfCancelled(CancellationToken token, Consumer<T> callback) {
        return value -> {
            if (!token.isCancelled()) {
                running.set(false);
                callback.accept(value);
            }
        };
    }
}
