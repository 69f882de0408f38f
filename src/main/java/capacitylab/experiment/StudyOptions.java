package capacitylab.experiment;

import capacitylab.data.PerturbationTest;
import capacitylab.error.UserFacingException;
import capacitylab.io.json.JsonFiles;
import capacitylab.settings.Setting;
import capacitylab.settings.SettingType;
import capacitylab.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// The values of the study and figure settings, which apply to a whole experiment rather than to one run.
///
/// @param values the values that the experiment specifies
public record StudyOptions(Map<Setting<?>, Object> values) {
    /// Parses the study and figure settings among `settings`.
    ///
    /// @param settings an experiment's unparsed values, by key
    /// @throws UserFacingException if an option is invalid, or has several values where one is required
    static StudyOptions parse(Map<String, List<JsonNode>> settings) {
        var values = new HashMap<Setting<?>, Object>();
        for (Setting<?> setting : Settings.ALL) {
            List<JsonNode> specifiedValues = settings.get(setting.getKey());
            if (specifiedValues != null && !setting.affectsRunId()) {
                values.put(setting, parseOption(setting, specifiedValues));
            }
        }
        return new StudyOptions(Map.copyOf(values));
    }

    /// Returns the specified value of `option`, or its default if there is none.
    ///
    /// @throws IllegalArgumentException if `option` is a run setting
    @SuppressWarnings("unchecked") // Each value was parsed by its own setting.
    public <T> T get(Setting<T> option) {
        if (option.affectsRunId()) {
            throw new IllegalArgumentException(option + " is a setting of a run, not of a study");
        }
        return (T) values.getOrDefault(option, option.getDefaultValue().orElseThrow());
    }

    /// Returns the tests that a study of type `study` evaluates each finished run on.
    List<PerturbationTest> listPerturbationTests(StudyType study) {
        return switch (study) {
            case ROBUSTNESS ->
                get(Settings.DEGRADATION).stream()
                        .flatMap(degradationType -> get(Settings.getLevelSetting(degradationType)).stream()
                                .map(level -> new PerturbationTest(Optional.of(degradationType), level)))
                        .toList();
            case PERTURBED ->
                get(Settings.REPLACED).stream()
                        .map(fraction -> new PerturbationTest(Optional.empty(), fraction))
                        .toList();
            case NOISE_SWEEP, CAPACITY, BOTTLENECK, FINDER, DIETS, CONSTRAINTS, LAYER_NOISE -> List.of();
        };
    }

    private static <T> T parseOption(Setting<T> option, List<JsonNode> specifiedValues) {
        if (option.getType() instanceof SettingType.ListOf<?>) {
            return option.parseJson(JsonFiles.MAPPER.createArrayNode().addAll(specifiedValues));
        }
        if (specifiedValues.size() != 1) {
            throw new UserFacingException(option.getKey() + " must have exactly one value");
        }
        return option.parseJson(specifiedValues.getFirst());
    }
}
