package capacitylab.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import capacitylab.engine.plan.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/// Manages device buffers of float32 or bf16 values. The host reads and writes both as floats.
final class GpuMemory {
    private final GpuCommandQueue queue;
    private final Set<Tensor.Buffer> bf16Buffers = ConcurrentHashMap.newKeySet();

    GpuMemory(GpuCommandQueue queue) {
        this.queue = queue;
    }

    Tensor.Buffer allocateBuffer(long valueCount, boolean isBf16) {
        var buffer = new Tensor.Buffer(
                queue.allocateBuffer(valueCount * (isBf16 ? 2 : 4)).handle(), valueCount);
        if (isBf16) {
            bf16Buffers.add(buffer);
        }
        return buffer;
    }

    /// Writes `values` to `tensor`. They are truncated if it is a bf16 tensor, which only parity checks write,
    /// with values that are exact in bf16.
    void writeTensor(Tensor tensor, float[] values) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate((long) getValueBytes(tensor) * tensor.getElementCount(), Float.BYTES);
            if (bf16Buffers.contains(tensor.buffer())) {
                IntStream.range(0, tensor.getElementCount())
                        .forEach(i ->
                                bytes.setAtIndex(JAVA_SHORT, i, (short) (Float.floatToRawIntBits(values[i]) >>> 16)));
            } else {
                MemorySegment.copy(values, 0, bytes, JAVA_FLOAT, 0, tensor.getElementCount());
            }
            queue.writeBuffer(
                    new GpuCommandQueue.Pointer(tensor.buffer().handle()),
                    getValueBytes(tensor) * tensor.offset(),
                    bytes);
        }
    }

    float[] readTensor(Tensor tensor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate((long) getValueBytes(tensor) * tensor.getElementCount(), Float.BYTES);
            queue.readBuffer(
                    new GpuCommandQueue.Pointer(tensor.buffer().handle()),
                    getValueBytes(tensor) * tensor.offset(),
                    bytes);
            if (!bf16Buffers.contains(tensor.buffer())) {
                return bytes.toArray(JAVA_FLOAT);
            }
            float[] values = new float[tensor.getElementCount()];
            IntStream.range(0, values.length)
                    .forEach(i -> values[i] = Float.intBitsToFloat(bytes.getAtIndex(JAVA_SHORT, i) << 16));
            return values;
        }
    }

    void copyBuffer(Tensor.Buffer source, Tensor.Buffer target) {
        queue.copyBuffer(
                new GpuCommandQueue.Pointer(source.handle()),
                new GpuCommandQueue.Pointer(target.handle()),
                Float.BYTES * source.floatCount());
    }

    private int getValueBytes(Tensor tensor) {
        return bf16Buffers.contains(tensor.buffer()) ? 2 : 4;
    }
}
