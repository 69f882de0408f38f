package capacitylab.ui.results;

import capacitylab.analysis.query.AnnotationStore;
import capacitylab.analysis.query.RunAnnotation;
import capacitylab.analysis.query.RunTable;
import capacitylab.error.UserFacingException;
import capacitylab.ui.state.NotificationModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javafx.animation.PauseTransition;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.ObservableList;
import javafx.util.Duration;

/// Edits the name and the notes of the one selected run, and the tags of all selected runs.
final class AnnotationModel {
    private static final Duration SAVE_DELAY = Duration.millis(600);

    /// The texts of the selected run, which are saved shortly after each edit.
    final StringProperty name = new SimpleStringProperty("");

    final StringProperty notes = new SimpleStringProperty("");

    /// The number of selected runs that have each tag, in alphabetical order.
    final ObjectProperty<Map<String, Integer>> tagCounts = new SimpleObjectProperty<>(Map.of());

    private final AnnotationStore store;
    private final ObservableList<RunTable.Row> selectedRows;
    private final NotificationModel notifications;
    private final Consumer<Runnable> changeExecutor;
    private final Queue<Runnable> pendingWrites = new ConcurrentLinkedQueue<>();
    private final PauseTransition saveTimer = new PauseTransition(SAVE_DELAY);
    private Optional<String> editedRunId = Optional.empty();

    /// The texts when they were last loaded or queued for writing.
    private RunAnnotation savedTexts = RunAnnotation.NONE;

    /// Whether the user has typed since the run was selected. A refresh may then be older than the texts.
    private boolean isEdited;

    /// Creates the model.
    ///
    /// @param changeExecutor runs a write in the background, and then refreshes the rows
    AnnotationModel(
            AnnotationStore store,
            ObservableList<RunTable.Row> selectedRows,
            NotificationModel notifications,
            Consumer<Runnable> changeExecutor) {
        this.store = store;
        this.selectedRows = selectedRows;
        this.notifications = notifications;
        this.changeExecutor = changeExecutor;
        selectedRows.subscribe(this::loadSelection);
        saveTimer.setOnFinished(_ -> saveTexts());
        name.subscribe((_, _) -> saveTimer.playFromStart());
        notes.subscribe((_, _) -> saveTimer.playFromStart());
    }

    /// Adds the tags of `text`, which commas separate, to every selected run.
    ///
    /// @return false if a tag is invalid, which is reported
    boolean addTags(String text) {
        try {
            List<String> tags = RunAnnotation.NONE.withTags(List.of(text)).tags();
            submitEdit(listSelectedIds(), annotation -> annotation.withTags(tags));
            return true;
        } catch (UserFacingException e) {
            notifications.showError(e);
            return false;
        }
    }

    /// Removes `tag` from every selected run.
    void removeTag(String tag) {
        submitEdit(listSelectedIds(), annotation -> annotation.withoutTag(tag));
    }

    /// Queues the name and the notes for writing, each only if it has changed.
    void saveTexts() {
        saveTimer.stop();
        RunAnnotation previous = savedTexts;
        var current = new RunAnnotation(name.get(), List.of(), notes.get());
        if (!current.equals(previous)) {
            savedTexts = current;
            isEdited = true;
            editedRunId.ifPresent(id -> submitEdit(List.of(id), annotation -> {
                RunAnnotation renamed =
                        current.name().equals(previous.name()) ? annotation : annotation.withName(current.name());
                return current.notes().equals(previous.notes()) ? renamed : renamed.withNotes(current.notes());
            }));
        }
    }

    /// Writes every pending edit before it returns.
    void close() {
        saveTexts();
        try {
            writePendingEdits();
        } catch (UserFacingException e) {
            System.err.println(UserFacingException.describeError(e));
        }
    }

    private void loadSelection() {
        saveTexts();
        Optional<RunTable.Row> row = selectedRows.size() == 1 ? Optional.of(selectedRows.getFirst()) : Optional.empty();
        Optional<String> runId = row.map(selected -> selected.getRun().getId());
        if (!isEdited || !runId.equals(editedRunId)) {
            RunAnnotation annotation = row.map(RunTable.Row::getAnnotation).orElse(RunAnnotation.NONE);
            editedRunId = runId;
            isEdited = false;
            savedTexts = new RunAnnotation(annotation.name(), List.of(), annotation.notes());
            name.set(annotation.name());
            notes.set(annotation.notes());
        }
        var counts = new TreeMap<String, Integer>(String.CASE_INSENSITIVE_ORDER);
        selectedRows.forEach(
                selected -> selected.getAnnotation().tags().forEach(tag -> counts.merge(tag, 1, Integer::sum)));
        tagCounts.set(counts);
    }

    private List<String> listSelectedIds() {
        return selectedRows.stream().map(row -> row.getRun().getId()).toList();
    }

    private void submitEdit(List<String> runIds, UnaryOperator<RunAnnotation> edit) {
        pendingWrites.add(() -> store.updateAnnotations(runIds, (_, annotation) -> edit.apply(annotation)));
        changeExecutor.accept(this::writePendingEdits);
    }

    private synchronized void writePendingEdits() {
        for (Runnable write = pendingWrites.poll(); write != null; write = pendingWrites.poll()) {
            write.run();
        }
    }
}
