package capacitylab.engine.cpu;

import capacitylab.random.GaussianGenerator;

/// The scratch buffers and the noise generator of one thread.
final class ThreadWorkspace {
    final OffHeapAllocator.ScratchBuffer patchBuffer;
    final OffHeapAllocator.ScratchBuffer tileBuffer;
    final OffHeapAllocator.ScratchBuffer stagingBuffer;

    /// The address of the intermediate result of a [WinogradTransform].
    final long transformScratch;
    /// The address of one vector, which [SimdOps] uses for partial stores.
    final long scratchAddress;

    final GaussianGenerator gaussian = new GaussianGenerator();
    private float[] imageBuffer = new float[0];
    private float[] sampleBuffer = new float[0];

    ThreadWorkspace(OffHeapAllocator allocator) {
        patchBuffer = allocator.new ScratchBuffer();
        tileBuffer = allocator.new ScratchBuffer();
        stagingBuffer = allocator.new ScratchBuffer();
        transformScratch = allocator.allocateFloats(WinogradTransform.SCRATCH_FLOATS);
        scratchAddress = allocator.allocateFloats(SimdOps.LANE_COUNT);
    }

    /// Returns an array of at least `floatCount` elements, for noise samples that are not the generator's own.
    float[] getSampleBuffer(int floatCount) {
        if (sampleBuffer.length < floatCount) {
            sampleBuffer = new float[floatCount];
        }
        return sampleBuffer;
    }

    float[] getImageBuffer(int floatCount) {
        if (imageBuffer.length != floatCount) {
            imageBuffer = new float[floatCount];
        }
        return imageBuffer;
    }
}
