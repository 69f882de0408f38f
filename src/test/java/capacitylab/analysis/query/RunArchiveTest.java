package capacitylab.analysis.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.error.UserFacingException;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunArchiveTest {
    @TempDir
    Path directory;

    private Path archive;
    private List<RunTable.Row> rows;

    @BeforeEach
    void writeArchiveOfThreeRuns() throws IOException {
        archive = directory.resolve("runs.zip");
        Path study = FakeRunTables.writeExperiment(
                directory.resolve("study"),
                FakeRunTables.createExperiment("seed=1,2,3")
                        .withData(directory.resolve("photos").toString())
                        .withWeights(directory.resolve("backbone.safetensors").toString()),
                run -> run.getSeed() / 10.0);
        rows = readRows(study, "author");
        RunDirectory firstRun = rows.getFirst().getRun().getDirectory();
        Files.writeString(firstRun.path().resolve("weights.safetensors"), "weights");
        Files.writeString(firstRun.path().resolve("private.txt"), "private");
        Files.setLastModifiedTime(firstRun.path(), FileTime.from(Instant.parse("2020-02-03T04:05:06Z")));
        new AnnotationStore(new AppDirectories(directory.resolve("author")))
                .updateAnnotations(
                        List.of(rows.getFirst().getRun().getId()),
                        (_, _) -> new RunAnnotation("best", List.of("paper"), "Kept."));
        rows = readRows(study, "author");
        RunArchiveWriter.writeArchive(archive, rows, true);
    }

    private List<RunTable.Row> readRows(Path path, String homeName) {
        RunCatalog.Snapshot snapshot =
                RunCatalog.readPaths(List.of(path), new AppDirectories(directory.resolve(homeName)));
        assertThat(snapshot.errors()).isEmpty();
        return snapshot.rows();
    }

    private Map<String, String> readEntries() throws IOException {
        var entries = new LinkedHashMap<String, String>();
        try (var zip = new ZipFile(archive.toFile())) {
            for (ZipEntry entry : zip.stream().toList()) {
                entries.put(
                        entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8));
            }
        }
        return entries;
    }

    /// Rewrites the archive without compression, with the entry `name` added or replaced.
    private void putEntry(String name, String content) throws IOException {
        Map<String, String> entries = readEntries();
        entries.put(name, content);
        try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (var entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    private void assertExtractionFails(String expectedMessage) {
        Path parent = directory.resolve("extracted");
        assertThatThrownBy(() -> RunArchiveReader.extractArchive(archive, parent.resolve("runs"), true))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining(archive.toString())
                .hasMessageContaining(expectedMessage);
        assertThat(parent.toFile().list()).isNullOrEmpty();
    }

    @Test
    void colleagueReadsTheRunsWithTheirAnnotationsAndDates() {
        List<RunTable.Row> copies = readRows(archive, "colleague");
        assertThat(RunTable.listValues(copies, Columns.TEST_ACCURACY))
                .extracting(Cell::rank)
                .containsExactly(0.1, 0.2, 0.3);
        assertThat(RunFilter.selectRows(copies, List.of(RunFilter.parse("tags=paper"))))
                .singleElement()
                .extracting(row -> Stream.of(Columns.NAME, Columns.NOTES, Columns.SOURCE, Columns.DATE)
                        .map(column -> row.getCell(column).text())
                        .toList())
                .isEqualTo(List.of("best", "Kept.", "study", "2020-02-03T04:05:06Z"));
    }

    @Test
    void archiveHoldsNoLocalPathAndNoUnrelatedFile() throws IOException {
        StoredRun run = rows.getLast().getRun();
        run.getDirectory()
                .saveRecord(run.getSummary()
                        .record()
                        .withStatus(RunStatus.FAILED)
                        .withOutcome(
                                new RunOutcome(Optional.empty(), Optional.of("Cannot write " + directory), List.of())));
        RunArchiveWriter.writeArchive(archive, rows, true);
        assertThat(readEntries().toString())
                .contains("backbone.safetensors", "weights.safetensors")
                .doesNotContain(String.valueOf(directory.getFileName()), "private");
    }

    @Test
    void weightsCanBeOmitted() throws IOException {
        RunArchiveWriter.writeArchive(archive, rows, false);
        assertThat(readEntries().keySet()).hasSize(8).noneMatch(name -> name.endsWith(".safetensors"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside.json", "1/runs/../../../run.json", "1/notes.txt"})
    void unexpectedEntryIsRejected(String name) throws IOException {
        putEntry(name, "{}");
        assertExtractionFails("unexpected entry");
    }

    @Test
    void oversizedEntryIsRejected() throws IOException {
        putEntry("1/experiment.json", " ".repeat(9 << 20));
        assertExtractionFails("exceeds the limit of 8 MB");
    }

    @Test
    void changedByteIsDetected() throws IOException {
        putEntry("2/experiment.json", "{}");
        Files.writeString(
                archive,
                Files.readString(archive, StandardCharsets.ISO_8859_1).replace("Kept.", "Lost."),
                StandardCharsets.ISO_8859_1);
        assertExtractionFails("checksum");
    }

    @Test
    void newerFormatIsRejected() throws IOException {
        putEntry("capacity-lab-runs.json", "{\"format\": 2}");
        assertExtractionFails("needs a newer Capacity Lab");
    }
}
