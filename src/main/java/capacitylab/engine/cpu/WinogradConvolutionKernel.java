package capacitylab.engine.cpu;

import capacitylab.engine.plan.Tensor;

/// A stride-1 [WinogradAlgorithm] convolution: the forward pass or the input gradient. One task applies both
/// transforms and the per-plane products to a block of tiles, so that the block stays in its core's cache.
final class WinogradConvolutionKernel implements Runnable {
    private static final int CHANNELS_PER_TASK = 16;
    private static final int WEIGHT_BYTES_PER_TILE = 250_000;
    private static final int MIN_TILES_PER_BLOCK = 24;
    private static final int MAX_TILES_PER_BLOCK = 96;

    private final SpinningThreadPool threadPool;
    private final OffHeapAllocator.ScratchBuffer sharedScratch;
    private final WinogradAlgorithm algorithm;
    private final PackableWeights weights;
    private final int paddingBefore;
    private final boolean accumulate;
    private final int channelCount;
    private final int filterCount;
    private final int tileCount;
    private final int tilesPerBlock;
    private final WinogradDomainBuffer inputs;
    private final WinogradDomainBuffer outputs;
    private final GemmMicroKernel microKernel;

    /// The transformed weights are ordered by plane, panel and channel.
    private final long panelBytes;

    private final long planeBytes;

    WinogradConvolutionKernel(
            SpinningThreadPool threadPool,
            OffHeapAllocator.ScratchBuffer sharedScratch,
            WinogradAlgorithm algorithm,
            Tensor source,
            int paddingBefore,
            PackableWeights weights,
            Tensor destination,
            boolean accumulate) {
        this.threadPool = threadPool;
        this.sharedScratch = sharedScratch;
        this.algorithm = algorithm;
        this.weights = weights;
        this.paddingBefore = paddingBefore;
        this.accumulate = accumulate;
        channelCount = source.getChannelCount();
        filterCount = destination.getChannelCount();
        int tilesPerAxis = Math.ceilDiv(destination.shape().width(), algorithm.outputTileSize);
        tileCount = destination.imageCount() * tilesPerAxis * tilesPerAxis;
        panelBytes = channelCount * GemmMicroKernel.ROW_BYTES;
        planeBytes = GemmMicroKernel.countPanels(filterCount) * panelBytes + SimdOps.VECTOR_BYTES;
        // Larger weights are in slower cache levels, so more tiles must share each read of them.
        int targetTileCount = Math.clamp(
                algorithm.planeCount * planeBytes / WEIGHT_BYTES_PER_TILE, MIN_TILES_PER_BLOCK, MAX_TILES_PER_BLOCK);
        int blockCount =
                Math.ceilDiv(tileCount, targetTileCount * threadPool.getThreadCount()) * threadPool.getThreadCount();
        tilesPerBlock = Math.ceilDiv(tileCount, blockCount * GemmMicroKernel.ROW_COUNT) * GemmMicroKernel.ROW_COUNT;
        inputs = new WinogradDomainBuffer(algorithm, source, tilesPerAxis, tilesPerBlock);
        outputs = new WinogradDomainBuffer(algorithm, destination, tilesPerAxis, tilesPerBlock);
        microKernel = new GemmMicroKernel(
                GemmMicroKernel.createOffsets(inputs.tileBytes, tilesPerBlock),
                GemmMicroKernel.createOffsets(Float.BYTES, channelCount),
                GemmMicroKernel.ROW_BYTES,
                GemmMicroKernel.createOffsets(outputs.tileBytes, tilesPerBlock));
    }

    @Override
    public void run() {
        long transformedWeights = sharedScratch.ensureCapacity(algorithm.planeCount * planeBytes / Float.BYTES);
        int chunkCount = Math.ceilDiv(channelCount, CHANNELS_PER_TASK);
        threadPool.runTasks(
                GemmMicroKernel.countPanels(filterCount) * chunkCount,
                (task, workspace) -> transformWeights(
                        task / chunkCount, task % chunkCount * CHANNELS_PER_TASK, transformedWeights, workspace));
        threadPool.runTasks(
                Math.ceilDiv(tileCount, tilesPerBlock),
                (block, workspace) -> convolveBlock(block * tilesPerBlock, transformedWeights, workspace));
    }

    private void transformWeights(int panel, int firstChannel, long transformedWeights, ThreadWorkspace workspace) {
        int taskChannelCount = Math.min(CHANNELS_PER_TASK, channelCount - firstChannel);
        long tapBytes = taskChannelCount * GemmMicroKernel.ROW_BYTES + SimdOps.VECTOR_BYTES;
        long packed = workspace.stagingBuffer.ensureCapacity(
                tapBytes * algorithm.filterSize * algorithm.filterSize / Float.BYTES);
        for (int tap = 0; tap < algorithm.filterSize * algorithm.filterSize; tap++) {
            weights.packRows(panel, tap * channelCount + firstChannel, taskChannelCount, packed + tap * tapBytes);
        }
        algorithm.weightTransform.transformTile(
                packed,
                WinogradTransform.Grid.ofPacked(algorithm.filterSize, tapBytes),
                transformedWeights + panel * panelBytes + firstChannel * GemmMicroKernel.ROW_BYTES,
                WinogradTransform.Grid.ofPacked(algorithm.inputTileSize, planeBytes),
                taskChannelCount * GemmMicroKernel.WIDTH,
                workspace.transformScratch);
    }

    private void convolveBlock(int firstTile, long transformedWeights, ThreadWorkspace workspace) {
        int blockTileCount = Math.min(tilesPerBlock, tileCount - firstTile);
        long left = workspace.patchBuffer.ensureCapacity(inputs.floatCount);
        long results = workspace.tileBuffer.ensureCapacity(outputs.floatCount);
        inputs.transformTiles(algorithm.inputTransform, paddingBefore, firstTile, blockTileCount, left, workspace);
        for (int plane = 0; plane < algorithm.planeCount; plane++) {
            multiplyPlane(
                    left + plane * inputs.planeBytes,
                    blockTileCount,
                    transformedWeights + plane * planeBytes,
                    results + plane * outputs.planeBytes);
        }
        outputs.inverseTransformTiles(
                algorithm.outputTransform, results, firstTile, blockTileCount, accumulate, workspace);
    }

    private void multiplyPlane(long left, int blockTileCount, long panels, long results) {
        int chunkLength = GemmMicroKernel.computeChunkLength(channelCount, GemmMicroKernel.MAX_STEP_COUNT);
        for (int filter = 0; filter < filterCount; filter += GemmMicroKernel.WIDTH) {
            for (int firstChannel = 0; firstChannel < channelCount; firstChannel += chunkLength) {
                long right =
                        panels + filter / GemmMicroKernel.WIDTH * panelBytes + firstChannel * GemmMicroKernel.ROW_BYTES;
                microKernel.multiplyRows(
                        left,
                        0,
                        blockTileCount,
                        firstChannel,
                        Math.min(channelCount, firstChannel + chunkLength),
                        right,
                        results + 4L * filter,
                        filterCount - filter,
                        firstChannel > 0);
            }
        }
    }
}
