package capacitylab.engine.gpu;

import capacitylab.data.ImageSource;
import capacitylab.engine.Batch;
import capacitylab.engine.ImagePreprocessor;
import capacitylab.engine.plan.Kernels;
import capacitylab.random.RandomKey;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongFunction;

/// Uploads each step's parameters in the layout of `STEP_PARAMETERS` in `common.h`, and owns the images that are
/// cached on the device.
final class GpuStepParameters {
    private static final int HEADER_BYTES = 48;

    /// The device buffer that holds a batch's images.
    ///
    /// @param imageSize 0 for random pixels, which the device generates
    record ImageBuffer(GpuCommandQueue.Pointer pointer, int imageSize) {}

    final GpuCommandQueue.Pointer buffer;
    private final GpuCommandQueue queue;
    private final ByteBuffer staging =
            ByteBuffer.allocateDirect(HEADER_BYTES + 8 * Batch.MAX_IMAGE_COUNT).order(ByteOrder.nativeOrder());
    private final Map<ImageSource, GpuCommandQueue.Pointer> uploadedImages = new HashMap<>();
    private final ScratchPool streamingPool;
    private ImageBuffer imageBuffer;

    GpuStepParameters(GpuCommandQueue queue) {
        this.queue = queue;
        streamingPool = new ScratchPool(queue, 1);
        buffer = queue.allocateBuffer(staging.capacity());
        imageBuffer = new ImageBuffer(buffer, 0);
    }

    /// Returns the buffer that holds the current batch's images.
    ImageBuffer getImageBuffer() {
        return imageBuffer;
    }

    void uploadParameters(Kernels.StepParameters parameters) {
        Batch batch = parameters.batch();
        ImageSource images = batch.data().getImages();
        imageBuffer = switch (images) {
            case ImageSource.RandomPixels _, ImageSource.Perturbed _ -> new ImageBuffer(buffer, 0);
            case ImageSource.InMemory stored ->
                new ImageBuffer(
                        uploadedImages.computeIfAbsent(images, _ -> uploadImages(stored, queue::allocateBuffer)),
                        stored.getImageSize());
            case ImageSource.Streamed streamedImages ->
                new ImageBuffer(
                        uploadImages(
                                streamedImages.loadImages(batch.indices()),
                                byteCount ->
                                        streamingPool.acquireBuffer(byteCount).pointer()),
                        streamedImages.getImageSize());
        };
        staging.clear();
        putKey(batch.noiseKey());
        putKey(images instanceof ImageSource.RandomPixels(RandomKey key) ? key : new RandomKey(0));
        staging.putFloat(batch.sigma())
                .putFloat(parameters.update().learningRate())
                .putFloat(parameters.update().momentum())
                .putFloat(parameters.averageWeight())
                .putFloat(parameters.update().computeAdamStepSize())
                .putFloat(parameters.update().computeAdamEpsilon())
                .putInt(parameters.firstFlagIndex())
                .putInt(ImagePreprocessor.AUGMENTATION_STREAM);
        for (int batchIndex = 0; batchIndex < batch.getImageCount(); batchIndex++) {
            staging.putInt(
                            images instanceof ImageSource.Streamed
                                    ? batchIndex
                                    : batch.indices().get(batchIndex))
                    .putInt(batch.getLabel(batchIndex));
        }
        queue.writeBuffer(buffer, 0, MemorySegment.ofBuffer(staging.flip()));
    }

    private void putKey(RandomKey key) {
        staging.putInt((int) key.bits()).putInt((int) (key.bits() >>> 32));
    }

    private GpuCommandQueue.Pointer uploadImages(
            ImageSource.InMemory images, LongFunction<GpuCommandQueue.Pointer> allocator) {
        MemorySegment bytes = MemorySegment.ofBuffer(images.getBytes());
        GpuCommandQueue.Pointer deviceCopy = allocator.apply(bytes.byteSize());
        try (Arena arena = Arena.ofConfined()) {
            queue.writeBuffer(deviceCopy, 0, arena.allocate(bytes.byteSize()).copyFrom(bytes));
        }
        return deviceCopy;
    }
}
