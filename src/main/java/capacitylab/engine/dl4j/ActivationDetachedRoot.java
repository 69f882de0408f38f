package capacitylab.engine.dl4j;

import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.activations.BaseActivationFunction;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.ops.transforms.Transforms;

/// Computes √|x| with a gradient of 0, which is the standard deviation of Poisson noise.
final class ActivationDetachedRoot extends BaseActivationFunction {
    private static final long serialVersionUID = 1;

    @Override
    public INDArray getActivation(INDArray input, boolean training) {
        return Transforms.sqrt(Transforms.abs(input, false), false);
    }

    @Override
    public Pair<INDArray, INDArray> backprop(INDArray input, INDArray outputGradient) {
        return new Pair<>(outputGradient.like(), null);
    }
}
