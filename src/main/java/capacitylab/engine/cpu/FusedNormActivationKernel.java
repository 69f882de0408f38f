package capacitylab.engine.cpu;

import capacitylab.engine.Batch;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.Activation;
import capacitylab.network.Operation;
import capacitylab.network.Operation.Noise.Kind;
import capacitylab.random.GaussianGenerator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Computes batch norm, residual addition, activation and noise, forward and backward. Each stage is a short loop over
/// a segment that stays in the L1 cache. The backward pass recomputes the activation's derivative, which is cheaper
/// than storing it in the forward pass.
final class FusedNormActivationKernel {
    private static final int MEAN = 0;
    private static final int GAIN = 1;
    private static final int SHIFT = 2;
    private static final int OFFSET = 3;
    private static final int SLOPE = 4;

    private final ChannelwisePass pass;
    private final Kernels.FusedActivation fusedActivation;
    private final Tensor preActivations;
    private final int channelCount;
    private final Operation.@Nullable ApplyActivation activation;
    private final @Nullable NoiseKernel noiseKernel;

    /// Whether the activation and the noise run inside the norm's loops. Otherwise each is a separate loop over the
    /// same segment.
    private final boolean isFused;

    /// Whether the fused loops apply a ReLU and its derivative, as a lower bound of 0.
    private final boolean fusesRelu;

    /// Whether the fused loops apply a sigmoid. Its derivative needs a separate loop, whose result has contiguous
    /// rows.
    private final boolean fusesSigmoid;

    /// The bytes between consecutive output rows if the output is a slice of full vectors that the fused loops can
    /// step through; otherwise 0.
    private final long rowGapBytes;

    private float noiseAmount;

    FusedNormActivationKernel(ChannelwisePass pass, Kernels.FusedActivation fusedActivation) {
        this.pass = pass;
        this.fusedActivation = fusedActivation;
        preActivations = fusedActivation.preActivations();
        channelCount = preActivations.getChannelCount();
        activation = fusedActivation.activation().orElse(null);
        noiseKernel = fusedActivation
                .noise()
                .map(noise -> new NoiseKernel(noise, preActivations.shape()))
                .orElse(null);
        isFused = !fusedActivation.noiseBeforeActivation()
                && fusedActivation.shortcut().isEmpty()
                && fusedActivation.activation().stream().allMatch(FusedNormActivationKernel::hasFusedLoop)
                && fusedActivation.noise().stream()
                        .allMatch(noise -> noise.kind() == Kind.ADDITIVE || noise.kind() == Kind.CORRELATED);
        fusesRelu = isFused && activation != null && activation.function() == Activation.RELU;
        fusesSigmoid = isFused && activation != null && activation.function() == Activation.SIGMOID;
        rowGapBytes = isFused && channelCount % SimdOps.LANE_COUNT == 0
                ? 4L * (fusedActivation.output().pitch() - channelCount)
                : 0;
    }

    void runForward(Batch batch) {
        prepareConstants(batch);
        boolean noiseAfterActivation = noiseAmount != 0 && !fusedActivation.noiseBeforeActivation();
        Tensor output = fusedActivation.output();
        boolean writesInPlace = !output.isSlice() || rowGapBytes > 0;
        long constants = pass.getConstantAddress(MEAN);
        pass.processSegments(false, (firstRow, rowCount, _, workspace) -> {
            long buffer = pass.getSegmentBuffer(1, workspace);
            long result = writesInPlace ? SimdOps.getAddress(output, firstRow, 0) : buffer;
            long input = ElementwiseOps.getContiguousRows(
                    preActivations, firstRow, rowCount, pass.getSegmentBuffer(0, workspace));
            if (isFused) {
                float[] samples = noiseAfterActivation
                        ? getNoiseKernel().generateSamples(firstRow, rowCount, batch, workspace)
                        : null;
                int offset = GaussianGenerator.getSampleOffset(firstRow * channelCount);
                if (fusesSigmoid) {
                    ElementwiseOps.normaliseSigmoidLoop(
                            input,
                            constants,
                            pass.period,
                            samples,
                            offset,
                            noiseAmount,
                            result,
                            channelCount,
                            rowGapBytes,
                            rowCount * channelCount);
                } else {
                    ElementwiseOps.normaliseLoop(
                            input,
                            constants,
                            pass.period,
                            getLowerBound(),
                            samples,
                            offset,
                            noiseAmount,
                            result,
                            channelCount,
                            rowGapBytes,
                            rowCount * channelCount);
                }
            } else {
                long activations = noiseAfterActivation ? buffer : result;
                computePreActivations(input, activations, firstRow, rowCount, batch, workspace);
                if (activation != null) {
                    ActivationOps.applyActivation(activation, activations, rowCount * channelCount);
                }
                if (noiseAfterActivation) {
                    getNoiseKernel().applyNoise(buffer, result, firstRow, rowCount, batch, workspace);
                }
            }
            if (!writesInPlace) {
                ElementwiseOps.writeRows(buffer, output, firstRow, rowCount, false, workspace.scratchAddress);
            }
        });
    }

