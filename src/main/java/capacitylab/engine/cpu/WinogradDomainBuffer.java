package capacitylab.engine.cpu;

import capacitylab.engine.plan.Tensor;

/// A block of a tensor's tiles in the [WinogradAlgorithm] domain, ordered by plane, tile and channel.
final class WinogradDomainBuffer {
    /// The strides between tiles and between planes. Each is an odd number of vectors, which distributes accesses
    /// over the cache sets.
    final long tileBytes;

    final long planeBytes;
    final int floatCount;
    private final Tensor tensor;
    private final int stride;
    private final int tilesPerAxis;
    private final WinogradTransform.Grid featureMapGrid;
    private final WinogradTransform.Grid planeGrid;

    /// Creates the layout of one block of `tensor`.
    ///
    /// @param tilesPerAxis the number of tiles along one axis of an image
    /// @param tileCount the number of tiles in a block
    WinogradDomainBuffer(WinogradAlgorithm algorithm, Tensor tensor, int tilesPerAxis, int tileCount) {
        this.tensor = tensor;
        this.tilesPerAxis = tilesPerAxis;
        stride = algorithm.outputTileSize;
        int vectorCount = Math.ceilDiv(tensor.getChannelCount(), SimdOps.LANE_COUNT);
        tileBytes = (long) SimdOps.VECTOR_BYTES * (vectorCount < 8 ? vectorCount : vectorCount | 1);
        planeBytes = tileCount * tileBytes | SimdOps.VECTOR_BYTES;
        floatCount = Math.toIntExact(algorithm.planeCount * planeBytes / Float.BYTES);
        featureMapGrid = WinogradTransform.Grid.ofPacked(tensor.shape().width(), 4L * tensor.pitch());
        planeGrid = WinogradTransform.Grid.ofPacked(algorithm.inputTileSize, planeBytes);
    }

    /// Transforms `tileCount` tiles of the tensor into `destination`.
    void transformTiles(
            WinogradTransform transform,
            int paddingBefore,
            int firstTile,
            int tileCount,
            long destination,
            ThreadWorkspace workspace) {
        for (int tile = firstTile; tile < firstTile + tileCount; tile++) {
            transform.transformTile(
                    SimdOps.getAddress(
                            tensor, (long) getImageIndex(tile) * tensor.shape().getPixelCount(), 0),
                    featureMapGrid,
                    getTopRow(tile) - paddingBefore,
                    getLeftColumn(tile) - paddingBefore,
                    tensor.shape().width(),
                    destination + (tile - firstTile) * tileBytes,
                    planeGrid,
                    transform.outputSize,
                    transform.outputSize,
                    tensor.getChannelCount(),
                    workspace.transformScratch);
        }
    }

    /// Transforms `tileCount` tiles back into the tensor, adding to its values if `accumulate` is set.
    void inverseTransformTiles(
            WinogradTransform transform,
            long source,
            int firstTile,
            int tileCount,
            boolean accumulate,
            ThreadWorkspace workspace) {
        int imageSize = tensor.shape().width();
        int channelCount = tensor.getChannelCount();
        boolean writesInPlace = !accumulate && channelCount % SimdOps.LANE_COUNT == 0;
        WinogradTransform.Grid target =
                writesInPlace ? featureMapGrid : WinogradTransform.Grid.ofPacked(stride, tileBytes);
        long stagingAddress =
                writesInPlace ? 0 : workspace.stagingBuffer.ensureCapacity(stride * target.rowBytes() / Float.BYTES);
        for (int tile = firstTile; tile < firstTile + tileCount; tile++) {
            int rowCount = Math.min(stride, imageSize - getTopRow(tile));
            int columnCount = Math.min(stride, imageSize - getLeftColumn(tile));
            long tileAddress = SimdOps.getAddress(
                    tensor,
                    ((long) getImageIndex(tile) * imageSize + getTopRow(tile)) * imageSize + getLeftColumn(tile),
                    0);
            transform.transformTile(
                    source + (tile - firstTile) * tileBytes,
                    planeGrid,
                    0,
                    0,
                    WinogradTransform.MAX_TILE_SIZE,
                    writesInPlace ? tileAddress : stagingAddress,
                    target,
                    rowCount,
                    columnCount,
                    channelCount,
                    workspace.transformScratch);
            for (int row = 0; row < rowCount && !writesInPlace; row++) {
                MemoryOps.copyOrAddLoop(
                        stagingAddress + row * target.rowBytes(),
                        tileBytes,
                        tileAddress + row * featureMapGrid.rowBytes(),
                        featureMapGrid.elementBytes(),
                        columnCount,
                        channelCount,
                        accumulate,
                        workspace.scratchAddress);
            }
        }
    }

    private int getImageIndex(int tile) {
        return tile / (tilesPerAxis * tilesPerAxis);
    }

    private int getTopRow(int tile) {
        return tile / tilesPerAxis % tilesPerAxis * stride;
    }

    private int getLeftColumn(int tile) {
        return tile % tilesPerAxis * stride;
    }
}
