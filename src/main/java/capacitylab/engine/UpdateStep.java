package capacitylab.engine;

import capacitylab.network.Optimizer;

/// The optimiser's parameters for one training step.
///
/// @param stepIndex zero-based; Adam's bias correction depends on it
/// @param momentum ignored by Adam
public record UpdateStep(int stepIndex, float learningRate, float momentum) {
    /// The parameters of a pass that updates no weights.
    public static final UpdateStep NONE = new UpdateStep(0, 0, 0);

    /// Returns α such that Adam subtracts α m / (√v + [#computeAdamEpsilon]), for the uncorrected moments m and v.
    public float computeAdamStepSize() {
        return (float) (learningRate
                * computeRootCorrection()
                / (1 - StrictMath.pow(Optimizer.ADAM_FIRST_DECAY, stepIndex + 1.0)));
    }

    public float computeAdamEpsilon() {
        return (float) (Optimizer.ADAM_EPSILON * computeRootCorrection());
    }

    private double computeRootCorrection() {
        return Math.sqrt(1 - StrictMath.pow(Optimizer.ADAM_SECOND_DECAY, stepIndex + 1.0));
    }
}
