package capacitylab.ui.studies;

import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.experiment.store.StudyQueueRepository;
import java.util.Optional;
import javafx.beans.Observable;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/// One study in the list.
final class StudyRow {
    final ObjectProperty<StudyQueueRepository.Entry> entry;
    final ExperimentDirectory directory;
    final ExperimentSnapshotReader reader;

    /// Empty until the study's directory has been read.
    final ObjectProperty<Optional<ExperimentSnapshot>> snapshot = new SimpleObjectProperty<>(Optional.empty());

    /// The worker's current activity, or the reason why the study could not be read; otherwise empty.
    final StringProperty statusMessage = new SimpleStringProperty("");

    final DoubleProperty progress = new SimpleDoubleProperty();

    /// Whether the worker should retrain damaged runs when it next starts this study.
    boolean repairRequested;

    /// Stores the extended experiment once the worker has stopped training the previous one.
    Optional<Runnable> pendingExtension = Optional.empty();

    StudyRow(StudyQueueRepository repository, StudyQueueRepository.Entry entry) {
        this.entry = new SimpleObjectProperty<>(entry);
        directory = repository.getDirectory(entry);
        reader = new ExperimentSnapshotReader(directory);
    }

    Observable[] getObservables() {
        return new Observable[] {entry, snapshot, statusMessage, progress};
    }

    /// Returns the name that identifies the study in the queue.
    String getName() {
        return entry.get().name();
    }

    String getTitle() {
        return snapshot.get()
                .map(current -> current.experiment().name())
                .orElse(String.valueOf(directory.path().getFileName()));
    }

    /// Returns whether Resume acts as Repair, because the study is complete or has unreadable runs.
    boolean isRepairOffered() {
        return snapshot.get()
                .filter(current -> current.isDone() || !current.errors().isEmpty())
                .isPresent();
    }

    boolean isInHomeDirectory() {
        return entry.get().folder().isEmpty();
    }
}
