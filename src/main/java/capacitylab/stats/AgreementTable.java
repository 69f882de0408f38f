package capacitylab.stats;

/// The numbers of trials on which both, one or neither of two observers were right.
public record AgreementTable(long bothRight, long onlyFirstRight, long onlySecondRight, long bothWrong) {
    public static final AgreementTable EMPTY = new AgreementTable(0, 0, 0, 0);

    /// Returns the table of one trial.
    public static AgreementTable ofTrial(boolean isFirstRight, boolean isSecondRight) {
        return new AgreementTable(
                isFirstRight && isSecondRight ? 1 : 0,
                isFirstRight && !isSecondRight ? 1 : 0,
                !isFirstRight && isSecondRight ? 1 : 0,
                !isFirstRight && !isSecondRight ? 1 : 0);
    }

    /// Returns the table of the trials of both this and `other`.
    public AgreementTable plus(AgreementTable other) {
        return new AgreementTable(
                bothRight + other.bothRight,
                onlyFirstRight + other.onlyFirstRight,
                onlySecondRight + other.onlySecondRight,
                bothWrong + other.bothWrong);
    }

    public long countTrials() {
        return bothRight + onlyFirstRight + onlySecondRight + bothWrong;
    }

    public double computeFirstAccuracy() {
        return (double) (bothRight + onlyFirstRight) / countTrials();
    }

    public double computeSecondAccuracy() {
        return (double) (bothRight + onlySecondRight) / countTrials();
    }

    /// Returns the fraction of trials on which both observers were right or both were wrong.
    public double computeObservedAgreement() {
        return (double) (bothRight + bothWrong) / countTrials();
    }

    /// Returns the agreement of independent observers with these accuracies.
    public double computeExpectedAgreement() {
        return computeFirstAccuracy() * computeSecondAccuracy()
                + (1 - computeFirstAccuracy()) * (1 - computeSecondAccuracy());
    }

    /// Returns Cohen's κ. It is NaN if there is no trial, or if both observers were always right or always wrong.
    public double computeKappa() {
        return (computeObservedAgreement() - computeExpectedAgreement()) / (1 - computeExpectedAgreement());
    }
}
