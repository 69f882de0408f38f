package capacitylab.ui.studies;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.network.NetworkDefinition;
import capacitylab.settings.Settings;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.SavedNetworksModel;
import capacitylab.ui.state.TrainingService;
import capacitylab.ui.state.UpdateGuard;
import capacitylab.worker.WorkerRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.ObservableList;
import javafx.util.Duration;

/// Holds the study that Start will queue: a preset, a listed study or an opened experiment, with the user's edits and
/// a resource estimate.
public final class StudyFormModel {
    static final String INPUT_KEY = "study";
    private static final String CUSTOM_SWEEP_NAME = "custom-sweep";

    enum Scale {
        QUICK,
        PAPER
    }

    /// The values of the form's controls, which need not be valid.
    private record Inputs(
            Scale scale, EngineType engine, String name, Experiment base, Map<String, String> fieldTexts) {}

    /// Empty for a custom sweep.
    final ObjectProperty<Optional<StudyType>> studyType = new SimpleObjectProperty<>(Optional.empty());

    final ObjectProperty<Scale> scale = new SimpleObjectProperty<>(Scale.QUICK);
    final ObjectProperty<EngineType> engine = new SimpleObjectProperty<>(EngineType.AUTO);
    final StringProperty name = new SimpleStringProperty("");

    /// The experiment from which the fields were filled. It is set after them.
    final ObjectProperty<Experiment> baseExperiment = new SimpleObjectProperty<>();

    /// The result for the current fields, which has no estimate and no error while it is being computed.
    final ObjectProperty<StudyValidator.Result> validation =
            new SimpleObjectProperty<>(StudyValidator.Result.createIncomplete(Optional.empty(), ""));

    /// The latest result that was computed. The form shows this one, so that its texts do not flicker.
    final ObjectProperty<StudyValidator.Result> completedValidation = new SimpleObjectProperty<>(validation.get());

    final DoubleProperty costPerSecond;
    final ObservableList<NetworkDefinition> savedNetworks;
    private final Map<String, StringProperty> textsByKey = new HashMap<>();
    private final DataSetSelectionModel data;
    private final TrainingService worker;
    private final NotificationModel notifications;
    private final StudyQueueModel queue;
    private final BackgroundExecutor validationExecutor;
    private final BackgroundExecutor readExecutor;
    private final PauseTransition debounceTimer = new PauseTransition(Duration.millis(500));
    private final UpdateGuard updateGuard = new UpdateGuard();
    private List<Object> lastMeasuredConfig = List.of();

    /// The fields' texts when they were last filled or started.
    private Map<String, String> uneditedTexts = Map.of();

    public StudyFormModel(
            DataSetSelectionModel data,
            SavedNetworksModel savedNetworks,
            TrainingService worker,
            NotificationModel notifications,
            InputStore inputStore,
            StudyQueueModel queue) {
        this.data = data;
        this.savedNetworks = savedNetworks.networks;
        this.worker = worker;
        this.notifications = notifications;
        this.queue = queue;
        validationExecutor = new BackgroundExecutor(error -> completeValidation(
                StudyValidator.Result.createIncomplete(Optional.empty(), UserFacingException.describeError(error))));
        readExecutor = new BackgroundExecutor(notifications::showError);
        costPerSecond = worker.costPerSecond;
        debounceTimer.setOnFinished(_ -> measureThroughputIfNeeded());
        Stream.of(queue.suspended, queue.active)
                .forEach(queueState -> queueState.subscribe((_, _) -> debounceTimer.playFromStart()));
        Stream.of(studyType, scale).forEach(choice -> choice.subscribe((_, _) -> applyPreset()));
        Stream.<ObservableValue<?>>of(data.dataSet, data.status, name, engine, queue.selected)
                .forEach(input -> input.subscribe((_, _) -> validateForm()));
        this.savedNetworks.subscribe(this::validateForm);
        fillFields(loadPreset(scale.get()));
        // Every edit of a field triggers a validation.
        inputStore.bind(
                INPUT_KEY, Inputs.class, this::getInputs, this::setInputs, validation, baseExperiment, name, engine);
        queue.setOnStudyChosen(this::showStudy);
    }

    /// Fills the form from `experiment`, and selects its data set: the one at its path, or else an import with the
    /// same name.
    public void loadExperiment(Experiment experiment) {
        queue.selected.set(Optional.empty());
        showExperiment(experiment);
    }

    /// Returns the text of the field `key`, which is the key of a setting or [StudyFields#WEIGHTS_KEY].
    StringProperty textProperty(String key) {
        return textsByKey.computeIfAbsent(key, _ -> {
            var text = new SimpleStringProperty("");
            text.subscribe((_, _) -> validateForm());
            return text;
        });
    }

    /// Fills the form from the preset of the selected study type and scale.
    void applyPreset() {
        if (!updateGuard.isUpdating()) {
            Experiment preset = loadPreset(scale.get());
            if (data.source.get().equals(DataSetRepository.BUILT_IN)) {
                data.source.set(preset.data());
            }
            queue.selected.set(Optional.empty());
            fillFields(preset);
        }
    }

    /// Extends the selected study if the form includes all of its runs, and otherwise queues a new study. It does
    /// nothing unless the form is valid.
    void startStudy() {
        Optional<StudyValidator.Extension> extension = validation.get().extension();
        if (extension.isEmpty()) {
            enqueueStudy(_ -> {});
        } else if (extension.get().addsValues()) {
            markStarted();
            queue.extendStudy(
                    queue.selected.get().orElseThrow(), extension.get().experiment(), this::validateForm);
        }
    }

