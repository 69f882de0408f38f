package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.loadVector;
import static capacitylab.engine.cpu.SimdOps.maskAddress;
import static capacitylab.platform.MultiplyAdd.multiplyAdd;

import java.lang.foreign.Arena;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/// Computes X ↦ M X Mᵀ for a small matrix M and a square tile X whose elements are arrays of floats. It transforms the
/// columns first and then the rows.
final class WinogradTransform {
    static final int MAX_TILE_SIZE = 8;

    /// The floats of each element that are processed at a time, so that the intermediate result stays in the L1
    /// cache.
    private static final int CHUNK_FLOATS = 160;

    static final int SCRATCH_FLOATS = MAX_TILE_SIZE * MAX_TILE_SIZE * CHUNK_FLOATS;
    private static final long VECTOR_BYTES = SimdOps.VECTOR_BYTES;

    /// Each matrix element is broadcast to a full vector.
    private static final long ROW_BYTES = MAX_TILE_SIZE * VECTOR_BYTES;

    private static final long ZEROS =
            Arena.global().allocate(4L * MAX_TILE_SIZE * CHUNK_FLOATS, 64).address();

    /// The strides between the rows of a tile and between the elements of a row.
    record Grid(long rowBytes, long elementBytes) {
        static Grid ofPacked(int tileSize, long elementBytes) {
            return new Grid(tileSize * elementBytes, elementBytes);
        }
    }

    /// Multiplies M by one column of a tile. Elements outside `first` up to `end` are treated as zero.
    @FunctionalInterface
    interface ColumnTransform {
        void apply(
                long sourceAddress,
                long sourcePitch,
                int first,
                int end,
                long targetAddress,
                long targetPitch,
                int floatCount);
    }

    final int outputSize;
    private final int inputSize;
    private final long matrix;
    private final @Nullable ColumnTransform unrolledTransform;

    /// Creates the transform for the matrix that `elementFunction` defines. The matrix's memory is never freed, so
    /// instances must be constants.
    ///
    /// @param unrolledTransform a specialised implementation of the same matrix, or null
    WinogradTransform(
            int outputSize,
            int inputSize,
            ToDoubleBiFunction<Integer, Integer> elementFunction,
            @Nullable ColumnTransform unrolledTransform) {
        this.unrolledTransform = unrolledTransform;
        this.outputSize = outputSize;
        this.inputSize = inputSize;
        matrix = Arena.global().allocate(outputSize * ROW_BYTES, VECTOR_BYTES).address();
        for (int i = 0; i < outputSize * inputSize; i++) {
            long address = matrix + ROW_BYTES * (i / inputSize) + VECTOR_BYTES * (i % inputSize);
            float value = (float) elementFunction.applyAsDouble(i / inputSize, i % inputSize);
            IntStream.range(0, SimdOps.LANE_COUNT).forEach(lane -> SimdOps.storeFloat(address + 4L * lane, value));
        }
    }

    /// Transforms a complete tile into a complete tile.
    void transformTile(long sourceAddress, Grid source, long targetAddress, Grid target, int floatCount, long scratch) {
        transformTile(
                sourceAddress,
                source,
                0,
                0,
                inputSize,
                targetAddress,
                target,
                outputSize,
                outputSize,
                floatCount,
                scratch);
    }

    /// Transforms the tile at (`y`, `x`) of a feature map. It writes full vectors.
    ///
    /// @param featureMap the address of a zero-padded map of `mapSize` × `mapSize` elements
    /// @param rowCount the number of result rows to write, each of `columnCount` elements
    void transformTile(
            long featureMap,
            Grid source,
            int y,
            int x,
            int mapSize,
            long targetAddress,
            Grid target,
            int rowCount,
            int columnCount,
            int floatCount,
            long scratch) {
        int top = Math.max(0, -y);
        int bottom = Math.min(inputSize, mapSize - y);
        int left = Math.max(0, -x);
        int right = Math.min(inputSize, mapSize - x);
        long tileAddress = featureMap + y * source.rowBytes + x * source.elementBytes;
        long elementBytes =
                (long) SimdOps.VECTOR_BYTES * Math.ceilDiv(Math.min(CHUNK_FLOATS, floatCount), SimdOps.LANE_COUNT);
        long rowBytes = inputSize * elementBytes;
        for (int chunkStart = 0; chunkStart < floatCount; chunkStart += CHUNK_FLOATS) {
            int chunkLength = Math.min(CHUNK_FLOATS, floatCount - chunkStart);
            // Adjacent pixels are often contiguous, and are then processed as one array.
            int mergedColumnCount = source.elementBytes == elementBytes ? right - left : 1;
            for (int column = left; column < right; column += mergedColumnCount) {
                transformColumn(
                        tileAddress + column * source.elementBytes + 4L * chunkStart,
                        source.rowBytes,
                        top,
                        bottom,
                        scratch + column * elementBytes,
                        rowBytes,
                        rowCount,
                        mergedColumnCount * chunkLength);
            }
            for (int row = 0; row < rowCount; row++) {
                transformColumn(
                        scratch + row * rowBytes,
                        elementBytes,
                        left,
                        right,
                        targetAddress + row * target.rowBytes + 4L * chunkStart,
                        target.elementBytes,
                        columnCount,
                        chunkLength);
            }
        }
    }

