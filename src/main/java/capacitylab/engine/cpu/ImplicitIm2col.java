package capacitylab.engine.cpu;

import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.SlidingWindow;

/// The input of a convolution as an implicit matrix for [GemmMicroKernel], with a row for each output pixel and a
/// column for each tap. The batch is divided into blocks of either complete images or a horizontal band of one image.
/// A block that needs padding is copied to the thread's workspace.
final class ImplicitIm2col {
    /// The positions of a sliding window along one axis.
    ///
    /// @param paddingBefore in pixels; may be negative
    record Axis(int tapCount, int stride, int paddingBefore, int outputSize) {
        static Axis of(SlidingWindow window, int outputSize) {
            return new Axis(window.size(), window.stride(), window.paddingBefore(), outputSize);
        }

        boolean needsPadding(int inputSize) {
            return paddingBefore != 0 || computeSpan(outputSize) > inputSize;
        }

        int computeSpan(int windowCount) {
            return (windowCount - 1) * stride + tapCount;
        }
    }

    final Axis yAxis;
    final Axis xAxis;
    /// The byte offsets of the pixels and of the taps within a block.
    final int[] pixelOffsets;

    final int[] tapOffsets;
    final int tapCount;

    private final Tensor source;
    private final int imagesPerBlock;
    private final int rowsPerBlock;
    private final int bandCount;
    private final int floatsPerRow;
    private final boolean isPadded;

    ImplicitIm2col(Tensor source, Axis yAxis, Axis xAxis) {
        this.source = source;
        this.yAxis = yAxis;
        this.xAxis = xAxis;
        int channelCount = source.getChannelCount();
        int pixelCount = yAxis.outputSize * xAxis.outputSize;
        imagesPerBlock = Math.clamp(GemmMicroKernel.MAX_STEP_COUNT / pixelCount, 1, source.imageCount());
        rowsPerBlock = Math.ceilDiv(yAxis.outputSize, Math.ceilDiv(pixelCount, GemmMicroKernel.MAX_STEP_COUNT));
        bandCount = Math.ceilDiv(yAxis.outputSize, rowsPerBlock);
        isPadded = yAxis.needsPadding(source.shape().height())
                || xAxis.needsPadding(source.shape().width());
        floatsPerRow =
                (isPadded ? xAxis.computeSpan(xAxis.outputSize) : source.shape().width()) * channelCount;
        tapCount = yAxis.tapCount * xAxis.tapCount * channelCount;
        pixelOffsets = computePixelOffsets(
                isPadded
                        ? yAxis.computeSpan(rowsPerBlock) * floatsPerRow
                        : source.shape().getElementCount(),
                yAxis.stride * floatsPerRow,
                xAxis.stride * channelCount);
        tapOffsets = new int[tapCount];
        int tapsPerRow = xAxis.tapCount * channelCount;
        for (int tap = 0; tap < tapCount; tap++) {
            tapOffsets[tap] = Float.BYTES * (tap / tapsPerRow * floatsPerRow + tap % tapsPerRow);
        }
    }

    static ImplicitIm2col createForConvolution(Kernels.Convolution convolution) {
        FeatureMapShape output = convolution.output().shape();
        return new ImplicitIm2col(
                convolution.input(),
                Axis.of(convolution.window(), output.height()),
                Axis.of(convolution.window(), output.width()));
    }

    /// Returns the byte offset of each pixel in a block. The pitches are in floats.
    int[] computePixelOffsets(int imagePitch, int rowPitch, int pixelPitch) {
        int width = xAxis.outputSize;
        int pixelCount = imagesPerBlock * rowsPerBlock * width;
        int[] offsets = new int[pixelCount];
        for (int i = 0; i < pixelCount; i++) {
            offsets[i] = Float.BYTES
                    * (i / width / rowsPerBlock * imagePitch
                            + i / width % rowsPerBlock * rowPitch
                            + i % width * pixelPitch);
        }
        return offsets;
    }

    int getBlockCount() {
        return Math.ceilDiv(source.imageCount(), imagesPerBlock) * bandCount;
    }

    int getFirstImage(int block) {
        return block / bandCount * imagesPerBlock;
    }

    int getFirstRow(int block) {
        return block % bandCount * rowsPerBlock;
    }

    int countPixels(int block) {
        return countImages(block) * countRows(block) * xAxis.outputSize;
    }

    /// Pads or prefetches `block`, and returns the base address of its offsets.
    long prepareBlock(int block, ThreadWorkspace workspace) {
        if (!isPadded) {
            long blockAddress = SimdOps.getAddress(
                    source,
                    ((long) getFirstImage(block) * source.shape().height() + (long) getFirstRow(block) * yAxis.stride)
                            * source.shape().width(),
                    0);
            if (yAxis.stride == 1) {
                MemoryOps.prefetchLoop(
                        blockAddress,
                        4L * countImages(block) * yAxis.computeSpan(countRows(block)) * floatsPerRow,
                        workspace.scratchAddress);
            }
            return blockAddress;
        }
        int span = yAxis.computeSpan(rowsPerBlock);
        long blockAddress = workspace.patchBuffer.ensureCapacity((long) imagesPerBlock * span * floatsPerRow);
        int top = getFirstRow(block) * yAxis.stride - yAxis.paddingBefore;
        for (int image = 0; image < countImages(block); image++) {
            for (int row = 0; row < span; row++) {
                copyPaddedRow(
                        getFirstImage(block) + image,
                        top + row,
                        blockAddress + 4L * (image * span + row) * floatsPerRow);
            }
        }
        return blockAddress;
    }

    /// Writes from left to right, so that each write overwrites the overrun of the previous one.
    private void copyPaddedRow(int image, int y, long destination) {
        FeatureMapShape shape = source.shape();
        int channelCount = shape.channels();
        int firstColumn = Math.max(0, -xAxis.paddingBefore);
        int pixelCount =
                Math.min(shape.width(), xAxis.computeSpan(xAxis.outputSize) - xAxis.paddingBefore) - firstColumn;
        if (y < 0 || y >= shape.height() || pixelCount <= 0) {
            MemoryOps.clearWithOverrun(destination, floatsPerRow);
            return;
        }
        int left = Math.max(0, xAxis.paddingBefore) * channelCount;
        int right = left + pixelCount * channelCount;
        MemoryOps.clearWithOverrun(destination, left);
        long rowAddress =
                SimdOps.getAddress(source, ((long) image * shape.height() + y) * shape.width() + firstColumn, 0);
        MemoryOps.copyWithOverrun(rowAddress, destination + 4L * left, pixelCount * channelCount);
        MemoryOps.clearWithOverrun(destination + 4L * right, floatsPerRow - right);
    }

    private int countImages(int block) {
        return Math.min(imagesPerBlock, source.imageCount() - getFirstImage(block));
    }

    private int countRows(int block) {
        return Math.min(rowsPerBlock, yAxis.outputSize - getFirstRow(block));
    }
}
