package capacitylab.engine.gpu;

import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.SlidingWindow;
import java.util.List;

/// Computes convolutions and dense layers with the project's tiled matrix-product kernels; see `convolve.cl`.
final class TiledConvolutionProvider implements ConvolutionProvider {
    /// This many work-groups are enough to occupy a large GPU. The value is the same on all GPUs, so that the
    /// summation order is too.
    private static final int TARGET_GROUPS = 512;

    private static final int MIN_STEPS_PER_SPLIT = 128;

    private final KernelLauncher launcher;
    private final ScratchPool partialSumPool;

    TiledConvolutionProvider(KernelLauncher launcher) {
        this.launcher = launcher;
        partialSumPool = new ScratchPool(launcher.queue(), 1);
    }

    @Override
    public GpuOperation preparePass(Pass pass, Kernels.Convolution convolution, boolean accumulate) {
        Tensor input = convolution.input();
        Tensor output = convolution.output();
        SlidingWindow window = convolution.window();
        int tapCount = window.size() * window.size();
        int rowCount = switch (pass) {
            case FORWARD -> output.getRowCount();
            case INPUT_GRADIENT -> input.getRowCount();
            case WEIGHT_GRADIENT -> tapCount * input.getChannelCount();
        };
        int stepCount = switch (pass) {
            case FORWARD -> tapCount * input.getChannelCount();
            case INPUT_GRADIENT -> tapCount * output.getChannelCount();
            case WEIGHT_GRADIENT -> output.getRowCount();
        };
        int columnCount = pass == Pass.INPUT_GRADIENT ? input.getChannelCount() : output.getChannelCount();
        int groupDimension = launcher.queue().getGroupDimension();
        int columnsPerThread = columnCount <= groupDimension ? 1 : columnCount <= 2 * groupDimension ? 2 : 4;
        int tileCount = Math.ceilDiv(rowCount, 4 * groupDimension)
                * Math.ceilDiv(columnCount, columnsPerThread * groupDimension);
        int splitCount = Math.max(1, Math.min(TARGET_GROUPS / tileCount, stepCount / MIN_STEPS_PER_SPLIT));
        List<Object> arguments = List.of(
                List.of(
                        input.shape().width(),
                        output.shape().width(),
                        input.getChannelCount(),
                        output.getChannelCount()),
                List.of(window.size(), window.stride(), window.paddingBefore()),
                List.of(input, convolution.weights(), output),
                List.of(rowCount, stepCount, columnCount, splitCount),
                partialSumPool.acquireBuffer(splitCount > 1 ? 4L * splitCount * rowCount * columnCount : 0),
                accumulate);
        GpuOperation multiplication = launcher.prepareGroups(
                        "multiply_" + pass + "_" + columnsPerThread, tileCount * splitCount, arguments)
                .withOutputs(pass.selectResult(convolution));
        return splitCount == 1
                ? multiplication
                : multiplication.andThen(
                        launcher.prepareThreads("add_splits", rowCount * columnCount, pass.kernelValue, arguments));
    }
}
