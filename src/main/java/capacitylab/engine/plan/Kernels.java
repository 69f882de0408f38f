package capacitylab.engine.plan;

import capacitylab.engine.AlgorithmChoices;
import capacitylab.engine.Batch;
import capacitylab.engine.UpdateStep;
import capacitylab.network.Operation;
import capacitylab.network.SlidingWindow;
import capacitylab.network.UpdateRule;
import java.util.List;
import java.util.Optional;

/// The compute kernels of one device. All tensors stay on the device; a step transfers only its [StepParameters].
///
/// A `prepare…` method does no computation. It returns an operation on fixed tensors, which is run at every step and
/// may be asynchronous, provided that operations and reads stay in order. An operation overwrites its results unless
/// `accumulate` is set. It is bit-for-bit deterministic for any thread count. A tensor may be a slice of a
/// concatenation only where its documentation says so.
public interface Kernels extends AutoCloseable {
    /// The values that change from one step to the next.
    ///
    /// @param averageWeight the weight of this batch in [#prepareRunningAverage]
    /// @param firstFlagIndex the index in [Loss#correctFlags] of the batch's first image
    record StepParameters(Batch batch, UpdateStep update, float averageWeight, int firstFlagIndex) {
        /// Creates the parameters of a forward pass without a loss.
        public StepParameters(Batch batch) {
            this(batch, UpdateStep.NONE, 0, 0);
        }
    }

    /// The operands of a convolution. A dense layer is a 1×1 convolution of its flattened input.
    ///
    /// @param weights ordered by row, column, input channel and, unless it is depthwise, output channel
    record Convolution(SlidingWindow window, boolean depthwise, Tensor input, Tensor weights, Tensor output) {}

    /// The statistics and parameters of a batch norm.
    record Norm(Tensor mean, Tensor variance, float epsilon, Tensor scale, Tensor shift) {}

    /// Batch norm, residual addition, activation and noise in one pass, from `preActivations` to `output`. Both
    /// may be slices.
    ///
    /// @param noise each sample is determined by its stream, the step's key and the element's index in
    ///     `preActivations`; for correlated noise, by the index of its image and channel
    record FusedActivation(
            Tensor preActivations,
            Norm norm,
            Optional<Tensor> shortcut,
            Optional<Operation.ApplyActivation> activation,
            Optional<Operation.Noise> noise,
            boolean noiseBeforeActivation,
            Tensor output) {}

    /// The gradients of a norm's scale and shift.
    record NormGradients(Tensor scale, Tensor shift) {}

    /// The further operands of a [FusedActivation]'s backward pass.
    ///
    /// @param forwardOutput the result of the forward pass, which may be a slice
    /// @param throughStatistics whether the mean and variance were computed from these pre-activations; requires
    ///     `normGradients`
    /// @param preActivations may be a slice, or the same tensor as the pre-activations
    record FusedActivationGradients(
            Tensor forwardOutput,
            Optional<NormGradients> normGradients,
            boolean throughStatistics,
            Tensor preActivations,
            boolean accumulate,
            Optional<Tensor> shortcut) {}

    /// The operands of a pooling operation. `output` may be a slice.
    ///
    /// @param argmaxIndices where max pooling records, in a device-specific format, which input it selected (the
    ///     first on ties); empty for average pooling
    record Pooling(SlidingWindow window, Tensor input, Optional<Tensor> argmaxIndices, Tensor output) {}

    /// The operands of the softmax cross-entropy.
    ///
    /// @param lossSums accumulates the loss of each batch index
    /// @param correctFlags receives 1 for each correct prediction and 0 for each other
    record Loss(
            Tensor logits,
            Tensor bias,
            Tensor lossSums,
            Tensor correctFlags,
            Tensor logitGradient,
            Tensor biasGradient) {}

