package capacitylab.engine.plan;

import capacitylab.network.FeatureMapShape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/// A tensor's request for memory during its live range within a step, from `startTime` to `endTime` inclusive.
record BufferRequest(FeatureMapShape shape, int startTime, int endTime, Consumer<Tensor> onAssigned) {
    /// The spacing between two tensors in one buffer. It is the alignment that the GPU libraries use, and exceeds
    /// a vector's overrun.
    private static final int MARGIN_FLOATS = 128;

    private record BufferRegion(BufferRequest request, long start, long end) {}

    private record SharedBuffer(Tensor.Buffer buffer, List<BufferRegion> regions) {
        /// Returns the first offset that overlaps no tensor that is live at the same time, or empty if there
        /// is none.
        OptionalLong findFreeOffset(BufferRequest request, long floatCount) {
            long start = 0;
            for (BufferRegion region : regions) {
                if (region.request.startTime <= request.endTime
                        && request.startTime <= region.request.endTime
                        && region.start < start + floatCount) {
                    start = Math.max(start, region.end);
                }
            }
            return start + floatCount <= buffer.floatCount() ? OptionalLong.of(start) : OptionalLong.empty();
        }
    }

    /// Assigns memory to `requests` in descending order of size. Each reuses the first existing buffer that has
    /// free space during its live range.
    static void assignBuffers(List<BufferRequest> requests, int imageCount, LongFunction<Tensor.Buffer> allocator) {
        var sharedBuffers = new ArrayList<SharedBuffer>();
        for (BufferRequest request : requests.stream()
                .sorted(Comparator.comparingInt(request -> -request.shape.getElementCount()))
                .toList()) {
            long floatCount = (Math.ceilDiv((long) imageCount * request.shape.getElementCount(), MARGIN_FLOATS) + 1)
                    * MARGIN_FLOATS;
            SharedBuffer sharedBuffer = sharedBuffers.stream()
                    .filter(candidate ->
                            candidate.findFreeOffset(request, floatCount).isPresent())
                    .findFirst()
                    .orElseGet(() -> {
                        sharedBuffers.add(new SharedBuffer(allocator.apply(floatCount), new ArrayList<>()));
                        return sharedBuffers.getLast();
                    });
            long start = sharedBuffer.findFreeOffset(request, floatCount).orElseThrow();
            sharedBuffer.regions.add(new BufferRegion(request, start, start + floatCount));
            sharedBuffer.regions.sort(Comparator.comparingLong(BufferRegion::start));
            request.onAssigned.accept(
                    new Tensor(sharedBuffer.buffer, start, imageCount, request.shape, request.shape.channels()));
        }
    }
}
