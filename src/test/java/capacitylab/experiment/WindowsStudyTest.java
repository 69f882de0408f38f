package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.WindowsFileSystem;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.report.ExperimentReportWriter;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
import capacitylab.training.TrainingControl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs a study under the file-sharing rules of Windows.
class WindowsStudyTest {
    private static final Experiment STUDY =
            Fixtures.createTinyStudy(StudyType.PERTURBED).withAssignments(List.of("seed=1,2", "replaced=0,0.1"));

    private final WindowsFileSystem fileSystem = new WindowsFileSystem();

    @TempDir
    Path root;

    /// Reads every run in a loop, as the Studies view does.
    private static int readUntil(AtomicBoolean stopped, ExperimentDirectory directory) throws InterruptedException {
        int readCount = 0;
        while (!stopped.get()) {
            for (String id : directory.listRunIds()) {
                RunDirectory run = directory.getRunDirectory(id);
                assertThat(run.findDamage()).isEmpty();
                readCount++;
            }
            Thread.sleep(1);
        }
        return readCount;
    }

    /// Keeps `file` open until a write by the runner has been denied once, which guarantees a sharing conflict.
    private void keepOpenUntilConflict(Path file) {
        var stream = Uncheck.get(() -> Files.newInputStream(file));
        int earlierRefusalCount = fileSystem.getRefusalCount();
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            try (stream) {
                Fixtures.waitUntil(() -> fileSystem.getRefusalCount() > earlierRefusalCount);
                return null;
            }
        }));
    }

    @Test
    void studyFinishesWhileItsFilesAreBeingRead() throws Exception {
        var directory = new ExperimentDirectory(fileSystem.wrapPath(root.resolve("read")));
        var stopped = new AtomicBoolean();
        var reader = new FutureTask<>(() -> readUntil(stopped, directory));
        Thread.ofPlatform().daemon().start(reader);
        try {
            new ExperimentRunner(EngineBackend.createCpuBackend(), new TrainingControl(), (run, _) -> {
                        RunResult result = run.getResult();
                        if (result.metricsRecords().size() == 1) {
                            keepOpenUntilConflict(directory
                                    .getRunDirectory(result.record().computeId())
                                    .path()
                                    .resolve("run.json"));
                        }
                    })
                    .runExperiment(STUDY, new SyntheticDataSet(), directory);
        } finally {
            stopped.set(true);
        }
        assertThat(reader.get()).isPositive();
        assertThat(fileSystem.getRefusalCount()).isGreaterThanOrEqualTo(2);
        Fixtures.trainExperiment(STUDY, root.resolve("unread"));
        assertThat(Fixtures.readRunDigests(root.resolve("read")))
                .hasSize(2)
                .isEqualTo(Fixtures.readRunDigests(root.resolve("unread")));
    }

    @Test
    void reportIsWrittenWhileExcelLocksResultsFile() throws Exception {
        var directory = new ExperimentDirectory(fileSystem.wrapPath(root));
        ExperimentSnapshot snapshot = FakeRunResults.createSnapshot(
                Fixtures.createTinyStudy(StudyType.NOISE_SWEEP),
                run -> Optional.of(FakeRunResults.createResult(run, 0.75)));
        Path resultsFile = Files.writeString(directory.path().resolve(ExperimentDirectory.RESULTS_FILE), "old");
        try (var _ = fileSystem.lockAgainstWrites(resultsFile)) {
            Map<String, Path> writtenFiles = ExperimentReportWriter.writeReport(snapshot, directory);
            assertThat(Files.readString(writtenFiles.get(ExperimentDirectory.RESULTS_FILE)))
                    .contains("finished,0.75");
        }
        assertThat(Files.readString(resultsFile)).isEqualTo("old");
        assertThat(root.resolve(ExperimentDirectory.METHODS_FILE)).isNotEmptyFile();
    }
}