    /// Computes the first `rowCount` rows of M times one column.
    private void transformColumn(
            long sourceAddress,
            long sourcePitch,
            int first,
            int end,
            long targetAddress,
            long targetPitch,
            int rowCount,
            int floatCount) {
        if (unrolledTransform != null && rowCount == outputSize) {
            unrolledTransform.apply(sourceAddress, sourcePitch, first, end, targetAddress, targetPitch, floatCount);
        } else if (end <= 4) {
            multiplyFourLoop(sourceAddress, sourcePitch, first, end, targetAddress, targetPitch, rowCount, floatCount);
        } else {
            multiplyEightLoop(sourceAddress, sourcePitch, first, end, targetAddress, targetPitch, rowCount, floatCount);
        }
    }

    static long getElementAddress(long sourceAddress, long sourcePitch, int index, int first, int end) {
        return maskAddress(index >= first && index < end ? sourceAddress + index * sourcePitch : ZEROS);
    }

    private void multiplyFourLoop(
            long sourceAddress,
            long sourcePitch,
            int first,
            int end,
            long targetAddress,
            long targetPitch,
            int rowCount,
            int floatCount) {
        long p0 = getElementAddress(sourceAddress, sourcePitch, 0, first, end);
        long p1 = getElementAddress(sourceAddress, sourcePitch, 1, first, end);
        long p2 = getElementAddress(sourceAddress, sourcePitch, 2, first, end);
        long p3 = getElementAddress(sourceAddress, sourcePitch, 3, first, end);
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            long offset = SimdOps.toByteOffset(i);
            FloatVector d0 = loadVector(p0 + offset);
            FloatVector d1 = loadVector(p1 + offset);
            FloatVector d2 = loadVector(p2 + offset);
            FloatVector d3 = loadVector(p3 + offset);
            long outputAddress = targetAddress + offset;
            for (int row = 0; row < rowCount; row++, outputAddress += targetPitch) {
                long m = maskAddress(matrix + ROW_BYTES * row);
                FloatVector sum = d0.mul(loadVector(m));
                sum = multiplyAdd(d1, loadVector(m + VECTOR_BYTES), sum);
                sum = multiplyAdd(d2, loadVector(m + 2 * VECTOR_BYTES), sum);
                sum = multiplyAdd(d3, loadVector(m + 3 * VECTOR_BYTES), sum);
                sum.intoMemorySegment(SimdOps.ADDRESS_SPACE, maskAddress(outputAddress), SimdOps.BYTE_ORDER);
            }
        }
    }

    private void multiplyEightLoop(
            long sourceAddress,
            long sourcePitch,
            int first,
            int end,
            long targetAddress,
            long targetPitch,
            int rowCount,
            int floatCount) {
        long p0 = getElementAddress(sourceAddress, sourcePitch, 0, first, end);
        long p1 = getElementAddress(sourceAddress, sourcePitch, 1, first, end);
        long p2 = getElementAddress(sourceAddress, sourcePitch, 2, first, end);
        long p3 = getElementAddress(sourceAddress, sourcePitch, 3, first, end);
        long p4 = getElementAddress(sourceAddress, sourcePitch, 4, first, end);
        long p5 = getElementAddress(sourceAddress, sourcePitch, 5, first, end);
        long p6 = getElementAddress(sourceAddress, sourcePitch, 6, first, end);
        long p7 = getElementAddress(sourceAddress, sourcePitch, 7, first, end);
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            long offset = SimdOps.toByteOffset(i);
            FloatVector d0 = loadVector(p0 + offset);
            FloatVector d1 = loadVector(p1 + offset);
            FloatVector d2 = loadVector(p2 + offset);
            FloatVector d3 = loadVector(p3 + offset);
            FloatVector d4 = loadVector(p4 + offset);
            FloatVector d5 = loadVector(p5 + offset);
            FloatVector d6 = loadVector(p6 + offset);
            FloatVector d7 = loadVector(p7 + offset);
            long outputAddress = targetAddress + offset;
            for (int row = 0; row < rowCount; row++, outputAddress += targetPitch) {
                long m = maskAddress(matrix + ROW_BYTES * row);
                FloatVector sum = d0.mul(loadVector(m));
                sum = multiplyAdd(d1, loadVector(m + VECTOR_BYTES), sum);
                sum = multiplyAdd(d2, loadVector(m + 2 * VECTOR_BYTES), sum);
                sum = multiplyAdd(d3, loadVector(m + 3 * VECTOR_BYTES), sum);
                sum = multiplyAdd(d4, loadVector(m + 4 * VECTOR_BYTES), sum);
                sum = multiplyAdd(d5, loadVector(m + 5 * VECTOR_BYTES), sum);
                sum = multiplyAdd(d6, loadVector(m + 6 * VECTOR_BYTES), sum);
                sum = multiplyAdd(d7, loadVector(m + 7 * VECTOR_BYTES), sum);
                sum.intoMemorySegment(SimdOps.ADDRESS_SPACE, maskAddress(outputAddress), SimdOps.BYTE_ORDER);
            }
        }
    }
}
