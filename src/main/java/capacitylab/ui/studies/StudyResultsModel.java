package capacitylab.ui.studies;

import capacitylab.analysis.replication.PaperProtocol;
import capacitylab.chart.Figure;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.StudyOptions;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.figure.StudyFigure;
import capacitylab.report.ExperimentReportWriter;
import capacitylab.settings.Settings;
import capacitylab.stats.IntervalType;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/// Supplies the results in the centre of the Studies view: the selected study's current snapshot, or else an empty
/// snapshot of the form's study.
final class StudyResultsModel {
    /// The snapshot with this model's figure options applied.
    final ObjectProperty<Optional<ExperimentSnapshot>> displayedSnapshot = new SimpleObjectProperty<>(Optional.empty());

    final ObjectProperty<IntervalType> interval = new SimpleObjectProperty<>(IntervalType.RANGE);
    final BooleanProperty showSeeds = new SimpleBooleanProperty();
    final BooleanProperty showPublished = new SimpleBooleanProperty(true);
    final BooleanProperty showHumanData = new SimpleBooleanProperty();
    private final StudyQueueModel queue;
    private final ObservableValue<Optional<ExperimentSnapshot>> sourceSnapshot;
    private final NotificationModel notifications;
    private final Set<StudyRow> rowsBeingRead = new HashSet<>();
    private Optional<StudyOptions> lastOptions = Optional.empty();
    private List<Object> lastPublishedDefault = List.of();

    StudyResultsModel(StudyQueueModel queue, StudyFormModel studyForm, NotificationModel notifications) {
        this.queue = queue;
        this.notifications = notifications;
        sourceSnapshot = queue.selected.flatMap(
                row -> row.<ObservableValue<Optional<ExperimentSnapshot>>>map(selectedRow -> selectedRow.snapshot)
                        .orElse(studyForm.validation.map(StudyValidator.Result::emptySnapshot)));
        sourceSnapshot.subscribe(newSnapshot -> {
            newSnapshot.ifPresent(this::loadFigureOptions);
            updateDisplayedSnapshot();
        });
        Stream.<ObservableValue<?>>of(interval, showSeeds, showPublished, showHumanData)
                .forEach(option -> option.subscribe((_, _) -> updateDisplayedSnapshot()));
        queue.selected.subscribe(row -> row.ifPresent(this::readSnapshot));
        queue.active.subscribe((previousStudy, _) -> previousStudy.ifPresent(this::readSnapshot));
    }

    /// Reads the selected study, the active study and any unread study from disk, since any process may be writing
    /// to them.
    void reloadSnapshots() {
        queue.rows.stream()
                .filter(row -> queue.selected.get().equals(Optional.of(row))
                        || queue.isActive(row)
                        || (row.snapshot.get().isEmpty()
                                && row.statusMessage.get().isEmpty()))
                .toList()
                .forEach(this::readSnapshot);
    }

    /// Returns the directory of the displayed study, which is empty for the form's study.
    ObservableValue<Optional<ExperimentDirectory>> directoryProperty() {
        return queue.selected.map(selection -> selection.map(row -> row.directory));
    }

    /// Returns a value that `mapper` computes from the displayed snapshot in the background.
    <T> ObservableValue<Optional<T>> mapSnapshotAsync(Function<ExperimentSnapshot, T> mapper) {
        return BackgroundExecutor.mapAsync(displayedSnapshot, mapper, notifications);
    }

    ObservableValue<Optional<Figure>> figureProperty() {
        return BackgroundExecutor.mapAsync(
                displayedSnapshot.map(current -> current.map(snapshot -> Map.entry(snapshot, queue.selected.get()))),
                snapshotAndRow -> snapshotAndRow
                        .getValue()
                        .map(row -> ExperimentReportWriter.createFigure(snapshotAndRow.getKey(), row.directory))
                        .orElseGet(() -> StudyFigure.createFigure(snapshotAndRow.getKey())),
                notifications);
    }

    private void readSnapshot(StudyRow row) {
        if (!rowsBeingRead.add(row)) {
            return;
        }
        Optional<ExperimentSnapshot> oldSnapshot = row.snapshot.get();
        new BackgroundExecutor(error -> {
                    rowsBeingRead.remove(row);
                    row.statusMessage.set(UserFacingException.describeError(error));
                })
                .runAsync(
                        () -> Optional.of(row.reader.readSnapshot())
                                .filter(newSnapshot -> !oldSnapshot.equals(Optional.of(newSnapshot))),
                        changedSnapshot -> {
                            rowsBeingRead.remove(row);
                            changedSnapshot.ifPresent(_ -> row.snapshot.set(changedSnapshot));
                            if (!queue.isActive(row)) {
                                row.statusMessage.set("");
                            }
                        });
    }

    /// Initialises the controls from the figure options of the snapshot's experiment, if they have changed.
    private void loadFigureOptions(ExperimentSnapshot snapshot) {
        StudyOptions options = snapshot.experiment().parseOptions();
        List<Object> publishedDefault = List.of(snapshot.experiment().name(), PaperProtocol.showsPublished(snapshot));
        if (!lastPublishedDefault.equals(publishedDefault)) {
            lastPublishedDefault = publishedDefault;
            showPublished.set(PaperProtocol.showsPublished(snapshot));
        }
        if (!lastOptions.equals(Optional.of(options))) {
            lastOptions = Optional.of(options);
            interval.set(options.get(Settings.INTERVAL));
            showSeeds.set(options.get(Settings.SHOW_SEEDS));

            showHumanData.set(options.get(Settings.PEOPLE));
        }
    }

    private void updateDisplayedSnapshot() {
        displayedSnapshot.set(sourceSnapshot
                .getValue()
                .map(snapshot -> snapshot.withFigureOption(Settings.INTERVAL, interval.get())
                        .withFigureOption(Settings.SHOW_SEEDS, showSeeds.get())
                        .withFigureOption(Settings.PUBLISHED, showPublished.get())
                        .withFigureOption(Settings.PEOPLE, showHumanData.get())));
    }
}
