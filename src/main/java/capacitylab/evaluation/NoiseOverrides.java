package capacitylab.evaluation;

import capacitylab.error.UserFacingException;
import capacitylab.run.RunRecord;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// The values of noise settings that replace a run's own for one evaluation.
public final class NoiseOverrides {
    /// The settings that can be replaced. None of them affects the shapes of the weights.
    public static final List<Setting<?>> SETTINGS = List.of(
            Settings.SIGMA,
            Settings.NOISE_TYPE,
            Settings.NOISE_PHASE,
            Settings.NOISE_LAYERS,
            Settings.INPUT_NOISE,
            Settings.INPUT_BLUR);

    public static final NoiseOverrides NONE = new NoiseOverrides(Map.of());

    private final Map<Setting<?>, Object> values;

    private NoiseOverrides(Map<Setting<?>, Object> values) {
        this.values = values;
    }

    /// Checks that `setting` is one of [#SETTINGS].
    ///
    /// @throws UserFacingException if it is not
    public static void requireNoiseSetting(Setting<?> setting) {
        if (!SETTINGS.contains(setting)) {
            throw new UserFacingException("An evaluation cannot change %s. It takes %s, degradation and level"
                    .formatted(
                            setting.getKey(),
                            SETTINGS.stream().map(Setting::getKey).collect(Collectors.joining(", "))));
        }
    }

    /// Returns a copy in which `setting` has `value`.
    ///
    /// @throws UserFacingException if `setting` is not one of [#SETTINGS], or `value` is out of range
    public <T> NoiseOverrides with(Setting<T> setting, T value) {
        requireNoiseSetting(setting);
        var newValues = new HashMap<>(values);
        newValues.put(setting, setting.getType().validate(setting.getKey(), value));
        return new NoiseOverrides(Map.copyOf(newValues));
    }

    /// Returns whether these values change the hidden noise of `record` although it is off in testing, with or
    /// without them.
    public boolean changesInactiveNoise(RunRecord record) {
        RunSettings original = NONE.applyTo(record);
        RunSettings changed = applyTo(record);
        boolean changesHiddenNoise = original.getSigma() != changed.getSigma()
                || !original.createGraphOptions()
                        .hiddenNoise()
                        .equals(changed.createGraphOptions().hiddenNoise());
        return changesHiddenNoise && !hasHiddenTestNoise(original) && !hasHiddenTestNoise(changed);
    }

    private static boolean hasHiddenTestNoise(RunSettings settings) {
        return (settings.getSigma() > 0 || settings.getNetwork().hasLayerNoise())
                && settings.get(Settings.NOISE_PHASE).appliesInTest();
    }

    /// Returns the settings of `record` at its final σ, with these values in place of its own.
    public RunSettings applyTo(RunRecord record) {
        var mergedValues = new HashMap<Setting<?>, Object>();
        Settings.RUN_SETTINGS.forEach(
                setting -> mergedValues.put(setting, record.settings().get(setting)));
        mergedValues.put(Settings.SIGMA, record.getCurrentSigma());
        mergedValues.putAll(values);
        return RunSettings.of(mergedValues);
    }
}
