package capacitylab.engine.gpu.cuda;

import capacitylab.engine.AlgorithmChoices;
import capacitylab.engine.gpu.ConvolutionProvider;
import capacitylab.engine.gpu.Divisor;
import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuOperation;
import capacitylab.engine.gpu.KernelLauncher;
import capacitylab.engine.gpu.MemoryRegion;
import capacitylab.engine.gpu.ScratchPool;
import capacitylab.engine.plan.Kernels.Convolution;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.SlidingWindow;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Delegates convolutions and dense layers to cuDNN and cuBLAS, and uses the project's kernels for any that they do
/// not support.
final class CudaLibraryConvolutionProvider implements ConvolutionProvider {
    /// Tensor cores need a channel count that is a multiple of this. An input with fewer channels is unfolded; see
    /// `patches.cl`.
    private static final int CHANNEL_MULTIPLE = 8;

    /// With this many values for each image, the patches of the largest batch still have `int` indices.
    private static final int MAX_PATCH_VALUES_PER_IMAGE = 1 << 18;

    private static final int WORKSPACES_PER_PASS = 2;

    private final CudaStream stream;
    private final KernelLauncher launcher;
    private final ConvolutionProvider fallback;
    private final AlgorithmSelector selector;
    private final FilterStaging staging;
    private final ScratchPool patchPool;
    private final Map<Pass, ScratchPool> workspaces = new EnumMap<>(Pass.class);

    CudaLibraryConvolutionProvider(CudaStream stream, KernelLauncher launcher, ConvolutionProvider fallback) {
        this.stream = stream;
        this.launcher = launcher;
        this.fallback = fallback;
        selector = new AlgorithmSelector(stream);
        staging = new FilterStaging(stream, launcher);
        patchPool = new ScratchPool(stream, 2);
    }

    @Override
    public GpuOperation preparePass(Pass pass, Convolution convolution, boolean accumulate) {
        int windowSize = convolution.window().size();
        int channelCount = convolution.input().getChannelCount();
        int depth = Math.ceilDiv(windowSize * windowSize * channelCount, CHANNEL_MULTIPLE) * CHANNEL_MULTIPLE;
        boolean shouldUnfold = channelCount < CHANNEL_MULTIPLE
                && (long) convolution.output().shape().getPixelCount() * depth <= MAX_PATCH_VALUES_PER_IMAGE;
        return (shouldUnfold
                        ? prepareUnfolded(pass, convolution, depth, accumulate)
                        : prepareDirect(pass, convolution, accumulate))
                .orElseGet(() -> fallback.preparePass(pass, convolution, accumulate));
    }

    @Override
    public List<GpuOperation> completeProgram(List<GpuOperation> operations) {
        return staging.addTransfers(operations);
    }

    @Override
    public Optional<AlgorithmChoices> getAlgorithmChoices() {
        return Optional.of(selector.getChoices());
    }

    private Optional<GpuOperation> prepareDirect(Pass pass, Convolution convolution, boolean accumulate) {
        Tensor input = convolution.input();
        Tensor output = convolution.output();
        var problem = new ConvolutionProblem(
                pass, input.imageCount(), input.shape(), output.shape(), convolution.window(), accumulate);
        return selector.selectAlgorithm(problem).map(algorithm -> {
            Tensor filters = staging.getStagedTensor(
                    convolution.weights(),
                    output.getChannelCount(),
                    problem.countFilterValues() / output.getChannelCount());
            ScratchPool.Buffer workspace = workspaces
                    .computeIfAbsent(pass, _ -> new ScratchPool(stream, WORKSPACES_PER_PASS))
                    .acquireBuffer(algorithm.getWorkspaceBytes());
            var operands = new ConvolutionProblem.Operands(
                    toAddress(input),
                    toAddress(filters),
                    toAddress(output),
                    workspace.pointer().handle());
            return new GpuOperation(
                            pass.name(),
                            algorithm.bindOperands(operands, stream.resources),
                            Stream.of(input, filters, output)
                                    .map(MemoryRegion::of)
                                    .toList(),
                            algorithm.getWorkspaceBytes() == 0 ? List.of() : List.of(workspace.toRegion()))
                    .withOutputs(pass.selectResult(input, filters, output));
        });
    }

    private Optional<GpuOperation> prepareUnfolded(Pass pass, Convolution convolution, int depth, boolean accumulate) {
        Tensor input = convolution.input();
        Tensor output = convolution.output();
        SlidingWindow window = convolution.window();
        FeatureMapShape shape = output.shape().withChannels(depth);
        int valueCount = input.imageCount() * shape.getElementCount();
        ScratchPool.Buffer buffer = patchPool.acquireBuffer((long) valueCount * stream.getValueBytes());
        GpuCommandQueue.Pointer pointer = buffer.pointer();
        Tensor patches = Tensor.of(new Tensor.Buffer(pointer.handle(), valueCount), input.imageCount(), shape);
        List<Object> arguments = List.of(
                List.of(input.imageCount(), new Divisor(input.shape().width()), new Divisor(shape.width())),
                List.of(
                        new Divisor(input.getChannelCount()),
                        window.size(),
                        new Divisor(window.stride()),
                        window.paddingBefore()),
                List.of(new Divisor(window.size() * input.getChannelCount()), new Divisor(depth), input, buffer));
        var patchConvolution =
                new Convolution(SlidingWindow.ofUnpadded(1, 1), false, patches, convolution.weights(), output);
        return prepareDirect(pass, patchConvolution, false)
                .map(operation -> pass == Pass.INPUT_GRADIENT
                        ? operation.andThen(
                                launcher.prepareThreads("fold_patches", input.getElementCount(), arguments, accumulate)
                                        .withOutputs(input))
                        : launcher.prepareThreads("unfold_patches", valueCount / 4, arguments)
                                .andThen(operation));
    }

    /// Returns the device address of `tensor`. The memory plan aligns every feature map that a convolution uses to
    /// 128 values.
    private long toAddress(Tensor tensor) {
        return tensor.buffer().handle() + stream.getValueBytes() * tensor.offset();
    }
}
