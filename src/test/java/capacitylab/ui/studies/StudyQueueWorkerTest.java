package capacitylab.ui.studies;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.engine.backend.EngineType;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentProvenance;
import capacitylab.experiment.StudyType;
import capacitylab.settings.Settings;
import capacitylab.ui.state.ModelTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import javafx.beans.property.SimpleBooleanProperty;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Tests [StudyQueueModel] with a worker process that trains tiny studies.
@Tag("slow")
class StudyQueueWorkerTest extends ModelTest {
    private static final Experiment STUDY = Fixtures.createTinyStudy(StudyType.NOISE_SWEEP);

    private StudyQueueModel queue;

    @BeforeEach
    void openQueue() {
        queue = new StudyQueueModel(home, notifications, new SimpleBooleanProperty());
        queue.loadStudies();
    }

    @AfterEach
    void closeQueue() {
        queue.close();
    }

    @Test
    void queuedStudyResumesAfterRestart() {
        queue.enqueueStudy(STUDY.withSetting(Settings.EPOCHS, 100_000), EngineType.CPU, _ -> {});
        waitUntil(() -> !queue.rows.isEmpty() && countStoredMetrics() > 0);
        closeQueue();
        waitForWorkersToExit();
        int countAtExit = countStoredMetrics();
        openQueue();
        waitUntil(() -> !queue.rows.isEmpty() && countStoredMetrics() > countAtExit);
        assertThat(notificationTexts).anyMatch(text -> text.contains("has resumed"));
    }

    @Test
    void newStudyReusesFinishedRuns() {
        trainStudy(STUDY);
        trainStudy(STUDY.withValues(Settings.SEED, List.of(1L, 2L)));
        assertThat(notificationTexts).anyMatch(text -> text.startsWith("Reused 1 finished run"));
    }

    @Test
    void extensionTrainsOnlyAddedRunAndRewritesReport() throws IOException {
        trainStudy(STUDY);
        StudyRow row = queue.rows.getFirst();
        Path weightsFile = row.directory
                .getRunDirectory(row.directory.listRunIds().getFirst())
                .path()
                .resolve("weights.safetensors");
        FileTime expectedTime = Files.getLastModifiedTime(weightsFile);
        extendStudy(row, row.directory.readExperiment().withValues(Settings.SEED, List.of(1L, 2L)));
        assertThat(Files.getLastModifiedTime(weightsFile)).isEqualTo(expectedTime);
        assertThat(Files.readAllLines(row.directory.path().resolve("results.csv")))
                .hasSize(3);
        assertThat(row.directory.path().toFile().list())
                .contains("figure.png", "figure.csv", "scorecard.csv", "methods.txt");
    }

    @Test
    void activeStudyCanBeExtended() {
        queue.enqueueStudy(STUDY, EngineType.CPU, _ -> {});
        waitUntil(() -> queue.active.get().isPresent());
        StudyRow row = queue.rows.getFirst();
        extendStudy(
                row,
                STUDY.withValues(Settings.SEED, List.of(1L, 2L))
                        .withProvenance(new ExperimentProvenance("0.1.0", 10, List.of())));
        assertThat(row.reader.readSnapshot().formatSummary()).isEqualTo("2 of 2 runs done");
    }

    @Test
    void undoRestoresRemovedStudyWithItsRuns() {
        trainStudy(STUDY);
        queue.removeStudy(queue.rows.getFirst());
        waitUntil(queue.rows::isEmpty);
        queue.undoRemove();
        waitUntil(
                () -> !queue.rows.isEmpty() && queue.trashModel.emptyProperty().get());
        assertThat(queue.rows.getFirst().reader.readSnapshot().isDone()).isTrue();
    }

    private void trainStudy(Experiment study) {
        int initialRowCount = queue.rows.size();
        queue.enqueueStudy(study, EngineType.CPU, _ -> {});
        waitUntil(() -> queue.rows.size() > initialRowCount
                && !queue.rows.getFirst().entry.get().queued());
    }

    private void extendStudy(StudyRow row, Experiment experiment) {
        queue.extendStudy(row, experiment, () -> {});
        waitUntil(() -> !row.entry.get().queued());
    }

    private int countStoredMetrics() {
        return queue.rows.getFirst().directory.readResults().stream()
                .mapToInt(run -> run.metricsRecords().size())
                .sum();
    }
}
