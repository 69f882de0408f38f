package capacitylab.ui.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.Condition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.model.WeightsSource;
import capacitylab.network.Activation;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.Operation;
import capacitylab.network.Optimizer;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.settings.WeightInitialisation;
import java.util.List;
import javafx.beans.property.SimpleDoubleProperty;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunSettingsModelTest extends ModelTest {
    private RunSettingsModel model;

    @BeforeEach
    void createModel() {
        model = createRunSettingsModel();
    }

    @Test
    void invalidFieldIsReportedUntilCorrected() {
        model.textProperty(Settings.EPOCHS).set("many");
        assertThat(model.validationError.get()).startsWith("Epochs must be an integer");
        model.textProperty(Settings.EPOCHS).set("7");
        assertThat(model.validationError.get()).isEmpty();
    }

    @Test
    void emptySelectionOfConditionsIsReported() {
        model.conditions.clear();
        assertThat(model.validationError.get()).isEqualTo("Select at least one condition");
    }

    @Test
    void experimentHasNoisyAndNoiseFreeRunOfEachCondition() {
        model.conditions.remove(Condition.SHUFFLED_LABELS);
        model.setNoise(0.304);
        assertThat(model.createExperiment(DataSetRepository.BUILT_IN).expandRuns())
                .extracting(run -> run.getCondition().getKeyword() + " " + run.getSigma())
                .containsExactlyInAnyOrder("natural 0.0", "natural 0.3", "random-pixels 0.0", "random-pixels 0.3");
    }

    @Test
    void changeOfActivationRescalesNoise() {
        model.setNoise(0.6);
        model.activation.set(Activation.SIGMOID);
        assertThat(model.sigma.get()).isEqualTo(0.1);
    }

    @Test
    void optionalSettingsAreRestoredAfterRestart() {
        model.loadSettings(createExperimentWithOptions());
        reopenInputStore();
        assertThat(createRunSettingsModel()
                        .createExperiment(DataSetRepository.BUILT_IN)
                        .expandRuns())
                .isEqualTo(createExperimentWithOptions().expandRuns());
    }

    @Test
    void presetResetsOptionalSettings() {
        model.loadSettings(createExperimentWithOptions());
        model.loadSettings(Experiment.load("classroom"));
        assertThat(model.createExperiment(DataSetRepository.BUILT_IN).expandRuns())
                .containsExactlyInAnyOrderElementsOf(
                        Experiment.load("classroom").expandRuns());
    }

    @Test
    void runOptionsListOnlyNonDefaultSettings() {
        RunSettings run = model.settings.get();
        assertThat(RunRow.describeOptions(run)).isEmpty();
        assertThat(RunRow.describeOptions(run.with(Settings.INPUT_NOISE, 1.3).with(Settings.OPTIMIZER, Optimizer.ADAM)))
                .isEqualTo("input noise 1.3, Adam");
    }

    @Test
    void invalidMomentumIsIgnoredWithAdam() {
        model.textProperty(Settings.MOMENTUM).set("high");
        model.textProperty(Settings.OPTIMIZER).set("adam");
        assertThat(model.inapplicableProperty(Settings.MOMENTUM).getValue()).isTrue();
        assertThat(model.validationError.get()).isEmpty();
    }

    @Test
    void diagramHasNoiseInSelectedLayersOnly() {
        model.noiseLayers.toggleOption("5");
        model.noiseLayers.toggleOption("1");
        assertThat(model.partialGraph.get().graph().nodes())
                .filteredOn(node -> node.operation() instanceof Operation.Noise)
                .extracting(node -> node.layerIndex() + 1)
                .containsExactly(1, 5);
    }

    @Test
    void loadedRangeOfLayersKeepsThoseWithNoise() {
        model.loadSettings(Experiment.load("classroom").withAssignment("noiseLayers=1-4"));
        assertThat(model.settings.get().get(Settings.NOISE_LAYERS).numbers()).containsExactly(1, 3);
    }

    @Test
    void removingLayerSelectsAllNoiseLayers() {
        model.noiseLayers.toggleOption("3");
        NetworkDefinition network = model.network.get();
        model.network.set(network.withNameAndLayers("shorter", network.layers().subList(2, 7)));
        assertThat(model.settings.get().isDefault(Settings.NOISE_LAYERS)).isTrue();
    }

    @Test
    void selectionOfOneClassIsReportedUntilSecondIsAdded() {
        loadBuiltInDataSet();
        model.classes.toggleOption("duck");
        assertThat(model.validationError.get()).isEqualTo("Select at least two classes");
        model.classes.toggleOption("boat");
        assertThat(model.validationError.get()).isEmpty();
        assertThat(model.partialGraph.get().graph().getOutputNode().shape().channels())
                .isEqualTo(2);
    }

    @Test
    void dataSetWithoutSelectedClassesSelectsAll() {
        model.textProperty(Settings.CLASSES).set("deer+truck");
        loadBuiltInDataSet();
        assertThat(model.settings.get().isDefault(Settings.CLASSES)).isTrue();
    }

    @Test
    void presetSelectsItsDataSet() {
        model.preset.set("small-alexnet");
        assertThat(data.source.get()).isEqualTo("cifar10");
    }

    @Test
    void invalidInputsAreRestoredAfterRestart() {
        model.textProperty(Settings.EPOCHS).set("many");
        reopenInputStore();
        assertThat(createRunSettingsModel().validationError.get()).startsWith("Epochs must be an integer");
    }

    @Test
    void validationContinuesAfterFailedUpdate() {
        model.sigma.bind(new SimpleDoubleProperty());
        assertThatThrownBy(() -> model.loadSettings(Fixtures.createTinyExperiment()))
                .hasMessageContaining("bound value");
        model.textProperty(Settings.EPOCHS).set("many");
        assertThat(model.validationError.get()).startsWith("Epochs must be an integer");
    }

    @Test
    void pretrainedWeightsAddTransferHeadAndInitialisations() {
        NetworkDefinition expectedNetwork = model.network.get().withTransferHead();
        model.pretraining.selectSource(WeightsSource.OBJECTS);
        waitUntil(() -> !model.pretraining.loadTask.running.get());
        assertThat(model.network.get()).isEqualTo(expectedNetwork);
        assertThat(model.createExperiment(DataSetRepository.BUILT_IN).expandRuns())
                .extracting(RunSettings::getInitialisation)
                .containsOnly(WeightInitialisation.values());
    }

    @Test
    void selectingNoWeightsCancelsPendingLoad() {
        model.pretraining.selectSource(WeightsSource.OBJECTS);
        model.pretraining.selectSource(PretrainingModel.NONE);
        waitUntil(() -> !model.pretraining.loadTask.running.get());
        assertThat(model.pretraining.source.get()).isEqualTo(PretrainingModel.NONE);
    }

    private static Experiment createExperimentWithOptions() {
        return Experiment.load("classroom")
                .withAssignments(List.of(
                        "condition=natural",
                        "sigma=0.3",
                        "activationCeiling=2",
                        "noiseType=poisson",
                        "noisePhase=training",
                        "noiseLayers=1+3",
                        "inputNoise=1.3",
                        "inputBlur=1.5",
                        "weightDecay=0.05",
                        "optimizer=adam",
                        "augmentation=shift-flip",
                        "decayEvery=7",
                        "inverseTimeDecay=0.01",
                        "classes=boat+duck"));
    }
}
