package capacitylab.experiment.store;

import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import capacitylab.run.RunDirectory;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/// Checks an experiment's stored runs before it resumes.
///
/// @param warningConsumer receives messages for the user
public record DamagedRunChecker(ExperimentDirectory directory, RunLocks locks, Consumer<String> warningConsumer) {
    private static final String QUARANTINE_DIRECTORY = "damaged";

    /// Returns a message for each damaged run, by run ID, and reports finished runs without weights.
    public SortedMap<String, String> findDamage() {
        var damageByRunId = new ConcurrentSkipListMap<String, String>();
        List<String> runIds = directory.listRunIds();
        runIds.parallelStream()
                .forEach(id -> directory
                        .getRunDirectory(id)
                        .findDamage()
                        .ifPresent(message -> damageByRunId.put(id, message)));
        List<RunDirectory> withoutWeights = runIds.stream()
                .filter(id -> !damageByRunId.containsKey(id))
                .sorted()
                .map(directory::getRunDirectory)
                .filter(RunDirectory::hasLostWeights)
                .toList();
        if (!withoutWeights.isEmpty()) {
            warningConsumer.accept(
                    "The weights of %s are missing, as in %s. The results remain valid; Repair or --retrain-damaged trains such runs again"
                            .formatted(
                                    TextFormats.formatQuantity(withoutWeights.size(), "finished run"),
                                    withoutWeights.getFirst().path()));
        }
        return damageByRunId;
    }

    /// Moves runs that are damaged or have lost their weights out of the experiment, so that they are trained
    /// again. Runs that another process has locked are skipped.
    public void quarantineRuns() {
        Path quarantine = directory.path().resolve(QUARANTINE_DIRECTORY);
        int movedCount = 0;
        for (String id : directory.listRunIds()) {
            Optional<FileLock> lock = locks.tryLockRun(id);
            RunDirectory run = directory.getRunDirectory(id);
            if (lock.isPresent() && (run.findDamage().isPresent() || run.hasLostWeights())) {
                AtomicFiles.move(run.path(), quarantine.resolve(id + "-" + TextFormats.formatTimestamp(Instant.now())));
                movedCount++;
            }
            lock.ifPresent(locks::releaseLock);
        }
        if (movedCount > 0) {
            warningConsumer.accept("Training %s again. The old files are in %s"
                    .formatted(TextFormats.formatQuantity(movedCount, "damaged run"), quarantine));
        }
    }
}
