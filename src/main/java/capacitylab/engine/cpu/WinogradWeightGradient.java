package capacitylab.engine.cpu;

import capacitylab.engine.plan.Kernels;

/// Computes the weight gradient with a [WinogradAlgorithm]: Gᵀ [Σ (Bᵀ x B) ⊙ (A g Aᵀ)] G, summed over the tiles.
final class WinogradWeightGradient implements WeightGradientKernel.PartialGradient {
    private static final int MAX_SUM_FLOATS = 1 << 22;

    /// This many tiles amortise a block's final transform. A small batch uses smaller blocks, so that it still has
    /// several.
    private static final int TILES_PER_BLOCK = 256;

    private static final int SMALL_BATCH_BLOCK_COUNT = 4;

    /// Larger sums are in slower cache levels, so more tiles must share each access to them.
    private static final int SUMS_PER_TILE = 200;

    private static final int MIN_TILES_PER_CHUNK = 24;
    private static final int MAX_TILES_PER_CHUNK = 128;

    private final WinogradAlgorithm algorithm;
    private final Kernels.Convolution convolution;
    private final int tilesPerAxis;
    private final int tileCount;
    private final int blockCount;
    private final int channelCount;

    /// The number of tiles that are transformed at a time.
    private final int tilesPerChunk;

    private final WinogradDomainBuffer inputs;
    private final int[] channelOffsets;
    private final int[] tileOffsets;
    private final int[] sumOffsets;

    WinogradWeightGradient(WinogradAlgorithm algorithm, Kernels.Convolution convolution) {
        this.algorithm = algorithm;
        this.convolution = convolution;
        channelCount = convolution.input().getChannelCount();
        tilesPerAxis = Math.ceilDiv(convolution.output().shape().width(), algorithm.outputTileSize);
        tileCount = convolution.output().imageCount() * tilesPerAxis * tilesPerAxis;
        blockCount = Math.max(
                tileCount / TILES_PER_BLOCK,
                Math.clamp(SMALL_BATCH_BLOCK_COUNT * tileCount / TILES_PER_BLOCK, 1, SMALL_BATCH_BLOCK_COUNT));
        tilesPerChunk = Math.clamp(
                (long) channelCount * convolution.output().getChannelCount() / SUMS_PER_TILE,
                MIN_TILES_PER_CHUNK,
                MAX_TILES_PER_CHUNK);
        inputs = new WinogradDomainBuffer(algorithm, convolution.input(), tilesPerAxis, tilesPerChunk);
        channelOffsets = GemmMicroKernel.createOffsets(Float.BYTES, channelCount);
        tileOffsets = GemmMicroKernel.createOffsets(inputs.tileBytes, tilesPerChunk);
        sumOffsets = GemmMicroKernel.createOffsets(GemmMicroKernel.ROW_BYTES, channelCount);
    }

    @Override
    public int getBlockCount() {
        return blockCount;
    }

    @Override
    public int getMinSliceCount() {
        return (int) Math.ceilDiv(
                (long) algorithm.planeCount
                        * channelCount
                        * convolution.output().getChannelCount(),
                MAX_SUM_FLOATS);
    }

    @Override
    public void sumBlocks(
            int firstBlock, int endBlock, int firstPanel, int endPanel, long destination, ThreadWorkspace workspace) {
        int filterCount = Math.min(convolution.output().getChannelCount(), endPanel * GemmMicroKernel.WIDTH)
                - firstPanel * GemmMicroKernel.WIDTH;
        var gradients = new WinogradDomainBuffer(
                algorithm,
                convolution.output().sliceChannels(firstPanel * GemmMicroKernel.WIDTH, filterCount),
                tilesPerAxis,
                tilesPerChunk);
        var microKernel = new GemmMicroKernel(channelOffsets, tileOffsets, gradients.tileBytes, sumOffsets);
        long panelBytes = channelCount * GemmMicroKernel.ROW_BYTES;
        long planeBytes = (endPanel - firstPanel) * panelBytes + SimdOps.VECTOR_BYTES;
        long partialSums = workspace.stagingBuffer.ensureCapacity(algorithm.planeCount * planeBytes / Float.BYTES);
        long left = workspace.patchBuffer.ensureCapacity(inputs.floatCount);
        long right = workspace.tileBuffer.ensureCapacity(gradients.floatCount);
        int startTile = (int) ((long) firstBlock * tileCount / blockCount);
        int endTile = (int) ((long) endBlock * tileCount / blockCount);
        int chunkLength = GemmMicroKernel.computeChunkLength(endTile - startTile, tilesPerChunk);
        for (int firstTile = startTile; firstTile < endTile; firstTile += chunkLength) {
            int chunkTileCount = Math.min(chunkLength, endTile - firstTile);
            inputs.transformTiles(
                    algorithm.inputTransform,
                    convolution.window().paddingBefore(),
                    firstTile,
                    chunkTileCount,
                    left,
                    workspace);
            gradients.transformTiles(algorithm.outputGradientTransform, 0, firstTile, chunkTileCount, right, workspace);
            for (int plane = 0; plane < algorithm.planeCount; plane++) {
                MemoryOps.prefetchLoop(
                        left + plane * inputs.planeBytes, chunkTileCount * inputs.tileBytes, workspace.scratchAddress);
                MemoryOps.prefetchLoop(
                        right + plane * gradients.planeBytes,
                        chunkTileCount * gradients.tileBytes,
                        workspace.scratchAddress);
                MemoryOps.prefetchLoop(partialSums + plane * planeBytes, planeBytes, workspace.scratchAddress);
                for (int filter = 0; filter < filterCount; filter += GemmMicroKernel.WIDTH) {
                    microKernel.multiplyRows(
                            left + plane * inputs.planeBytes,
                            0,
                            channelCount,
                            0,
                            chunkTileCount,
                            right + plane * gradients.planeBytes + 4L * filter,
                            partialSums + plane * planeBytes + filter / GemmMicroKernel.WIDTH * panelBytes,
                            filterCount - filter,
                            firstTile > startTile);
                }
            }
        }
        for (int panel = firstPanel; panel < endPanel; panel++) {
            algorithm.weightGradientTransform.transformTile(
                    partialSums + (panel - firstPanel) * panelBytes,
                    WinogradTransform.Grid.ofPacked(algorithm.inputTileSize, planeBytes),
                    destination + panel * panelBytes * algorithm.filterSize * algorithm.filterSize,
                    WinogradTransform.Grid.ofPacked(algorithm.filterSize, panelBytes),
                    channelCount * GemmMicroKernel.WIDTH,
                    workspace.transformScratch);
        }
    }
}
