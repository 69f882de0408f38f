package capacitylab.ui.studies;

import atlantafx.base.theme.Styles;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.Dialogs;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.Trash;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ProgressBar;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/// Lists the studies with their progress.
final class StudyQueuePane extends VBox {
    private final StudyQueueModel queue;

    StudyQueuePane(FilePicker picker, StudyQueueModel queue, Consumer<Path> openPath) {
        this.queue = queue;
        var listView = new ListView<>(queue.rows);
        listView.setId("studies");
        listView.setAccessibleText("Studies");
        listView.setPlaceholder(LabelFactory.createLabel(
                "Studies that you start are queued here, and resume after a restart. Drop a study's directory or figure on the window to open it.",
                "hint"));
        listView.setCellFactory(_ -> new StudyCell());
        listView.getStyleClass().add("two-lines");
        ControlFactory.bindSelection(listView.getSelectionModel(), queue.selected);
        listView.setOnKeyReleased(event -> {
            if (event.getCode().isNavigationKey() || event.getCode() == KeyCode.ENTER) {
                queue.selected.get().ifPresent(queue::chooseStudy);
            }
        });
        queue.suspended.subscribe((_, _) -> listView.refresh());
        VBox.setVgrow(listView, Priority.ALWAYS);

        var openMenu = new MenuButton(
                "Open",
                null,
                ControlFactory.createMenuItem(
                        "A study's directory…",
                        () -> picker.chooseDirectory("Choose a study's directory")
                                .ifPresent(openPath)),
                ControlFactory.createMenuItem(
                        "A figure or an experiment's file…",
                        () -> picker.chooseFile("Choose a figure's PNG, or an experiment's JSON")
                                .ifPresent(openPath)));
        openMenu.setId("open-study");
        Button stopButton =
                createActionButton("stop-study", "Stop", row -> row.entry.get().queued(), queue::stopStudy);
        Button resumeButton = createActionButton(
                "resume-study",
                "Resume",
                row -> isIdle(row) && row.snapshot.get().isPresent(),
                queue::resumeStudy);
        resumeButton
                .textProperty()
                .bind(Bindings.createStringBinding(
                        () -> queue.selected
                                        .get()
                                        .filter(StudyRow::isRepairOffered)
                                        .isPresent()
                                ? "Repair"
                                : "Resume",
                        queue.selected,
                        queue.rows));
        LabelFactory.setHelpText(
                resumeButton,
                "Resume trains the remaining runs. Repair checks every run's files, and trains the damaged runs again.");
        Button filesButton = createActionButton(
                "show-study-files", "Files…", _ -> true, row -> new StudyFilesDialog(this, row, picker).show());
        LabelFactory.setHelpText(filesButton, "Shows the directory that has the study's figure, tables and runs");
        Button removeButton = createActionButton("remove-study", "Remove", this::isIdle, this::confirmRemove);
        Button undoButton = ControlFactory.createButton("undo-remove-study", "Undo", queue::undoRemove);
        LabelFactory.setHelpText(undoButton, "Restores the study that was deleted last");
        undoButton.disableProperty().bind(queue.trashModel.emptyProperty());
        getChildren()
                .addAll(
                        LayoutFactory.createJustifiedRow(
                                LabelFactory.createLabel("Studies", "heading"), undoButton, openMenu),
                        listView,
                        LayoutFactory.createRow(stopButton, resumeButton, filesButton, removeButton));
        getStyleClass().addAll("side", "previews", "section", "compact");
    }

    private boolean isIdle(StudyRow row) {
        return !row.entry.get().queued() && !queue.isActive(row);
    }

    private Button createActionButton(
            String id, String text, Predicate<StudyRow> isEnabled, Consumer<StudyRow> action) {
        Button button =
                ControlFactory.createButton(id, text, () -> queue.selected.get().ifPresent(action));
        button.disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> queue.selected.get().filter(isEnabled).isEmpty(),
                        queue.selected,
                        queue.rows,
                        queue.active));
        return button;
    }

    private void confirmRemove(StudyRow row) {
        if (row.isInHomeDirectory()) {
            Dialogs.confirmDelete(
                    this, "Delete " + row.getTitle() + "?", Trash.RETENTION_NOTE, () -> queue.removeStudy(row));
        } else {
            queue.removeStudy(row);
        }
    }

    private final class StudyCell extends ListCell<StudyRow> {
        private final Label titleLabel = LabelFactory.createLabel("", "heading");
        private final Label statusLabel = LabelFactory.createLabel("", "hint");
        private final ProgressBar progressBar = new ProgressBar();
        private final VBox content = new VBox(2, titleLabel, statusLabel, progressBar);

        StudyCell() {
            setPrefWidth(0);
            setOnMouseClicked(_ -> Optional.ofNullable(getItem()).ifPresent(queue::chooseStudy));
            content.prefWidthProperty().bind(widthProperty().subtract(20));
            statusLabel.setMinHeight(USE_PREF_SIZE);
            progressBar.setMaxWidth(Double.MAX_VALUE);
            progressBar.getStyleClass().add(Styles.SMALL);
            progressBar.managedProperty().bind(progressBar.visibleProperty());
        }

        @Override
        protected void updateItem(@Nullable StudyRow row, boolean empty) {
            super.updateItem(row, empty);
            setGraphic(row == null ? null : content);
            if (row != null) {
                String activity = queue.isActive(row) && queue.suspended.getValue()
                        ? "Waiting while you train or take part"
                        : row.statusMessage.get().isEmpty() && row.entry.get().queued()
                                ? "Queued"
                                : row.statusMessage.get();
                titleLabel.setText(row.getTitle());
                statusLabel.setText(Stream.of(
                                row.snapshot
                                        .get()
                                        .map(snapshot -> snapshot.getDataName() + " · " + snapshot.formatSummary())
                                        .orElse(""),
                                activity)
                        .filter(line -> !line.isEmpty())
                        .collect(Collectors.joining("\n")));
                setAccessibleText(titleLabel.getText() + ". " + statusLabel.getText());
                progressBar.setVisible(queue.isActive(row));
                progressBar.setProgress(row.progress.get());
            }
        }
    }
}
