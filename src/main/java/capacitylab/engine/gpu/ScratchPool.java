package capacitylab.engine.gpu;

import java.util.HashMap;
import java.util.Map;

/// Scratch buffers that are valid for one operation. Successive requests rotate through a few buffers, so that
/// adjacent operations can run concurrently. When a buffer is replaced by a larger one, earlier operations keep the
/// old one.
public final class ScratchPool {
    private static final int MIN_BYTES = 256;

    /// A device allocation with a capacity of `byteCount` bytes.
    public record Buffer(GpuCommandQueue.Pointer pointer, long byteCount) {
        public MemoryRegion toRegion() {
            return MemoryRegion.of(pointer);
        }
    }

    private final GpuCommandQueue queue;
    private final int bufferCount;
    private final Map<Integer, Buffer> buffers = new HashMap<>();
    private int bufferIndex;

    public ScratchPool(GpuCommandQueue queue, int bufferCount) {
        this.queue = queue;
        this.bufferCount = bufferCount;
    }

    /// Returns the next buffer in the rotation, with a capacity of at least `byteCount`.
    public Buffer acquireBuffer(long byteCount) {
        bufferIndex = (bufferIndex + 1) % bufferCount;
        Buffer buffer = buffers.get(bufferIndex);
        if (buffer == null || buffer.byteCount < byteCount) {
            long capacityBytes = Math.max(byteCount, buffer == null ? MIN_BYTES : buffer.byteCount * 3 / 2);
            buffer = new Buffer(queue.allocateBuffer(capacityBytes), capacityBytes);
            buffers.put(bufferIndex, buffer);
        }
        return buffer;
    }
}
