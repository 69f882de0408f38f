package capacitylab.engine.gpu;

import capacitylab.engine.plan.Kernels.FusedActivation;
import capacitylab.engine.plan.Kernels.FusedActivationGradients;
import capacitylab.engine.plan.Kernels.Norm;
import capacitylab.engine.plan.Kernels.NormGradients;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.Operation;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Prepares launches of the batch-norm, activation and noise kernels in `moments.cl` and `fused_activation.cl`.
record FusedActivationOperations(
        KernelLauncher launcher, GpuCommandQueue.Pointer stepParameters, ScratchPool partialSumPool) {
    /// The number of consecutive elements within which random values are paired; see `random.cl`.
    private static final int NOISE_BLOCK_SIZE = 32;

    /// This many threads are enough to occupy a large GPU. With more, each would reuse its batch-norm terms less
    /// often.
    private static final int MAX_FORWARD_THREADS = 1 << 17;

    private static final int MIN_FORWARD_ITERATIONS = 2;

    GpuOperation prepareMoments(Tensor preActivations, Tensor mean, Tensor variance) {
        int vectorWidth = KernelLauncher.selectVectorWidth(List.of(preActivations));
        return new ColumnGrid(launcher, preActivations.getRowCount(), preActivations.getChannelCount(), vectorWidth)
                .prepareSum(
                        partialSumPool,
                        "sum_moments_x" + vectorWidth,
                        List.of(preActivations, preActivations.pitch()),
                        "finish_moments",
                        List.of(preActivations, mean, variance))
                .withOutputs(mean, variance);
    }

    GpuOperation prepareForward(FusedActivation fusedActivation) {
        Tensor preActivations = fusedActivation.preActivations();
        int vectorWidth = KernelLauncher.selectVectorWidth(
                listFeatureMaps(fusedActivation).toList());
        int threadsPerBlock = NOISE_BLOCK_SIZE / 2 / vectorWidth;
        // `period` is the smallest number of blocks that spans an integer number of rows.
        int period = preActivations.getChannelCount()
                / Math.min(NOISE_BLOCK_SIZE, Integer.lowestOneBit(preActivations.getChannelCount()));
        int blockCount = Math.min(
                Math.ceilDiv(preActivations.getElementCount(), NOISE_BLOCK_SIZE * MIN_FORWARD_ITERATIONS),
                MAX_FORWARD_THREADS / threadsPerBlock);
        int blockStride = Math.ceilDiv(blockCount, period) * period;
        return launcher.prepareThreads(
                        "activate_forward_x" + vectorWidth,
                        threadsPerBlock * blockStride,
                        List.of(
                                preActivations.getRowCount(),
                                new Divisor(preActivations.getChannelCount()),
                                blockStride),
                        toArguments(fusedActivation))
                .withOutputs(fusedActivation.output());
    }

    GpuOperation prepareBackward(FusedActivation fusedActivation, FusedActivationGradients gradients) {
        Tensor preActivations = fusedActivation.preActivations();
        List<Tensor> results = Stream.concat(Stream.of(gradients.preActivations()), gradients.shortcut().stream())
                .toList();
        int vectorWidth =
                KernelLauncher.selectVectorWidth(Stream.concat(listFeatureMaps(fusedActivation), results.stream())
                        .toList());
        boolean regeneratesNoise = fusedActivation
                .noise()
                .filter(noise ->
                        fusedActivation.noiseBeforeActivation() || noise.kind().scalesGradient())
                .isPresent();
        boolean usesFastPath = vectorWidth > 1
                && !regeneratesNoise
                && fusedActivation.shortcut().isEmpty()
                && !gradients.accumulate();
        String suffix = (usesFastPath ? "fast_x" : "x") + vectorWidth;
        // An absent tensor is replaced by a placeholder, which the kernel does not access.
        NormGradients normGradients = gradients
                .normGradients()
                .orElse(new NormGradients(
                        fusedActivation.norm().scale(), fusedActivation.norm().shift()));
        List<Tensor> normGradientTensors = List.of(normGradients.scale(), normGradients.shift());
        var grid =
                new ColumnGrid(launcher, preActivations.getRowCount(), preActivations.getChannelCount(), vectorWidth);
        GpuOperation backward = grid.prepareLaunch(
                        "activate_backward_" + suffix,
                        toArguments(fusedActivation),
                        normGradientTensors,
                        gradients.throughStatistics(),
                        List.of(
                                gradients.preActivations(),
                                gradients.preActivations().pitch(),
                                gradients.accumulate()),
                        gradients.shortcut().orElse(preActivations))
                .withOutputs(results.toArray(Tensor[]::new));
        return gradients.normGradients().isEmpty()
                ? backward
                : grid.prepareSum(
                                partialSumPool,
                                "sum_gradients_" + suffix,
                                toArguments(fusedActivation),
                                "finish_gradients",
                                normGradientTensors)
                        .withOutputs(normGradients.scale(), normGradients.shift())
                        .andThen(backward);
    }

    private static Stream<Tensor> listFeatureMaps(FusedActivation fusedActivation) {
        return Stream.concat(
                Stream.of(fusedActivation.preActivations(), fusedActivation.output()),
                fusedActivation.shortcut().stream());
    }

    private List<Object> toArguments(FusedActivation fusedActivation) {
        Norm norm = fusedActivation.norm();
        Optional<Operation.Noise> noise = fusedActivation.noise();
        int activationCode = fusedActivation
                .activation()
                .map(activation -> KernelSource.getActivationCode(activation.function()))
                .orElse(0);
        int noiseCode = noise.map(layerNoise -> switch (layerNoise.kind()) {
                    case ADDITIVE -> 1;
                    case CORRELATED -> 2;
                    case POISSON -> 3;
                    case MULTIPLICATIVE -> 4;
                    case DROPOUT -> 5;
                })
                .orElse(0);
        return List.of(
                stepParameters,
                List.of(
                        fusedActivation.preActivations(),
                        fusedActivation.preActivations().pitch()),
                List.of(norm.mean(), norm.variance(), norm.epsilon(), norm.scale(), norm.shift()),
                List.of(
                        fusedActivation.shortcut().isPresent(),
                        fusedActivation.shortcut().orElse(fusedActivation.preActivations()),
                        activationCode,
                        fusedActivation
                                .activation()
                                .map(Operation.ApplyActivation::ceiling)
                                .orElse(0f)),
                List.of(
                        noiseCode,
                        fusedActivation.noiseBeforeActivation(),
                        noise.map(Operation.Noise::stream).orElse(0),
                        noise.map(layerNoise -> layerNoise.resolveAmount(-1)).orElse(0f),
                        fusedActivation.preActivations().shape().getElementCount(),
                        fusedActivation.preActivations().getChannelCount()),
                List.of(fusedActivation.output(), fusedActivation.output().pitch()));
    }
}
