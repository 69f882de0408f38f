package capacitylab.ui.results.plot;

import capacitylab.error.UserFacingException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.Strings;

/// The result of a computation, or the sentences that a pane shows instead.
///
/// @param message empty if there is a value, or if nothing has been computed yet
record Outcome<T>(Optional<T> value, String message) {
    /// Returns an outcome without a value. A full stop is appended to `message` if it lacks one.
    static <T> Outcome<T> ofMessage(String message) {
        return new Outcome<>(Optional.empty(), message.isEmpty() ? "" : Strings.CS.appendIfMissing(message, "."));
    }

    /// Returns the result of `computation`, or the message of the [UserFacingException] that it throws.
    static <T> Outcome<T> compute(Supplier<T> computation) {
        try {
            return new Outcome<>(Optional.of(computation.get()), "");
        } catch (UserFacingException e) {
            return ofMessage(UserFacingException.describeError(e));
        }
    }

    /// Returns the outcome of applying `step` to the value, or this outcome's message if there is no value.
    <R> Outcome<R> computeNext(Function<T, R> step) {
        return value.map(input -> compute(() -> step.apply(input))).orElseGet(() -> ofMessage(message));
    }
}
