package capacitylab.experiment;

import static capacitylab.Fixtures.createTinyStudy;
import static capacitylab.Fixtures.trainExperiment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import capacitylab.Fixtures;
import capacitylab.analysis.results.MetricSeries;
import capacitylab.analysis.results.ResultAggregator;
import capacitylab.analysis.results.ResultTables;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.execution.ResourceEstimate;
import capacitylab.experiment.execution.RunsFailedException;
import capacitylab.experiment.slurm.SlurmSubmitter;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.run.RunResult;
import capacitylab.run.TrainingSchedule;
import capacitylab.settings.RunSettings;
import capacitylab.training.TrainingControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StudyTest {
    @TempDir
    Path directory;

    private ExperimentSnapshot readSnapshot(String name) {
        return new ExperimentSnapshotReader(new ExperimentDirectory(directory.resolve(name))).readSnapshot();
    }

    @Test
    void noiseSweepPresetsHaveExpectedRunCounts() {
        assertThat(Experiment.load("noise-sweep-quick").expandRuns()).hasSize(60);
        assertThat(Experiment.load("noise-sweep").expandRuns()).hasSize((25 + 11) * 2 * 3 * 4);
    }

    @Test
    void smallDataSetKeepsScheduleOfFullDataSet() {
        RunSettings small = Experiment.load("capacity").expandRuns().getLast();
        assertThat(small.getImagesPerClass()).isEqualTo(100);
        assertThat(new TrainingSchedule(small, small.buildGraph(10)).getStepCount())
                .isCloseTo(39_100, within(4));
        assertThat(small.getDecayInterval()).isEqualTo(391);
        assertThat(Experiment.load("noise-sweep").expandRuns())
                .contains(Experiment.load("capacity").expandRuns().getFirst());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            capacity-quick   | level=0.1        | a setting of the robustness study only
            capacity-quick   | epochs=1,2       | one value each
            capacity-quick   | sameSteps=maybe  | true or false
            robustness-quick | level=2          | level must be from 0 to 1
            robustness-quick | interval=a,b     | must have exactly one value
            finder-quick     | sigma=0          | a value greater than 0
            """)
    void invalidOptionIsRejectedWithCause(String preset, String assignment, String expectedMessage) {
        assertThatThrownBy(
                        () -> Experiment.load(preset).withAssignment(assignment).expandRuns())
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Nested
    class RobustnessStudy {
        private static final Experiment STUDY = createTinyStudy(StudyType.ROBUSTNESS)
                .withAssignments(List.of("degradation=uniform,low-pass", "level=0,0.5", "blur=2"));

        private static Path referenceDirectory;

        private final AtomicInteger trainingEventCount = new AtomicInteger();

        @BeforeAll
        static void trainOnce(@TempDir Path root) {
            referenceDirectory = root;
            trainExperiment(STUDY, root);
        }

        @Test
        void eachDegradationIsTestedOnAllTestImages() {
            assertThat(new ExperimentDirectory(referenceDirectory)
                            .readResults()
                            .getFirst()
                            .record()
                            .getPerturbationResults())
                    .extracting(result -> result.score().images())
                    .containsExactly(2000, 2000, 2000);
        }

        @Test
        void reusedRunsGiveSameResultsWithoutTraining() {
            trainExperiment(Fixtures.createTinyExperiment().withAssignment("seed=1,2"), directory.resolve("earlier"));
            new ExperimentRunner(
                            EngineBackend.createCpuBackend(),
                            new TrainingControl(),
                            (_, _) -> trainingEventCount.incrementAndGet(),
                            List.of(new ExperimentDirectory(directory.resolve("earlier"))))
                    .runExperiment(STUDY, new SyntheticDataSet(), new ExperimentDirectory(directory.resolve("reused")));
            assertThat(trainingEventCount).hasValue(0);
            assertThat(Fixtures.readRunDigests(directory.resolve("reused")))
                    .isEqualTo(Fixtures.readRunDigests(referenceDirectory));
        }

        @Test
        void addedLevelIsTestedWithoutTraining() throws IOException {
            PathUtils.copyDirectory(referenceDirectory, directory);
            List<RunResult> results = trainExperiment(
                    STUDY.withAssignment("blur=2, 4"),
                    directory,
                    new TrainingControl(),
                    (_, _) -> trainingEventCount.incrementAndGet());
            assertThat(trainingEventCount).hasValue(0);
            assertThat(results.getFirst().record().getPerturbationResults()).hasSize(4);
        }
    }

    @Test
    void memorisedImagesAreNotRecognisedWhenFullyReplaced() {
        trainExperiment(
                createTinyStudy(StudyType.PERTURBED)
                        .withAssignments(List.of(
                                "network=classroom",
                                "condition=random-pixels",
                                "sigma=0",
                                "epochs=12",
                                "replaced=0, 1")),
                directory.resolve("out"));
        MetricSeries series = new ResultAggregator(readSnapshot("out"))
                .aggregateByLevel(Optional.empty())
                .getFirst();
        assertThat(series.findMeanAt(0)).hasValue(1);
        assertThat(series.findMeanAt(1).orElseThrow()).isLessThan(0.25);
    }

    @Test
    void summaryRowMatchesFullMetricsRow() {
        List<RunResult> fullResults = trainExperiment(Fixtures.createTinyExperiment(), directory.resolve("out"));
        assertThat(readSnapshot("out").listResults().getFirst().metricsRecords())
                .hasSize(1);
        assertThat(ResultTables.buildRunTable(readSnapshot("out").listResults()))
                .isEqualTo(ResultTables.buildRunTable(fullResults));
    }

    @Test
    void failedRunIsReportedAndRetriedOnResume() throws IOException {
        Experiment study = createTinyStudy(StudyType.NOISE_SWEEP).withAssignment("seed=1,2");
        var trainingControl = new TrainingControl();
        String firstRunId = trainExperiment(
                        study, directory.resolve("out"), trainingControl, (_, _) -> trainingControl.requestStop())
                .getFirst()
                .record()
                .computeId();
        Path weightsFile =
                Files.writeString(directory.resolve("out/runs/" + firstRunId + "/weights.safetensors"), "damaged");

        assertThatThrownBy(() -> trainExperiment(study, directory.resolve("out")))
                .isInstanceOf(RunsFailedException.class)
                .hasMessageContaining("is damaged");
        assertThat(readSnapshot("out").formatSummary()).isEqualTo("1 of 2 runs done; 1 failed");
        assertThat(new ResultAggregator(readSnapshot("out"))
                        .aggregateBySigma()
                        .getFirst()
                        .points()
                        .getFirst()
                        .values())
                .hasSize(1);

        Files.delete(weightsFile);
        assertThat(trainExperiment(study, directory.resolve("out"))).allMatch(RunResult::isIncludedInAnalysis);
    }

    @Test
    void truncatedRunRecordIsCountedAsUnreadable() throws IOException {
        String id = trainExperiment(
                        Fixtures.createTinyExperiment().withAssignment("seed=1,2"), directory.resolve("out"))
                .getFirst()
                .record()
                .computeId();
        Files.writeString(directory.resolve("out/runs/" + id + "/run.json"), "{\"format\": 1, \"sett");
        assertThat(readSnapshot("out").formatSummary()).isEqualTo("1 of 2 runs done; 1 unreadable");
    }

    @Test
    void unstartedStudyIsNotOverwritten() {
        var experimentDirectory = new ExperimentDirectory(directory);
        Experiment unstarted = createTinyStudy(StudyType.NOISE_SWEEP);
        experimentDirectory.create(unstarted);
        for (Experiment other : List.of(unstarted.withAssignment("seed=2"), createTinyStudy(StudyType.BOTTLENECK))) {
            assertThatThrownBy(() -> trainExperiment(other, directory)).hasMessageContaining("another experiment");
        }
        assertThat(experimentDirectory.readExperiment().expandRuns()).isEqualTo(unstarted.expandRuns());
    }

    @Test
    void diskEstimateIsCloseToActualSize() {
        Experiment study = createTinyStudy(StudyType.NOISE_SWEEP).withAssignment("network=classroom");
        trainExperiment(study, directory);
        long estimatedBytes = ResourceEstimate.compute(study, ExperimentDataSets.of(new SyntheticDataSet()))
                .diskBytes();
        assertThat(FileUtils.sizeOfDirectory(directory.toFile())).isBetween(9 * estimatedBytes / 10, estimatedBytes);
    }

    @Test
    void studyLargerThanFreeDiskSpaceIsRefused() {
        assertThatThrownBy(() -> ResourceEstimate.requireDiskSpace(1L << 60, directory.resolve("a/b")))
                .hasMessageContaining("Free some disk space");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.07, 0.3, 0.61, 1.9, 7})
    void searchReachesToleranceInFewRuns(double thresholdSigma) {
        Experiment finder = createTinyStudy(StudyType.FINDER).withAssignments(List.of("sigma=0.6", "tolerance=0.05"));
        Function<RunSettings, Optional<RunResult>> findResult = run -> Optional.of(FakeRunResults.createResult(
                run, 0.1 + 0.9 / (1 + Math.pow(run.getSigma() / thresholdSigma, 6))));
        List<RunSettings> runs = NoiseThresholdSearch.replayAll(finder, finder.expandRuns(), findResult)
                .getFirst()
                .runs();
        var snapshot = new ExperimentSnapshot(
                finder,
                runs.stream()
                        .map(run -> new ExperimentSnapshot.RunEntry(run, findResult.apply(run)))
                        .toList(),
                List.of());
        assertThat(new ResultAggregator(snapshot)
                        .computeThresholds()
                        .getFirst()
                        .findMeanAt(10)
                        .orElseThrow())
                .isCloseTo(thresholdSigma, withinPercentage(1));
        assertThat(runs).hasSizeLessThanOrEqualTo(11);
    }

    @Test
    void searchStopsIfNoiselessRunIsAtChance() {
        Experiment finder = createTinyStudy(StudyType.FINDER);
        assertThat(NoiseThresholdSearch.replayAll(
                                finder, finder.expandRuns(), run -> Optional.of(FakeRunResults.createResult(run, 0.12)))
                        .getFirst()
                        .runs())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"90, 90", "2:30, 3", "4:00:00, 240", "2-00, 2880", "1-2:03, 1563", "1-0:0:1, 1441"})
    void timeLimitIsParsedLikeSbatch(String time, int expectedMinutes) {
        assertThat(SlurmSubmitter.parseMinutes(time)).isEqualTo(expectedMinutes);
    }
}
