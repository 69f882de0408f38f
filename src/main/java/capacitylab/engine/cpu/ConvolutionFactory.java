package capacitylab.engine.cpu;

import capacitylab.engine.plan.Kernels.Convolution;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.SlidingWindow;
import java.util.ArrayList;
import java.util.List;

/// Prepares the three passes of a convolution, and selects direct convolution or a [WinogradAlgorithm] for each.
record ConvolutionFactory(
        SpinningThreadPool threadPool, OffHeapAllocator allocator, OffHeapAllocator.ScratchBuffer sharedScratch) {
    Runnable prepareForward(Convolution convolution) {
        Tensor output = convolution.output();
        return PixelPackedConvolution.createIfFaster(convolution, allocator)
                .map(packed -> chainOperations(
                        packed::scatterWeights,
                        new DirectConvolutionKernel(
                                threadPool,
                                sharedScratch,
                                packed.im2col,
                                createPackableWeights(packed.weights, packed.output),
                                createFullTarget(packed.output))))
                .orElseGet(() -> createKernel(
                        convolution.window(),
                        convolution.input(),
                        ImplicitIm2col.createForConvolution(convolution),
                        createPackableWeights(convolution.weights(), output),
                        createFullTarget(output)));
    }

    Runnable prepareWeightGradient(Convolution convolution) {
        Tensor output = convolution.output();
        return PixelPackedConvolution.createIfFaster(convolution, allocator)
                .map(packed -> chainOperations(
                        new WeightGradientKernel(
                                threadPool,
                                sharedScratch,
                                packed.weights,
                                packed.output.getChannelCount(),
                                new DirectWeightGradient(packed.im2col, packed.output)),
                        packed::gatherGradient))
                .orElseGet(() -> new WeightGradientKernel(
                        threadPool,
                        sharedScratch,
                        convolution.weights(),
                        output.getChannelCount(),
                        WinogradAlgorithm.selectAlgorithm(convolution.window(), convolution.input(), output)
                                .<WeightGradientKernel.PartialGradient>map(
                                        algorithm -> new WinogradWeightGradient(algorithm, convolution))
                                .orElseGet(() -> new DirectWeightGradient(
                                        ImplicitIm2col.createForConvolution(convolution), output))));
    }

    /// Prepares one kernel for each of the stride × stride phases of the input's pixels. A phase is multiplied by
    /// only some of the taps, so its gradient is a stride-1 convolution of the output's gradient with those taps
    /// reversed. This avoids multiplications by zero.
    List<Runnable> prepareInputGradient(Convolution convolution, boolean accumulate) {
        SlidingWindow window = convolution.window();
        FeatureMapShape input = convolution.input().shape();
        var phases = new ArrayList<Runnable>();
        for (int top = 0; top < Math.min(window.stride(), input.height()); top++) {
            for (int left = 0; left < Math.min(window.stride(), input.width()); left++) {
                Phase yPhase = Phase.computePhase(window, top, input.height());
                Phase xPhase = Phase.computePhase(window, left, input.width());
                phases.add(createKernel(
                        window,
                        convolution.output(),
                        new ImplicitIm2col(convolution.output(), yPhase.axis, xPhase.axis),
                        (panel, firstRow, rowCount, destination) -> packReversedWeights(
                                convolution, yPhase, xPhase, panel, firstRow, rowCount, destination),
                        new DirectConvolutionKernel.Target(
                                convolution.input(), top, left, window.stride(), accumulate)));
            }
        }
        return phases;
    }

    /// One phase of the input's pixels along one axis.
    ///
    /// @param lastTap the phase uses this tap of the window and every `stride`th tap before it
    private record Phase(ImplicitIm2col.Axis axis, int lastTap) {
        static Phase computePhase(SlidingWindow window, int firstPixel, int inputSize) {
            int stride = window.stride();
            int paddedPixel = firstPixel + window.paddingBefore();
            int tapCount = Math.ceilDiv(window.size() - paddedPixel % stride, stride);
            var axis = new ImplicitIm2col.Axis(
                    tapCount, 1, tapCount - 1 - paddedPixel / stride, Math.ceilDiv(inputSize - firstPixel, stride));
            return new Phase(axis, paddedPixel % stride + (tapCount - 1) * stride);
        }
    }

    private static PackableWeights createPackableWeights(Tensor weights, Tensor output) {
        return (panel, firstRow, rowCount, destination) -> GemmMicroKernel.packPanel(
                SimdOps.getAddress(weights, 0, firstRow * output.getChannelCount() + panel * GemmMicroKernel.WIDTH),
                output.getChannelCount(),
                rowCount,
                destination);
    }

    private static DirectConvolutionKernel.Target createFullTarget(Tensor output) {
        return new DirectConvolutionKernel.Target(output, 0, 0, 1, false);
    }

    private static Runnable chainOperations(Runnable firstOperation, Runnable secondOperation) {
        return () -> {
            firstOperation.run();
            secondOperation.run();
        };
    }

    private Runnable createKernel(
            SlidingWindow window,
            Tensor input,
            ImplicitIm2col im2col,
            PackableWeights weights,
            DirectConvolutionKernel.Target target) {
        return WinogradAlgorithm.selectAlgorithm(window, input, target.tensor())
                .<Runnable>map(algorithm -> new WinogradConvolutionKernel(
                        threadPool,
                        sharedScratch,
                        algorithm,
                        input,
                        im2col.yAxis.paddingBefore(),
                        weights,
                        target.tensor(),
                        target.accumulate()))
                .orElseGet(() -> new DirectConvolutionKernel(threadPool, sharedScratch, im2col, weights, target));
    }

    private static void packReversedWeights(
            Convolution convolution,
            Phase yPhase,
            Phase xPhase,
            int panel,
            int firstRow,
            int rowCount,
            long destination) {
        SlidingWindow window = convolution.window();
        int inputChannelCount = convolution.input().getChannelCount();
        int outputChannelCount = convolution.output().getChannelCount();
        for (int row = firstRow, copiedRowCount; row < firstRow + rowCount; row += copiedRowCount) {
            copiedRowCount = Math.min(outputChannelCount - row % outputChannelCount, firstRow + rowCount - row);
            int y = yPhase.lastTap - row / outputChannelCount / xPhase.axis.tapCount() * window.stride();
            int x = xPhase.lastTap - row / outputChannelCount % xPhase.axis.tapCount() * window.stride();
            for (int column = 0;
                    column < Math.min(GemmMicroKernel.WIDTH, inputChannelCount - panel * GemmMicroKernel.WIDTH);
                    column += 4) {
                int channel = panel * GemmMicroKernel.WIDTH + column;
                long source = SimdOps.getAddress(
                        convolution.weights(),
                        0,
                        ((y * window.size() + x) * inputChannelCount + channel) * outputChannelCount
                                + row % outputChannelCount);
                transposeLoop(
                        source,
                        4L * outputChannelCount,
                        inputChannelCount - channel,
                        destination + (row - firstRow) * GemmMicroKernel.ROW_BYTES + 4L * column,
                        copiedRowCount);
            }
        }
    }

    /// Transposes four rows of the weights into columns of a panel. If `rowCount` is less than four, the last row
    /// is repeated.
    private static void transposeLoop(long source, long pitch, int rowCount, long destination, int columnCount) {
        long row0 = SimdOps.maskAddress(source);
        long row1 = SimdOps.maskAddress(source + Math.min(1, rowCount - 1) * pitch);
        long row2 = SimdOps.maskAddress(source + Math.min(2, rowCount - 1) * pitch);
        long row3 = SimdOps.maskAddress(source + Math.min(3, rowCount - 1) * pitch);
        for (int i = 0; i < columnCount; i++) {
            long address = SimdOps.maskAddress(destination + i * GemmMicroKernel.ROW_BYTES);
            SimdOps.storeFloat(address, SimdOps.loadFloat(row0 + SimdOps.toByteOffset(i)));
            SimdOps.storeFloat(address + 4, SimdOps.loadFloat(row1 + SimdOps.toByteOffset(i)));
            SimdOps.storeFloat(address + 8, SimdOps.loadFloat(row2 + SimdOps.toByteOffset(i)));
            SimdOps.storeFloat(address + 12, SimdOps.loadFloat(row3 + SimdOps.toByteOffset(i)));
        }
    }
}
