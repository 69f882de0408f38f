package capacitylab.engine.cpu;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import com.sun.management.OperatingSystemMXBean;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Allocates an engine's off-heap memory, and frees all of it when closed.
final class OffHeapAllocator implements AutoCloseable {
    private static final int ALIGNMENT = 64;
    /// The padding after every allocation, which lets vector loops overrun; see [SimdOps].
    private static final int PADDING_BYTES = 4 * SimdOps.VECTOR_BYTES;
    /// Totals up to this size are not checked, because querying the physical memory takes tens of milliseconds.
    private static final long UNCHECKED_BYTES = 1L << 30;

    private final Arena arena = Arena.ofShared();
    private final AtomicLong allocatedBytes = new AtomicLong();
    private final List<ScratchBuffer> scratchBuffers = new ArrayList<>();

    /// Scratch memory that grows to the largest requested size. Its content is lost when it grows.
    final class ScratchBuffer {
        private @Nullable Arena scratchArena;
        private long address;
        private long capacity;

        ScratchBuffer() {
            scratchBuffers.add(this);
        }

        @SuppressWarnings("MustBeClosedChecker") // Closed by freeMemory().
        long ensureCapacity(long floatCount) {
            if (floatCount > capacity || scratchArena == null) {
                freeMemory();
                scratchArena = Arena.ofShared();
                address = allocateFloats(scratchArena, floatCount);
                capacity = floatCount;
            }
            return address;
        }

        private void freeMemory() {
            if (scratchArena != null) {
                scratchArena.close();
                allocatedBytes.addAndGet(-capacity * Float.BYTES);
                scratchArena = null;
                capacity = 0;
            }
        }
    }

    /// Returns the address of `floatCount` zero-initialised floats.
    long allocateFloats(long floatCount) {
        return allocateFloats(arena, floatCount);
    }

    static void requireMemory(long byteCount) {
        if (byteCount > UNCHECKED_BYTES && byteCount > 0.8 * getPhysicalMemoryBytes()) {
            throw new UserFacingException(
                    "Training needs at least %s of memory, which exceeds 80%% of this machine's %s. Use a smaller batch or network"
                            .formatted(
                                    TextFormats.formatBytes(byteCount),
                                    TextFormats.formatBytes(getPhysicalMemoryBytes())));
        }
    }

    private long allocateFloats(Arena targetArena, long floatCount) {
        long byteCount = floatCount * Float.BYTES;
        requireMemory(allocatedBytes.get() + byteCount);
        long address =
                targetArena.allocate(byteCount + PADDING_BYTES, ALIGNMENT).address();
        allocatedBytes.addAndGet(byteCount);
        return address;
    }

    @Override
    public void close() {
        scratchBuffers.forEach(ScratchBuffer::freeMemory);
        arena.close();
    }

    private static long getPhysicalMemoryBytes() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }
}
