package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.lesson.Lesson;
import capacitylab.network.NetworkDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenedFileTest {
    private static final Path PARTICIPANT_FILE = Path.of("src/test/resources/participant-format-1.csv");

    @TempDir
    Path tempDirectory;

    private static OpenedFile detectFileType(Path path) {
        return OpenedFile.detectFileTypes(List.of(path), false).getFirst();
    }

    @Test
    void jsonTypeIsDetectedFromProperties() throws IOException {
        assertThat(detectFileType(Path.of("presets/lessons/noise.json")))
                .isEqualTo(new OpenedFile.OpenedLesson(Lesson.PRESETS.load("noise")));
        assertThat(detectFileType(Path.of("presets/networks/vgg-8.json")))
                .isEqualTo(new OpenedFile.OpenedNetwork(NetworkDefinition.PRESETS.load("vgg-8")));
        assertThat(detectFileType(Path.of("presets/experiments/classroom.json")))
                .isEqualTo(new OpenedFile.OpenedExperiment(Experiment.load("classroom")));
        Path dietFile = Files.writeString(tempDirectory.resolve("DIET.JSON"), "{\"Categories\": []}");
        assertThat(detectFileType(dietFile)).isEqualTo(new OpenedFile.OpenedDataSet(dietFile));
        Path meadowsFile = Files.writeString(tempDirectory.resolve("meadows.json"), "{\"tasks\": []}");
        assertThat(detectFileType(meadowsFile)).isEqualTo(new OpenedFile.OpenedRdms(meadowsFile));
    }

    @Test
    void directoryTypeIsDetectedFromContents() throws IOException {
        Path photoDirectory = Fixtures.writePhotoDataSet(tempDirectory.resolve("photos"));
        Files.writeString(photoDirectory.resolve("readme.txt"), "Two classes");
        assertThat(detectFileType(photoDirectory)).isEqualTo(new OpenedFile.OpenedDataSet(photoDirectory));

        Path cifarDirectory = Files.createDirectory(tempDirectory.resolve("cifar"));
        Files.createFile(cifarDirectory.resolve("test_batch.bin"));
        Files.writeString(cifarDirectory.resolve("batches.meta.txt"), "airplane");
        assertThat(detectFileType(cifarDirectory)).isEqualTo(new OpenedFile.OpenedDataSet(cifarDirectory));

        Path studyDirectory = tempDirectory.resolve("study");
        Path runDirectory = new ExperimentDirectory(studyDirectory)
                .getRunDirectory(Fixtures.trainExperiment(Fixtures.createTinyExperiment(), studyDirectory)
                        .getFirst()
                        .record()
                        .computeId())
                .path();
        assertThat(OpenedFile.detectFileTypes(List.of(studyDirectory, runDirectory), false))
                .containsExactly(
                        new OpenedFile.OpenedResults(studyDirectory), new OpenedFile.OpenedWeights(runDirectory));

        Path participantDirectory =
                Files.createDirectories(tempDirectory.resolve("class/plots")).getParent();
        Files.copy(PARTICIPANT_FILE, participantDirectory.resolve("one.csv"));
        assertThat(detectFileType(participantDirectory))
                .isEqualTo(new OpenedFile.OpenedParticipants(List.of(participantDirectory)));
    }

    @Test
    void tablesAreRdmsOnlyIfAllowedAndNotParticipantFiles() throws IOException {
        Path tableFile = Files.writeString(tempDirectory.resolve("rdm.csv"), "1,2,3,4,5,6");
        assertThat(OpenedFile.detectFileTypes(List.of(PARTICIPANT_FILE, tableFile), true))
                .containsExactly(new OpenedFile.OpenedParticipants(List.of(PARTICIPANT_FILE, tableFile)));
        assertThat(OpenedFile.detectFileTypes(List.of(tableFile), true))
                .containsExactly(new OpenedFile.OpenedRdms(tableFile));
        assertThatThrownBy(() -> detectFileType(tableFile)).hasMessageContaining("is not a participant's file");
        assertThatThrownBy(() -> OpenedFile.detectFileTypes(List.of(tableFile, tableFile), true))
                .hasMessageContaining("in a directory");
    }
}
