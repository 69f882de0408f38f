package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.ADDRESS_SPACE;
import static capacitylab.engine.cpu.SimdOps.BYTE_ORDER;
import static capacitylab.engine.cpu.SimdOps.SPECIES;
import static capacitylab.engine.cpu.SimdOps.broadcastFloat;
import static capacitylab.engine.cpu.SimdOps.loadFloat;
import static capacitylab.engine.cpu.SimdOps.loadVector;
import static capacitylab.engine.cpu.SimdOps.maskAddress;
import static capacitylab.platform.MultiplyAdd.FUSED;
import static capacitylab.platform.MultiplyAdd.multiplyAdd;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;

/// The matrix product of all three convolution passes. It computes six rows by two vectors, which with its operands
/// fills AVX2's sixteen registers.
///
/// The left matrix is never materialised. Its element (r, k) is at `left + rowOffsets[r] + stepOffsets[k]`. With
/// pixels as rows and taps as steps this is a convolution; with the two tables swapped it is the weight gradient. Row
/// r of the result is at `result + resultOffsets[r]`. A panel is a contiguous matrix with rows of [#WIDTH] floats.
final class GemmMicroKernel {
    static final int ROW_COUNT = 6;
    static final int WIDTH = 2 * SimdOps.LANE_COUNT;
    static final long ROW_BYTES = 2L * SimdOps.VECTOR_BYTES;

    /// The maximum number of steps per call, so that their part of the right panel stays in the L1 cache.
    static final int MAX_STEP_COUNT = 256;

    private static final long VECTOR_BYTES = SimdOps.VECTOR_BYTES;

    private final int[] rowOffsets;
    private final int[] stepOffsets;
    private final long rightPitch;
    private final int[] resultOffsets;

    /// Creates a kernel for one operand layout. All offsets and `rightPitch` are in bytes.
    GemmMicroKernel(int[] rowOffsets, int[] stepOffsets, long rightPitch, int[] resultOffsets) {
        this.rowOffsets = rowOffsets;
        this.stepOffsets = stepOffsets;
        this.rightPitch = rightPitch;
        this.resultOffsets = resultOffsets;
    }

    static int countPanels(int columnCount) {
        return Math.ceilDiv(columnCount, WIDTH);
    }

    /// Returns the chunk length that divides `count` into the fewest equal chunks of at most `maxLength`.
    static int computeChunkLength(int count, int maxLength) {
        return count <= maxLength ? maxLength : Math.ceilDiv(count, Math.ceilDiv(count, maxLength));
    }

    /// Returns `count` offsets that are `strideBytes` apart.
    static int[] createOffsets(long strideBytes, int count) {
        return IntStream.range(0, count)
                .map(i -> Math.toIntExact(i * strideBytes))
                .toArray();
    }

    /// Copies [#WIDTH] columns of `matrix` to `panel`. Columns past the matrix's edge receive whatever follows in
    /// memory.
    static void packPanel(long matrix, int pitch, int rowCount, long panel) {
        MemoryOps.copyRowsLoop(matrix, pitch, panel, WIDTH, rowCount, WIDTH);
    }

    /// Overwrites the result's rows from `firstRow` up to `endRow`, or adds to them if `accumulate` is set.
    ///
    /// @param right the address of the right matrix's row for `stepOffsets[firstStep]`
    /// @param columnCount the remaining columns; one vector is computed if they fit in it, and otherwise two
    void multiplyRows(
            long left,
            int firstRow,
            int endRow,
            int firstStep,
            int endStep,
            long right,
            long result,
            int columnCount,
            boolean accumulate) {
        // The last tile repeats its last row, which is safe because all rows are read before any is written.
        for (int row = firstRow; row < endRow; row += ROW_COUNT) {
            if (columnCount <= SimdOps.LANE_COUNT) {
                multiplyNarrowLoop(left, row, endRow - 1, firstStep, endStep, right, result, accumulate);
            } else if (FUSED) {
                multiplyWideLoop(left, row, endRow - 1, firstStep, endStep, right, result, accumulate);
            } else {
                multiplyNarrowLoop(
                        left,
                        row,
                        endRow - 1,
                        firstStep,
                        endStep,
                        right + VECTOR_BYTES,
                        result + VECTOR_BYTES,
                        accumulate);
                multiplyNarrowLoop(left, row, endRow - 1, firstStep, endStep, right, result, accumulate);
            }
        }
    }

