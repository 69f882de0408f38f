package capacitylab.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.WindowsFileSystem;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
    private final WindowsFileSystem fileSystem = new WindowsFileSystem();
    private Path file;

    @BeforeEach
    void writeFile(@TempDir Path directory) throws IOException {
        file = Files.writeString(fileSystem.wrapPath(directory).resolve("results.csv"), "old");
    }

    /// Runs `operation` while `handle` is open, and closes `handle` after the first sharing violation.
    private void runWhileFileIsOpen(AutoCloseable handle, Runnable operation) throws Exception {
        CompletableFuture<Void> result = CompletableFuture.runAsync(operation, task -> new Thread(task).start());
        try (handle) {
            Fixtures.waitUntil(() -> fileSystem.getRefusalCount() > 0);
        }
        result.join();
    }

    @Test
    void replaceWaitsForReaderToClose() throws Exception {
        runWhileFileIsOpen(Files.newInputStream(file), () -> AtomicFiles.replace(file, "new"));
        assertThat(Files.readString(file)).isEqualTo("new");
    }

    @Test
    void appendWaitsForExclusiveHandleToClose() throws Exception {
        runWhileFileIsOpen(fileSystem.lockAgainstWrites(file), () -> AtomicFiles.append(file, "er".getBytes(UTF_8)));
        assertThat(Files.readString(file)).isEqualTo("older");
    }

    @Test
    void directoryDeletionWaitsForReaderToClose() throws Exception {
        runWhileFileIsOpen(Files.newInputStream(file), () -> AtomicFiles.delete(file.getParent()));
        assertThat(Files.exists(file.getParent())).isFalse();
    }

    @Test
    void siblingIsWrittenOnlyWhileFileIsLocked() throws Exception {
        try (var _ = fileSystem.lockAgainstWrites(file)) {
            Path sibling = AtomicFiles.replaceOrWriteSibling(file, out -> out.write('1'));
            assertThat(sibling.getFileName().toString()).matches("results-.+Z\\.csv");
            assertThat(Files.readString(sibling)).isEqualTo("1");
            assertThat(Files.readString(file)).isEqualTo("old");
        }
        assertThat(AtomicFiles.replaceOrWriteSibling(file, out -> out.write('2')))
                .isEqualTo(file);
        assertThat(file.getParent().toFile().list()).hasSize(2);
    }

    @Test
    void tryDeleteKeepsMappedFile() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            try (FileChannel channel = FileChannel.open(file)) {
                channel.map(FileChannel.MapMode.READ_ONLY, 0, 3, arena);
            }
            assertThat(AtomicFiles.tryDelete(file)).isFalse();
        }
        assertThat(AtomicFiles.tryDelete(file)).isTrue();
        assertThat(Files.exists(file)).isFalse();
    }

    @Test
    void directoryAtTargetIsRejectedWithoutRetrying() throws IOException {
        Path directory = Files.createDirectory(file.resolveSibling("figure.png"));
        assertThatThrownBy(() -> AtomicFiles.replace(directory, "new")).hasMessageContaining("already exists");
    }
}
