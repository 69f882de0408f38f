package capacitylab.human;

import capacitylab.format.KeywordEnum;
import java.util.Optional;

/// One presentation of an image, with the participant's response.
///
/// @param index zero-based, counted across the training and test phases
/// @param imageIndex the index among the participant's images
/// @param response empty if the window lost keyboard focus before the participant responded
public record Trial(int index, int imageIndex, Optional<Response> response, MeasuredTimings timings) {
    /// A key press that selected a category.
    ///
    /// @param reactionTimeMillis measured from the frame on which the stimulus appeared
    public record Response(int category, int reactionTimeMillis) {}

    /// The measured duration of each screen, which is 0 for a screen that was not displayed.
    ///
    /// @param blankMillis the duration of the blank screen before this trial
    /// @param frameRate frames per second, measured before the stimulus appeared
    public record MeasuredTimings(
            int blankMillis, int fixationMillis, int stimulusMillis, int feedbackMillis, int frameRate) {}

    /// Whether a trial is included in the analysis and, if not, why.
    public enum Validity implements KeywordEnum {
        VALID,
        TOO_FAST,
        TOO_SLOW,
        FOCUS_LOST
    }

    /// Returns whether this trial is valid under the reaction time limits of `protocol` and, if not, why.
    public Validity getValidity(Protocol protocol) {
        return response.map(value -> value.reactionTimeMillis < protocol.getValue(ProtocolParameter.TOO_FAST_MS)
                        ? Validity.TOO_FAST
                        : value.reactionTimeMillis > protocol.getValue(ProtocolParameter.TOO_SLOW_MS)
                                ? Validity.TOO_SLOW
                                : Validity.VALID)
                .orElse(Validity.FOCUS_LOST);
    }

    /// Returns whether the response is the image's category; false if there is no response.
    public boolean isCorrect() {
        return response.filter(value -> value.category == TrialSchedule.getCategory(imageIndex))
                .isPresent();
    }

    /// Returns whether the participant received feedback on the correctness of the response. A response that is
    /// too fast gets a warning instead.
    public boolean hadFeedback(Protocol protocol) {
        return protocol.isTrainingTrial(index)
                && timings.feedbackMillis > 0
                && getValidity(protocol) != Validity.TOO_FAST;
    }
}