    /// Runs the backward pass. With g the gradient after the norm and x̂ the normalised input, the shift's
    /// gradient is Σg, the scale's is Σgx̂, and the input's is (scale / deviation) (g − mean g − x̂ mean gx̂).
    void runBackward(Batch batch, Kernels.FusedActivationGradients gradients) {
        prepareConstants(batch);
        gradients.normGradients().ifPresent(normGradients -> computeNormGradients(batch, gradients, normGradients));
        boolean hasStoredGradients = !isFused && gradients.normGradients().isPresent();
        Tensor target = gradients.preActivations();
        boolean writesInPlace = !target.isSlice() && !gradients.accumulate();
        long constants = pass.getConstantAddress(MEAN);
        pass.processSegments(false, (firstRow, rowCount, _, workspace) -> {
            long input = ElementwiseOps.getContiguousRows(
                    preActivations, firstRow, rowCount, pass.getSegmentBuffer(0, workspace));
            long gradientAddress = hasStoredGradients
                    ? getOutputGradients(firstRow, rowCount, workspace)
                    : computeGradients(input, gradients.forwardOutput(), firstRow, rowCount, batch, workspace);
            if (gradients.shortcut().isPresent()) {
                MemoryOps.copyWithOverrun(
                        gradientAddress,
                        SimdOps.getAddress(gradients.shortcut().get(), firstRow, 0),
                        rowCount * channelCount);
            }
            long result = writesInPlace ? SimdOps.getAddress(target, firstRow, 0) : pass.getSegmentBuffer(1, workspace);
            ElementwiseOps.backpropagateNormLoop(
                    gradientAddress,
                    channelCount,
                    fusesSigmoid ? 0 : rowGapBytes,
                    input,
                    constants,
                    pass.period,
                    getLowerBound(),
                    result,
                    rowCount * channelCount);
            if (!writesInPlace) {
                ElementwiseOps.writeRows(
                        result, target, firstRow, rowCount, gradients.accumulate(), workspace.scratchAddress);
            }
        });
    }

    /// Sums the gradients of the scale and the shift. Unless the stages are fused, g then replaces the output's
    /// gradient, so that the second pass repeats neither the activation nor the noise.
    private void computeNormGradients(
            Batch batch, Kernels.FusedActivationGradients gradients, Kernels.NormGradients normGradients) {
        long mean = pass.getConstantAddress(MEAN);
        pass.processSegments(true, (firstRow, rowCount, channelSums, workspace) -> {
            long input = ElementwiseOps.getContiguousRows(
                    preActivations, firstRow, rowCount, pass.getSegmentBuffer(0, workspace));
            long gradientAddress =
                    computeGradients(input, gradients.forwardOutput(), firstRow, rowCount, batch, workspace);
            if (!isFused) {
                ElementwiseOps.writeRows(
                        gradientAddress, fusedActivation.output(), firstRow, rowCount, false, workspace.scratchAddress);
            }
            ElementwiseOps.sumGradientsLoop(
                    gradientAddress,
                    channelCount,
                    fusesSigmoid ? 0 : rowGapBytes,
                    input,
                    mean,
                    pass.period,
                    getLowerBound(),
                    channelSums,
                    rowCount * channelCount);
        });
        double[] channelSums = pass.reduceChannelSums();
        double inverseRowCount = gradients.throughStatistics() ? 1.0 / preActivations.getRowCount() : 0;
        long offset = pass.getConstantAddress(OFFSET);
        long slope = pass.getConstantAddress(SLOPE);
        for (int channel = 0; channel < channelCount; channel++) {
            double inverseDeviation = computeInverseDeviation(channel);
            SimdOps.storeFloat(normGradients.shift(), channel, (float) channelSums[channel]);
            SimdOps.storeFloat(
                    normGradients.scale(), channel, (float) (channelSums[channelCount + channel] * inverseDeviation));
            SimdOps.storeFloat(offset + 4L * channel, (float) (channelSums[channel] * inverseRowCount));
            SimdOps.storeFloat(slope + 4L * channel, (float)
                    (channelSums[channelCount + channel] * inverseDeviation * inverseDeviation * inverseRowCount));
        }
        pass.repeatConstants();
    }

