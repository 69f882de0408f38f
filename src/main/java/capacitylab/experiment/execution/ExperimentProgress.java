package capacitylab.experiment.execution;

import capacitylab.format.TextFormats;
import java.util.OptionalDouble;

/// The progress of an experiment.
///
/// @param fraction the completed fraction, 0 to 1
/// @param secondsLeft the estimated remaining time; empty until the rate has been measured
public record ExperimentProgress(double fraction, OptionalDouble secondsLeft, double imagesPerSecond) {
    /// Returns the completed percentage, followed by the remaining time if it is known.
    public String formatSummary() {
        String remainingText =
                secondsLeft.isPresent() ? ", " + TextFormats.formatDuration(secondsLeft.getAsDouble()) + " left" : "";
        return (int) (100 * fraction) + " %" + remainingText;
    }
}
