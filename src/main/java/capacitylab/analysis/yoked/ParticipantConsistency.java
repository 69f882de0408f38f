package capacitylab.analysis.yoked;

import capacitylab.error.UserFacingException;
import capacitylab.evaluation.ErrorConsistency;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.human.Trial;
import capacitylab.stats.AgreementTable;
import java.util.List;
import java.util.TreeMap;

/// Computes the error consistency between a participant and the networks that received the same trials.
public final class ParticipantConsistency {
    private ParticipantConsistency() {}

    /// Returns κ over the participant's valid trials in the second half of training and the test, pooled over
    /// `networks`. Earlier trials are omitted, because both are then near chance, and a shared learning curve would
    /// count as agreement.
    ///
    /// @param networks the responses of [YokedNetwork.Result#networks]
    /// @throws UserFacingException if `networks` is empty or κ is undefined
    public static ErrorConsistency compute(ParticipantRecord participant, List<ParticipantRecord> networks) {
        if (networks.isEmpty()) {
            throw new UserFacingException(
                    "Error consistency is undefined, because every network diverged. Use less noise");
        }
        Protocol protocol = participant.getProtocol();
        int firstTrialIndex = protocol.getValue(ProtocolParameter.TRAINING_TRIALS) / 2;
        var tablesByImage = new TreeMap<Integer, AgreementTable>();
        for (int i = 0; i < participant.trials().size(); i++) {
            Trial trial = participant.trials().get(i);
            if (trial.index() >= firstTrialIndex && trial.getValidity(protocol) == Trial.Validity.VALID) {
                for (ParticipantRecord network : networks) {
                    tablesByImage.merge(
                            trial.imageIndex(),
                            AgreementTable.ofTrial(
                                    trial.isCorrect(), network.trials().get(i).isCorrect()),
                            AgreementTable::plus);
                }
            }
        }
        return ErrorConsistency.compute(List.copyOf(tablesByImage.values()));
    }

    /// Returns sentences with the result of [#compute], or with the reason why it is undefined.
    public static String describeConsistency(ParticipantRecord participant, List<ParticipantRecord> networks) {
        return ErrorConsistency.describeOutcome(() -> compute(participant, networks));
    }
}
