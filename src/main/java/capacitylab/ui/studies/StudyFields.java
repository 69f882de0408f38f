package capacitylab.ui.studies;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.Assignment;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ValueRange;
import capacitylab.io.json.JsonFiles;
import capacitylab.model.WeightsSource;
import capacitylab.network.NetworkDefinition;
import capacitylab.settings.Setting;
import capacitylab.settings.SettingType;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// The content of the study form, which need not be valid. It converts between an experiment and the texts of its
/// fields, and does not use JavaFX.
///
/// @param base the experiment from which the fields were filled
/// @param texts the text of each field, by the key of its setting or [#WEIGHTS_KEY]
/// @param savedNetworks the user's networks, which the network field may name
record StudyFields(Experiment base, Map<String, String> texts, List<NetworkDefinition> savedNetworks) {
    static final String WEIGHTS_KEY = "weights";

    /// Fewer equally spaced values are shown as a list.
    private static final int MIN_RANGE_SIZE = 5;

    /// Matches the key that an error message about several settings asks the user to change.
    private static final Pattern REMEDY_PATTERN = Pattern.compile("(?:^|, so |\\. Lower |^With )([a-z]\\w*)");

    private static final Pattern CAMEL_CASE_PATTERN = Pattern.compile("\\b[a-z]+[A-Z]\\w*");

    /// Returns the settings that have a field, which excludes the figure's options.
    static List<Setting<?>> listSettings(Experiment experiment) {
        return experiment.listAvailableSettings().stream()
                .filter(setting -> setting.getScope() != Setting.Scope.FIGURE)
                .toList();
    }

    /// Returns the text of each field for `experiment`. Five or more equally spaced numbers become a range.
    static Map<String, String> formatTexts(Experiment experiment) {
        var texts = new LinkedHashMap<String, String>();
        listSettings(experiment).forEach(setting -> texts.put(setting.getKey(), formatText(experiment, setting)));
        texts.put(WEIGHTS_KEY, experiment.weights().orElse(""));
        return texts;
    }

    /// Returns whether `setting` takes several numbers, so that its field accepts ranges.
    static boolean acceptsRanges(Setting<?> setting) {
        Class<?> valueClass = getElementType(setting).createJavaType().getRawClass();
        return acceptsSeveralValues(setting) && valueClass.isPrimitive() && !valueClass.equals(boolean.class);
    }

    /// Returns whether a blank field selects the default of `setting`.
    static boolean acceptsBlankText(Setting<?> setting) {
        return setting.equals(Settings.SIGMOID_SIGMA)
                || (setting.affectsRunId() && setting.getDefaultValue().isPresent() && !setting.equals(Settings.DIET));
    }

    /// Returns the type of one of the comma-separated values in the field of `setting`.
    static SettingType<?> getElementType(Setting<?> setting) {
        return setting.getType() instanceof SettingType.ListOf<?> list ? list.element() : setting.getType();
    }

    /// Returns whether `setting` can be swept, or is a list.
    static boolean acceptsSeveralValues(Setting<?> setting) {
        return setting.affectsRunId() || setting.getType() instanceof SettingType.ListOf<?>;
    }

    /// Splits `text` at its commas, except for those within one of `knownNames`. Blank names are omitted.
    static List<String> splitNames(String text, Collection<String> knownNames) {
        List<String> parts = List.of(text.split(",", -1));
        var names = new ArrayList<String>();
        int start = 0;
        while (start < parts.size()) {
            int end = parts.size();
            while (end > start + 1
                    && !knownNames.contains(
                            String.join(",", parts.subList(start, end)).strip())) {
                end--;
            }
            names.add(String.join(",", parts.subList(start, end)).strip());
            start = end;
        }
        return names.stream().filter(name -> !name.isEmpty()).toList();
    }

    /// Returns the values in `text`, with each range expanded if `setting` accepts ranges.
    ///
    /// @throws UserFacingException if a range is invalid, or a comma may belong to a number
    static List<String> expandValues(Setting<?> setting, String text) {
        List<String> terms = Assignment.parse(setting, text).values();
        return acceptsRanges(setting)
                ? terms.stream()
                        .flatMap(term -> ValueRange.expandTerm(term).stream())
                        .toList()
                : terms;
    }

    /// Returns an error message for each field that is invalid on its own, by key.
    Map<String, String> findErrors() {
        var errors = new LinkedHashMap<String, String>();
        for (Setting<?> setting : listEditedSettings()) {
            try {
                validateField(setting);
            } catch (UserFacingException e) {
                errors.put(setting.getKey(), replaceKeys(UserFacingException.describeError(e), setting));
            }
        }
        return errors;
    }

