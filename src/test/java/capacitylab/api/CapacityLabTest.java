package capacitylab.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.cli.ClassroomEffect;
import capacitylab.cli.CommandResult;
import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.run.RunStatus;
import capacitylab.settings.Settings;
import capacitylab.task.CancellationToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapacityLabTest {
    private static CapacityLab lab;
    private static Experiment experiment;
    private static Path referenceDirectory;
    private static ExperimentResults referenceResults;
    private static final List<Double> REPORTED_FRACTIONS = new ArrayList<>();

    @TempDir
    Path directory;

    @BeforeAll
    static void runReferenceExperiment(@TempDir Path root) throws IOException {
        lab = CapacityLab.open(root.resolve("home"));
        experiment = Fixtures.createTinyExperiment()
                .withData(Fixtures.writePhotoDataSet(root.resolve("photos")).toString())
                .withAssignments(List.of("imagesPerClass=8", "batch=4", "learningRate=0.01", "seed=1,2"));
        referenceDirectory = root.resolve("reference");
        referenceResults = lab.runExperiment(
                createRequest(referenceDirectory),
                progress -> REPORTED_FRACTIONS.add(progress.fraction()),
                new CancellationToken());
    }

    private static RunRequest createRequest(Path outputDirectory) {
        return RunRequest.of(experiment, outputDirectory).withEngine(EngineType.CPU);
    }

    private static List<Path> listFiles(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(root::relativize).sorted().toList();
        }
    }

    /// Runs the experiment in `directory` until its first progress event, at which `action` runs.
    private void runUntilFirstProgress(Runnable action) {
        var token = new CancellationToken();
        ProgressListener listener = _ -> {
            if (!token.isCancelled()) {
                action.run();
                token.cancel();
            }
        };
        assertThatThrownBy(() -> lab.runExperiment(createRequest(directory), listener, token))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void runWritesSameFilesAsRunCommand() throws IOException {
        Path output = directory.resolve("out");
        CommandResult result = CommandResult.executeCommand(
                directory.resolve("home"),
                "run",
                referenceDirectory.resolve("experiment.json"),
                "--engine",
                "cpu",
                "--out",
                output);
        assertThat(result.exitCode()).as(result.stderr()).isZero();
        assertThat(listFiles(referenceDirectory))
                .contains(Path.of("figure.png"))
                .isEqualTo(listFiles(output));
        assertThat(Fixtures.readRunDigests(referenceDirectory)).isEqualTo(Fixtures.readRunDigests(output));
    }

    @Test
    void resultsMatchResultsFile() {
        List<Map<String, String>> rows = ClassroomEffect.readResults(referenceDirectory);
        assertThat(referenceResults.listRuns()).hasSize(2).zipSatisfy(rows, (run, row) -> {
            assertThat(run.getId()).isEqualTo(row.get("run"));
            assertThat(run.getSetting(Settings.SEED)).isEqualTo(Long.parseLong(row.get("seed")));
            assertThat(run.getTrainingAccuracy()).hasValue(Double.parseDouble(row.get("train_accuracy")));
            assertThat(run.getTestAccuracy()).hasValue(Double.parseDouble(row.get("test_accuracy")));
        });
    }

    @Test
    void progressRisesToOne() {
        assertThat(REPORTED_FRACTIONS).isSorted().startsWith(0.0);
        assertThat(REPORTED_FRACTIONS.getLast()).isBetween(0.999, 1.0);
    }

    @Test
    void cancelledExperimentResumesToSameResults() {
        runUntilFirstProgress(() -> {});
        assertThat(lab.readResults(directory).isComplete()).isFalse();
        assertThat(lab.runExperiment(createRequest(directory)).isComplete()).isTrue();
        assertThat(Fixtures.readRunDigests(directory)).isEqualTo(Fixtures.readRunDigests(referenceDirectory));
    }

    @Test
    void cancellingImportStoresNothing() {
        var token = new CancellationToken();
        var listener = new ProgressListener() {
            @Override
            public void onProgress(ExperimentProgress progress) {}

            @Override
            public void onPreparing(String activity) {
                token.cancel();
            }
        };
        CapacityLab labWithoutCache = CapacityLab.open(directory.resolve("home"));
        assertThatThrownBy(
                        () -> labWithoutCache.runExperiment(createRequest(directory.resolve("out")), listener, token))
                .isInstanceOf(CancellationException.class);
        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void resultsCanBeReadWhileTraining() {
        runUntilFirstProgress(() -> assertThat(lab.readResults(directory).listRuns())
                .map(RunSummary::getStatus)
                .containsExactly(RunStatus.RUNNING));
    }

    @Test
    void secondRunInSameDirectoryIsRejected() {
        runUntilFirstProgress(() -> assertThatThrownBy(() -> lab.runExperiment(createRequest(directory)))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining("another thread"));
    }

    @Test
    void reportIsWrittenFromStoredRuns() throws IOException {
        PathUtils.copyDirectory(referenceDirectory, directory);
        Files.delete(directory.resolve("results.csv"));
        lab.writeReport(directory);
        assertThat(directory.resolve("results.csv")).hasSameTextualContentAs(referenceDirectory.resolve("results.csv"));
    }

    @Test
    void relativeDataPathIsStoredAsAbsolute() {
        assertThat(RunRequest.of(experiment.withData("photos"), directory)
                        .getExperiment()
                        .data())
                .isEqualTo(Path.of("photos").toAbsolutePath().toString());
    }
}
