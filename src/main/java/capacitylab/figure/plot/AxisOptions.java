package capacitylab.figure.plot;

import capacitylab.error.UserFacingException;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Optional;
import java.util.stream.Stream;

/// The scale and the range of an axis. Whatever is empty is chosen from the data.
///
/// @param logarithmic ignored on a categorical axis
/// @param min in the unit that the axis shows: percent for an accuracy, and a position from 0 for a category
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record AxisOptions(Optional<Boolean> logarithmic, Optional<Double> min, Optional<Double> max) {
    public static final AxisOptions AUTOMATIC = new AxisOptions(Optional.empty(), Optional.empty(), Optional.empty());

    public AxisOptions {
        if (Stream.of(min, max).flatMap(Optional::stream).anyMatch(limit -> !(Math.abs(limit) < 1e100))) {
            throw new UserFacingException("An axis' min and max must be between -1e100 and 1e100");
        }
        if (min.isPresent() && max.isPresent() && min.get() >= max.get()) {
            throw new UserFacingException(
                    "An axis' min must be less than its max, but they are " + min.get() + " and " + max.get());
        }
    }

    public AxisOptions withLogarithmic(boolean isLogarithmic) {
        return new AxisOptions(Optional.of(isLogarithmic), min, max);
    }

    public AxisOptions withRange(double newMin, double newMax) {
        return new AxisOptions(logarithmic, Optional.of(newMin), Optional.of(newMax));
    }

    public AxisOptions withAutomaticRange() {
        return new AxisOptions(logarithmic, Optional.empty(), Optional.empty());
    }
}
