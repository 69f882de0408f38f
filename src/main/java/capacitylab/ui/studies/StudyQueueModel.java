package capacitylab.ui.studies;

import capacitylab.api.StudyQueue;
import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.RunLocks;
import capacitylab.experiment.store.StudyQueueRepository;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.TrainingService;
import capacitylab.ui.state.TrashModel;
import capacitylab.worker.WorkerEvent;
import capacitylab.worker.WorkerRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/// Holds the list of studies, and a worker that trains them in the order that a [StudyQueue] decides. The queue is
/// stored on disk, so it resumes at the next start.
public final class StudyQueueModel {
    final ObservableList<StudyRow> rows = FXCollections.observableArrayList(StudyRow::getObservables);
    final ObjectProperty<Optional<StudyRow>> selected = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<Optional<StudyRow>> active = new SimpleObjectProperty<>(Optional.empty());

    /// Whether studies are paused because the Bench or a participant's trials need the whole machine.
    final ObservableValue<Boolean> suspended;

    final TrashModel trashModel;
    private final TrainingService worker;
    private final StudyQueueRepository repository;
    private final NotificationModel notifications;

    /// Applies changes to the disk in the order in which they were requested.
    private final BackgroundExecutor diskExecutor;

    private final StudyQueue queue = new StudyQueue(new QueueListener());

    /// The study that the user chose last, until the form has received it. The form is created on first use.
    private final ObjectProperty<Optional<StudyRow>> chosenStudy = new SimpleObjectProperty<>(Optional.empty());

    /// Creates an empty list, which [#loadStudies] fills.
    ///
    /// @param suspended pauses the active study while it is true
    public StudyQueueModel(AppDirectories home, NotificationModel notifications, ObservableValue<Boolean> suspended) {
        this.suspended = suspended;
        repository = new StudyQueueRepository(home);

        this.notifications = notifications;
        diskExecutor = BackgroundExecutor.createSerial(notifications::showError);
        trashModel = new TrashModel(home.getStudiesDirectory(), diskExecutor);
        worker = new TrainingService(home);
        worker.addEventListener(this::handleEvent);
        worker.setOnWorkerExit(exitDescription -> finishActiveStudy(Optional.of(
                "The training process " + exitDescription + ". Press Resume to continue from the last checkpoint.")));
        suspended.subscribe((_, isSuspended) ->
                active.get().ifPresent(_ -> worker.sendRequest(new WorkerRequest.Pause(isSuspended))));
    }

    /// Loads the stored studies in the background, and starts the first queued one.
    public void loadStudies() {
        var errors = new ArrayList<String>();
        diskExecutor.runAsync(() -> repository.readEntries(errors::add), entries -> {
            entries.forEach(this::findOrAddRow);
            errors.stream()
                    .findFirst()
                    .ifPresent(error -> notifications.showError("A study could not be listed. " + error));
            selected.set(rows.stream().findFirst());
            queue.startNextStudy();
            active.get()
                    .ifPresent(_ -> notifications.showMessage(
                            "An unfinished study has resumed. You can stop it in the Studies view"));
        });
        trashModel.purgeExpired();
    }

    /// Adds the study in `directory` to the list, and selects it.
    ///
    /// @param onSelected run once the study is selected
    public void openStudy(Path directory, Runnable onSelected) {
        diskExecutor.runAsync(() -> repository.registerDirectory(directory), entry -> {
            chooseStudy(findOrAddRow(entry));
            onSelected.run();
        });
    }

    /// Stops the worker at a checkpoint, and leaves the stored queue unchanged.
    public void close() {
        queue.close();
        worker.shutDown();
    }

    void enqueueStudy(Experiment experiment, EngineType engine, Consumer<StudyRow> onQueued) {
        notifications.dismiss();
        diskExecutor.runAsync(() -> repository.enqueueStudy(experiment, engine), entry -> {
            selected.set(Optional.of(findOrAddRow(entry)));
            onQueued.accept(findOrAddRow(entry));
            queue.startNextStudy();
        });
    }

    /// Selects `row` at the user's request, so that the form shows its settings.
    void chooseStudy(StudyRow row) {
        selected.set(Optional.of(row));
        chosenStudy.set(Optional.of(row));
    }

    /// Passes each chosen study to `listener`, starting with one that was chosen before this call.
    void setOnStudyChosen(Consumer<StudyRow> listener) {
        chosenStudy.subscribe(choice -> choice.ifPresent(row -> {
            chosenStudy.set(Optional.empty());
            listener.accept(row);
        }));
    }

    /// Replaces the experiment of `row` with `experiment`, which must include its runs, and queues the study. An
    /// active study first stops at a checkpoint, because the worker also writes the experiment's file.
    ///
    /// @param onStored run once `experiment` is in the study's directory
    void extendStudy(StudyRow row, Experiment experiment, Runnable onStored) {
        notifications.dismiss();
        row.repairRequested = false;
        Runnable storeExperiment =
                () -> diskExecutor.runAsync(() -> storeExtension(row.directory, experiment), _ -> onStored.run());
        if (isActive(row)) {
            row.pendingExtension = Optional.of(storeExperiment);
        } else {
            storeExperiment.run();
        }
        queue.restartStudy(row.getName());
    }

    /// Makes `row` the next study to train, so that a lesson need not wait for a long study. The active study
    /// stops at a checkpoint and stays queued.
    void prioritiseStudy(StudyRow row) {
        queue.prioritiseStudy(row.getName());
    }