    /// Computes one tile of six rows by two vectors. It requires fused multiply-add, because twice as many
    /// operations would exceed the inlining budget.
    private void multiplyWideLoop(
            long left, int row, int lastRow, int firstStep, int endStep, long right, long result, boolean accumulate) {
        long a0 = maskAddress(left + rowOffsets[row]);
        long a1 = maskAddress(left + rowOffsets[Math.min(row + 1, lastRow)]);
        long a2 = maskAddress(left + rowOffsets[Math.min(row + 2, lastRow)]);
        long a3 = maskAddress(left + rowOffsets[Math.min(row + 3, lastRow)]);
        long a4 = maskAddress(left + rowOffsets[Math.min(row + 4, lastRow)]);
        long a5 = maskAddress(left + rowOffsets[Math.min(row + 5, lastRow)]);
        FloatVector zero = broadcastFloat(0);
        FloatVector c00 = zero, c01 = zero, c10 = zero, c11 = zero, c20 = zero, c21 = zero;
        FloatVector c30 = zero, c31 = zero, c40 = zero, c41 = zero, c50 = zero, c51 = zero;
        int[] table = stepOffsets;
        long pitch = rightPitch;
        long b = right;
        for (int k = firstStep; k < endStep; k++) {
            long step = Integer.toUnsignedLong(table[k]);
            b = maskAddress(b);
            FloatVector b0 = loadVector(b);
            FloatVector b1 = loadVector(b + VECTOR_BYTES);
            b += pitch;
            FloatVector a = broadcastFloat(loadFloat(a0 + step));
            c00 = a.fma(b0, c00);
            c01 = a.fma(b1, c01);
            a = broadcastFloat(loadFloat(a1 + step));
            c10 = a.fma(b0, c10);
            c11 = a.fma(b1, c11);
            a = broadcastFloat(loadFloat(a2 + step));
            c20 = a.fma(b0, c20);
            c21 = a.fma(b1, c21);
            a = broadcastFloat(loadFloat(a3 + step));
            c30 = a.fma(b0, c30);
            c31 = a.fma(b1, c31);
            a = broadcastFloat(loadFloat(a4 + step));
            c40 = a.fma(b0, c40);
            c41 = a.fma(b1, c41);
            a = broadcastFloat(loadFloat(a5 + step));
            c50 = a.fma(b0, c50);
            c51 = a.fma(b1, c51);
        }
        long r0 = maskAddress(result + resultOffsets[row]);
        long r1 = maskAddress(result + resultOffsets[Math.min(row + 1, lastRow)]);
        long r2 = maskAddress(result + resultOffsets[Math.min(row + 2, lastRow)]);
        long r3 = maskAddress(result + resultOffsets[Math.min(row + 3, lastRow)]);
        long r4 = maskAddress(result + resultOffsets[Math.min(row + 4, lastRow)]);
        long r5 = maskAddress(result + resultOffsets[Math.min(row + 5, lastRow)]);
        // Inlined manually, because the inlining budget is exhausted here; see SimdOps.
        if (accumulate) {
            c00 = c00.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r0, BYTE_ORDER));
            c01 = c01.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r0 + VECTOR_BYTES, BYTE_ORDER));
            c10 = c10.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r1, BYTE_ORDER));
            c11 = c11.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r1 + VECTOR_BYTES, BYTE_ORDER));
            c20 = c20.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r2, BYTE_ORDER));
            c21 = c21.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r2 + VECTOR_BYTES, BYTE_ORDER));
            c30 = c30.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r3, BYTE_ORDER));
            c31 = c31.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r3 + VECTOR_BYTES, BYTE_ORDER));
            c40 = c40.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r4, BYTE_ORDER));
            c41 = c41.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r4 + VECTOR_BYTES, BYTE_ORDER));
            c50 = c50.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r5, BYTE_ORDER));
            c51 = c51.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r5 + VECTOR_BYTES, BYTE_ORDER));
        }
        c00.intoMemorySegment(ADDRESS_SPACE, r0, BYTE_ORDER);
        c01.intoMemorySegment(ADDRESS_SPACE, r0 + VECTOR_BYTES, BYTE_ORDER);
        c10.intoMemorySegment(ADDRESS_SPACE, r1, BYTE_ORDER);
        c11.intoMemorySegment(ADDRESS_SPACE, r1 + VECTOR_BYTES, BYTE_ORDER);
        c20.intoMemorySegment(ADDRESS_SPACE, r2, BYTE_ORDER);
        c21.intoMemorySegment(ADDRESS_SPACE, r2 + VECTOR_BYTES, BYTE_ORDER);
        c30.intoMemorySegment(ADDRESS_SPACE, r3, BYTE_ORDER);
        c31.intoMemorySegment(ADDRESS_SPACE, r3 + VECTOR_BYTES, BYTE_ORDER);
        c40.intoMemorySegment(ADDRESS_SPACE, r4, BYTE_ORDER);
        c41.intoMemorySegment(ADDRESS_SPACE, r4 + VECTOR_BYTES, BYTE_ORDER);
        c50.intoMemorySegment(ADDRESS_SPACE, r5, BYTE_ORDER);
        c51.intoMemorySegment(ADDRESS_SPACE, r5 + VECTOR_BYTES, BYTE_ORDER);
    }

    private void multiplyNarrowLoop(
            long left, int row, int lastRow, int firstStep, int endStep, long right, long result, boolean accumulate) {
        long a0 = maskAddress(left + rowOffsets[row]);
        long a1 = maskAddress(left + rowOffsets[Math.min(row + 1, lastRow)]);
        long a2 = maskAddress(left + rowOffsets[Math.min(row + 2, lastRow)]);
        long a3 = maskAddress(left + rowOffsets[Math.min(row + 3, lastRow)]);
        long a4 = maskAddress(left + rowOffsets[Math.min(row + 4, lastRow)]);
        long a5 = maskAddress(left + rowOffsets[Math.min(row + 5, lastRow)]);
        FloatVector zero = broadcastFloat(0);
        FloatVector c0 = zero, c1 = zero, c2 = zero, c3 = zero, c4 = zero, c5 = zero;
        int[] table = stepOffsets;
        long pitch = rightPitch;
        long b = right;
        for (int k = firstStep; k < endStep; k++) {
            long step = Integer.toUnsignedLong(table[k]);
            b = maskAddress(b);
            FloatVector b0 = loadVector(b);
            b += pitch;
            c0 = multiplyAdd(broadcastFloat(loadFloat(a0 + step)), b0, c0);
            c1 = multiplyAdd(broadcastFloat(loadFloat(a1 + step)), b0, c1);
            c2 = multiplyAdd(broadcastFloat(loadFloat(a2 + step)), b0, c2);
            c3 = multiplyAdd(broadcastFloat(loadFloat(a3 + step)), b0, c3);
            c4 = multiplyAdd(broadcastFloat(loadFloat(a4 + step)), b0, c4);
            c5 = multiplyAdd(broadcastFloat(loadFloat(a5 + step)), b0, c5);
        }
        long r0 = maskAddress(result + resultOffsets[row]);
        long r1 = maskAddress(result + resultOffsets[Math.min(row + 1, lastRow)]);
        long r2 = maskAddress(result + resultOffsets[Math.min(row + 2, lastRow)]);
        long r3 = maskAddress(result + resultOffsets[Math.min(row + 3, lastRow)]);
        long r4 = maskAddress(result + resultOffsets[Math.min(row + 4, lastRow)]);
        long r5 = maskAddress(result + resultOffsets[Math.min(row + 5, lastRow)]);
        if (accumulate) {
            c0 = c0.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r0, BYTE_ORDER));
            c1 = c1.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r1, BYTE_ORDER));
            c2 = c2.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r2, BYTE_ORDER));
            c3 = c3.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r3, BYTE_ORDER));
            c4 = c4.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r4, BYTE_ORDER));
            c5 = c5.add(fromMemorySegment(SPECIES, ADDRESS_SPACE, r5, BYTE_ORDER));
        }
        c0.intoMemorySegment(ADDRESS_SPACE, r0, BYTE_ORDER);
        c1.intoMemorySegment(ADDRESS_SPACE, r1, BYTE_ORDER);
        c2.intoMemorySegment(ADDRESS_SPACE, r2, BYTE_ORDER);
        c3.intoMemorySegment(ADDRESS_SPACE, r3, BYTE_ORDER);
        c4.intoMemorySegment(ADDRESS_SPACE, r4, BYTE_ORDER);
        c5.intoMemorySegment(ADDRESS_SPACE, r5, BYTE_ORDER);
    }
}
