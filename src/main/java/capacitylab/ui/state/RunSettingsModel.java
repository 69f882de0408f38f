package capacitylab.ui.state;

import capacitylab.data.Condition;
import capacitylab.data.DataSet;
import capacitylab.data.imagedir.ImageDirectoryDataSet;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.Operation;
import capacitylab.network.PartialGraph;
import capacitylab.platform.AppDirectories;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.settings.WeightInitialisation;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.Observable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.ObservableSet;

/// Holds and validates the settings of the runs that the next press of Train starts.
public final class RunSettingsModel {
    public static final String INPUT_KEY = "bench";

    /// The settings that have a property of their own, or that only a study offers.
    private static final Set<Setting<?>> SETTINGS_WITHOUT_TEXT = Set.of(
            Settings.NETWORK,
            Settings.CONDITION,
            Settings.SIGMA,
            Settings.ACTIVATION,
            Settings.BOTTLENECK,
            Settings.PRECISION,
            Settings.SHUFFLED_SHARE,
            Settings.START,
            Settings.DIET);

    /// The run settings that are edited through [#textProperty], in the order of declaration.
    public static final List<Setting<?>> TEXT_SETTINGS = Settings.RUN_SETTINGS.stream()
            .filter(setting -> !SETTINGS_WITHOUT_TEXT.contains(setting))
            .toList();

    private final SettingFields fields = new SettingFields(TEXT_SETTINGS);

    /// The layers that σ applies to, by their number from 1.
    public final SubsetModel noiseLayers = new SubsetModel(fields.textProperty(Settings.NOISE_LAYERS));

    /// The classes to train on, by their names in lower case.
    public final SubsetModel classes = new SubsetModel(fields.textProperty(Settings.CLASSES));

    public final ObjectProperty<NetworkDefinition> network;

    /// The fraction of labels that are shuffled in the shuffled-labels condition.
    public final DoubleProperty shuffledFraction = new SimpleDoubleProperty(1);

    /// The name of the selected experiment preset, or else of the network.
    public final StringProperty preset = new SimpleStringProperty("classroom");

    public final ObservableList<String> presets = FXCollections.observableArrayList(Experiment.listPresets());
    public final PretrainingModel pretraining;
    public final DoubleProperty sigma = new SimpleDoubleProperty();
    public final ObjectProperty<Activation> activation = new SimpleObjectProperty<>(Activation.RELU);
    public final ObjectProperty<Bottleneck> bottleneck = new SimpleObjectProperty<>(Bottleneck.NONE);
    public final BooleanProperty alsoWithoutNoise = new SimpleBooleanProperty(true);
    public final ObservableSet<Condition> conditions = FXCollections.observableSet(EnumSet.allOf(Condition.class));
    public final ObjectProperty<EngineType> engine = new SimpleObjectProperty<>(EngineType.AUTO);

    public final ObjectProperty<Precision> precision = new SimpleObjectProperty<>(Precision.TF32);

    /// The most recent valid settings.
    public final ObjectProperty<RunSettings> settings;

    /// The controls' values, in which a setting whose text is invalid keeps its value in [#settings]. Its condition and
    /// σ are not kept up to date.
    public final ObjectProperty<RunSettings> draftSettings;

    public final ObjectProperty<PartialGraph> partialGraph = new SimpleObjectProperty<>();

    /// The reason why the controls' values are invalid; empty if they are valid.
    public final StringProperty validationError = new SimpleStringProperty("");

    private int classCount = 10;
    private final UpdateGuard updateGuard = new UpdateGuard();

