package capacitylab.engine.cpu;

import capacitylab.engine.Batch;
import capacitylab.engine.plan.Kernels;

/// Computes the softmax loss and its gradients. Its cost is negligible, so it uses scalar double-precision code.
record SoftmaxCrossEntropyKernel(Kernels.Loss loss) {
    /// Smaller gradients are flushed to zero. They would become subnormal in earlier layers, and some CPUs
    /// multiply subnormal numbers very slowly.
    private static final double MIN_GRADIENT = 1e-15;

    void computeLoss(Batch batch, int firstFlagIndex) {
        MemoryOps.clearFloats(
                SimdOps.getAddress(loss.biasGradient()), loss.logits().getChannelCount());
        for (int batchIndex = 0; batchIndex < batch.getImageCount(); batchIndex++) {
            computeImageLoss(batchIndex, batch.getLabel(batchIndex), firstFlagIndex + batchIndex);
        }
    }

    private void computeImageLoss(int batchIndex, int label, int flagIndex) {
        int classCount = loss.logits().getChannelCount();
        int prediction = 0;
        for (int k = 0; k < classCount; k++) {
            addToFloat(
                    SimdOps.getAddress(loss.logits(), batchIndex, k),
                    SimdOps.loadFloat(SimdOps.getAddress(loss.bias(), 0, k)));
            prediction = getLogit(batchIndex, k) > getLogit(batchIndex, prediction) ? k : prediction;
        }
        double maxLogit = getLogit(batchIndex, prediction);
        double exponentialSum = 0;
        for (int k = 0; k < classCount; k++) {
            exponentialSum += StrictMath.exp(getLogit(batchIndex, k) - maxLogit);
        }
        addToFloat(SimdOps.getAddress(loss.lossSums(), 0, batchIndex), (float)
                (StrictMath.log(exponentialSum) + maxLogit - getLogit(batchIndex, label)));
        SimdOps.storeFloat(loss.correctFlags(), flagIndex, prediction == label ? 1 : 0);
        for (int k = 0; k < classCount; k++) {
            double error = StrictMath.exp(getLogit(batchIndex, k) - maxLogit) / exponentialSum - (k == label ? 1 : 0);
            float gradient = Math.abs(error) < MIN_GRADIENT
                    ? 0
                    : (float) (error / loss.logits().imageCount());
            SimdOps.storeFloat(SimdOps.getAddress(loss.logitGradient(), batchIndex, k), gradient);
            addToFloat(SimdOps.getAddress(loss.biasGradient(), 0, k), gradient);
        }
    }

    private double getLogit(int batchIndex, int k) {
        return SimdOps.loadFloat(SimdOps.getAddress(loss.logits(), batchIndex, k));
    }

    private static void addToFloat(long address, float value) {
        SimdOps.storeFloat(address, SimdOps.loadFloat(address) + value);
    }
}
