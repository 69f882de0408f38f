package capacitylab.settings;

import capacitylab.data.Condition;
import capacitylab.engine.Precision;
import capacitylab.error.InvalidValueException;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.GraphOptions;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.network.UpdateRule;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/// The settings that, together with the data, determine a run's result: an immutable, valid value for each of
/// [Settings#RUN_SETTINGS]. [#get] reads any of them, and the most frequently used ones have named accessors.
@JsonSerialize(using = RunSettingsJson.Serializer.class)
@JsonDeserialize(using = RunSettingsJson.Deserializer.class)
public final class RunSettings {
    /// The values, indexed by [Setting#getIndex].
    private final Object[] values;

    /// The hash code, or 0 until it is first computed. It is cached because hashing a network visits every layer.
    private int cachedHashCode;

    /// Takes ownership of `values`, and resets each setting that does not apply to its default.
    private RunSettings(Object[] values) {
        this.values = values;
        for (Setting<?> setting : Settings.RUN_SETTINGS) {
            if (!setting.appliesTo(this)) {
                values[setting.getIndex()] = setting.getDefaultValue().orElseThrow();
            }
        }
    }

    /// Returns the settings with these `values`, and with the default for each setting that is absent.
    ///
    /// @throws UserFacingException if a value is out of range, or an absent setting has no default
    public static RunSettings of(Map<Setting<?>, Object> values) {
        var validatedValues = new Object[Settings.RUN_SETTINGS.size()];
        for (Setting<?> setting : Settings.RUN_SETTINGS) {
            validatedValues[setting.getIndex()] = resolveValue(setting, values);
        }
        return new RunSettings(validatedValues);
    }

    /// Returns the value of `setting`.
    ///
    /// @throws IllegalArgumentException if `setting` belongs to a study or a figure
    @SuppressWarnings("unchecked") // Each element was validated by its own setting.
    public <T> T get(Setting<T> setting) {
        return (T) values[getIndex(setting)];
    }

    /// Returns a copy in which `setting` has `value`, unless `setting` does not apply to this run.
    ///
    /// @throws UserFacingException if `value` is out of range
    public <T> RunSettings with(Setting<T> setting, T value) {
        Object[] copy = values.clone();
        copy[getIndex(setting)] = setting.getType().validate(setting.getKey(), value);
        return new RunSettings(copy);
    }

    /// Returns whether `setting` has a default and equals it. Such a setting is omitted from the run's JSON and
    /// ID.
    public boolean isDefault(Setting<?> setting) {
        return setting.getDefaultValue().filter(get(setting)::equals).isPresent();
    }

    public NetworkDefinition getNetwork() {
        return get(Settings.NETWORK);
    }

    public Condition getCondition() {
        return get(Settings.CONDITION);
    }

    public double getSigma() {
        return get(Settings.SIGMA);
    }

    public Activation getActivation() {
        return get(Settings.ACTIVATION);
    }

    public Bottleneck getBottleneck() {
        return get(Settings.BOTTLENECK);
    }

    public long getSeed() {
        return get(Settings.SEED);
    }

    public int getImagesPerClass() {
        return get(Settings.IMAGES_PER_CLASS);
    }

    public int getBatchSize() {
        return get(Settings.BATCH);
    }

    public int getEpochs() {
        return get(Settings.EPOCHS);
    }

    public double getLearningRate() {
        return get(Settings.LEARNING_RATE);
    }

    public double getDecay() {
        return get(Settings.DECAY);
    }

    /// Returns the number of steps between two decays of the learning rate, or 0 for one epoch.
    public int getDecayInterval() {
        return get(Settings.DECAY_EVERY);
    }

    public double getMomentum() {
        return get(Settings.MOMENTUM);
    }

    public Precision getPrecision() {
        return get(Settings.PRECISION);
    }

    /// Returns the fraction of the labels that the shuffled-labels condition shuffles.
    public double getShuffledFraction() {
        return get(Settings.SHUFFLED_SHARE);
    }

    public WeightInitialisation getInitialisation() {
        return get(Settings.START);
    }

    /// Returns how the pre-trained weights are used, or empty for random initialisation.
    public Optional<WeightInitialisation> findPretrainedStart() {
        return isDefault(Settings.START) ? Optional.empty() : Optional.of(getInitialisation());
    }

    /// Returns the name of the diet that replaces the experiment's data, if there is one.
    public Optional<String> findDiet() {
        return isDefault(Settings.DIET) ? Optional.empty() : Optional.of(get(Settings.DIET));
    }

    /// Returns a key that is equal for runs with the same [#buildGraph] result.
    public List<Object> getArchitectureKey() {
        return List.of(getNetwork(), createGraphOptions());
    }

    /// Builds the operation graph of this run's network, with `classCount` outputs.
    public OperationGraph buildGraph(int classCount) {
        return getNetwork().buildGraph(classCount, createGraphOptions());
    }

    /// Returns the settings, other than the network, that determine this run's graph.
    public GraphOptions createGraphOptions() {
        return new GraphOptions(
                getActivation(),
                get(Settings.ACTIVATION_CEILING),
                getBottleneck(),
                new GraphOptions.HiddenNoise(
                        get(Settings.NOISE_TYPE), get(Settings.NOISE_PHASE), get(Settings.NOISE_LAYERS)),
                new GraphOptions.InputStage(
                        get(Settings.AUGMENTATION), get(Settings.INPUT_BLUR), get(Settings.INPUT_NOISE)),
                new UpdateRule(get(Settings.OPTIMIZER), get(Settings.WEIGHT_DECAY)),
                getInitialisation() == WeightInitialisation.FROZEN);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RunSettings run && Arrays.equals(values, run.values);
    }

    @Override
    public int hashCode() {
        int hash = cachedHashCode;
        if (hash == 0) {
            hash = Arrays.hashCode(values);
            cachedHashCode = hash;
        }
        return hash;
    }

    @Override
    public String toString() {
        return JsonFiles.MAPPER.writeValueAsString(this);
    }

    private static int getIndex(Setting<?> setting) {
        if (!setting.affectsRunId()) {
            throw new IllegalArgumentException(setting + " is not a setting of a run");
        }
        return setting.getIndex();
    }

    @SuppressWarnings("unchecked") // The caller of `of` pairs each setting with a value of its type.
    private static <T> T resolveValue(Setting<T> setting, Map<Setting<?>, Object> values) {
        T value = (T) values.get(setting);
        return value == null
                ? setting.getDefaultValue().orElseThrow(() -> new InvalidValueException(setting.getKey(), "is missing"))
                : setting.getType().validate(setting.getKey(), value);
    }
}