    public RunSettingsModel(
            AppDirectories home,
            DataSetSelectionModel data,
            SavedNetworksModel savedNetworks,
            NotificationModel notifications,
            InputStore inputStore) {
        Experiment initialExperiment = Experiment.load(preset.get());
        settings = new SimpleObjectProperty<>(initialExperiment.expandRuns().getLast());
        draftSettings = new SimpleObjectProperty<>(settings.get());
        network = new SimpleObjectProperty<>(settings.get().getNetwork());
        pretraining = new PretrainingModel(home, notifications, network);
        loadSettings(initialExperiment);
        preset.subscribe((_, name) -> {
            if (!updateGuard.isUpdating() && name != null) {
                savedNetworks.findByName(name).ifPresentOrElse(network::set, () -> {
                    Experiment presetExperiment = Experiment.load(name);
                    if (data.source.get().equals(DataSetRepository.BUILT_IN)) {
                        data.source.set(presetExperiment.data());
                    }
                    loadSettings(presetExperiment);
                });
            }
        });
        network.subscribe((oldValue, newValue) -> {
            if (!updateGuard.isUpdating()) {
                updateGuard.runUpdate(() -> preset.set(newValue.name()));
                // After a layer is added, moved or removed, the selected numbers would denote other layers.
                if (!SubsetModel.listNoiseLayers(oldValue).equals(SubsetModel.listNoiseLayers(newValue))) {
                    noiseLayers.selectAll();
                }
            }
        });
        savedNetworks.networks.subscribe(() -> updateGuard.runUpdate(() -> {
            String selectedPreset = preset.get();
            presets.setAll(Stream.concat(
                            Experiment.listPresets().stream(),
                            savedNetworks.networks.stream().map(NetworkDefinition::name))
                    .toList());
            preset.set(selectedPreset);
        }));
        data.dataSet.subscribe((_, dataSet) -> dataSet.ifPresent(this::adjustToDataSet));
        // σ is rescaled to the new activation's range, so that the slider keeps its position.
        activation.subscribe((oldValue, newValue) -> {
            setNoise(sigma.get() / oldValue.getMaxSweepSigma() * newValue.getMaxSweepSigma());
            textProperty(Settings.ACTIVATION_CEILING).set("0");
        });
        Stream.<Observable>concat(
                        Stream.of(network, activation, bottleneck, conditions), fields.getTextProperties().stream())
                .forEach(input -> input.subscribe(this::validateSettings));
        inputStore.bind(
                INPUT_KEY,
                BenchInputs.class,
                this::getInputs,
                this::setInputs,
                Stream.<Observable>concat(
                                Stream.of(
                                        preset,
                                        network,
                                        shuffledFraction,
                                        sigma,
                                        activation,
                                        bottleneck,
                                        alsoWithoutNoise,
                                        conditions,
                                        engine,
                                        precision,
                                        pretraining.source,
                                        pretraining.initialisations),
                                fields.getTextProperties().stream())
                        .toArray(Observable[]::new));
    }

    /// Returns the text of `setting`, which is one of [#TEXT_SETTINGS]. The text need not be valid.
    public StringProperty textProperty(Setting<?> setting) {
        return fields.textProperty(setting);
    }

    /// Returns whether `setting` has no effect, given the other controls' values.
    public ObservableValue<Boolean> inapplicableProperty(Setting<?> setting) {
        return draftSettings.map(run -> !SettingFields.hasEffect(setting, run));
    }

    /// Returns the activation function with its ceiling.
    public ObservableValue<Operation.ApplyActivation> activationFunctionProperty() {
        return draftSettings.map(run -> run.isDefault(Settings.ACTIVATION_CEILING)
                ? new Operation.ApplyActivation(run.getActivation())
                : new Operation.ApplyActivation(
                        run.getActivation(),
                        run.get(Settings.ACTIVATION_CEILING).floatValue()));
    }

    /// Sets the activation function and its ceiling.
    public void setActivationFunction(Operation.ApplyActivation function) {
        activation.set(function.function());
        textProperty(Settings.ACTIVATION_CEILING)
                .set(Settings.ACTIVATION_CEILING.formatValue(function.hasCeiling() ? (double) function.ceiling() : 0));
    }

    /// Returns whether the activation function tolerates so little noise that σ changes in smaller steps.
    public boolean hasFineNoiseSteps() {
        return activation.get().getMaxSweepSigma() < 0.5;
    }

    /// Sets σ to `value`, rounded to 0.005 if [#hasFineNoiseSteps] and to 0.01 otherwise.
    public void setNoise(double value) {
        double stepsPerUnit = hasFineNoiseSteps() ? 200 : 100;
        sigma.set(Math.round(value * stepsPerUnit) / stepsPerUnit);
    }

    /// Returns whether the bottleneck is enabled and applies to the layer at `layerIndex`.
    public boolean isBottleneckLayer(int layerIndex) {
        return bottleneck.get().isEnabled()
                && network.get().findBottleneckLayer().equals(OptionalInt.of(layerIndex));
    }

    /// Sets the controls from `experiment`, which is a preset or an earlier run group.
    public void loadSettings(Experiment experiment) {
        List<RunSettings> runs = experiment.expandRuns();
        RunSettings noisiestRun = runs.stream()
                .max(Comparator.comparingDouble(RunSettings::getSigma))
                .orElseThrow();

        setInputs(new BenchInputs(
                Experiment.listPresets().contains(experiment.name())
                        ? experiment.name()
                        : noisiestRun.getNetwork().name(),
                noisiestRun.getNetwork(),
                runs.stream()
                        .mapToDouble(RunSettings::getShuffledFraction)
                        .min()
                        .orElseThrow(),
                noisiestRun.getSigma(),
                noisiestRun.getActivation(),
                noisiestRun.getBottleneck(),
                runs.stream().anyMatch(run -> run.getSigma() == 0),
                runs.stream().map(RunSettings::getCondition).toList(),
                engine.get(),
                noisiestRun.getPrecision(),
                fields.formatTexts(noisiestRun),
                experiment.weights().orElse(PretrainingModel.NONE),
                experiment.weights().isPresent()
                        ? runs.stream().map(RunSettings::getInitialisation).toList()
                        : List.copyOf(pretraining.initialisations)));
    }