    /// Adds the form's study to the queue as a new study, if the form is valid.
    ///
    /// @param onQueued receives the study's row once it is in the queue
    void enqueueStudy(Consumer<StudyRow> onQueued) {
        validation.get().emptySnapshot().ifPresent(snapshot -> {
            markStarted();
            queue.enqueueStudy(snapshot.experiment().withoutDataHashes(), engine.get(), row -> {
                validateForm();
                onQueued.accept(row);
            });
        });
    }

    /// Returns the content of each field, by its key.
    Map<String, String> getFieldTexts() {
        return StudyFields.formatTexts(baseExperiment.get()).keySet().stream()
                .collect(Collectors.toMap(
                        key -> key, key -> textProperty(key).get().strip()));
    }

    private void markStarted() {
        uneditedTexts = getFieldTexts();
    }

    /// Reads the experiment of `row` in the background, and shows it unless the selection has changed meanwhile.
    private void showStudy(StudyRow row) {
        readExecutor.runLatest(row.directory::readExperiment, experiment -> {
            if (queue.selected.get().equals(Optional.of(row))) {
                offerUndoIfEdited(experiment.name());
                engine.set(row.entry.get().engine());
                showExperiment(experiment);
            }
        });
    }

    private void offerUndoIfEdited(String studyName) {
        if (!getFieldTexts().equals(uneditedTexts)) {
            Inputs editedInputs = getInputs();
            String editedSource = data.source.get();
            notifications.showUndoableMessage("The settings of " + studyName + " replaced your edits", () -> {
                data.source.set(editedSource);
                setInputs(editedInputs);
            });
        }
    }

    private void showExperiment(Experiment experiment) {
        String requiredTitle = DataSetRepository.getTitle(experiment.data());
        data.source.set(
                data.sources.contains(experiment.data()) || Files.exists(Path.of(experiment.data()))
                        ? experiment.data()
                        : data.sources.stream()
                                .filter(source ->
                                        DataSetRepository.getTitle(source).equals(requiredTitle))
                                .findFirst()
                                .orElse(experiment.data()));
        fillFields(experiment);
        updateGuard.runUpdate(() -> scale.set(inferScale(experiment)));
    }

    /// Returns the paper's scale if `experiment` has the networks of that preset, and the quick preset has others.
    private Scale inferScale(Experiment experiment) {
        return Stream.of(Scale.values())
                .filter(candidate -> loadPreset(candidate)
                        .formatSetting(Settings.NETWORK)
                        .equals(experiment.formatSetting(Settings.NETWORK)))
                .findFirst()
                .orElse(Scale.QUICK);
    }

    private Inputs getInputs() {
        return new Inputs(scale.get(), engine.get(), name.get(), baseExperiment.get(), getFieldTexts());
    }

    private void setInputs(Inputs inputs) {
        fillFields(inputs.base());
        updateGuard.runUpdate(() -> {
            scale.set(inputs.scale());
            engine.set(inputs.engine());
            name.set(inputs.name());
            inputs.fieldTexts().forEach((key, value) -> textProperty(key).set(value));
        });
        validateForm();
    }

    private Experiment loadPreset(Scale presetScale) {
        boolean isQuick = presetScale == Scale.QUICK;
        return studyType
                .get()
                .map(type -> Experiment.load(type.getKeyword() + (isQuick ? "-quick" : "")))
                .orElseGet(() -> Experiment.load(isQuick ? "classroom" : "small-inception")
                        .withName(CUSTOM_SWEEP_NAME));
    }

    private void fillFields(Experiment experiment) {
        updateGuard.runUpdate(() -> {
            uneditedTexts = StudyFields.formatTexts(experiment);
            studyType.set(experiment.study());
            name.set(experiment.name());
            uneditedTexts.forEach((key, text) -> textProperty(key).set(text));
            baseExperiment.set(experiment);
        });
        validateForm();
    }

    private void validateForm() {
        if (updateGuard.isUpdating()) {
            return;
        }
        var fields = new StudyFields(
                baseExperiment.get().withName(name.get().strip()).withData(data.source.get()),
                getFieldTexts(),
                List.copyOf(savedNetworks));
        var validator = new StudyValidator(
                data.getRepository(),
                data.dataSet.get(),
                data.status.get(),
                queue.selected
                        .get()
                        .filter(row -> row.entry.get().engine() == engine.get())
                        .map(row -> row.directory));
        validation.set(StudyValidator.Result.createIncomplete(validation.get().emptySnapshot(), ""));
        validationExecutor.runLatest(() -> validator.validateFields(fields), this::completeValidation);
    }

    private void completeValidation(StudyValidator.Result result) {
        validation.set(result);
        completedValidation.set(result);
        debounceTimer.playFromStart();
    }

    /// Asks the worker to measure throughput, once for each network, batch size, precision and engine. It does so
    /// only while nothing is training, and not for a listed study that the form leaves unchanged, unless no
    /// measurement exists yet.
    private void measureThroughputIfNeeded() {
        boolean isUnchangedStudy = validation
                .get()
                .extension()
                .filter(extension -> !extension.addsValues())
                .isPresent();
        validation
                .get()
                .emptySnapshot()
                .map(ExperimentSnapshot::entries)
                .map(entries -> entries.getLast().settings())
                .ifPresent(run -> {
                    List<Object> config =
                            List.of(run.getNetwork(), run.getBatchSize(), run.getPrecision(), engine.get());
                    if (!config.equals(lastMeasuredConfig)
                            && (!isUnchangedStudy || costPerSecond.get() == 0)
                            && queue.active.get().isEmpty()
                            && !queue.suspended.getValue()) {
                        lastMeasuredConfig = config;
                        worker.sendRequest(new WorkerRequest.MeasureThroughput(run, engine.get(), 0.5));
                    }
                });
    }
}
