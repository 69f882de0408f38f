package capacitylab.chart;

import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import java.util.Optional;

/// The user's label and limits for one axis of every panel. An empty component keeps the figure's own value.
public record AxisStyle(String label, Optional<Double> min, Optional<Double> max) {
    public static final AxisStyle AUTOMATIC = new AxisStyle("", Optional.empty(), Optional.empty());

    private static final double MAX_MAGNITUDE = 1e12;
    private static final int MAX_TEXT_LENGTH = 300;

    public AxisStyle {
        requireShortText("An axis label", JsonFiles.requireField("label", label));
        min.ifPresent(value -> Ranges.requireRange("An axis minimum", value, -MAX_MAGNITUDE, MAX_MAGNITUDE));
        max.ifPresent(value -> Ranges.requireRange("An axis maximum", value, -MAX_MAGNITUDE, MAX_MAGNITUDE));
        if (min.isPresent() && max.isPresent() && min.get() >= max.get()) {
            throw new UserFacingException("An axis minimum must be less than its maximum, but the range is %s to %s"
                    .formatted(TextFormats.formatNumber(min.get()), TextFormats.formatNumber(max.get())));
        }
    }

    /// This is not in [FigureStyle], whose initialiser needs [#AUTOMATIC] and so must not run before it is set.
    static void requireShortText(String name, String text) {
        if (text.length() > MAX_TEXT_LENGTH) {
            throw new UserFacingException(
                    name + " must have at most " + MAX_TEXT_LENGTH + " characters, but has " + text.length());
        }
    }

    boolean hasLimit() {
        return min.isPresent() || max.isPresent();
    }
}
