package capacitylab.experiment.store;

import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// Stores the list and the queue of studies that the window shows. Each entry is a separate file in the application's
/// home directory, so that two windows never overwrite each other's changes.
public record StudyQueueRepository(AppDirectories appDirectories) {
    /// One study in the list.
    ///
    /// @param name the base name of the entry's file. Names sort by creation time, which is the queue order
    /// @param folder the path of a directory that the user opened, or empty for a study that is stored beside the
    ///     entry's file
    public record Entry(int format, String name, Optional<String> folder, boolean queued, EngineType engine) {
        public Entry {
            if (!JsonFiles.requireField("name", name).matches("[\\w-]+")) {
                throw new UserFacingException(
                        "name may contain only letters, digits, underscores and hyphens, but is '" + name + "'");
            }
            JsonFiles.requireField("engine", engine);
        }

        public Entry withQueued(boolean isQueued) {
            return new Entry(format, name, folder, isQueued, engine);
        }
    }

    /// Reads all entries.
    ///
    /// @param errorConsumer receives a message for each file that cannot be read
    public List<Entry> readEntries(Consumer<String> errorConsumer) {
        return JsonFiles.readAll(appDirectories.getStudiesDirectory(), Entry.class, errorConsumer);
    }

    /// Creates a directory for `experiment` and appends it to the queue.
    public Entry enqueueStudy(Experiment experiment, EngineType engine) {
        var entry = new Entry(
                JsonFiles.FORMAT_VERSION, TextFormats.formatTimestamp(Instant.now()), Optional.empty(), true, engine);
        getDirectory(entry).create(experiment);
        return saveEntry(entry);
    }

    /// Adds an external experiment directory to the list, unless it is already listed. Nothing is written to that
    /// directory.
    public Entry registerDirectory(Path directory) {
        Path path = directory.toAbsolutePath().normalize();
        new ExperimentDirectory(path).readExperiment();
        return readEntries(_ -> {}).stream()
                .filter(entry -> getDirectory(entry).path().equals(path))
                .findFirst()
                .orElseGet(() -> saveEntry(new Entry(
                        JsonFiles.FORMAT_VERSION,
                        TextFormats.formatTimestamp(Instant.now()),
                        Optional.of(path.toString()),
                        false,
                        EngineType.AUTO)));
    }

    public Entry saveEntry(Entry entry) {
        JsonFiles.write(getEntryFile(entry), entry);
        return entry;
    }

    /// Removes `entry` from the list, and deletes its study unless that is stored in an external directory.
    public void removeEntry(Entry entry) {
        if (entry.folder.isEmpty() && getDirectory(entry).hasExperiment()) {
            getDirectory(entry).delete();
        }
        AtomicFiles.delete(getEntryFile(entry));
    }

    /// Returns the experiment directory of `entry`, which may be outside the home directory.
    public ExperimentDirectory getDirectory(Entry entry) {
        return new ExperimentDirectory(appDirectories.getStudiesDirectory().resolve(entry.folder.orElse(entry.name)));
    }

    private Path getEntryFile(Entry entry) {
        return appDirectories.getStudiesDirectory().resolve(entry.name + ".json");
    }
}
