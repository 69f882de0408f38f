package capacitylab.ui.state;

import capacitylab.platform.AppDirectories;
import capacitylab.worker.WorkerClient;
import capacitylab.worker.WorkerEvent;
import capacitylab.worker.WorkerRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.concurrent.Service;
import javafx.concurrent.Task;

/// Starts a worker process, keeps it running between jobs, sends requests to it and delivers its events. The service
/// succeeds with the exit status when the process ends.
public final class TrainingService extends Service<Integer> {
    /// The last measured throughput, in units of [capacitylab.network.OperationGraph#estimateCost] per second; 0
    /// before the first measurement.
    public final DoubleProperty costPerSecond = new SimpleDoubleProperty();

    private final AppDirectories home;
    private final List<Consumer<WorkerEvent>> listeners = new ArrayList<>();
    private BlockingQueue<WorkerRequest> requests = new LinkedBlockingQueue<>();
    private Optional<Thread> senderThread = Optional.empty();
    private boolean isShutDown;

    public TrainingService(AppDirectories home) {
        this.home = home;
        addEventListener(event -> {
            if (event instanceof WorkerEvent.ThroughputMeasured(double measuredCostPerSecond)) {
                costPerSecond.set(measuredCostPerSecond);
            }
        });
    }

    /// Adds a listener for the worker's events, which is called on the JavaFX thread.
    public void addEventListener(Consumer<WorkerEvent> listener) {
        listeners.add(listener);
    }

    /// Sets the listener that is called when the worker process ends.
    ///
    /// @param listener receives a phrase that describes the exit, such as "failed (…)"
    public void setOnWorkerExit(Consumer<String> listener) {
        setOnSucceeded(_ -> listener.accept("ended unexpectedly, with exit status " + getValue()));
        setOnFailed(_ -> listener.accept("failed (" + getException().getMessage() + ")"));
    }

    /// Queues `request`. If the previous worker has ended, a new one is started first, unless the service was shut
    /// down.
    public void sendRequest(WorkerRequest request) {
        if (request instanceof WorkerRequest.MeasureThroughput
                && Boolean.getBoolean(WorkerClient.SKIP_WARM_UP_PROPERTY)) {
            return;
        }
        if (!isRunning() && !isShutDown) {
            restart();
        }
        requests.add(request);
    }

    /// Makes the worker stop its runs at a checkpoint and exit. Later requests, such as a delayed throughput
    /// measurement, are ignored.
    public void shutDown() {
        isShutDown = true;
        senderThread.ifPresent(Thread::interrupt);
    }

    @Override
    protected Task<Integer> createTask() {
        // Requests that a terminated worker never received must not reach the next worker.
        var queue = new LinkedBlockingQueue<WorkerRequest>();
        var workerFuture = new CompletableFuture<WorkerClient>();
        requests = queue;
        senderThread.ifPresent(Thread::interrupt);
        senderThread = Optional.of(
                Thread.ofPlatform().daemon().name("worker-requests").start(() -> forwardRequests(queue, workerFuture)));
        return new Task<>() {
            @Override
            protected Integer call() throws IOException, InterruptedException {
                var worker = new WorkerClient(home);
                workerFuture.complete(worker);
                return worker.forwardEvents(
                        event -> Platform.runLater(() -> listeners.forEach(listener -> listener.accept(event))));
            }
        };
    }

    private static void forwardRequests(
            BlockingQueue<WorkerRequest> queue, CompletableFuture<WorkerClient> workerFuture) {
        try (WorkerClient worker = workerFuture.join()) {
            while (true) {
                worker.sendRequest(queue.take());
            }
        } catch (IOException | InterruptedException _) {
            // The worker has terminated, which the task reports, or the service was shut down.
        }
    }
}