    /// Returns `error` by the key of the field that it asks the user to change, or an empty map if it names none.
    Map<String, String> attributeError(String error) {
        return REMEDY_PATTERN
                .matcher(error)
                .results()
                .flatMap(match -> findSetting(match.group(1)).stream())
                .findFirst()
                .map(setting -> Map.of(setting.getKey(), replaceKeys(error, setting)))
                .orElse(Map.of());
    }

    /// Returns `base` with the values of the fields that differ from it.
    ///
    /// @throws UserFacingException if a text cannot be parsed
    Experiment buildExperiment() {
        String weights = texts.getOrDefault(WEIGHTS_KEY, "");
        Experiment result = base.withOptionalWeights(Optional.of(weights)
                .filter(source -> !source.isEmpty())
                .map(source -> WeightsSource.resolveSource(source, Path.of(""))));
        var assignments = new ArrayList<Assignment>();
        for (Setting<?> setting : listEditedSettings()) {
            if (setting.equals(Settings.NETWORK)) {
                result = result.withValues(Settings.NETWORK, resolveNetworks());
            } else if (setting.equals(Settings.DIET)) {
                result = result.withValues(Settings.DIET, splitNames(getText(setting), base.listDiets()));
            } else {
                assignments.add(new Assignment(setting, expandValues(setting, getText(setting))));
            }
        }
        return result.applyAssignments(assignments);
    }

    /// Includes an unchanged `sigmoidSigma`, because a new `sigma` could otherwise remove it.
    private List<Setting<?>> listEditedSettings() {
        return listSettings(base).stream()
                .filter(setting ->
                        !getText(setting).equals(formatText(base, setting)) || setting.equals(Settings.SIGMOID_SIGMA))
                .toList();
    }

    private String getText(Setting<?> setting) {
        return texts.getOrDefault(setting.getKey(), "");
    }

    private void validateField(Setting<?> setting) {
        if (getText(setting).isEmpty()) {
            if (!acceptsBlankText(setting)) {
                throw new UserFacingException("At least one value is required");
            }
        } else if (setting.equals(Settings.NETWORK)) {
            resolveNetworks();
        } else if (!setting.equals(Settings.DIET)) {
            List<String> values = expandValues(setting, getText(setting));
            if (setting.getType() instanceof SettingType.ListOf<?>) {
                setting.parseJson(JsonFiles.MAPPER.valueToTree(values));
            } else {
                values.forEach(setting::parseFieldText);
            }
        }
    }

    /// Prefers the networks of `base`, so that a study keeps its layers when a preset or a saved network changes.
    private List<NetworkDefinition> resolveNetworks() {
        var networksByName = new LinkedHashMap<String, NetworkDefinition>();
        Stream.concat(base.parseValues(Settings.NETWORK).stream(), savedNetworks.stream())
                .forEach(network -> networksByName.putIfAbsent(network.name(), network));
        return splitNames(getText(Settings.NETWORK), networksByName.keySet()).stream()
                .map(name -> Optional.ofNullable(networksByName.get(name))
                        .orElseGet(() -> NetworkDefinition.PRESETS.load(name)))
                .toList();
    }

    private Optional<Setting<?>> findSetting(String key) {
        return listSettings(base).stream()
                .filter(setting -> setting.getKey().equals(key))
                .findFirst();
    }

    /// Replaces the key of `setting` where it is the subject of `message`, and any key in camel case, with labels.
    private String replaceKeys(String message, Setting<?> setting) {
        String labelledMessage = message.replaceAll(
                "(^|, so )" + setting.getKey() + "\\b", "$1" + Matcher.quoteReplacement(setting.getLabel()));
        return StringUtils.capitalize(CAMEL_CASE_PATTERN
                .matcher(labelledMessage)
                .replaceAll(match -> Matcher.quoteReplacement(
                        findSetting(match.group()).map(Setting::getLabel).orElse(match.group()))));
    }

    private static String formatText(Experiment experiment, Setting<?> setting) {
        String text = experiment.formatSetting(setting);
        List<String> values = List.of(text.split(", ", -1));
        return acceptsRanges(setting) && values.size() >= MIN_RANGE_SIZE
                ? ValueRange.findRange(values).map(ValueRange::toString).orElse(text)
                : text;
    }
}
