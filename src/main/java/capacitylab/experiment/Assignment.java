package capacitylab.experiment;

import capacitylab.error.UserFacingException;
import capacitylab.settings.Setting;
import capacitylab.settings.SettingType;
import capacitylab.settings.Settings;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// An assignment of one or more values to a setting, parsed from `KEY=VALUE[,VALUE…]`.
///
/// @param values the comma-separated values, as unparsed text
public record Assignment(Setting<?> setting, List<String> values) {
    /// Matches a comma before a leading zero, as in `0,05` and `5,000`.
    private static final Pattern LEADING_ZERO_PATTERN = Pattern.compile("\\d,0\\d");

    /// Matches exactly two integers that a comma without a space separates, as in `0,5` and `0,5, 1`.
    private static final Pattern INTEGER_PAIR_PATTERN = Pattern.compile("(^|\\s)\\d+,\\d+(,?\\s|$)");

    private static final Pattern THOUSANDS_PATTERN = Pattern.compile("(^|\\s)\\d,\\d{3}(,?\\s|$)");

    /// Parses `text` and canonicalises its key.
    ///
    /// @throws UserFacingException if `text` has no `=`, names no setting, or has a comma that may belong to a
    ///     number
    public static Assignment parse(String text) {
        String[] keyAndValues = text.split("=", 2);
        if (keyAndValues.length < 2) {
            throw new UserFacingException(
                    "A setting must have the form KEY=VALUE, as in sigma=0.5, but is '" + text + "'");
        }
        return parse(Settings.getByKey(keyAndValues[0]), keyAndValues[1]);
    }

    /// Returns the assignment of `valuesText`, which a user typed, to `setting`.
    ///
    /// @throws UserFacingException if `valuesText` has a comma that may belong to a number
    public static Assignment parse(Setting<?> setting, String valuesText) {
        var assignment = new Assignment(
                setting, Stream.of(valuesText.split(",", -1)).map(String::strip).toList());
        assignment.requireUnambiguousCommas(valuesText.strip());
        return assignment;
    }

    private void requireUnambiguousCommas(String text) {
        boolean hasLeadingZero = LEADING_ZERO_PATTERN.matcher(text).find();
        String key = setting.getKey();
        SettingType<?> type =
                setting.getType() instanceof SettingType.ListOf<?> list ? list.element() : setting.getType();
        if (type instanceof SettingType.RealRange) {
            boolean hasIntegerPair =
                    INTEGER_PAIR_PATTERN.matcher(text).find() || Collections.frequency(values, "0") > 1;
            if (hasLeadingZero || (hasIntegerPair && !text.contains("."))) {
                throw new UserFacingException(
                        "%s=%s may have a decimal comma, but decimals take a point and commas separate values. Write one value as 0.5, and two as 0.0,5.0"
                                .formatted(key, text));
            }
        } else if ((hasLeadingZero && type instanceof SettingType.IntegerRange)
                || (setting.equals(Settings.IMAGES_PER_CLASS)
                        && THOUSANDS_PATTERN.matcher(text).find())) {
            throw new UserFacingException(
                    "%s=%s may have a thousands separator, but commas separate values. Write one value as 2500, and two as \"2, 500\""
                            .formatted(key, text));
        }
    }
}
