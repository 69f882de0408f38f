package capacitylab.engine.gpu.cuda;

import capacitylab.engine.AlgorithmChoices;
import capacitylab.engine.gpu.FileCache;
import capacitylab.error.UserFacingException;
import capacitylab.io.json.JsonFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/// Stores the autotuned algorithms for one GPU model in a file. Timings vary, so the first choice for a problem is
/// reused by every later run and process, which keeps a seed's results reproducible.
final class AlgorithmCache {
    /// Serialises this process's threads. A file lock excludes only other processes, and throws if this process
    /// already holds it.
    private static final Object PROCESS_LOCK = new Object();

    private final String deviceDescription;
    private final Path file;
    private final Map<String, String> choices = new HashMap<>();

    /// Creates the cache for one GPU model in `directory`.
    ///
    /// @param deviceDescription the GPU's name, with the versions of its driver and libraries
    AlgorithmCache(Path directory, String deviceDescription) {
        this.deviceDescription = deviceDescription;
        file = new FileCache(directory, "json").resolveFile(deviceDescription);
    }

    /// Returns the stored choice for `key`, or else stores what `tuner` returns. Returns empty, without timing, if the
    /// choice could not be stored.
    Optional<String> getOrTune(String key, Supplier<String> tuner) {
        synchronized (PROCESS_LOCK) {
            if (!choices.containsKey(key)) {
                loadChoices();
            }
            if (!choices.containsKey(key)) {
                tuneUnderFileLock(key, tuner);
            }
            return Optional.ofNullable(choices.get(key));
        }
    }

    String getDeviceDescription() {
        return deviceDescription;
    }

    private void tuneUnderFileLock(String key, Supplier<String> tuner) {
        try {
            Path lockFile = Files.createDirectories(file.resolveSibling("")).resolve("lock");
            try (FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    var _ = channel.lock()) {
                loadChoices();
                if (!choices.containsKey(key)) {
                    var updatedChoices = new HashMap<>(choices);
                    updatedChoices.put(key, tuner.get());
                    JsonFiles.write(
                            file, new AlgorithmChoices(JsonFiles.FORMAT_VERSION, deviceDescription, updatedChoices));
                    choices.putAll(updatedChoices);
                }
            }
        } catch (IOException _) {
            // The directory is read-only. The caller then uses the heuristic's choice, which is
            // deterministic.
        }
    }

    private void loadChoices() {
        if (Files.exists(file)) {
            try {
                JsonFiles.read(file, AlgorithmChoices.class).algorithms().forEach(choices::putIfAbsent);
            } catch (UserFacingException e) {
                throw new UserFacingException(e.getMessage() + ". Delete it to time the GPU's algorithms again", e);
            }
        }
    }
}
