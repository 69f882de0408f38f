package capacitylab.rsa;

import java.util.List;
import java.util.Optional;

/// Correlates model RDMs with the RDM of each subject, and estimates the noise ceiling.
public final class RdmScorer {
    /// Bounds on the score that the true model would reach, given the variability between subjects.
    ///
    /// @param lower the mean correlation of each subject with the pooled RDM of the other subjects
    /// @param upper the mean correlation of each subject with the pooled RDM of all subjects
    public record NoiseCeiling(double lower, double upper) {}

    private final Rdm templateRdm;
    private final PreparedSubjects subjects;

    /// Creates a scorer for `subjects`, whose stimuli are aligned to a common order.
    ///
    /// @param subjects at least one RDM
    public RdmScorer(List<Rdm> subjects, CorrelationMethod method) {
        List<Rdm> alignedRdms = Rdm.alignAll(subjects);
        templateRdm = alignedRdms.getFirst();
        this.subjects = new PreparedSubjects(
                alignedRdms.stream().map(subject -> subject.values).toList(),
                RankedValues.createUnitWeights(templateRdm.values.length),
                method);
    }

    /// Returns the correlation of `model` with each subject's RDM, in the order of the subjects.
    public double[] computeScores(Rdm model) {
        return subjects.computeScores(model.alignTo(templateRdm.getStimulusList()).values);
    }

    /// Returns the noise ceiling, or empty if there is only one subject or the ceiling is undefined. The pooled
    /// RDM is the mean of the subjects' ranks or, for Pearson's r, of their standardised values.
    public Optional<NoiseCeiling> computeNoiseCeiling() {
        return subjects.getCount() < 2
                ? Optional.empty()
                : Optional.of(subjects.computeNoiseCeiling(RankedValues.createUnitWeights(subjects.getCount())))
                        .filter(ceiling -> Double.isFinite(ceiling.lower + ceiling.upper));
    }
}
