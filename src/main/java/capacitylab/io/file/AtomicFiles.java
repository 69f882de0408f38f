package capacitylab.io.file;

import capacitylab.error.FileInUseException;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.output.CloseShieldOutputStream;

/// Writes files atomically, so that a reader or a restarted process sees the old or the new content, never partial
/// content.
///
/// Windows refuses to replace or delete a file that is open or mapped, so these operations retry until a timeout. They
/// block meanwhile, and must not run on the JavaFX thread.
public final class AtomicFiles {
    /// The retry timeout for writes, which is long enough for another reader or a virus scanner to close the file.
    private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(10);

    /// The retry timeout for reads, which conflict only with a rename in progress, and for writes that have a
    /// fallback.
    private static final Duration SHORT_TIMEOUT = Duration.ofMillis(300);

    private static final Duration RETRY_INTERVAL = Duration.ofMillis(5);

    private AtomicFiles() {}

    /// Writes a file's content to a stream.
    @FunctionalInterface
    public interface ContentWriter {
        void writeTo(OutputStream out) throws IOException;
    }

    /// Replaces `file` with `text`, encoded as UTF-8.
    public static void replace(Path file, String text) {
        replace(file, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    }

    /// Replaces `file` with the output of `content`, creating its parent directories.
    ///
    /// @throws FileInUseException if `file` stays in use for 10 seconds; it then keeps its old content
    public static void replace(Path file, ContentWriter content) {
        writeTemporaryFile(file, content, temporaryFile -> moveWithRetry(temporaryFile, file, WRITE_TIMEOUT));
    }

    /// Replaces `file` or, if another program such as Excel keeps it open, writes a sibling whose name has a
    /// timestamp.
    ///
    /// @return the file that was written, which the caller should report to the user if it is not `file`
    public static Path replaceOrWriteSibling(Path file, ContentWriter content) {
        Path[] writtenPath = {file};
        writeTemporaryFile(file, content, temporaryFile -> {
            try {
                moveWithRetry(temporaryFile, file, SHORT_TIMEOUT);
            } catch (FileInUseException _) {
                String name = String.valueOf(file.getFileName());
                String baseName = FilenameUtils.removeExtension(name);
                writtenPath[0] = file.resolveSibling(baseName + "-" + TextFormats.formatTimestamp(Instant.now())
                        + name.substring(baseName.length()));
                moveWithRetry(temporaryFile, writtenPath[0], WRITE_TIMEOUT);
            }
        });
        return writtenPath[0];
    }

    /// Appends `bytes` to an existing file.
    public static void append(Path file, byte[] bytes) {
        try (OutputStream out =
                retryOnConflict(WRITE_TIMEOUT, () -> Files.newOutputStream(file, StandardOpenOption.APPEND))) {
            out.write(bytes);
        } catch (IOException e) {
            throw UserFacingException.fromIoError("write " + file, e);
        }
    }

    /// Renames a file or a directory within one file system, creating the parent of `target`.
    public static void move(Path source, Path target) {
        try {
            createParentDirectories(target);
            retryOnConflict(WRITE_TIMEOUT, () -> Files.move(source, target, StandardCopyOption.ATOMIC_MOVE));
        } catch (IOException e) {
            throw UserFacingException.fromIoError("move " + source, e);
        }
    }

    /// Deletes a file, or a directory with its contents. Does nothing if `path` does not exist.
    ///
    /// @throws FileInUseException if a file stays in use for 10 seconds
    public static void delete(Path path) {
        delete(path, WRITE_TIMEOUT);
    }

    /// Deletes `path` without retrying. Use it for files that may remain until a later attempt, such as an
    /// outdated cache that is still mapped.
    ///
    /// @return true if `path` no longer exists
    public static boolean tryDelete(Path path) {
        try {
            delete(path, Duration.ZERO);
            return true;
        } catch (UserFacingException _) {
            return false;
        }
    }

    /// Returns the result of `readOperation`, retrying briefly while another process is replacing the file.
    public static <T> T readWithRetry(IOSupplier<T> readOperation) throws IOException {
        return retryOnConflict(SHORT_TIMEOUT, readOperation);
    }

    /// Returns the contents of `file`, retrying briefly while another process is replacing it.
    public static byte[] readBytes(Path file) {
        try {
            return readWithRetry(() -> Files.readAllBytes(file));
        } catch (IOException e) {
            throw UserFacingException.fromIoError("read " + file, e);
        }
    }

    /// Returns a unique path in the system's temporary directory. The caller creates and deletes it.
    public static Path generateTemporaryPath() {
        return FileUtils.getTempDirectory().toPath().resolve("capacity-lab-" + UUID.randomUUID());
    }

    /// Deletes the incomplete temporary files that a killed process left in `directory`. No other process may be
    /// writing there.
    public static void deleteTemporaryFiles(Path directory) {
        File[] temporaryFiles =
                directory.toFile().listFiles((_, name) -> name.startsWith(".") && name.endsWith(".part"));
        Stream.ofNullable(temporaryFiles).flatMap(Stream::of).forEach(FileUtils::deleteQuietly);
    }

    /// Writes `content` to a temporary sibling of `file` and flushes it to disk.
    ///
    /// @param publishOperation moves the complete temporary file to its final name
    private static void writeTemporaryFile(Path file, ContentWriter content, IOConsumer<Path> publishOperation) {
        // Files.createTempFile is not used, because its owner-only permissions would remain on the final file.
        Path temporaryFile = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid() + ".part");
        temporaryFile.toFile().deleteOnExit();
        try {
            createParentDirectories(file);
            try {
                try (var out = new FileOutputStream(temporaryFile.toFile());
                        var bufferedOut = new BufferedOutputStream(out)) {
                    content.writeTo(CloseShieldOutputStream.wrap(bufferedOut));
                    bufferedOut.flush();
                    out.getFD().sync();
                }
                publishOperation.accept(temporaryFile);
            } finally {
                tryDelete(temporaryFile);
            }
        } catch (IOException e) {
            throw UserFacingException.fromIoError("write " + file, e);
        }
    }

