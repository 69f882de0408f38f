package capacitylab.engine.gpu;

import capacitylab.engine.AlgorithmChoices;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import java.util.List;
import java.util.Optional;

/// Prepares convolutions and dense layers.
public interface ConvolutionProvider {
    /// The passes of a convolution. Names and values match the macros in `convolve.cl`.
    enum Pass {
        FORWARD(0),
        INPUT_GRADIENT(1),
        WEIGHT_GRADIENT(2);

        final int kernelValue;

        Pass(int kernelValue) {
            this.kernelValue = kernelValue;
        }

        /// Returns the one of a convolution's three operands that this pass writes.
        public <T> T selectResult(T input, T weights, T output) {
            return switch (this) {
                case FORWARD -> output;
                case INPUT_GRADIENT -> input;
                case WEIGHT_GRADIENT -> weights;
            };
        }

        Tensor selectResult(Kernels.Convolution convolution) {
            return selectResult(convolution.input(), convolution.weights(), convolution.output());
        }
    }

    /// Prepares one pass of `convolution`.
    ///
    /// @param accumulate whether to add to the existing values; allowed only for the input gradient
    GpuOperation preparePass(Pass pass, Kernels.Convolution convolution, boolean accumulate);

    /// Returns `operations`, with any additional operations that its convolutions need before and after.
    default List<GpuOperation> completeProgram(List<GpuOperation> operations) {
        return operations;
    }

    /// Returns the algorithms that autotuning has selected so far, or empty if this provider does not autotune.
    default Optional<AlgorithmChoices> getAlgorithmChoices() {
        return Optional.empty();
    }
}
