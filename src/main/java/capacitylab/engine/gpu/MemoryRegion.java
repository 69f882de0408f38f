package capacitylab.engine.gpu;

import capacitylab.engine.plan.Tensor;

/// A strided range of a device buffer: rows of `width` values, `pitch` apart, from `start` up to `end`. Offsets are in
/// values, not bytes.
public record MemoryRegion(long buffer, long start, long end, int pitch, int width) {
    /// Returns the region that `tensor` occupies.
    public static MemoryRegion of(Tensor tensor) {
        long end = tensor.offset() + (tensor.getRowCount() - 1L) * tensor.pitch() + tensor.getChannelCount();
        return new MemoryRegion(
                tensor.buffer().handle(), tensor.offset(), end, tensor.pitch(), tensor.getChannelCount());
    }

    /// Returns a region that covers all of `buffer`.
    public static MemoryRegion of(GpuCommandQueue.Pointer buffer) {
        return new MemoryRegion(buffer.handle(), 0, Long.MAX_VALUE, 1, 1);
    }

    /// Returns false only if the regions share no value. Two slices of one concatenation interleave without
    /// overlapping.
    boolean overlaps(MemoryRegion other) {
        if (buffer != other.buffer || end <= other.start || other.end <= start) {
            return false;
        }
        long distance = Math.floorMod(other.start - start, (long) pitch);
        return pitch != other.pitch || distance < width || distance + other.width > pitch;
    }
}
