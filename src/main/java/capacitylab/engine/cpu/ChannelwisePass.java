package capacitylab.engine.cpu;

import capacitylab.engine.plan.Tensor;

/// A pass over a tensor in which each channel has its own constants and, optionally, two sums.
///
/// Rows are processed in segments that fit the L1 cache, and each segment is treated as a flat array of floats.
/// Constants and sums are repeated over a period that is a multiple of both the row length and the vector length, so
/// any channel count fills every lane. Segments are distributed in chunks whose bounds depend only on the shape, so
/// the sums do not depend on the thread count.
final class ChannelwisePass {
    private static final int MIN_PERIOD = 128;
    private static final int SEGMENT_FLOATS = 2048;
    private static final int SEGMENTS_PER_CHUNK = 8;
    private static final int MAX_CHUNK_COUNT = 128;
    private static final int CONSTANT_COUNT = 5;

    /// A multiple of every vector length, and of the block size of the noise generator.
    private static final int ALIGNMENT_FLOATS = 32;

    @FunctionalInterface
    interface SegmentProcessor {
        /// Processes `rowCount` rows, starting at `firstRow`.
        ///
        /// @param partialSums the address of this chunk's first sums for one period, followed by its second
        ///     sums
        void processSegment(int firstRow, int rowCount, long partialSums, ThreadWorkspace workspace);
    }

    final int period;
    private final SpinningThreadPool threadPool;
    private final OffHeapAllocator.ScratchBuffer sharedScratch;
    private final int totalRowCount;
    private final int channelCount;
    private final int rowsPerSegment;
    private final int segmentCount;
    private final int chunkCount;

    ChannelwisePass(SpinningThreadPool threadPool, OffHeapAllocator.ScratchBuffer sharedScratch, Tensor tensor) {
        this.threadPool = threadPool;
        this.sharedScratch = sharedScratch;
        totalRowCount = tensor.getRowCount();
        channelCount = tensor.getChannelCount();
        int shortestPeriod =
                channelCount * (ALIGNMENT_FLOATS / Math.min(ALIGNMENT_FLOATS, Integer.lowestOneBit(channelCount)));
        period = Math.ceilDiv(MIN_PERIOD, shortestPeriod) * shortestPeriod;
        rowsPerSegment = Math.max(1, SEGMENT_FLOATS / period) * period / channelCount;
        segmentCount = Math.ceilDiv(totalRowCount, rowsPerSegment);
        chunkCount = Math.clamp(segmentCount / SEGMENTS_PER_CHUNK, 1, MAX_CHUNK_COUNT);
    }

    /// Returns the address of one period of the constant at `index`.
    long getConstantAddress(int index) {
        return sharedScratch.ensureCapacity((CONSTANT_COUNT + 2L * chunkCount) * period) + 4L * index * period;
    }

    /// Repeats the first row of each constant over its period.
    void repeatConstants() {
        for (int index = 0; index < CONSTANT_COUNT; index++) {
            for (int offset = channelCount; offset < period; offset += channelCount) {
                MemoryOps.copyFloats(getConstantAddress(index), getConstantAddress(index) + 4L * offset, channelCount);
            }
        }
    }

    /// Returns the address of one of the thread's four segment-sized buffers.
    long getSegmentBuffer(int index, ThreadWorkspace workspace) {
        return workspace.tileBuffer.ensureCapacity(4L * (rowsPerSegment * channelCount + ALIGNMENT_FLOATS))
                + 4L * index * (rowsPerSegment * channelCount + ALIGNMENT_FLOATS);
    }

    /// Applies `processor` to every segment.
    ///
    /// @param isFirstPass whether this is the first of two passes over the same tensor; it then runs in reverse
    ///     order
    void processSegments(boolean isFirstPass, SegmentProcessor processor) {
        long partialSums = getConstantAddress(CONSTANT_COUNT);
        threadPool.runTasks(chunkCount, isFirstPass, (chunk, workspace) -> {
            long chunkSums = partialSums + 8L * chunk * period;
            MemoryOps.clearWithOverrun(chunkSums, 2 * period);
            for (int segment = (int) ((long) chunk * segmentCount / chunkCount);
                    segment < (chunk + 1L) * segmentCount / chunkCount;
                    segment++) {
                processor.processSegment(
                        segment * rowsPerSegment,
                        Math.min(rowsPerSegment, totalRowCount - segment * rowsPerSegment),
                        chunkSums,
                        workspace);
            }
        });
    }

    /// Returns the last pass's first sum for each channel, followed by its second sum for each channel.
    double[] reduceChannelSums() {
        long partialSums = getConstantAddress(CONSTANT_COUNT);
        for (int chunk = 1; chunk < chunkCount; chunk++) {
            ElementwiseOps.addLoop(partialSums + 8L * chunk * period, partialSums, 2 * period);
        }
        double[] channelSums = new double[2 * channelCount];
        for (int offset = 0; offset < period; offset += channelCount) {
            for (int channel = 0; channel < channelCount; channel++) {
                channelSums[channel] += SimdOps.loadFloat(partialSums + 4L * (offset + channel));
                channelSums[channelCount + channel] +=
                        SimdOps.loadFloat(partialSums + 4L * (period + offset + channel));
            }
        }
        return channelSums;
    }
}
