package capacitylab.experiment.execution;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.util.ArrayList;
import java.util.List;

/// Thrown when some of an experiment's runs failed or are damaged. The other runs continued, and their results are
/// valid.
public final class RunsFailedException extends UserFacingException {
    private static final long serialVersionUID = 1;

    /// Creates an exception whose message has the count and the first error of each kind.
    ///
    /// @param damageMessages one message for each damaged run
    /// @param failureMessages one message for each other run that failed
    RunsFailedException(List<String> damageMessages, List<String> failureMessages) {
        super(formatMessage(damageMessages, failureMessages));
    }

    private static String formatMessage(List<String> damageMessages, List<String> failureMessages) {
        var sentences = new ArrayList<String>();
        if (!failureMessages.isEmpty()) {
            sentences.add(TextFormats.formatQuantity(failureMessages.size(), "run")
                    + " failed; resume the experiment to retry");
            sentences.add(failureMessages.getFirst());
        }
        if (damageMessages.size() > 1) {
            sentences.add(TextFormats.formatCount(damageMessages.size()) + " runs are damaged");
        }
        damageMessages.stream().findFirst().ifPresent(sentences::add);
        return String.join(". ", sentences);
    }
}
