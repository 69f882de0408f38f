package capacitylab.ui.bench;

import capacitylab.data.ClassSelection;
import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.format.TextFormats;
import capacitylab.settings.Settings;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.RunGroup;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.TrainingService;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.binding.BooleanExpression;
import javafx.beans.binding.StringBinding;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;

/// The root model of the Bench view. It implements the actions that involve the settings, the history and training
/// together.
public final class BenchModel {
    static final String SHOW_OTHERS_KEY = "bench.showOthers";

    final RunSettingsModel settingsModel;
    final PreviewModel previews;
    final HistoryModel history;
    final LearningOrderModel learningOrder;

    /// The reason why training cannot start; empty if it can.
    final StringBinding validationError;

    /// Whether the controls show a lesson's settings while the user's run group is training.
    final BooleanProperty controlsDetached = new SimpleBooleanProperty();

    final TrainingModel training;
    private final DataSetSelectionModel data;

    /// Creates the model, and restores its stored inputs.
    ///
    /// @param trainingSuspended true during a participant's trials, when nothing may train
    public BenchModel(
            RunSettingsModel settingsModel,
            HistoryModel history,
            DataSetSelectionModel data,
            TrainingService worker,
            NotificationModel notifications,
            InputStore inputStore,
            ObservableValue<Boolean> trainingSuspended) {
        this.settingsModel = settingsModel;
        this.history = history;
        this.data = data;
        previews = new PreviewModel(data, settingsModel, notifications);
        learningOrder = new LearningOrderModel(history, data.getRepository());

        training = new TrainingModel(worker, history, notifications);
        new IntegrityModel(history, training.busy, notifications).watchSelection();
        validationError = Bindings.createStringBinding(
                this::findValidationError,
                settingsModel.validationError,
                settingsModel.settings,
                settingsModel.pretraining.weightsMissing,
                data.dataSet,
                data.status);
        trainingSuspended.subscribe((_, suspended) -> training.setSuspended(suspended));
        settingsModel.sigma.subscribe((_, sigma) -> {
            if (!settingsModel.isUpdating() && !controlsDetached.get()) {
                training.setNoise(sigma.doubleValue());
            }
        });
        inputStore.bind(SHOW_OTHERS_KEY, history.showOthers);
        inputStore.bind("bench.degradation", previews.degradation);
        inputStore.bind("bench.degradationStrength", previews.strength);
    }

    /// Returns whether a run group is training, paused or stopping.
    public BooleanExpression busyProperty() {
        return training.busy;
    }

    /// Returns a summary of the engine, followed by its throughput during training.
    public ObservableValue<String> engineStatusProperty() {
        return training.engineStatusProperty();
    }

    /// Returns the engine and its device in full; empty while no engine is ready.
    public ObservableValue<String> engineDetailsProperty() {
        return training.engineDetails;
    }

    /// Returns a binding that is true while runs are training or training cannot start.
    public BooleanBinding trainDisabledProperty() {
        return training.busy.or(trainingBlockedProperty());
    }

    /// Returns whether anything but a run in progress prevents training.
    BooleanBinding trainingBlockedProperty() {
        return history.loaded.not().or(validationError.isNotEmpty());
    }

    /// Returns how many images the next run trains on, or the data set's status if it cannot supply them.
    ObservableValue<String> dataStatusProperty() {
        return Bindings.createStringBinding(
                () -> {
                    int imagesPerClass = settingsModel.settings.get().getImagesPerClass();
                    return data.dataSet
                            .get()
                            .filter(dataSet -> findSubsetError(dataSet).isEmpty())
                            .map(dataSet -> "Trains on %s of %s training images"
                                    .formatted(
                                            TextFormats.formatCount((long) imagesPerClass
                                                    * getClasses()
                                                            .countClasses(dataSet.getClassNames()
                                                                    .size())),
                                            TextFormats.formatCount(dataSet.getLabels(DataSplit.TRAINING).length)))
                            .orElse(data.status.get());
                },
                settingsModel.settings,
                data.dataSet,
                data.status);
    }

    Experiment createExperiment() {
        return settingsModel.createExperiment(data.source.get());
    }

    /// Creates a run group from the current settings, and starts training it.
    public void startTraining() {
        training.startTraining(history.addRunGroup(createExperiment()), settingsModel.engine.get());
    }

    /// Stops any training, clears the chart and sets the controls. Earlier runs stay in the list.
    public void resetTo(Experiment experiment) {
        training.stopAndRun(() -> {});
        showSettings(experiment);
    }

    /// Clears the chart and sets the controls, without affecting a run in progress.
    public void showSettings(Experiment experiment) {
        history.selectedRun.set(Optional.empty());
        data.source.set(experiment.data());
        settingsModel.loadSettings(experiment);
    }

    /// Resumes the selected run group. Its settings are loaded first, so that the noise slider shows the σ in use.
    void resumeSelectedGroup() {
        history.selectedGroup.getValue().ifPresent(runGroup -> {
            loadSettingsFrom(runGroup);
            training.startTraining(runGroup, settingsModel.engine.get());
        });
    }

    void loadSettingsFrom(RunGroup runGroup) {
        data.source.set(runGroup.experiment().data());
        settingsModel.loadSettings(runGroup.experiment());
        settingsModel.sigma.set(runGroup.rows().getLast().getCurrentSigma());
    }

    private String findValidationError() {
        if (!settingsModel.validationError.get().isEmpty()) {
            return settingsModel.validationError.get();
        }
        if (settingsModel.pretraining.weightsMissing.get()) {
            return "Download the ImageNet weights under Pre-training";
        }
        return data.dataSet.get().map(this::findSubsetError).orElse(data.status.get());
    }

    private ClassSelection getClasses() {
        return settingsModel.settings.get().get(Settings.CLASSES);
    }

    /// Returns why `dataSet` cannot supply the selected classes and images per class, or empty text if it can.
    private String findSubsetError(DataSet dataSet) {
        try {
            getClasses()
                    .applyTo(dataSet)
                    .requireImagesPerClass(settingsModel.settings.get().getImagesPerClass());
            return "";
        } catch (UserFacingException e) {
            return UserFacingException.describeError(e);
        }
    }
}
