package capacitylab.training;

import static capacitylab.Fixtures.createTinyExperiment;
import static capacitylab.Fixtures.trainExperiment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.analysis.results.ResultTables;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.io.csv.ExportTable;
import capacitylab.run.LearningHistory;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrainingRunTest {
    private static Path referenceDirectory;

    /// The tiny experiment's run, trained alone and without interruption.
    private static RunResult reference;

    @TempDir
    Path directory;

    @BeforeAll
    static void trainReference(@TempDir Path root) {
        referenceDirectory = root;
        reference = trainExperiment(createTinyExperiment(), root).getFirst();
    }

    private static List<List<Object>> listMetrics(RunResult run) {
        return run.metricsRecords().stream()
                .map(metricsRecord -> List.<Object>of(
                        metricsRecord.step(), metricsRecord.sigma(), metricsRecord.training(), metricsRecord.test()))
                .toList();
    }

    private Path getRunFile(String experimentName, RunResult run, String name) {
        return directory
                .resolve(experimentName)
                .resolve("runs")
                .resolve(run.record().computeId())
                .resolve(name);
    }

    /// Trains the tiny experiment in `outputDirectory`, and runs `action` when it has `recordCount` metrics records.
    private static RunResult trainUntil(
            int recordCount, Path outputDirectory, BiConsumer<TrainingControl, TrainingRun> action) {
        var trainingControl = new TrainingControl();
        return trainExperiment(createTinyExperiment(), outputDirectory, trainingControl, (run, _) -> {
                    if (run.getResult().metricsRecords().size() == recordCount) {
                        action.accept(trainingControl, run);
                    }
                })
                .getFirst();
    }

    @Test
    void resultUsesLastEpochAndFullTestSet() {
        RunResult run = trainExperiment(createTinyExperiment(), directory).getFirst();
        int correctCount = run.metricsRecords().stream()
                .filter(metricsRecord -> metricsRecord.step() > 14)
                .mapToInt(metricsRecord -> metricsRecord.training().correct())
                .sum();
        assertThat(run.record().status()).isEqualTo(RunStatus.FINISHED);
        assertThat(run.computeTrainingMetrics().orElseThrow().getAccuracy()).isEqualTo(correctCount / 100.0);
        assertThat(run.findTestMetrics().orElseThrow().images()).isEqualTo(2000);
    }

    @Test
    void learningHistoryAgreesWithTheLastEpochsAccuracy() {
        LearningHistory history = new ExperimentDirectory(referenceDirectory)
                .getRunDirectory(reference.record().computeId())
                .readLearningHistory(reference.record())
                .orElseThrow();
        assertThat(IntStream.range(0, history.getImageCount())
                        .filter(i -> history.findLastLearnedEpoch(i).isPresent()))
                .hasSize(reference.computeTrainingMetrics().orElseThrow().correct());
    }

    private void assertMatchesReference(RunResult run, String experimentName) {
        assertThat(listMetrics(run)).isEqualTo(listMetrics(reference));
        assertThat(getRunFile(experimentName, run, "weights.safetensors"))
                .hasSameBinaryContentAs(
                        referenceDirectory.resolve("runs", run.record().computeId(), "weights.safetensors"));
    }

    @Test
    void interleavedRunMatchesRunTrainedAlone() {
        assertMatchesReference(
                trainExperiment(createTinyExperiment().withAssignment("seed=2,1"), directory.resolve("shared"))
                        .getLast(),
                "shared");
    }

    /// A run that was stopped, resumed, and then killed while it appended a metrics record.
    @Nested
    class InterruptedRun {
        private static Path killedDirectory;
        private static RunResult stopped;

        @BeforeAll
        static void stopAndKillRun(@TempDir Path root) throws IOException {
            killedDirectory = root;
            stopped = trainUntil(4, root, (trainingControl, _) -> trainingControl.requestStop());
            assertThatThrownBy(() -> trainUntil(8, root, (_, _) -> {
                        throw new IllegalStateException("killed");
                    }))
                    .hasMessage("killed");
            Files.writeString(
                    root.resolve("runs", stopped.record().computeId(), "metrics.jsonl"),
                    "{\"step\":1",
                    StandardOpenOption.APPEND);
        }

        @Test
        void stopRequestMarksRunAsStopped() {
            assertThat(stopped.record().status()).isEqualTo(RunStatus.STOPPED);
        }

        @Test
        void killedRunIsReadAsInterruptedWithItsCompleteRecords() {
            RunResult killed =
                    new ExperimentDirectory(killedDirectory).readResults().getFirst();
            assertThat(killed.record().status()).isEqualTo(RunStatus.INTERRUPTED);
            assertThat(killed.metricsRecords()).hasSize(8);
        }

        @Test
        void resumedRunMatchesUninterruptedRun() throws IOException {
            PathUtils.copyDirectory(killedDirectory, directory.resolve("resumed"));
            assertMatchesReference(
                    trainExperiment(createTinyExperiment(), directory.resolve("resumed"))
                            .getFirst(),
                    "resumed");
        }
    }

    @Nested
    class SigmaChangedDuringTraining {
        private static RunResult changed;

        @BeforeAll
        static void changeSigmaAfterFirstEpoch(@TempDir Path root) {
            changed = trainUntil(
                    5,
                    root,
                    (trainingControl, run) ->
                            trainingControl.setSigma(run.getResult().getSettings(), 1));
        }

        @Test
        void changeIsRecorded() {
            assertThat(changed.record().noiseChanges()).containsExactly(new RunRecord.NoiseChange(7, 1, 1));
        }

        @Test
        void changeAppliesFromNextStep() {
            assertThat(listMetrics(changed).subList(0, 5))
                    .isEqualTo(listMetrics(reference).subList(0, 5));
            assertThat(changed.metricsRecords().get(5).training())
                    .isNotEqualTo(reference.metricsRecords().get(5).training());
        }

        @Test
        void resultsTableLeavesSigmaEmpty() {
            ExportTable table = ResultTables.buildRunTable(List.of(reference, changed));
            assertThat(table.rows())
                    .extracting(row -> row.get(table.columns().indexOf("sigma")))
                    .containsExactly(0.3, "");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"20", "1000000"})
    void explodingLossMarksRunAsDiverged(String learningRate) {
        RunResult run = trainExperiment(
                        createTinyExperiment().withAssignment("learningRate=" + learningRate), directory)
                .getFirst();
        assertThat(run.record().status()).isEqualTo(RunStatus.DIVERGED);
        assertThat(run.computeTrainingMetrics()).isEmpty();
        assertThat(run.findTestMetrics()).isEmpty();
    }

    @Tag("slow")
    @Test
    void lossSpikeWithoutRecoveryMarksRunAsDiverged() {
        Experiment unstable = Experiment.load("classroom")
                .withAssignment("condition=natural")
                .withAssignment("sigma=0")
                .withAssignment("epochs=3")
                .withAssignment("learningRate=5");
        assertThat(trainExperiment(unstable, directory).getFirst().record().status())
                .isEqualTo(RunStatus.DIVERGED);
    }

    @Test
    void highNoiseRunFinishesAtChance() {
        RunResult run = trainExperiment(
                        createTinyExperiment()
                                .withAssignment("sigma=1.2")
                                .withAssignment("activation=sigmoid")
                                .withAssignment("condition=random-pixels"),
                        directory)
                .getFirst();
        assertThat(run.record().status()).isEqualTo(RunStatus.FINISHED);
        assertThat(run.computeTrainingMetrics().orElseThrow().getAccuracy()).isLessThan(0.25);
    }

    /// A moving average of the batch-norm statistics would still be stale after twenty steps.
    @Test
    void shortRunIsTestedWithCurrentStatistics() {
        RunResult run = trainExperiment(
                        Experiment.load("classroom")
                                .withAssignment("condition=natural")
                                .withAssignment("sigma=0")
                                .withAssignment("epochs=1")
                                .withAssignment("batch=100"),
                        directory)
                .getFirst();
        assertThat(run.findTestMetrics().orElseThrow().getAccuracy())
                .isGreaterThan(run.computeTrainingMetrics().orElseThrow().getAccuracy());
    }

    @Test
    void damagedCheckpointIsRejectedByName() throws IOException {
        RunResult stopped =
                trainUntil(4, directory.resolve("cut"), (trainingControl, _) -> trainingControl.requestStop());
        Path weightsFile = getRunFile("cut", stopped, "weights.safetensors");
        Files.write(weightsFile, Arrays.copyOf(Files.readAllBytes(weightsFile), 3000));
        assertThatThrownBy(() -> trainExperiment(createTinyExperiment(), directory.resolve("cut")))
                .hasMessageContaining("weights.safetensors is damaged");
    }
}
