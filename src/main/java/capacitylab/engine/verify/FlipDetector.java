package capacitylab.engine.verify;

import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.network.OperationGraph;
import capacitylab.network.ParameterSpec;
import capacitylab.random.RandomKey;
import capacitylab.random.UniformGenerator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;

/// Tests whether a gradient error comes from a flip: a ReLU or a max pool that takes its other branch because of
/// rounding.
///
/// The reference repeats the step with its weights `w` perturbed by `+d` and `-d`, of the size of the rounding error.
/// In the second difference `g(w + d) + g(w - d) - 2 g(w)`, the smooth part of the gradient `g` cancels, and only the
/// discontinuities of the units that are within rounding error of a tie remain. A flip is the cause if those
/// discontinuities reproduce the error. Unrelated flips, which every batch has in tf32 and bf16, are nearly orthogonal
/// to the error and do not contribute.
///
/// @param initialState the state before the step
/// @param roundingError the relative error of the step's outputs
record FlipDetector(
        OperationGraph graph, TrainingEngine reference, ModelState initialState, Batch batch, double roundingError) {
    /// The perturbation amplitudes, as multiples of `roundingError`. Each uses a different random direction, since
    /// one direction may fail to flip a unit.
    private static final int[] PERTURBATION_SCALES = {8, 4, 16, 2, 32};

    private static final double MIN_REPRODUCED_FRACTION = 0.5;

    /// Returns whether flips reproduce the error of every tensor of `actual` that exceeds `tolerance`. It modifies
    /// the reference engine's state and accumulated metrics.
    boolean explainsErrors(StepTensors actual, StepTensors expected, double tolerance) {
        Set<String> unexplainedNames = new HashSet<>(expected.tensors().keySet());
        unexplainedNames.removeIf(name -> actual.computeError(name, expected) <= tolerance);
        for (int scale : PERTURBATION_SCALES) {
            var direction = new RandomKey(scale);
            StepTensors above = computePerturbedStep(direction, scale * roundingError);
            StepTensors below = computePerturbedStep(direction, -scale * roundingError);
            unexplainedNames.removeIf(name -> computeReproducedFraction(
                            actual.getTensor(name),
                            expected.getTensor(name),
                            above.getTensor(name),
                            below.getTensor(name))
                    >= MIN_REPRODUCED_FRACTION);
            if (unexplainedNames.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /// Runs the step with each weight changed by a random fraction of itself, of at most `amplitude`.
    private StepTensors computePerturbedStep(RandomKey direction, double amplitude) {
        UniformGenerator generator = direction.createGenerator();
        var tensors = new HashMap<>(initialState.tensors());
        for (ParameterSpec parameter : graph.getParameters()) {
            float[] weights = initialState.getTensor(parameter.name()).clone();
            for (int i = 0; i < weights.length; i++) {
                weights[i] = (float) (weights[i] * (1 + amplitude * (2 * generator.nextDouble() - 1)));
            }
            tensors.put(parameter.name(), weights);
        }
        return StepTensors.runTrainingStep(reference, new ModelState(tensors), batch);
    }

    /// Returns the projection of the second difference on the error, as a fraction of the error, or NaN if either
    /// contains NaN.
    private static double computeReproducedFraction(float[] actual, float[] expected, float[] above, float[] below) {
        double dotProduct = 0;
        double squaredError = 0;
        for (int i = 0; i < expected.length; i++) {
            double error = (double) actual[i] - expected[i];
            dotProduct += error * ((double) above[i] + below[i] - 2.0 * expected[i]);
            squaredError += error * error;
        }
        return dotProduct / squaredError;
    }
}
