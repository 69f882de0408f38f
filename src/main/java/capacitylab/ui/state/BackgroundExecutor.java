package capacitylab.ui.state;

import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/// Runs tasks on background threads, and delivers their results on the JavaFX thread.
public final class BackgroundExecutor {
    private static final Executor SHARED_THREAD_POOL = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("background-", 1).factory());

    private final Consumer<Throwable> onFailure;
    private final Executor executor;
    private final AtomicLong latestRequestId = new AtomicLong();

    /// Creates an executor on the shared thread pool.
    ///
    /// @param onFailure receives a task's exception on the JavaFX thread
    public BackgroundExecutor(Consumer<Throwable> onFailure) {
        this(onFailure, SHARED_THREAD_POOL);
    }

    /// Creates an executor that runs its tasks on `executor`.
    public BackgroundExecutor(Consumer<Throwable> onFailure, Executor executor) {
        this.onFailure = onFailure;
        this.executor = executor;
    }

    /// Creates an executor that runs its tasks one at a time, in the order of submission.
    public static BackgroundExecutor createSerial(Consumer<Throwable> onFailure) {
        return new BackgroundExecutor(
                onFailure,
                Executors.newSingleThreadExecutor(
                        Thread.ofPlatform().daemon().name("serial-", 1).factory()));
    }

    /// Creates an executor that shares this one's threads, but tracks its [#runLatest] calls separately.
    public BackgroundExecutor createSibling() {
        return new BackgroundExecutor(onFailure, executor);
    }

    /// Creates an executor that shares this one's threads, and passes its tasks' exceptions to `failureHandler`.
    public BackgroundExecutor createSibling(Consumer<Throwable> failureHandler) {
        return new BackgroundExecutor(failureHandler, executor);
    }

    /// Runs `task` in the background, and passes its result to `onSuccess` on the JavaFX thread.
    public <T> void runAsync(Supplier<T> task, Consumer<T> onSuccess) {
        submitTask(task, onSuccess, () -> true);
    }

    /// Behaves like [#runAsync], but discards the task or its result if this method has been called again in the
    /// meantime.
    public <T> void runLatest(Supplier<T> task, Consumer<T> onSuccess) {
        long requestId = latestRequestId.incrementAndGet();
        submitTask(task, onSuccess, () -> requestId == latestRequestId.get());
    }

    /// Returns a value that `mapper` recomputes in the background whenever `source` changes. If `mapper` throws,
    /// the value becomes empty and the error is shown.
    public static <S, T> ObservableValue<Optional<T>> mapAsync(
            ObservableValue<Optional<S>> source, Function<S, T> mapper, NotificationModel notifications) {
        var result = new SimpleObjectProperty<Optional<T>>(Optional.empty());
        var mappingExecutor = new BackgroundExecutor(error -> {
            result.set(Optional.empty());
            notifications.showError(error);
        });
        source.subscribe(newValue -> mappingExecutor.runLatest(() -> newValue.map(mapper), result::set));
        return result;
    }

    private <T> void submitTask(Supplier<T> task, Consumer<T> onSuccess, BooleanSupplier isCurrent) {
        executor.execute(() -> {
            Runnable callback = isCurrent.getAsBoolean() ? runTask(task, onSuccess) : () -> {};
            Platform.runLater(() -> {
                if (isCurrent.getAsBoolean()) {
                    callback.run();
                }
            });
        });
    }

    private <T> Runnable runTask(Supplier<T> task, Consumer<T> onSuccess) {
        try {
            T result = task.get();
            return () -> onSuccess.accept(result);
        } catch (RuntimeException | Error e) {
            return () -> onFailure.accept(e);
        }
    }
}
