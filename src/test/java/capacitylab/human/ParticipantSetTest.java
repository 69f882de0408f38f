package capacitylab.human;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.WindowsFileSystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParticipantSetTest {
    private static final Protocol PROTOCOL = Protocol.createClassroomProtocol(Protocol.RANDOM_PIXELS);

    @TempDir
    Path directory;

    @Test
    void recursiveSearchReportsSkippedFiles() throws IOException {
        ParticipantFile.writeParticipant(
                SimulatedParticipants.simulateTestScore("p-top", PROTOCOL, 10), directory.resolve("top.csv"));
        ParticipantFile.writeParticipant(
                SimulatedParticipants.simulateTestScore("p-nested", PROTOCOL, 12),
                directory.resolve("Monday/submission 7/DATA.CSV"));
        for (String fileName :
                List.of("late.zip", "Monday/old.xls", "Monday/~$open.xlsx", "Monday/.DS_Store", "Thumbs.db")) {
            Files.writeString(directory.resolve(fileName), "x");
        }

        ParticipantSet participantSet = ParticipantSet.readFiles(List.of(directory));

        assertThat(participantSet.participants())
                .extracting(ParticipantRecord::getId)
                .containsExactlyInAnyOrder("p-top", "p-nested");
        assertThat(participantSet.errors())
                .satisfiesExactlyInAnyOrder(
                        error -> assertThat(error).contains("old.xls"),
                        error -> assertThat(error)
                                .startsWith("Skipped 1 file in")
                                .contains("late.zip"));
        assertThat(ParticipantSet.containsParticipants(List.of(directory.resolve("Monday"))))
                .isTrue();
    }

    @Test
    void directoryBeyondDepthLimitIsReported() {
        Path deepestDirectory = directory.resolve("d/".repeat(TableFileFinder.MAX_DEPTH));
        ParticipantFile.writeParticipant(
                SimulatedParticipants.simulateTestScore("p-within", PROTOCOL, 10), deepestDirectory.resolve("a.csv"));
        ParticipantFile.writeParticipant(
                SimulatedParticipants.simulateTestScore("p-beyond", PROTOCOL, 10), deepestDirectory.resolve("d/b.csv"));

        ParticipantSet participantSet = ParticipantSet.readFiles(List.of(directory));

        assertThat(participantSet.participants())
                .extracting(ParticipantRecord::getId)
                .containsExactly("p-within");
        assertThat(participantSet.errors()).singleElement().asString().contains("more than 8 directories deep");
    }

    /// The fixture was written by openpyxl from `participant-format-1.csv`. It has numeric cells, a title row, and
    /// a summary worksheet before the data.
    @Test
    void workbookMatchesEquivalentCsvFile() {
        ParticipantSet participantSet =
                ParticipantSet.readFiles(List.of(Path.of("src/test/resources/participant-workbook.xlsx")));

        assertThat(participantSet.errors()).isEmpty();
        assertThat(participantSet.participants())
                .isEqualTo(ParticipantFile.readParticipants(Path.of("src/test/resources/participant-format-1.csv")));
    }

    @Test
    void lockedFileLosesNoTrialsOnWindows() throws IOException {
        var windows = new WindowsFileSystem();
        ParticipantRecord expected = SimulatedParticipants.simulateTestScore(
                "p-held",
                PROTOCOL.withValue(ProtocolParameter.TRAINING_TRIALS, 4).withValue(ProtocolParameter.TEST_TRIALS, 2),
                1);
        Path file = ParticipantFile.resolvePath(windows.wrapPath(directory), expected.schedule());
        file = ParticipantFile.writeOrRedirect(
                new ParticipantRecord(expected.schedule(), expected.trials().subList(0, 1)), file);

        try (InputStream _ = Files.newInputStream(file)) {
            for (int trialCount = 2; trialCount <= 6; trialCount++) {
                var partialRecord = new ParticipantRecord(
                        expected.schedule(), expected.trials().subList(0, trialCount));
                file = ParticipantFile.writeOrRedirect(partialRecord, file);
                assertThat(ParticipantSet.readFiles(List.of(directory)))
                        .isEqualTo(new ParticipantSet(List.of(partialRecord), List.of()));
            }
        }

        assertThat(windows.getRefusalCount()).isPositive();
        assertThat(directory.toFile().list()).hasSize(2);
    }
}
