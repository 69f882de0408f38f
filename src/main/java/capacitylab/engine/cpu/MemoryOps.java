package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.maskAddress;

import java.lang.foreign.ValueLayout;
import jdk.incubator.vector.FloatVector;

/// Copies, clears and prefetches ranges of floats at raw addresses.
final class MemoryOps {
    private MemoryOps() {}

    static void copyFloats(long source, long destination, int floatCount) {
        int alignedCount = floatCount - floatCount % SimdOps.LANE_COUNT;
        copyWithOverrun(source, destination, alignedCount);
        copyTail(source + 4L * alignedCount, destination + 4L * alignedCount, floatCount - alignedCount);
    }

    /// Copies `floatCount` floats, which must be fewer than one vector.
    static void copyTail(long source, long destination, int floatCount) {
        int i = 0;
        for (; i + 2 <= floatCount; i += 2) {
            long pair = SimdOps.ADDRESS_SPACE.get(
                    ValueLayout.JAVA_LONG_UNALIGNED, maskAddress(source) + SimdOps.toByteOffset(i));
            SimdOps.ADDRESS_SPACE.set(
                    ValueLayout.JAVA_LONG_UNALIGNED, maskAddress(destination) + SimdOps.toByteOffset(i), pair);
        }
        if (i < floatCount) {
            SimdOps.storeFloat(
                    maskAddress(destination) + SimdOps.toByteOffset(i),
                    SimdOps.loadFloat(maskAddress(source) + SimdOps.toByteOffset(i)));
        }
    }

    /// Copies `floatCount` floats rounded up to full vectors, so it may write up to one vector past the end.
    static void copyWithOverrun(long source, long destination, int floatCount) {
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            SimdOps.storeVector(
                    SimdOps.loadVector(maskAddress(source) + SimdOps.toByteOffset(i)),
                    maskAddress(destination) + SimdOps.toByteOffset(i));
        }
    }

    /// Copies rows of `floatCount` floats. Pitches are in floats, and each row may overrun by up to one vector.
    static void copyRowsLoop(
            long source, int sourcePitch, long destination, int destinationPitch, int rowCount, int floatCount) {
        for (int row = 0; row < rowCount; row++) {
            copyWithOverrun(source + 4L * row * sourcePitch, destination + 4L * row * destinationPitch, floatCount);
        }
    }

    /// Clears `floatCount` floats rounded up to full vectors, so it may write up to one vector past the end.
    static void clearWithOverrun(long destination, int floatCount) {
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            SimdOps.storeVector(SimdOps.broadcastFloat(0), maskAddress(destination) + SimdOps.toByteOffset(i));
        }
    }

    static void clearFloats(long destination, int floatCount) {
        int alignedCount = floatCount - floatCount % SimdOps.LANE_COUNT;
        clearWithOverrun(destination, alignedCount);
        for (int i = alignedCount; i < floatCount; i++) {
            SimdOps.storeFloat(destination + 4L * i, 0);
        }
    }

    /// Copies exactly `floatCount` floats to `destination`, or adds them to it if `accumulate` is set.
    static void copyOrAdd(long source, long destination, int floatCount, boolean accumulate, long scratchAddress) {
        for (int i = 0; i < floatCount; i += SimdOps.LANE_COUNT) {
            FloatVector value = SimdOps.loadVector(maskAddress(source) + SimdOps.toByteOffset(i));
            long address = maskAddress(destination) + SimdOps.toByteOffset(i);
            SimdOps.storeVector(
                    accumulate ? value.add(SimdOps.loadVector(address)) : value,
                    address,
                    floatCount - i,
                    scratchAddress);
        }
    }

    /// Applies [#copyOrAdd] to each row. Pitches are in bytes.
    static void copyOrAddLoop(
            long source,
            long sourcePitch,
            long destination,
            long destinationPitch,
            int rowCount,
            int floatCount,
            boolean accumulate,
            long scratchAddress) {
        for (int row = 0; row < rowCount; row++) {
            copyOrAdd(
                    source + row * sourcePitch,
                    destination + row * destinationPitch,
                    floatCount,
                    accumulate,
                    scratchAddress);
        }
    }

    /// Reads one float from each cache line in ascending order, which the hardware prefetcher follows. Java has no
    /// prefetch instruction.
    static void prefetchLoop(long source, long byteCount, long scratchAddress) {
        int sum = 0;
        for (long address = source; address < source + byteCount; address += 64) {
            sum += SimdOps.ADDRESS_SPACE.get(ValueLayout.JAVA_INT_UNALIGNED, maskAddress(address));
        }
        SimdOps.ADDRESS_SPACE.set(ValueLayout.JAVA_INT_UNALIGNED, scratchAddress, sum);
    }
}
