package capacitylab.format;

import capacitylab.error.InvalidValueException;

/// Validates numeric ranges, with user-facing error messages.
public final class Ranges {

    private Ranges() {}

    /// Checks that `value` is from `min` to `max` inclusive. NaN is out of range.
    ///
    /// @param name names the value in the error message
    /// @throws InvalidValueException if `value` is out of range
    public static void requireRange(String name, double value, double min, double max) {
        if (!(value >= min && value <= max)) {
            throw new InvalidValueException(
                    name,
                    "must be from %s to %s, but is %s"
                            .formatted(
                                    TextFormats.formatNumber(min),
                                    TextFormats.formatNumber(max),
                                    TextFormats.formatNumber(value)));
        }
    }
}
