package capacitylab.cli;

import capacitylab.training.TrainingControl;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// While this is open, Ctrl+C stops the runs and waits for their checkpoints before the process exits.
final class GracefulShutdownHook implements AutoCloseable {
    private static final int TIMEOUT_SECONDS = 60;

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    GracefulShutdownHook(TrainingControl trainingControl) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            trainingControl.requestStop();
            closed.completeOnTimeout(false, TIMEOUT_SECONDS, TimeUnit.SECONDS).join();
        }));
    }

    @Override
    public void close() {
        closed.complete(true);
    }
}
