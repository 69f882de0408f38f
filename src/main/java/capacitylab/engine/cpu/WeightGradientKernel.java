package capacitylab.engine.cpu;

import capacitylab.engine.plan.Tensor;

/// Computes a convolution's weight gradient from the partial gradients of groups of blocks.
///
/// The groups are reduced in order. Their number depends only on the shapes, so the result does not depend on the
/// thread count.
final class WeightGradientKernel implements Runnable {
    private static final int MAX_GROUP_COUNT = 64;
    private static final int MAX_GROUP_FLOATS = 1 << 21;
    private static final int TAPS_PER_TASK = 64;

    /// An algorithm that sums the gradient over part of the batch.
    interface PartialGradient {
        int getBlockCount();

        /// Returns the minimum number of filter slices that keeps a task's memory within its limit.
        int getMinSliceCount();

        /// Writes the panels from `firstPanel` up to `endPanel`. All panels are contiguous from `destination`,
        /// with a row for each tap and channel.
        void sumBlocks(
                int firstBlock,
                int endBlock,
                int firstPanel,
                int endPanel,
                long destination,
                ThreadWorkspace workspace);
    }

    private final SpinningThreadPool threadPool;
    private final OffHeapAllocator.ScratchBuffer sharedScratch;
    private final Tensor weights;
    private final PartialGradient partialGradient;
    private final int filterCount;
    private final int rowCount;
    private final int panelCount;
    private final int groupCount;
    private final int sliceCount;

    WeightGradientKernel(
            SpinningThreadPool threadPool,
            OffHeapAllocator.ScratchBuffer sharedScratch,
            Tensor weights,
            int filterCount,
            PartialGradient partialGradient) {
        this.threadPool = threadPool;
        this.sharedScratch = sharedScratch;
        this.partialGradient = partialGradient;
        this.weights = weights;
        this.filterCount = filterCount;
        rowCount = weights.getElementCount() / filterCount;
        panelCount = GemmMicroKernel.countPanels(filterCount);
        groupCount = Integer.highestOneBit(Math.clamp(
                MAX_GROUP_FLOATS / weights.getElementCount(),
                1,
                Math.min(MAX_GROUP_COUNT, partialGradient.getBlockCount())));
        // Each filter slice rereads the input, so use only as many as balance the load across the threads.
        int balancedSliceCount = groupCount >= 4 * threadPool.getThreadCount()
                ? 1
                : threadPool.getThreadCount() / Math.min(groupCount, Integer.lowestOneBit(threadPool.getThreadCount()));
        sliceCount = Math.min(
                panelCount, Math.ceilDiv(partialGradient.getMinSliceCount(), balancedSliceCount) * balancedSliceCount);
    }

    @Override
    public void run() {
        long panelBytes = rowCount * GemmMicroKernel.ROW_BYTES;
        long groupBytes = panelCount * panelBytes;
        long partialSums = sharedScratch.ensureCapacity(groupCount * groupBytes / Float.BYTES);
        threadPool.runTasks(groupCount * sliceCount, (task, workspace) -> {
            int group = task / sliceCount;
            int slice = task % sliceCount;
            partialGradient.sumBlocks(
                    group * partialGradient.getBlockCount() / groupCount,
                    (group + 1) * partialGradient.getBlockCount() / groupCount,
                    slice * panelCount / sliceCount,
                    (slice + 1) * panelCount / sliceCount,
                    partialSums + group * groupBytes,
                    workspace);
        });
        threadPool.runTasks(Math.ceilDiv(rowCount, TAPS_PER_TASK), (task, workspace) -> {
            int firstRow = task * TAPS_PER_TASK;
            int taskRowCount = Math.min(TAPS_PER_TASK, rowCount - firstRow);
            for (int panel = 0; panel < panelCount; panel++) {
                long totalAddress = partialSums + panel * panelBytes + firstRow * GemmMicroKernel.ROW_BYTES;
                for (int group = 1; group < groupCount; group++) {
                    ElementwiseOps.addLoop(
                            totalAddress + group * groupBytes, totalAddress, taskRowCount * GemmMicroKernel.WIDTH);
                }
                MemoryOps.copyOrAddLoop(
                        totalAddress,
                        GemmMicroKernel.ROW_BYTES,
                        SimdOps.getAddress(weights, 0, firstRow * filterCount + panel * GemmMicroKernel.WIDTH),
                        4L * filterCount,
                        taskRowCount,
                        Math.min(GemmMicroKernel.WIDTH, filterCount - panel * GemmMicroKernel.WIDTH),
                        false,
                        workspace.scratchAddress);
            }
        });
    }
}
