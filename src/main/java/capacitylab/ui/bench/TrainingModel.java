package capacitylab.ui.bench;

import capacitylab.engine.backend.EngineType;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.format.TextFormats;
import capacitylab.run.RunStatus;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.RunGroup;
import capacitylab.ui.state.RunRow;
import capacitylab.ui.state.TrainingService;
import capacitylab.worker.WorkerEvent;
import capacitylab.worker.WorkerRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/// Tracks the state of the Bench's training, and sends requests to the worker process.
final class TrainingModel {
    enum Phase {
        IDLE,
        TRAINING,
        PAUSED,
        STOPPING
    }

    private static final ExperimentProgress NOT_STARTED = new ExperimentProgress(0, OptionalDouble.empty(), 0);

    final ObjectProperty<Phase> phase = new SimpleObjectProperty<>(Phase.IDLE);
    final BooleanBinding busy = phase.isNotEqualTo(Phase.IDLE);
    final ObjectProperty<ExperimentProgress> progress = new SimpleObjectProperty<>(NOT_STARTED);

    /// Describes what the worker is doing before the first run starts; empty afterwards.
    final StringProperty preparationMessage = new SimpleStringProperty("");

    /// The engine and its device in full; empty while no engine is ready.
    final StringProperty engineDetails = new SimpleStringProperty("");

    private final StringProperty engineSummary = new SimpleStringProperty("Starting the engine…");
    private final Set<String> reportedWarnings = new HashSet<>();
    private final TrainingService service;
    private final HistoryModel history;
    private final NotificationModel notifications;
    private Optional<RunGroup> activeGroup = Optional.empty();
    private Runnable pendingAction = () -> {};

    TrainingModel(TrainingService service, HistoryModel history, NotificationModel notifications) {
        this.history = history;
        this.notifications = notifications;
        this.service = service;
        service.addEventListener(this::handleEvent);
        service.setOnWorkerExit(this::handleWorkerExit);
    }

    /// Returns a summary of the engine, followed by its throughput during training.
    ObservableValue<String> engineStatusProperty() {
        return Bindings.createStringBinding(
                () -> {
                    long imagesPerSecond = phase.get() == Phase.TRAINING
                                    && progress.get().secondsLeft().isPresent()
                            ? Math.round(progress.get().imagesPerSecond())
                            : 0;
                    return engineSummary.get()
                            + (imagesPerSecond > 0
                                    ? " · " + TextFormats.formatCount(imagesPerSecond) + " images/s"
                                    : "");
                },
                engineSummary,
                phase,
                progress);
    }

    void startTraining(RunGroup runGroup, EngineType engineType) {
        notifications.dismiss();
        activeGroup = Optional.of(runGroup);
        progress.set(NOT_STARTED);
        preparationMessage.set("");
        phase.set(Phase.TRAINING);
        service.sendRequest(new WorkerRequest.Train(
                runGroup.experiment(),
                runGroup.directory().path(),
                engineType,
                false,
                runGroup.needsRepair().get()));
    }

    /// Returns the run group that is training, paused or stopping.
    Optional<RunGroup> getActiveGroup() {
        return activeGroup;
    }

    /// Stops any training at a checkpoint, and then runs `action`. A pending action from an earlier call is
    /// discarded.
    void stopAndRun(Runnable action) {
        if (busy.get()) {
            pendingAction = action;
            stopTraining();
        } else {
            action.run();
        }
    }

    void setPaused(boolean paused) {
        phase.set(paused ? Phase.PAUSED : Phase.TRAINING);
        service.sendRequest(new WorkerRequest.Pause(paused));
    }

    /// Pauses training during a participant's trials, or resumes it afterwards. Does nothing if the user has
    /// paused it.
    void setSuspended(boolean suspended) {
        if (phase.get() == Phase.TRAINING) {
            service.sendRequest(new WorkerRequest.Pause(suspended));
        }
    }

    void stopTraining() {
        phase.set(Phase.STOPPING);
        service.sendRequest(new WorkerRequest.Stop());
    }

    void setNoise(double sigma) {
        activeGroup
                .filter(_ -> phase.get() != Phase.STOPPING)
                .ifPresent(runGroup ->
                        service.sendRequest(new WorkerRequest.SetNoise(runGroup.getNoiseControlledRuns(), sigma)));
    }

    private void handleEvent(WorkerEvent event) {
        switch (event) {
            case WorkerEvent.EngineReady(String description, List<String> warnings) -> {
                engineSummary.set(summariseEngine(description));
                engineDetails.set("Training engine: " + description);
                // Each warning is shown once, not at every press of Train.
                if (reportedWarnings.addAll(warnings)) {
                    notifications.showError(String.join(". ", warnings) + ". Training uses " + description + ".");
                }
            }
            case WorkerEvent.RunUpdated update -> {
                activeGroup.stream()
                        .flatMap(runGroup -> runGroup.rows().stream())
                        .filter(row -> row.settings.equals(update.record().settings()))
                        .forEach(row -> row.applyUpdate(update));
                progress.set(update.progress());
                preparationMessage.set("");
                history.notifyChanged();
                if (update.record().status() == RunStatus.DIVERGED) {
                    notifications.showError(
                            "A run diverged: its optimisation was unstable, so it says nothing about capacity. Try a lower learning rate.");
                }
            }
            case WorkerEvent.Preparing(String message) -> preparationMessage.set(message);
            case WorkerEvent.Notification(String message) -> notifications.showMessage(message);

            case WorkerEvent.ExperimentEnded(var failure) -> {
                failure.ifPresent(notifications::showError);
                finishTraining();
            }
            default -> {}
        }
    }

    /// Returns the engine and the first detail of its device, such as "CPU, 2 cores" for "cpu, 2 cores, 256-bit
    /// vectors".
    static String summariseEngine(String description) {
        List<String> parts = List.of(description.split(", ", 3));
        return parts.getFirst().toUpperCase(Locale.ROOT) + (parts.size() > 1 ? ", " + parts.get(1) : "");
    }

    private void handleWorkerExit(String exitDescription) {
        engineSummary.set("Engine stopped");
        engineDetails.set("");
        String resumeHint = activeGroup.isPresent()
                ? " The results so far were saved. Press Resume to continue from the last checkpoint."
                : "";
        notifications.showError("The training process " + exitDescription + "." + resumeHint);
        finishTraining();
    }

    private void finishTraining() {
        activeGroup.ifPresent(runGroup -> {
            runGroup.rows().forEach(RunRow::markInterrupted);
            if (runGroup.getResults().isEmpty()) {
                history.removeRunGroup(runGroup);
            }
        });
        activeGroup = Optional.empty();
        phase.set(Phase.IDLE);
        history.notifyChanged();
        Runnable action = pendingAction;
        pendingAction = () -> {};
        action.run();
    }
}
