package capacitylab.format;

import capacitylab.error.InvalidValueException;
import java.util.OptionalDouble;

/// Parses one number that a user typed or a spreadsheet saved, whose decimal separator is a point or a comma.
///
/// A comma is never a thousands separator here: `1,500` is 1.5. The minus sign may be a hyphen or U+2212, and
/// surrounding white space is ignored.
public final class DecimalParser {
    private DecimalParser() {}

    /// Returns the number in `text`, or empty if `text` is anything else. `NaN`, `Infinity` and Java's literal
    /// suffixes, as in `2d`, are not numbers.
    public static OptionalDouble tryParse(String text) {
        String normalisedText = text.strip().replace(',', '.').replace('−', '-');
        if (normalisedText.isEmpty() || Character.isLetter(normalisedText.charAt(normalisedText.length() - 1))) {
            return OptionalDouble.empty();
        }
        try {
            return OptionalDouble.of(Double.parseDouble(normalisedText));
        } catch (NumberFormatException _) {
            return OptionalDouble.empty();
        }
    }

    /// Returns the number in `text`.
    ///
    /// @param fieldName names the input field in the error message, such as "The width"
    /// @throws InvalidValueException if [#tryParse] finds no number
    public static double parse(String fieldName, String text) {
        return tryParse(text)
                .orElseThrow(() -> new InvalidValueException(fieldName, "must be a number, but is '" + text + "'"));
    }
}
