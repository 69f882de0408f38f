package capacitylab.format;

import capacitylab.error.InvalidValueException;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/// An enum whose constants have kebab-case external names: users type `shuffled-labels` for `SHUFFLED_LABELS`.
public interface KeywordEnum {
    String name();

    /// Returns this constant's name in lower case, with hyphens in place of underscores.
    @JsonValue
    default String getKeyword() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /// Returns the name that forms show. Unless overridden, it is the keyword in sentence case, with spaces.
    default String getTitle() {
        return StringUtils.capitalize(getKeyword().replace('-', ' '));
    }

    /// Returns the constant that `text` names, in any letter case and with spaces or underscores in place of
    /// hyphens.
    ///
    /// @param parameterName names the value in the error message
    /// @throws UserFacingException if no constant matches
    static <E extends Enum<E> & KeywordEnum> E parse(Class<E> type, String parameterName, String text) {
        String normalisedText = text.strip().toLowerCase(Locale.ROOT).replaceAll("[ _]", "-");
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> constant.getKeyword().equals(normalisedText))
                .findFirst()
                .orElseThrow(() -> new InvalidValueException(
                        parameterName,
                        "must be one of %s, but is '%s'"
                                .formatted(
                                        constants.stream()
                                                .map(KeywordEnum::getKeyword)
                                                .collect(Collectors.joining(", ")),
                                        text)));
    }
}
