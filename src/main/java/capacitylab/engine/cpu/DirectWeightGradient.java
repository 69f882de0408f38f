package capacitylab.engine.cpu;

import capacitylab.engine.plan.Tensor;

/// Computes the weight gradient directly, as the transposed im2col matrix times the output gradient.
final class DirectWeightGradient implements WeightGradientKernel.PartialGradient {
    /// Each pixel's taps occupy a separate cache line, which should remain cached for the next tile.
    private static final int MAX_PIXEL_COUNT = 128;

    private final ImplicitIm2col im2col;
    private final Tensor output;
    private final GemmMicroKernel microKernel;

    DirectWeightGradient(ImplicitIm2col im2col, Tensor output) {
        this.im2col = im2col;
        this.output = output;
        microKernel = new GemmMicroKernel(
                im2col.tapOffsets,
                im2col.pixelOffsets,
                GemmMicroKernel.ROW_BYTES,
                GemmMicroKernel.createOffsets(GemmMicroKernel.ROW_BYTES, im2col.tapCount));
    }

    @Override
    public int getBlockCount() {
        return im2col.getBlockCount();
    }

    @Override
    public int getMinSliceCount() {
        return 1;
    }

    @Override
    public void sumBlocks(
            int firstBlock, int endBlock, int firstPanel, int endPanel, long destination, ThreadWorkspace workspace) {
        long right = workspace.tileBuffer.ensureCapacity((long) MAX_PIXEL_COUNT * GemmMicroKernel.WIDTH);
        for (int block = firstBlock; block < endBlock; block++) {
            long left = im2col.prepareBlock(block, workspace);
            int pixelCount = im2col.countPixels(block);
            long row = (long) im2col.getFirstImage(block) * output.shape().height() + im2col.getFirstRow(block);
            int chunkLength = GemmMicroKernel.computeChunkLength(pixelCount, MAX_PIXEL_COUNT);
            for (int firstPixel = 0; firstPixel < pixelCount; firstPixel += chunkLength) {
                int endPixel = Math.min(pixelCount, firstPixel + chunkLength);
                long gradients = SimdOps.getAddress(output, row * output.shape().width() + firstPixel, 0);
                if (endPanel - firstPanel == GemmMicroKernel.countPanels(output.getChannelCount())) {
                    MemoryOps.prefetchLoop(
                            gradients, 4L * (endPixel - firstPixel) * output.pitch(), workspace.scratchAddress);
                }
                for (int panel = firstPanel; panel < endPanel; panel++) {
                    GemmMicroKernel.packPanel(
                            gradients + panel * GemmMicroKernel.ROW_BYTES,
                            output.pitch(),
                            endPixel - firstPixel,
                            right);
                    microKernel.multiplyRows(
                            left,
                            0,
                            im2col.tapCount,
                            firstPixel,
                            endPixel,
                            right,
                            destination + panel * GemmMicroKernel.ROW_BYTES * im2col.tapCount,
                            output.getChannelCount() - panel * GemmMicroKernel.WIDTH,
                            block > firstBlock || firstPixel > 0);
                }
            }
        }
    }
}