    /// The operands of a weight update, which are vectors of equal length.
    ///
    /// @param decayedCount the number of leading weights that weight decay applies to
    /// @param velocity SGD's velocity, or Adam's first moment
    /// @param secondMoment present for Adam only
    record WeightUpdate(
            UpdateRule rule,
            int decayedCount,
            Tensor weights,
            Tensor gradient,
            Tensor velocity,
            Optional<Tensor> secondMoment) {}

    /// Returns a zero-initialised buffer.
    Tensor.Buffer allocateBuffer(long floatCount);

    /// Returns a buffer for feature maps or their gradients, which a device may store at reduced precision. Every
    /// tensor other than weights, statistics and metrics is a feature map.
    default Tensor.Buffer allocateFeatureMaps(long valueCount) {
        return allocateBuffer(valueCount);
    }

    /// Copies `values` from the host to `tensor`, which must not be a slice.
    void writeTensor(Tensor tensor, float[] values);

    /// Returns the values of `tensor`. Unlike the other methods, this may be called from any thread.
    float[] readTensor(Tensor tensor);

    /// Copies between two buffers of equal size from [#allocateBuffer], on the device.
    default void copyBuffer(Tensor.Buffer source, Tensor.Buffer target) {
        int length = Math.toIntExact(source.floatCount());
        writeTensor(Tensor.ofVector(target, 0, length), readTensor(Tensor.ofVector(source, 0, length)));
    }

    /// Sets the parameters of every operation that is run afterwards.
    void setStepParameters(StepParameters parameters);

    /// Prepares writing the batch's upscaled and preprocessed images to `images`.
    Runnable prepareInput(Tensor images, Operation.Input input);

    /// Prepares the forward pass, which reads `input` and the weights, and writes to `output`.
    Runnable prepareConvolution(Convolution convolution);

    /// Prepares the input gradient, which reads the weights and the gradient in `output`, and writes to `input`.
    Runnable prepareInputGradient(Convolution convolution, boolean accumulate);

    /// Prepares the weight gradient, which reads `input` and the gradient in `output`, and writes to `weights`.
    Runnable prepareWeightGradient(Convolution convolution);

    /// Prepares computing each channel's mean and biased variance. `preActivations` may be a slice.
    Runnable prepareMoments(Tensor preActivations, Tensor mean, Tensor variance);

    /// Prepares the forward pass of `fusedActivation`, which writes to its `output`.
    Runnable prepareActivation(FusedActivation fusedActivation);

    /// Prepares the backward pass of `fusedActivation`, which reads the gradient in its `output`, and may
    /// overwrite it.
    Runnable prepareActivationGradient(FusedActivation fusedActivation, FusedActivationGradients gradients);

    /// Prepares the forward pass of `pooling`, which reads `input` and writes to `output`.
    Runnable preparePooling(Pooling pooling);

    /// Prepares the backward pass of `pooling`, which reads the gradient in `output` and writes to `input`.
    Runnable preparePoolingGradient(Pooling pooling, boolean accumulate);

    /// Prepares adding the bias to the logits in place, accumulating the metrics against the batch's labels, and
    /// computing the gradients of the mean cross-entropy.
    Runnable prepareLoss(Loss loss);

    /// Prepares average = (1 − w) × average + w × value, where w is the step's `averageWeight`. If w is 1, the old
    /// average is ignored.
    Runnable prepareRunningAverage(Tensor average, Tensor value);

    /// Prepares the weight update of [capacitylab.engine.TrainingEngine#trainBatch].
    Runnable prepareWeightUpdate(WeightUpdate update);

    /// Combines operations that these kernels prepared into one step, which a GPU can record once and replay. No
    /// operation may modify weights, or read their gradients, before the last convolution.
    default Runnable prepareSequence(List<Runnable> operations) {
        return () -> operations.forEach(Runnable::run);
    }

    /// Returns the algorithms that autotuning has selected so far, or empty if these kernels do not autotune.
    default Optional<AlgorithmChoices> getAlgorithmChoices() {
        return Optional.empty();
    }

    @Override
    void close();
}
