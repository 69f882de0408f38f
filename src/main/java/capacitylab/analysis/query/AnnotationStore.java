package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/// Stores the user's [RunAnnotation]s by run ID, in `annotations.json` in the home directory. Any number of threads and
/// processes may use it at once. Every method performs file I/O.
public final class AnnotationStore {
    /// A file lock excludes other processes only, so this monitor excludes the other threads of this one.
    private static final Object PROCESS_LOCK = new Object();

    /// The contents of the file.
    record Contents(int format, Map<String, RunAnnotation> runs) {
        Contents {
            JsonFiles.requireField("runs", runs);
        }
    }

    private final Path file;
    private byte @Nullable [] cachedBytes;
    private Map<String, RunAnnotation> cachedAnnotations = Map.of();

    public AnnotationStore(AppDirectories home) {
        file = home.root().resolve("annotations.json");
    }

    /// Returns the annotations by run ID. The file is parsed only if its bytes have changed.
    ///
    /// @throws UserFacingException if the file is damaged or has a newer format
    public synchronized Map<String, RunAnnotation> readAnnotations() {
        if (Files.notExists(file)) {
            return Map.of();
        }
        try {
            byte[] bytes = AtomicFiles.readBytes(file);
            if (!Arrays.equals(bytes, cachedBytes)) {
                cachedAnnotations =
                        Map.copyOf(JsonFiles.read(file, Contents.class).runs());
                cachedBytes = bytes;
            }
            return cachedAnnotations;
        } catch (UserFacingException e) {
            throw new UserFacingException(
                    "Names, tags and notes cannot be read or changed until their file is corrected or removed. "
                            + UserFacingException.describeError(e),
                    e);
        }
    }

    /// Replaces the annotation of each of `runIds` with the result of `edit`, in one atomic write.
    ///
    /// @param edit receives a run's ID and its latest annotation, which another process may have written
    /// @throws UserFacingException if the file cannot be read or would become too large; it is then unchanged
    public void updateAnnotations(Collection<String> runIds, BiFunction<String, RunAnnotation, RunAnnotation> edit) {
        synchronized (PROCESS_LOCK) {
            Path lockFile = file.resolveSibling("annotations.lock");
            try {
                PathUtils.createParentDirectories(lockFile);
                try (var channel = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                        var _ = channel.lock()) {
                    var annotations = new TreeMap<>(readAnnotations());
                    runIds.forEach(id ->
                            annotations.put(id, edit.apply(id, annotations.getOrDefault(id, RunAnnotation.NONE))));
                    annotations.values().removeIf(RunAnnotation.NONE::equals);
                    writeAnnotations(annotations);
                }
            } catch (IOException e) {
                throw UserFacingException.fromIoError("lock " + lockFile, e);
            }
        }
    }

    private synchronized void writeAnnotations(Map<String, RunAnnotation> annotations) {
        byte[] bytes = JsonFiles.MAPPER
                .writerWithDefaultPrettyPrinter()
                .writeValueAsBytes(new Contents(JsonFiles.FORMAT_VERSION, annotations));
        if (bytes.length > JsonFiles.MAX_FILE_BYTES) {
            throw new UserFacingException(
                    "The change was not saved, because " + file + " would exceed 8 MB. Remove some tags or notes");
        }
        AtomicFiles.replace(file, out -> out.write(bytes));
        cachedAnnotations = Map.copyOf(annotations);
        cachedBytes = bytes;
    }
}