    /// Computes every stage before the activation function.
    private void computePreActivations(
            long input, long destination, int firstRow, int rowCount, Batch batch, ThreadWorkspace workspace) {
        int floatCount = rowCount * channelCount;
        ElementwiseOps.normaliseLoop(
                input,
                pass.getConstantAddress(MEAN),
                pass.period,
                Float.NEGATIVE_INFINITY,
                null,
                0,
                0,
                destination,
                floatCount,
                0,
                floatCount);
        if (fusedActivation.shortcut().isPresent()) {
            ElementwiseOps.addLoop(
                    SimdOps.getAddress(fusedActivation.shortcut().get(), firstRow, 0), destination, floatCount);
        }
        if (fusedActivation.noiseBeforeActivation() && noiseAmount != 0) {
            getNoiseKernel().applyNoise(destination, destination, firstRow, rowCount, batch, workspace);
        }
    }

    /// Returns the address of a segment's g, without the derivative of a fused ReLU.
    private long computeGradients(
            long input, Tensor forwardOutput, int firstRow, int rowCount, Batch batch, ThreadWorkspace workspace) {
        long gradient = getOutputGradients(firstRow, rowCount, workspace);
        long buffer = pass.getSegmentBuffer(1, workspace);
        boolean isScaled = noiseAmount != 0 && getNoiseKernel().noise().kind().scalesGradient();
        if (isScaled
                && activation != null
                && activation.function() == Activation.RELU
                && !fusedActivation.noiseBeforeActivation()) {
            computePreActivations(input, buffer, firstRow, rowCount, batch, workspace);
            long outputs = ElementwiseOps.getContiguousRows(
                    forwardOutput, firstRow, rowCount, pass.getSegmentBuffer(3, workspace));
            ActivationOps.backpropagateScaledReluLoop(
                    gradient, outputs, activation.ceiling(), buffer, rowCount * channelCount);
            return buffer;
        }
        if (fusesSigmoid) {
            ElementwiseOps.backpropagateSigmoidLoop(
                    gradient,
                    channelCount,
                    rowGapBytes,
                    input,
                    pass.getConstantAddress(MEAN),
                    pass.period,
                    buffer,
                    rowCount * channelCount);
            gradient = buffer;
        } else if (!isFused && activation != null) {
            computePreActivations(input, buffer, firstRow, rowCount, batch, workspace);
            ActivationOps.backpropagateActivation(activation, gradient, buffer, rowCount * channelCount);
            gradient = buffer;
        }
        if (isScaled) {
            getNoiseKernel().applyNoise(gradient, buffer, firstRow, rowCount, batch, workspace);
            gradient = buffer;
        }
        return gradient;
    }

    /// Returns the address of a segment of the output tensor, whose rows are [#rowGapBytes] apart.
    private long getOutputGradients(int firstRow, int rowCount, ThreadWorkspace workspace) {
        Tensor output = fusedActivation.output();
        if (rowGapBytes == 0) {
            return ElementwiseOps.getContiguousRows(output, firstRow, rowCount, pass.getSegmentBuffer(2, workspace));
        }
        long address = SimdOps.getAddress(output, firstRow, 0);
        MemoryOps.prefetchLoop(address, 4L * rowCount * output.pitch() - rowGapBytes, workspace.scratchAddress);
        return address;
    }

    private static boolean hasFusedLoop(Operation.ApplyActivation activation) {
        return switch (activation.function()) {
            case RELU -> !activation.hasCeiling();
            case SIGMOID -> true;
            case TANH, LEAKY_RELU -> false;
        };
    }

    private NoiseKernel getNoiseKernel() {
        return Objects.requireNonNull(noiseKernel);
    }

    private float getLowerBound() {
        return fusesRelu ? 0 : Float.NEGATIVE_INFINITY;
    }

    private void prepareConstants(Batch batch) {
        noiseAmount = fusedActivation
                .noise()
                .map(noise -> noise.resolveAmount(batch.sigma()))
                .orElse(0f);
        Kernels.Norm norm = fusedActivation.norm();
        MemoryOps.copyFloats(SimdOps.getAddress(norm.mean()), pass.getConstantAddress(MEAN), channelCount);
        MemoryOps.copyFloats(SimdOps.getAddress(norm.shift()), pass.getConstantAddress(SHIFT), channelCount);
        MemoryOps.clearWithOverrun(pass.getConstantAddress(OFFSET), 2 * pass.period);
        long gain = pass.getConstantAddress(GAIN);
        for (int channel = 0; channel < channelCount; channel++) {
            SimdOps.storeFloat(
                    gain + 4L * channel, SimdOps.loadFloat(norm.scale(), channel) * computeInverseDeviation(channel));
        }
        pass.repeatConstants();
    }

    private float computeInverseDeviation(int channel) {
        return 1
                / (float) Math.sqrt(SimdOps.loadFloat(fusedActivation.norm().variance(), channel)
                        + fusedActivation.norm().epsilon());
    }
}
