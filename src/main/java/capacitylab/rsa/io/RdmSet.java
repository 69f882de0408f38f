package capacitylab.rsa.io;

import capacitylab.rsa.Rdm;
import capacitylab.rsa.ReferenceRdms;
import java.util.List;

/// The RDMs that were read from a file or directory, all with the same stimulus order.
///
/// @param rdms one for each subject or model
/// @param summary sentences that state the counts and names, and how the layout was interpreted
public record RdmSet(String title, List<Rdm> rdms, List<String> summary) {
    /// Returns these RDMs as measured reference data, with one RDM for each subject.
    public ReferenceRdms toReference() {
        return new ReferenceRdms(title, true, rdms);
    }

    public int getStimulusCount() {
        return rdms.getFirst().getStimulusCount();
    }
}
