package capacitylab.ui.state;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import capacitylab.run.RunStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/// Holds the experiments that were deleted from one directory, so that a deletion can be undone. Every method performs
/// file I/O.
///
/// @param sourceDirectory the directory whose deleted experiments are kept in the sibling directory `trash/NAME`, each
///     prefixed with its deletion timestamp
public record Trash(Path sourceDirectory) {
    public static final String RETENTION_NOTE = "Undo restores the files for at least a day.";
    private static final Duration RETENTION = Duration.ofDays(1);
    private static final String SEPARATOR = "_";

    /// Moves `experiment` to the trash, with `now` as its deletion time.
    ///
    /// @throws UserFacingException if another process is training one of its runs
    public void moveToTrash(ExperimentDirectory experiment, Instant now) {
        if (isTraining(experiment)) {
            throw new UserFacingException(
                    experiment.path() + " is in use by another Capacity Lab process. Stop that process first");
        }
        String name =
                TextFormats.formatTimestamp(now) + SEPARATOR + experiment.path().getFileName();
        AtomicFiles.move(experiment.path(), getDirectory().resolve(name));
    }

    /// Moves the most recently deleted experiment back, and returns it; empty if the trash is empty.
    public Optional<ExperimentDirectory> restoreLatest() {
        return listDeleted().reversed().stream().findFirst().map(deleted -> {
            Path originalPath = sourceDirectory.resolve(StringUtils.substringAfter(getName(deleted), SEPARATOR));
            AtomicFiles.move(deleted.path(), originalPath);
            return new ExperimentDirectory(originalPath);
        });
    }

    /// Permanently deletes the experiments that were added more than a day before `now`. One that cannot be deleted is
    /// retried by the next call.
    public void purgeExpired(Instant now) {
        String cutoff = TextFormats.formatTimestamp(now.minus(RETENTION));
        listDeleted().stream()
                .filter(deleted -> getName(deleted).compareTo(cutoff) < 0)
                .forEach(deleted -> AtomicFiles.tryDelete(deleted.path()));
    }

    public boolean isEmpty() {
        return listDeleted().isEmpty();
    }

    private List<ExperimentDirectory> listDeleted() {
        return ExperimentDirectory.listIn(getDirectory());
    }

    private Path getDirectory() {
        return sourceDirectory.resolveSibling("trash").resolve(sourceDirectory.getFileName());
    }

    private static boolean isTraining(ExperimentDirectory experiment) {
        try {
            return new ExperimentSnapshotReader(experiment)
                    .readSnapshot().listResults().stream()
                            .anyMatch(run -> run.record().status() == RunStatus.RUNNING);
        } catch (UserFacingException _) {
            // An experiment that cannot be read cannot be trained either, and must remain deletable.
            return false;
        }
    }

    private static String getName(ExperimentDirectory experiment) {
        return String.valueOf(experiment.path().getFileName());
    }
}
