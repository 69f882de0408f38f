package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.ADDRESS_SPACE;
import static capacitylab.engine.cpu.SimdOps.BYTE_ORDER;
import static capacitylab.engine.cpu.SimdOps.loadVector;
import static capacitylab.engine.cpu.SimdOps.maskAddress;
import static capacitylab.platform.MultiplyAdd.multiplyAdd;

import jdk.incubator.vector.FloatVector;

/// The transforms of F(3×3, 5×5), unrolled as in [WinogradF4x3Transforms]. The interpolation points are ±A, ±B, ±C and
/// infinity.
final class WinogradF3x5Transforms {
    static final float A = 0.25f;
    static final float B = 0.875f;
    static final float C = 1.75f;
    private static final float A2 = A * A;
    private static final float B2 = B * B;
    private static final float C2 = C * C;

    private WinogradF3x5Transforms() {}

    /// Multiplies by Bᵀ. It requires fused multiply-add, because the loop is too long for `multiplyAdd` to be
    /// inlined.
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
        long p6 = WinogradTransform.getElementAddress(source, sourcePitch, 6, first, end);
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            long offset = SimdOps.toByteOffset(i);
            FloatVector d0 = loadVector(p0 + offset);
            FloatVector d1 = loadVector(p1 + offset);
            FloatVector d2 = loadVector(p2 + offset);
            FloatVector d3 = loadVector(p3 + offset);
            FloatVector d4 = loadVector(p4 + offset);
            FloatVector d5 = loadVector(p5 + offset);
            FloatVector d6 = loadVector(p6 + offset);
            long o0 = maskAddress(destination + offset);
            long o1 = maskAddress(destination + offset + destinationPitch);
            long o2 = maskAddress(destination + offset + 2 * destinationPitch);
            long o3 = maskAddress(destination + offset + 3 * destinationPitch);
            long o4 = maskAddress(destination + offset + 4 * destinationPitch);
            long o5 = maskAddress(destination + offset + 5 * destinationPitch);
            long o6 = maskAddress(destination + offset + 6 * destinationPitch);
            FloatVector even = d0.fma(d0.broadcast(B2 * C2), d2.fma(d0.broadcast(-B2 - C2), d4));
            FloatVector odd = d1.fma(d0.broadcast(B2 * C2), d3.fma(d0.broadcast(-B2 - C2), d5));
            even.fma(d0.broadcast(A), odd).intoMemorySegment(ADDRESS_SPACE, o0, BYTE_ORDER);
            even.fma(d0.broadcast(-A), odd).intoMemorySegment(ADDRESS_SPACE, o1, BYTE_ORDER);
            even = d0.fma(d0.broadcast(A2 * C2), d2.fma(d0.broadcast(-A2 - C2), d4));
            odd = d1.fma(d0.broadcast(A2 * C2), d3.fma(d0.broadcast(-A2 - C2), d5));
            even.fma(d0.broadcast(B), odd).intoMemorySegment(ADDRESS_SPACE, o2, BYTE_ORDER);
            even.fma(d0.broadcast(-B), odd).intoMemorySegment(ADDRESS_SPACE, o3, BYTE_ORDER);
            even = d0.fma(d0.broadcast(A2 * B2), d2.fma(d0.broadcast(-A2 - B2), d4));
            odd = d1.fma(d0.broadcast(A2 * B2), d3.fma(d0.broadcast(-A2 - B2), d5));
            even.fma(d0.broadcast(C), odd).intoMemorySegment(ADDRESS_SPACE, o4, BYTE_ORDER);
            even.fma(d0.broadcast(-C), odd).intoMemorySegment(ADDRESS_SPACE, o5, BYTE_ORDER);
            even = even.fma(d0.broadcast(-C2), d6);
            d2.fma(d0.broadcast(A2 * B2), d4.fma(d0.broadcast(-A2 - B2), even))
                    .intoMemorySegment(ADDRESS_SPACE, o6, BYTE_ORDER);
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
        long p6 = WinogradTransform.getElementAddress(source, sourcePitch, 6, first, end);
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            long offset = SimdOps.toByteOffset(i);
            FloatVector d0 = loadVector(p0 + offset);
            FloatVector d1 = loadVector(p1 + offset);
            FloatVector d2 = loadVector(p2 + offset);
            FloatVector d3 = loadVector(p3 + offset);
            FloatVector d4 = loadVector(p4 + offset);
            FloatVector d5 = loadVector(p5 + offset);
            FloatVector d6 = loadVector(p6 + offset);
            long o0 = maskAddress(destination + offset);
            long o1 = maskAddress(destination + offset + destinationPitch);
            long o2 = maskAddress(destination + offset + 2 * destinationPitch);
            FloatVector sumA = d0.add(d1);
            FloatVector sumB = d2.add(d3);
            FloatVector sumC = d4.add(d5);
            sumA.add(sumB).add(sumC).intoMemorySegment(ADDRESS_SPACE, o0, BYTE_ORDER);
            multiplyAdd(
                            d4.sub(d5),
                            d0.broadcast(C),
                            multiplyAdd(d2.sub(d3), d0.broadcast(B), d0.sub(d1).mul(A)))
                    .intoMemorySegment(ADDRESS_SPACE, o1, BYTE_ORDER);
            multiplyAdd(
                            sumC,
                            d0.broadcast(C2),
                            multiplyAdd(sumB, d0.broadcast(B2), multiplyAdd(sumA, d0.broadcast(A2), d6)))
                    .intoMemorySegment(ADDRESS_SPACE, o2, BYTE_ORDER);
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
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            long offset = SimdOps.toByteOffset(i);
            FloatVector d0 = loadVector(p0 + offset);
            FloatVector d1 = loadVector(p1 + offset);
            FloatVector d2 = loadVector(p2 + offset);
            long o0 = maskAddress(destination + offset);
            long o1 = maskAddress(destination + offset + destinationPitch);
            long o2 = maskAddress(destination + offset + 2 * destinationPitch);
            long o3 = maskAddress(destination + offset + 3 * destinationPitch);
            long o4 = maskAddress(destination + offset + 4 * destinationPitch);
            long o5 = maskAddress(destination + offset + 5 * destinationPitch);
            long o6 = maskAddress(destination + offset + 6 * destinationPitch);
            FloatVector evenA = multiplyAdd(d2, d0.broadcast(A2), d0);
            multiplyAdd(d1, d0.broadcast(A), evenA).intoMemorySegment(ADDRESS_SPACE, o0, BYTE_ORDER);
            multiplyAdd(d1, d0.broadcast(-A), evenA).intoMemorySegment(ADDRESS_SPACE, o1, BYTE_ORDER);
            FloatVector evenB = multiplyAdd(d2, d0.broadcast(B2), d0);
            multiplyAdd(d1, d0.broadcast(B), evenB).intoMemorySegment(ADDRESS_SPACE, o2, BYTE_ORDER);
            multiplyAdd(d1, d0.broadcast(-B), evenB).intoMemorySegment(ADDRESS_SPACE, o3, BYTE_ORDER);
            FloatVector evenC = multiplyAdd(d2, d0.broadcast(C2), d0);
            multiplyAdd(d1, d0.broadcast(C), evenC).intoMemorySegment(ADDRESS_SPACE, o4, BYTE_ORDER);
            multiplyAdd(d1, d0.broadcast(-C), evenC).intoMemorySegment(ADDRESS_SPACE, o5, BYTE_ORDER);
            d2.intoMemorySegment(ADDRESS_SPACE, o6, BYTE_ORDER);
        }
    }
}
