package capacitylab.engine.verify;

import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.UpdateStep;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/// The gradients of one training step and the state after it, by name.
record StepTensors(Map<String, float[]> tensors) {
    private static final float LEARNING_RATE = 0.01f;
    private static final float MOMENTUM = 0.9f;

    /// Restores `initialState` on `engine`, trains it on `batch`, and returns the resulting tensors. The batch is
    /// also added to the engine's accumulated metrics.
    static StepTensors runTrainingStep(TrainingEngine engine, ModelState initialState, Batch batch) {
        engine.restoreState(initialState);
        engine.trainBatch(batch, new UpdateStep(1, LEARNING_RATE, MOMENTUM));
        var tensors = new HashMap<>(engine.readState().tensors());
        engine.readGradients().forEach((name, gradient) -> tensors.put(name + ".gradient", gradient));
        return new StepTensors(tensors);
    }

    float[] getTensor(String name) {
        return Objects.requireNonNull(tensors.get(name), name);
    }

    /// Returns the error of the tensor `name` in relative norm, which is infinite for NaN.
    double computeError(String name, StepTensors expected) {
        return KernelParityCase.computeRelativeError(getTensor(name), expected.getTensor(name));
    }

    /// Returns the largest error of any tensor that `expected` has.
    double computeMaxError(StepTensors expected) {
        return expected.tensors.keySet().stream()
                .mapToDouble(name -> computeError(name, expected))
                .max()
                .orElseThrow();
    }
}
