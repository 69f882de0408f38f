package capacitylab.engine.plan;

import capacitylab.engine.BatchMetrics;
import java.util.Arrays;
import java.util.BitSet;

/// The device buffer that the loss kernel writes to: a sum of losses for each batch index, followed by a flag for each
/// presented image that is 1 if it was classified correctly. Reading it takes one transfer.
final class MetricsAccumulator {
    /// The number of full batches whose flags the device holds. Beyond it, they are moved to the host.
    private static final int MAX_PENDING_BATCH_COUNT = 1024;

    final Tensor lossSums;
    final Tensor correctFlags;

    private final Kernels kernels;
    private int imageCount;
    private int pendingImageCount;
    private BitSet correctImages = new BitSet();
    private BitSet lastCorrectImages = new BitSet();

    MetricsAccumulator(Kernels kernels, int capacity) {
        this.kernels = kernels;
        Tensor.Buffer buffer = kernels.allocateBuffer((1L + MAX_PENDING_BATCH_COUNT) * capacity);
        lossSums = Tensor.ofVector(buffer, 0, capacity);
        correctFlags = Tensor.ofVector(buffer, capacity, MAX_PENDING_BATCH_COUNT * capacity);
    }

    /// Reserves flags for the next batch, and returns the index of its first flag.
    int reserveFlags(int batchSize) {
        if (pendingImageCount + batchSize > correctFlags.getElementCount()) {
            transferFromDevice();
        }
        imageCount += batchSize;
        pendingImageCount += batchSize;
        return pendingImageCount - batchSize;
    }

    /// Implements [capacitylab.engine.TrainingEngine#readAndResetMetrics].
    BatchMetrics readAndResetMetrics() {
        double totalLoss = 0;
        for (float lossSum : transferFromDevice()) {
            totalLoss += lossSum;
        }
        kernels.writeTensor(lossSums, new float[lossSums.getElementCount()]);
        var metrics = new BatchMetrics(imageCount, correctImages.cardinality(), totalLoss);
        lastCorrectImages = correctImages;
        correctImages = new BitSet();
        imageCount = 0;
        return metrics;
    }

    BitSet getLastCorrectImages() {
        return lastCorrectImages;
    }

    /// Moves the pending flags to the host, and returns the sums of losses.
    private float[] transferFromDevice() {
        int sumCount = lossSums.getElementCount();
        float[] values = kernels.readTensor(Tensor.ofVector(lossSums.buffer(), 0, sumCount + pendingImageCount));
        for (int i = 0; i < pendingImageCount; i++) {
            correctImages.set(imageCount - pendingImageCount + i, values[sumCount + i] != 0);
        }
        pendingImageCount = 0;
        return Arrays.copyOf(values, sumCount);
    }
}