    private static void moveWithRetry(Path temporaryFile, Path file, Duration timeout) throws IOException {
        if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileAlreadyExistsException(file.toString());
        }
        try {
            retryOnConflict(timeout, () -> Files.move(temporaryFile, file, StandardCopyOption.ATOMIC_MOVE));
        } catch (IOException e) {
            if (isSharingConflict(e) && Files.exists(file)) {
                throw new FileInUseException("replace", file, e);
            }
            throw e;
        }
    }

    private static void delete(Path path, Duration timeout) {
        try {
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                try (Stream<Path> children = Files.list(path)) {
                    children.toList().forEach(child -> delete(child, timeout));
                }
            }
            retryOnConflict(timeout, () -> Files.deleteIfExists(path));
        } catch (IOException e) {
            throw isSharingConflict(e)
                    ? new FileInUseException("delete", path, e)
                    : UserFacingException.fromIoError("delete " + path, e);
        }
    }

    private static void createParentDirectories(Path file) throws IOException {
        Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    }

    private static <T> T retryOnConflict(Duration timeout, IOSupplier<T> operation) throws IOException {
        long startNanos = System.nanoTime();
        while (true) {
            try {
                return operation.get();
            } catch (IOException e) {
                if (!isSharingConflict(e) || System.nanoTime() - startNanos >= timeout.toNanos()) {
                    throw e;
                }
                LockSupport.parkNanos(RETRY_INTERVAL.toNanos());
            }
        }
    }

    /// Returns whether `failure` may mean that another process has the file open. Java reports Windows'
    /// ERROR_ACCESS_DENIED as AccessDeniedException, and ERROR_SHARING_VIOLATION, whose text is localised, as
    /// FileSystemException itself.
    private static boolean isSharingConflict(IOException failure) {
        return failure instanceof AccessDeniedException || failure.getClass() == FileSystemException.class;
    }
}
