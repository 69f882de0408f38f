package capacitylab.ui.bench;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.Condition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.lesson.Lesson;
import capacitylab.lesson.LessonStep;
import capacitylab.lesson.StepResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.Settings;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.ModelTest;
import capacitylab.ui.state.RunGroup;
import capacitylab.ui.state.RunRow;
import capacitylab.ui.state.TrainingService;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.util.Subscription;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Tests the Bench's models. Those tagged slow train a tiny network in a worker process.
class BenchModelTest extends ModelTest {
    private TrainingService worker;
    private BenchModel bench;
    private BenchLessonAdapter lessonAdapter;

    @BeforeEach
    void createModels() {
        worker = new TrainingService(home);
        var history = new HistoryModel(home, notifications);
        bench = new BenchModel(
                createRunSettingsModel(),
                history,
                data,
                worker,
                notifications,
                inputStore,
                new SimpleBooleanProperty());
        lessonAdapter = new BenchLessonAdapter(bench, notifications, inputStore);
        history.loadRunGroups();
        loadBuiltInDataSet();
        waitUntil(history.loaded::get);
    }

    @AfterEach
    void stopWorker() {
        bench.training.stopAndRun(() -> {});
        waitUntil(() -> !bench.training.busy.get());
        worker.shutDown();
    }

    @Test
    void engineSummaryOmitsDetails() {
        assertThat(TrainingModel.summariseEngine("cpu, 2 cores, 256-bit vectors"))
                .isEqualTo("CPU, 2 cores");
    }

    @Test
    void missingDataSetBlocksTraining() {
        assertThat(bench.trainDisabledProperty().get()).isFalse();
        data.source.set(DataSetRepository.CIFAR_10);
        waitUntil(() -> !data.openTask.running.get());
        assertThat(bench.validationError.get()).contains("not on this computer");
        assertThat(bench.trainDisabledProperty().get()).isTrue();
    }

    @Test
    void controlsReproduceRunsOfEveryLessonStep() {
        assertThat(Lesson.PRESETS.presetNames().stream().flatMap(name -> Lesson.PRESETS.load(name).steps().stream()))
                .filteredOn(step -> step.getTargetView() == LessonStep.TargetView.BENCH)
                .isNotEmpty()
                .allSatisfy(step -> {
                    lessonAdapter.prepareStep(step);
                    assertThat(bench.createExperiment().expandRuns())
                            .containsExactlyInAnyOrderElementsOf(
                                    step.createExperiment().expandRuns());
                });
    }

    @Test
    void leavingLessonRestoresUserSettings() {
        bench.showSettings(Fixtures.createTinyExperiment());
        Experiment expected = bench.createExperiment();
        lessonAdapter.prepareStep(Lesson.PRESETS.load("noise").steps().getFirst());
        leaveLesson();
        assertThat(bench.createExperiment()).isEqualTo(expected);
    }

    @Tag("slow")
    @Test
    void noiseChangeDuringTrainingSkipsNoiseFreeRun() {
        RunGroup runGroup = startLongTraining();
        bench.settingsModel.setNoise(1.2);
        waitUntil(() -> runGroup.rows().getLast().getCurrentSigma() == 1.2);
        bench.training.stopTraining();
        waitUntil(() -> !bench.training.busy.get());
        assertThat(runGroup.directory().readResults())
                .extracting(run ->
                        List.of(run.getSettings().getSigma(), run.record().getCurrentSigma()))
                .containsExactlyInAnyOrder(List.of(0.0, 0.0), List.of(0.3, 1.2));
        assertThat(runGroup.rows().getLast().titleProperty().getValue())
                .startsWith("1  Natural, σ = 1.2 (initially 0.3), tiny (arch-");
    }

    @Tag("slow")
    @Test
    void learningOrderOfFinishedRunShowsTaughtLabels() {
        bench.showSettings(Fixtures.createTinyExperiment()
                .withAssignments(List.of("condition=shuffled-labels", "classes=boat+duck", "imagesPerClass=4")));
        bench.learningOrder.visible.set(true);
        bench.startTraining();
        waitUntil(() -> bench.learningOrder.order.get().isPresent());
        List<LabelledThumbnail> taughtImages = bench.previews.getThumbnails(Condition.SHUFFLED_LABELS, 8);
        assertThat(bench.learningOrder.order.get().orElseThrow().groups())
                .flatExtracting(LearningOrder.Group::examples)
                .hasSizeGreaterThanOrEqualTo(8)
                .allSatisfy(example -> assertThat(taughtImages)
                        .usingRecursiveFieldByFieldElementComparator()
                        .contains(example.thumbnail()));
    }

    @Tag("slow")
    @Test
    void leavingLessonResumesUserRuns() {
        RunGroup userGroup = startLongTraining();
        lessonAdapter.prepareStep(Lesson.PRESETS.load("noise").steps().getFirst());
        assertThat(bench.training.phase.get()).isEqualTo(TrainingModel.Phase.TRAINING);
        bench.settingsModel.loadSettings(Fixtures.createTinyExperiment());
        lessonAdapter.runStep(_ -> {});
        waitUntil(() -> bench.training
                .getActiveGroup()
                .filter(group -> !group.equals(userGroup))
                .isPresent());
        leaveLesson();
        waitUntil(() -> bench.training.getActiveGroup().equals(Optional.of(userGroup)) && isRunning(userGroup));
        assertThat(userGroup.rows()).extracting(RunRow::getCurrentSigma).containsExactly(0.0, 0.3);
    }

    @Tag("slow")
    @Test
    void stoppedLessonStepCompletesAfterResume() {
        var states = new ArrayList<StepResult.State>();
        lessonAdapter.prepareStep(Lesson.PRESETS.load("noise").steps().getFirst());
        bench.settingsModel.loadSettings(Fixtures.createTinyExperiment().withSetting(Settings.EPOCHS, 80));
        // Stop is requested at the first update, long before the run can finish.
        Subscription stopAtFirstUpdate = bench.training.progress.subscribe((_, _) -> bench.training.stopTraining());
        lessonAdapter.runStep(result -> states.add(result.state()));
        waitUntil(() -> !states.isEmpty());
        stopAtFirstUpdate.unsubscribe();
        bench.resumeSelectedGroup();
        waitUntil(() -> !bench.training.busy.get());
        assertThat(states)
                .containsExactly(StepResult.State.INCOMPLETE, StepResult.State.RUNNING, StepResult.State.COMPLETE);
    }

    /// Starts a noise-free run and one with σ = 0.3, and returns their group once both are running.
    private RunGroup startLongTraining() {
        bench.showSettings(Fixtures.createTinyExperiment().withSetting(Settings.EPOCHS, 100_000));
        bench.settingsModel.alsoWithoutNoise.set(true);
        bench.startTraining();
        RunGroup runGroup = bench.training.getActiveGroup().orElseThrow();
        waitUntil(() -> isRunning(runGroup));
        return runGroup;
    }

    private void leaveLesson() {
        inputStore.restoreSuspended();
        lessonAdapter.finishLesson();
    }

    private static boolean isRunning(RunGroup runGroup) {
        return runGroup.rows().stream()
                .allMatch(row -> row.result
                        .get()
                        .filter(run -> run.record().status() == RunStatus.RUNNING)
                        .isPresent());
    }
}
