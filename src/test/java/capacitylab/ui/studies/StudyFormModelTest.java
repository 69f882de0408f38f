package capacitylab.ui.studies;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.lesson.Lesson;
import capacitylab.lesson.LessonStep;
import capacitylab.network.Activation;
import capacitylab.settings.RunSettings;
import capacitylab.ui.state.ModelTest;
import capacitylab.ui.state.SubsetModel;
import capacitylab.ui.state.TrainingService;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StudyFormModelTest extends ModelTest {
    private static final Experiment STORED_STUDY =
            Fixtures.createTinyStudy(StudyType.CAPACITY).withName("stored");

    private StudyQueueModel queue;
    private StudyFormModel model;

    @BeforeEach
    void createModels() {
        loadBuiltInDataSet();
        // While the queue is suspended, the form starts no worker to measure throughput.
        queue = new StudyQueueModel(home, notifications, new SimpleBooleanProperty(true));
        model = createForm();
        model.studyType.set(Optional.of(StudyType.NOISE_SWEEP));
    }

    @Test
    void formStartsWithCustomSweep() {
        model = createForm();
        assertThat(model.baseExperiment.get().study()).isEmpty();
    }

    @Test
    void editedFieldsChangeSweep() {
        assertThat(waitForRuns()).hasSize(60);
        model.textProperty("sigma").set("0, 1");
        model.textProperty("activation").set("relu");
        assertThat(waitForRuns()).hasSize(12).extracting(RunSettings::getSigma).containsOnly(0.0, 1.0);
    }

    @Test
    void ambiguousDecimalCommaIsRejected() {
        model.textProperty("sigma").set("0,5");
        waitUntil(() -> !model.validation.get().error().isEmpty());
        assertThat(model.validation.get().fieldErrors().get("sigma")).contains("decimals take a point");
    }

    @Test
    void errorAboutDataIsShownAtItsField() {
        model.textProperty("imagesPerClass").set("999999");
        waitUntil(() -> !model.validation.get().error().isEmpty());
        assertThat(model.validation.get().fieldErrors().get("imagesPerClass")).endsWith("Lower Images per class");
    }

    @Test
    void choosingStudyShowsItsSettings() {
        openStoredStudy();
        assertThat(waitForRuns()).isEqualTo(STORED_STUDY.expandRuns());
        assertThat(model.studyType.get()).hasValue(StudyType.CAPACITY);
    }

    @Test
    void undoRestoresEditsThatChosenStudyReplaced() {
        model.textProperty("seed").set("7");
        openStoredStudy();
        notifications.undoMessage();
        assertThat(waitForRuns()).hasSize(30).extracting(RunSettings::getSeed).containsOnly(7L);
    }

    @Test
    void addedSeedsExtendChosenStudy() {
        openStoredStudy();
        model.textProperty("seed").set("1 to 3");
        waitForRuns();
        assertThat(model.validation
                        .get()
                        .extension()
                        .orElseThrow()
                        .addedResources()
                        .runCount())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"seed, 2", "epochs, 4", "weights, objects"})
    void replacedValueStartsNewStudy(String key, String text) {
        openStoredStudy();
        model.textProperty(key).set(text);
        waitForRuns();
        assertThat(model.validation.get().extension()).isEmpty();
    }

    @Test
    void checkListTogglesValueOfSweep() {
        var options = List.of(new SubsetModel.Option("relu", "ReLU"), new SubsetModel.Option("sigmoid", "Sigmoid"));
        new CheckListModel(model.textProperty("activation"), new SimpleObjectProperty<>(options), name -> name)
                .toggleOption("relu");
        assertThat(waitForRuns()).extracting(RunSettings::getActivation).containsOnly(Activation.SIGMOID);
    }

    @Test
    void savedNetworkIsResolvedByName() {
        savedNetworks.networks.add(Fixtures.TINY_NETWORK);
        model.textProperty("network").set("tiny");
        assertThat(waitForRuns()).extracting(RunSettings::getNetwork).containsOnly(Fixtures.TINY_NETWORK);
    }

    @Test
    void editsAreRestoredAfterRestart() {
        model.textProperty("seed").set("4, 5, 6");
        reopenInputStore();
        model = createForm();
        assertThat(waitForRuns()).extracting(RunSettings::getSeed).containsOnly(4L, 5L, 6L);
    }

    @Test
    void formReproducesRunsOfEveryLessonStep() {
        var adapter = new StudiesLessonAdapter(data, notifications, inputStore, model, queue);
        assertThat(Lesson.PRESETS.presetNames().stream().flatMap(name -> Lesson.PRESETS.load(name).steps().stream()))
                .filteredOn(step -> step.getTargetView() == LessonStep.TargetView.STUDIES)
                .isNotEmpty()
                .allSatisfy(step -> {
                    adapter.prepareStep(step);
                    assertThat(waitForRuns()).isEqualTo(step.createExperiment().expandRuns());
                });
    }

    @Test
    void leavingLessonRestoresUserStudy() {
        new StudiesLessonAdapter(data, notifications, inputStore, model, queue)
                .prepareStep(Lesson.PRESETS.load("robustness").steps().getFirst());
        assertThat(model.name.get()).isEqualTo("lesson");
        inputStore.restoreSuspended();
        assertThat(model.name.get()).isEqualTo("noise-sweep-quick");
    }

    private void openStoredStudy() {
        var directory = new ExperimentDirectory(home.root().resolve("stored"));
        directory.create(STORED_STUDY);
        queue.openStudy(directory.path(), () -> {});
        waitUntil(() -> model.name.get().equals("stored"));
    }

    private StudyFormModel createForm() {
        return new StudyFormModel(data, savedNetworks, new TrainingService(home), notifications, inputStore, queue);
    }

    /// Waits until the form is valid, and returns the runs that Start would queue.
    private List<RunSettings> waitForRuns() {
        waitUntil(() -> model.validation.get().estimate().isPresent()
                || !model.validation.get().error().isEmpty());
        assertThat(model.validation.get().error()).isEmpty();
        return model.validation.get().emptySnapshot().orElseThrow().experiment().expandRuns();
    }
}
