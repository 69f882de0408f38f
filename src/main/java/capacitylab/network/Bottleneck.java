package capacitylab.network;

import capacitylab.error.InvalidValueException;
import capacitylab.format.Ranges;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.OptionalInt;

/// The number of filters in a network's first convolution. An empty `width` keeps the network's original number.
public record Bottleneck(OptionalInt width) {
    public static final Bottleneck NONE = new Bottleneck(OptionalInt.empty());

    public Bottleneck {
        width.ifPresent(filterCount -> Ranges.requireRange("bottleneck", filterCount, 1, Layer.MAX_UNITS));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Bottleneck of(int width) {
        return new Bottleneck(OptionalInt.of(width));
    }

    /// Parses a filter count or `none`.
    ///
    /// @throws UserFacingException if `text` is neither, or the count is out of range
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Bottleneck parse(String text) {
        if (text.strip().equalsIgnoreCase("none")) {
            return NONE;
        }
        try {
            return of(Integer.parseInt(text.strip()));
        } catch (NumberFormatException _) {
            throw new InvalidValueException("bottleneck", "must be a number of filters or none, but is '" + text + "'");
        }
    }

    public boolean isEnabled() {
        return width.isPresent();
    }

    @JsonValue
    @Override
    public String toString() {
        return width.isPresent() ? String.valueOf(width.getAsInt()) : "none";
    }
}