    /// Returns whether the controls are being set programmatically, not by the user.
    public boolean isUpdating() {
        return updateGuard.isUpdating();
    }

    private BenchInputs getInputs() {
        return new BenchInputs(
                Objects.requireNonNullElse(preset.get(), network.get().name()),
                network.get(),
                shuffledFraction.get(),
                sigma.get(),
                activation.get(),
                bottleneck.get(),
                alsoWithoutNoise.get(),
                List.copyOf(conditions),
                engine.get(),
                precision.get(),
                fields.getTexts(),
                pretraining.source.get(),
                List.copyOf(pretraining.initialisations));
    }

    private void setInputs(BenchInputs inputs) {
        updateGuard.runUpdate(() -> {
            network.set(inputs.network());
            preset.set(inputs.preset());
            shuffledFraction.set(inputs.shuffledShare());
            // Changing the activation rescales sigma, so it is set first.
            activation.set(inputs.activation());
            sigma.set(inputs.sigma());
            bottleneck.set(inputs.bottleneck());
            alsoWithoutNoise.set(inputs.alsoWithoutNoise());
            conditions.clear();
            conditions.addAll(inputs.conditions());
            engine.set(inputs.engine());
            precision.set(inputs.precision());
            fields.setTexts(inputs.fieldTexts());
            pretraining.source.set(inputs.weights());
            pretraining.initialisations.clear();
            pretraining.initialisations.addAll(inputs.starts());
        });
        validateSettings();
    }

    /// Returns the experiment that the controls describe, on the data set `dataSource`.
    ///
    /// @throws UserFacingException if a text field holds an invalid value
    public Experiment createExperiment(String dataSource) {
        RunSettings run = readControls(error -> {
            throw error;
        });
        return pretraining
                .applyTo(Experiment.fromRunSettings("bench", dataSource, run))
                .withSetting(Settings.SHUFFLED_SHARE, shuffledFraction.get())
                .withValues(Settings.SIGMA, alsoWithoutNoise.get() ? List.of(0.0, sigma.get()) : List.of(sigma.get()))
                .withValues(Settings.CONDITION, List.copyOf(conditions));
    }

    /// Returns the controls' values as one run, and passes the error of each invalid text to `onError`.
    private RunSettings readControls(Consumer<UserFacingException> onError) {
        return fields.applyTo(
                settings.get()
                        .with(Settings.NETWORK, network.get())
                        .with(Settings.PRECISION, precision.get())
                        .with(Settings.ACTIVATION, activation.get())
                        .with(Settings.BOTTLENECK, bottleneck.get()),
                onError);
    }

    /// Updates the list of classes, and lowers the images per class for a small imported data set, so that it can be
    /// trained on immediately.
    private void adjustToDataSet(DataSet dataSet) {
        classCount = Math.max(2, dataSet.getClassNames().size());
        classes.setOptions(SubsetModel.listClasses(dataSet));
        if (dataSet instanceof ImageDirectoryDataSet
                && dataSet.getMaxImagesPerClass() > 0
                && dataSet.getMaxImagesPerClass() < settings.get().getImagesPerClass()) {
            textProperty(Settings.IMAGES_PER_CLASS).set(String.valueOf(dataSet.getMaxImagesPerClass()));
        }
        validateSettings();
    }

    private void validateSettings() {
        if (updateGuard.isUpdating()) {
            return;
        }
        if (bottleneck.get().width().orElse(-1) >= network.get().getFullWidth()) {
            bottleneck.set(Bottleneck.NONE);
        }
        updateGuard.runUpdate(() -> noiseLayers.setOptions(SubsetModel.listNoiseLayers(network.get())));
        RunSettings draft = readControls(_ -> {});
        draftSettings.set(draft);
        PartialGraph graph = network.get()
                .buildPartialGraph(
                        draft.get(Settings.CLASSES).countClasses(classCount),
                        draft.with(Settings.START, WeightInitialisation.RANDOM).createGraphOptions());
        try {
            settings.set(
                    createExperiment(DataSetRepository.BUILT_IN).expandRuns().getLast());
            validationError.set(graph.error());
        } catch (UserFacingException e) {
            validationError.set(describeError(e));
        }
        partialGraph.set(graph);
    }

    private String describeError(UserFacingException error) {
        if (conditions.isEmpty()) {
            return "Select at least one condition";
        }
        return classes.selectedKeysProperty().getValue().size() == 1
                ? "Select at least two classes"
                : UserFacingException.describeError(error);
    }
}
