package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.ADDRESS_SPACE;
import static capacitylab.engine.cpu.SimdOps.BYTE_ORDER;
import static capacitylab.engine.cpu.SimdOps.broadcastFloat;
import static capacitylab.engine.cpu.SimdOps.loadVector;
import static capacitylab.engine.cpu.SimdOps.maskAddress;
import static capacitylab.platform.MultiplyAdd.multiplyAdd;

import jdk.incubator.vector.FloatVector;

/// The transforms of F(4×4, 3×3), unrolled as [WinogradTransform.ColumnTransform]s. The interpolation points are 0,
/// ±A, ±B and infinity, so each pair of rows shares its even and odd terms, which saves two thirds of the arithmetic.
final class WinogradF4x3Transforms {
    static final float A = 0.625f;
    static final float B = 1.5f;

    private WinogradF4x3Transforms() {}

    /// Multiplies by Bᵀ.
    static void transformInputLoop(
            long source,
            long sourcePitch,
            int first,
            int end,
            long destination,
            long destinationPitch,
            int floatCount) {
        long p0 = WinogradTransform.getElementAddress(source, sourcePitch, 0, first, end);
        long p1 = WinogradTransform.getElementAddress(source, sourcePitch, 1, first, end);
        long p2 = WinogradTransform.getElementAddress(source, sourcePitch, 2, first, end);
        long p3 = WinogradTransform.getElementAddress(source, sourcePitch, 3, first, end);
        long p4 = WinogradTransform.getElementAddress(source, sourcePitch, 4, first, end);
        long p5 = WinogradTransform.getElementAddress(source, sourcePitch, 5, first, end);
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            long offset = SimdOps.toByteOffset(i);
            FloatVector d0 = loadVector(p0 + offset);
            FloatVector d1 = loadVector(p1 + offset);
            FloatVector d2 = loadVector(p2 + offset);
            FloatVector d3 = loadVector(p3 + offset);
            FloatVector d4 = loadVector(p4 + offset);
            FloatVector d5 = loadVector(p5 + offset);
            FloatVector evenA = multiplyAdd(d2, broadcastFloat(-B * B), d4);
            FloatVector oddA = multiplyAdd(d1, broadcastFloat(-B * B), d3);
            FloatVector evenB = multiplyAdd(d2, broadcastFloat(-A * A), d4);
            FloatVector oddB = multiplyAdd(d1, broadcastFloat(-A * A), d3);
            multiplyAdd(d0, broadcastFloat(A * A * B * B), multiplyAdd(d2, broadcastFloat(-A * A), evenA))
                    .intoMemorySegment(ADDRESS_SPACE, maskAddress(destination + offset), BYTE_ORDER);
            multiplyAdd(oddA, broadcastFloat(A), evenA)
                    .intoMemorySegment(ADDRESS_SPACE, maskAddress(destination + offset + destinationPitch), BYTE_ORDER);
            multiplyAdd(oddA, broadcastFloat(-A), evenA)
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 2 * destinationPitch), BYTE_ORDER);
            multiplyAdd(oddB, broadcastFloat(B), evenB)
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 3 * destinationPitch), BYTE_ORDER);
            multiplyAdd(oddB, broadcastFloat(-B), evenB)
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 4 * destinationPitch), BYTE_ORDER);
            multiplyAdd(oddA, broadcastFloat(-A * A), multiplyAdd(d3, broadcastFloat(-B * B), d5))
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 5 * destinationPitch), BYTE_ORDER);
        }
    }

    /// Multiplies by Aᵀ.
    static void transformOutputLoop(
            long source,
            long sourcePitch,
            int first,
            int end,
            long destination,
            long destinationPitch,
            int floatCount) {
        long p0 = WinogradTransform.getElementAddress(source, sourcePitch, 0, first, end);
        long p1 = WinogradTransform.getElementAddress(source, sourcePitch, 1, first, end);
        long p2 = WinogradTransform.getElementAddress(source, sourcePitch, 2, first, end);
        long p3 = WinogradTransform.getElementAddress(source, sourcePitch, 3, first, end);
        long p4 = WinogradTransform.getElementAddress(source, sourcePitch, 4, first, end);
        long p5 = WinogradTransform.getElementAddress(source, sourcePitch, 5, first, end);
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            long offset = SimdOps.toByteOffset(i);
            FloatVector d0 = loadVector(p0 + offset);
            FloatVector d1 = loadVector(p1 + offset);
            FloatVector d2 = loadVector(p2 + offset);
            FloatVector d3 = loadVector(p3 + offset);
            FloatVector d4 = loadVector(p4 + offset);
            FloatVector d5 = loadVector(p5 + offset);
            FloatVector sumA = d1.add(d2);
            FloatVector sumB = d3.add(d4);
            FloatVector differenceA = d1.sub(d2).mul(A);
            FloatVector differenceB = d3.sub(d4).mul(B);
            d0.add(sumA).add(sumB).intoMemorySegment(ADDRESS_SPACE, maskAddress(destination + offset), BYTE_ORDER);
            differenceA
                    .add(differenceB)
                    .intoMemorySegment(ADDRESS_SPACE, maskAddress(destination + offset + destinationPitch), BYTE_ORDER);
            multiplyAdd(sumA, broadcastFloat(A * A), sumB.mul(B * B))
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 2 * destinationPitch), BYTE_ORDER);
            multiplyAdd(differenceA, broadcastFloat(A * A), multiplyAdd(differenceB, broadcastFloat(B * B), d5))
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 3 * destinationPitch), BYTE_ORDER);
        }
    }

    /// Multiplies by A.
    static void transformGradientLoop(
            long source,
            long sourcePitch,
            int first,
            int end,
            long destination,
            long destinationPitch,
            int floatCount) {
        long p0 = WinogradTransform.getElementAddress(source, sourcePitch, 0, first, end);
        long p1 = WinogradTransform.getElementAddress(source, sourcePitch, 1, first, end);
        long p2 = WinogradTransform.getElementAddress(source, sourcePitch, 2, first, end);
        long p3 = WinogradTransform.getElementAddress(source, sourcePitch, 3, first, end);
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            long offset = SimdOps.toByteOffset(i);
            FloatVector d0 = loadVector(p0 + offset);
            FloatVector d1 = loadVector(p1 + offset);
            FloatVector d2 = loadVector(p2 + offset);
            FloatVector d3 = loadVector(p3 + offset);
            FloatVector evenA = multiplyAdd(d2, broadcastFloat(A * A), d0);
            FloatVector oddA = multiplyAdd(d3, broadcastFloat(A * A), d1);
            FloatVector evenB = multiplyAdd(d2, broadcastFloat(B * B), d0);
            FloatVector oddB = multiplyAdd(d3, broadcastFloat(B * B), d1);
            d0.intoMemorySegment(ADDRESS_SPACE, maskAddress(destination + offset), BYTE_ORDER);
            multiplyAdd(oddA, broadcastFloat(A), evenA)
                    .intoMemorySegment(ADDRESS_SPACE, maskAddress(destination + offset + destinationPitch), BYTE_ORDER);
            multiplyAdd(oddA, broadcastFloat(-A), evenA)
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 2 * destinationPitch), BYTE_ORDER);
            multiplyAdd(oddB, broadcastFloat(B), evenB)
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 3 * destinationPitch), BYTE_ORDER);
            multiplyAdd(oddB, broadcastFloat(-B), evenB)
                    .intoMemorySegment(
                            ADDRESS_SPACE, maskAddress(destination + offset + 4 * destinationPitch), BYTE_ORDER);
            d3.intoMemorySegment(ADDRESS_SPACE, maskAddress(destination + offset + 5 * destinationPitch), BYTE_ORDER);
        }
    }
}
