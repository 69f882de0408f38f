package capacitylab.engine.cpu;

import capacitylab.engine.plan.Tensor;
import capacitylab.network.FeatureMapShape;

/// Multiplies the implicit im2col matrix by the weights: a convolution's forward pass, or one phase of its input
/// gradient.
final class DirectConvolutionKernel implements Runnable {
    /// The pixels that receive the results: every `stride`th pixel, starting at (`top`, `left`).
    record Target(Tensor tensor, int top, int left, int stride, boolean accumulate) {}

    private final SpinningThreadPool threadPool;
    private final OffHeapAllocator.ScratchBuffer sharedScratch;
    private final ImplicitIm2col im2col;
    private final PackableWeights weights;
    private final Target target;
    private final int[] targetOffsets;
    private final GemmMicroKernel inPlaceKernel;

    /// The kernel for a last panel that ends within a vector, and so cannot be written in place.
    private final GemmMicroKernel stagingKernel;

    private final int panelCount;
    private final int sliceCount;

    /// Whether all weights are packed before the products. With only one block, they are instead packed on demand
    /// and stay in the cache.
    private final boolean prepacksWeights;

    DirectConvolutionKernel(
            SpinningThreadPool threadPool,
            OffHeapAllocator.ScratchBuffer sharedScratch,
            ImplicitIm2col im2col,
            PackableWeights weights,
            Target target) {
        this.threadPool = threadPool;
        this.sharedScratch = sharedScratch;
        this.im2col = im2col;
        this.weights = weights;
        this.target = target;
        FeatureMapShape shape = target.tensor.shape();
        int pitch = target.tensor.pitch();
        targetOffsets = im2col.computePixelOffsets(
                shape.getPixelCount() * pitch, target.stride * shape.width() * pitch, target.stride * pitch);
        inPlaceKernel =
                new GemmMicroKernel(im2col.pixelOffsets, im2col.tapOffsets, GemmMicroKernel.ROW_BYTES, targetOffsets);
        stagingKernel = new GemmMicroKernel(
                im2col.pixelOffsets,
                im2col.tapOffsets,
                GemmMicroKernel.ROW_BYTES,
                GemmMicroKernel.createOffsets(GemmMicroKernel.ROW_BYTES, targetOffsets.length));
        panelCount = GemmMicroKernel.countPanels(shape.channels());
        prepacksWeights = im2col.getBlockCount() > 1;
        sliceCount = Math.min(panelCount, Math.ceilDiv(4 * threadPool.getThreadCount(), im2col.getBlockCount()));
    }

    @Override
    public void run() {
        long panelBytes = im2col.tapCount * GemmMicroKernel.ROW_BYTES;
        long packedWeights = sharedScratch.ensureCapacity(prepacksWeights ? panelCount * panelBytes / Float.BYTES : 0);
        int chunkCount = prepacksWeights ? Math.ceilDiv(im2col.tapCount, GemmMicroKernel.MAX_STEP_COUNT) : 0;
        threadPool.runTasks(panelCount * chunkCount, (task, _) -> {
            int firstTap = task / panelCount * GemmMicroKernel.MAX_STEP_COUNT;
            weights.packRows(
                    task % panelCount,
                    firstTap,
                    Math.min(GemmMicroKernel.MAX_STEP_COUNT, im2col.tapCount - firstTap),
                    packedWeights + task % panelCount * panelBytes + firstTap * GemmMicroKernel.ROW_BYTES);
        });
        threadPool.runTasks(im2col.getBlockCount() * sliceCount, (task, workspace) -> {
            int slice = task % sliceCount;
            multiplyBlock(
                    task / sliceCount,
                    slice * panelCount / sliceCount,
                    (slice + 1) * panelCount / sliceCount,
                    packedWeights,
                    workspace);
        });
    }

    private void multiplyBlock(int block, int firstPanel, int endPanel, long packedWeights, ThreadWorkspace workspace) {
        long left = im2col.prepareBlock(block, workspace);
        int pixelCount = im2col.countPixels(block);
        FeatureMapShape shape = target.tensor.shape();
        long row = (long) im2col.getFirstImage(block) * shape.height()
                + target.top
                + (long) im2col.getFirstRow(block) * target.stride;
        long targetAddress = SimdOps.getAddress(target.tensor, row * shape.width() + target.left, 0);
        if (sliceCount == 1 && (target.accumulate || target.stride > 1)) {
            MemoryOps.prefetchLoop(targetAddress, targetOffsets[pixelCount - 1], workspace.scratchAddress);
        }
        long stagingAddress = workspace.tileBuffer.ensureCapacity((long) pixelCount * GemmMicroKernel.WIDTH);
        int chunkLength = GemmMicroKernel.computeChunkLength(im2col.tapCount, GemmMicroKernel.MAX_STEP_COUNT);
        // A phase without taps must still write zeros.
        for (int firstTap = 0; firstTap == 0 || firstTap < im2col.tapCount; firstTap += chunkLength) {
            int endTap = Math.min(im2col.tapCount, firstTap + chunkLength);
            for (int panel = firstPanel; panel < endPanel; panel++) {
                long right = prepacksWeights
                        ? packedWeights + ((long) panel * im2col.tapCount + firstTap) * GemmMicroKernel.ROW_BYTES
                        : workspace.stagingBuffer.ensureCapacity((long) chunkLength * GemmMicroKernel.WIDTH);
                if (!prepacksWeights) {
                    weights.packRows(panel, firstTap, endTap - firstTap, right);
                }
                int columnCount = Math.min(GemmMicroKernel.WIDTH, shape.channels() - panel * GemmMicroKernel.WIDTH);
                if (columnCount % SimdOps.LANE_COUNT == 0) {
                    inPlaceKernel.multiplyRows(
                            left,
                            0,
                            pixelCount,
                            firstTap,
                            endTap,
                            right,
                            targetAddress + panel * GemmMicroKernel.ROW_BYTES,
                            columnCount,
                            target.accumulate || firstTap > 0);
                } else {
                    stagingKernel.multiplyRows(
                            left, 0, pixelCount, firstTap, endTap, right, stagingAddress, columnCount, firstTap > 0);
                    for (int pixel = 0; pixel < pixelCount && endTap == im2col.tapCount; pixel++) {
                        MemoryOps.copyOrAdd(
                                stagingAddress + pixel * GemmMicroKernel.ROW_BYTES,
                                targetAddress + panel * GemmMicroKernel.ROW_BYTES + targetOffsets[pixel],
                                columnCount,
                                target.accumulate,
                                workspace.scratchAddress);
                    }
                }
            }
        }
    }
}
