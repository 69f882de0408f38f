package capacitylab.experiment.store;

import capacitylab.error.UserFacingException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Inter-process locks on an experiment directory and its runs, implemented as locks on single bytes of one file. The
/// operating system releases a process's locks however it exits, so a lock is never stale.
///
/// On Linux, closing any channel to a file releases all of the process's locks on that file. A process therefore
/// trains in a directory through one instance, and queries that directory's locks through the same instance.
public final class RunLocks implements AutoCloseable {
    /// The byte that is locked exclusively while `experiment.json` is compared and replaced.
    private static final long EXPERIMENT_FILE_OFFSET = 0;

    /// The byte on which every process that uses the directory holds a shared lock.
    private static final long IN_USE_OFFSET = 1;

    /// The instances that are open for writing, by real path. The class's monitor guards
    /// this map and every attempt to lock a run.
    private static final Map<Path, RunLocks> OPEN_INSTANCES = new HashMap<>();

    private final Path directory;
    private final FileChannel channel;

    private RunLocks(Path directory, StandardOpenOption... options) throws IOException {
        this.directory = directory;
        channel = FileChannel.open(directory.resolve(".lock"), options);
    }

    /// Opens the lock file and takes a shared lock that marks `directory` as in use.
    ///
    /// @throws UserFacingException if this process is already training in `directory`
    public static RunLocks openShared(Path directory) throws IOException {
        RunLocks locks = openForWriting(directory);
        try {
            locks.channel.lock(IN_USE_OFFSET, 1, true);
        } catch (IOException e) {
            locks.close();
            throw e;
        }
        return locks;
    }

    /// Opens the lock file and locks all of it exclusively.
    ///
    /// @throws UserFacingException if another process is using `directory`
    static RunLocks openExclusive(Path directory) throws IOException {
        RunLocks locks = openForWriting(directory);
        boolean isLocked = false;
        try {
            isLocked = locks.channel.tryLock() != null;
        } finally {
            if (!isLocked) {
                locks.close();
            }
        }
        if (!isLocked) {
            throw new UserFacingException(
                    directory + " is in use by another Capacity Lab process. Stop that process first");
        }
        return locks;
    }

    /// Returns the elements of `runIds` whose runs this or another process has locked.
    static synchronized Set<String> findLockedRuns(Path directory, Collection<String> runIds) {
        var lockedIds = new HashSet<String>();
        try {
            RunLocks openInstance = OPEN_INSTANCES.get(directory.toRealPath());
            if (openInstance != null) {
                openInstance.collectLockedRuns(runIds, lockedIds);
            } else {
                try (var locks = new RunLocks(directory, StandardOpenOption.READ)) {
                    locks.collectLockedRuns(runIds, lockedIds);
                }
            }
        } catch (IOException _) {
            // A copied directory may have no lock file, and a file system may not support locks. No run is
            // locked then.
        }
        return lockedIds;
    }

    /// Blocks until this process has the exclusive lock on `experiment.json`, and returns that lock.
    public FileLock lockExperimentFile() throws IOException {
        return channel.lock(EXPERIMENT_FILE_OFFSET, 1, false);
    }

    /// Locks the run `runId` exclusively, or returns empty if another process holds its lock.
    public Optional<FileLock> tryLockRun(String runId) {
        try {
            synchronized (RunLocks.class) {
                return Optional.ofNullable(channel.tryLock(computeLockOffset(runId), 1, false));
            }
        } catch (IOException e) {
            throw UserFacingException.fromIoError("lock a run in " + directory, e);
        }
    }

    public void releaseLock(FileLock lock) {
        try {
            lock.release();
        } catch (IOException e) {
            throw UserFacingException.fromIoError("unlock a run in " + directory, e);
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (RunLocks.class) {
            OPEN_INSTANCES.values().remove(this);
            channel.close();
        }
    }

    private void collectLockedRuns(Collection<String> runIds, Set<String> lockedIds) throws IOException {
        for (String runId : runIds) {
            try (FileLock lock = channel.tryLock(computeLockOffset(runId), 1, true)) {
                if (lock == null) {
                    lockedIds.add(runId);
                }
            } catch (OverlappingFileLockException _) {
                lockedIds.add(runId);
            }
        }
    }

    private static synchronized RunLocks openForWriting(Path directory) throws IOException {
        Path realPath = Files.createDirectories(directory).toRealPath();
        if (OPEN_INSTANCES.containsKey(realPath)) {
            throw new UserFacingException(
                    directory + " is in use by another thread of this process. Wait for its experiment to end");
        }
        var locks =
                new RunLocks(directory, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        OPEN_INSTANCES.put(realPath, locks);
        return locks;
    }

    private static long computeLockOffset(String runId) {
        return IN_USE_OFFSET + 1 + Long.parseLong(runId.substring(0, 15), 16);
    }
}