    void resumeStudy(StudyRow row) {
        notifications.dismiss();
        row.repairRequested = row.isRepairOffered();
        queue.resumeStudy(row.getName());
    }

    void stopStudy(StudyRow row) {
        if (isActive(row)) {
            row.statusMessage.set("Stopping…");
        }
        queue.stopStudy(row.getName());
    }

    /// Removes `row` from the list. A study that the window created is moved to the trash, and any other keeps its
    /// files.
    void removeStudy(StudyRow row) {
        StudyQueueRepository.Entry entry = row.entry.get();
        trashModel.applyChange(
                trash -> {
                    if (entry.folder().isEmpty() && row.directory.hasExperiment()) {
                        trash.moveToTrash(row.directory, Instant.now());
                    }
                    repository.removeEntry(entry);
                    return entry;
                },
                _ -> {
                    queue.removeStudy(row.getName());
                    rows.remove(row);
                    selected.set(rows.stream().findFirst());
                });
    }

    /// Restores and selects the most recently deleted study.
    void undoRemove() {
        trashModel.applyChange(
                trash -> trash.restoreLatest()
                        .map(directory -> repository.saveEntry(new StudyQueueRepository.Entry(
                                JsonFiles.FORMAT_VERSION,
                                String.valueOf(directory.path().getFileName()),
                                Optional.empty(),
                                false,
                                EngineType.AUTO))),
                restored -> restored.ifPresent(entry -> selected.set(Optional.of(findOrAddRow(entry)))));
    }

    boolean isActive(StudyRow row) {
        return active.get().equals(Optional.of(row));
    }

    /// Returns the row for `entry`, and inserts it at the top of the list if it is new.
    private StudyRow findOrAddRow(StudyQueueRepository.Entry entry) {
        return rows.stream()
                .filter(row -> row.getName().equals(entry.name()))
                .findFirst()
                .orElseGet(() -> {
                    queue.addStudy(entry);
                    rows.addFirst(new StudyRow(repository, entry));
                    return rows.getFirst();
                });
    }

    private static ExperimentDirectory storeExtension(ExperimentDirectory directory, Experiment experiment) {
        try (RunLocks locks = RunLocks.openShared(directory.path());
                var _ = locks.lockExperimentFile()) {
            // The worker may have recorded the images' hashes since the form was validated. It also checks the
            // stored runs' IDs, which depend on the images.
            directory.createOrExtend(
                    directory
                            .readExperiment()
                            .origin()
                            .map(experiment::withProvenance)
                            .orElse(experiment),
                    _ -> true);
            return directory;
        } catch (IOException e) {
            throw UserFacingException.fromIoError("extend the study in " + directory.path(), e);
        }
    }

    private void startTraining(StudyRow row, Experiment experiment) {
        if (!queue.shouldTrainActiveStudy()) {
            finishActiveStudy(Optional.empty());
            return;
        }
        worker.sendRequest(new WorkerRequest.Train(
                experiment, row.directory.path(), row.entry.get().engine(), true, row.repairRequested));
        worker.sendRequest(new WorkerRequest.Pause(suspended.getValue()));
    }

    private void handleEvent(WorkerEvent event) {
        switch (event) {
            case WorkerEvent.RunUpdated update -> showProgress(update.progress());
            case WorkerEvent.ProgressChanged(ExperimentProgress progress) -> showProgress(progress);
            case WorkerEvent.Preparing(String message) -> active.get().ifPresent(row -> row.statusMessage.set(message));
            case WorkerEvent.Notification(String message) -> notifications.showMessage(message);
            case WorkerEvent.ExperimentEnded(var failure) -> finishActiveStudy(failure);
            default -> {}
        }
    }

    private void showProgress(ExperimentProgress progress) {
        active.get().filter(row -> row.entry.get().queued()).ifPresent(row -> {
            row.statusMessage.set(progress.formatSummary());
            row.progress.set(Math.round(200 * progress.fraction()) / 200.0);
        });
    }

    private void finishActiveStudy(Optional<String> failure) {
        if (active.get().isPresent()) {
            failure.ifPresent(notifications::showError);
            queue.finishActiveStudy(failure.isPresent());
        }
    }

    /// Applies the queue's decisions to the rows, the disk and the worker.
    private final class QueueListener implements StudyQueue.Listener {
        @Override
        public void onEntryChanged(StudyQueueRepository.Entry entry) {
            findOrAddRow(entry).entry.set(entry);
            diskExecutor.runAsync(() -> repository.saveEntry(entry), _ -> {});
        }

        @Override
        public void onStudyStarted(StudyQueueRepository.Entry entry) {
            StudyRow row = findOrAddRow(entry);
            active.set(Optional.of(row));
            row.statusMessage.set("Starting…");
            // The serial executor reads the experiment after any extension of it has been stored.
            diskExecutor
                    .createSibling(
                            failure -> finishActiveStudy(Optional.of(UserFacingException.describeError(failure))))
                    .runAsync(row.directory::readExperiment, experiment -> startTraining(row, experiment));
        }

        @Override
        public void onStopRequested() {
            worker.sendRequest(new WorkerRequest.Stop());
        }

        @Override
        public void onStudyEnded(StudyQueueRepository.Entry entry) {
            StudyRow row = findOrAddRow(entry);
            row.statusMessage.set("");
            row.pendingExtension.ifPresent(Runnable::run);
            row.pendingExtension = Optional.empty();
            active.set(Optional.empty());
        }
    }
}
