package capacitylab.engine.verify;

import capacitylab.data.Condition;
import capacitylab.data.DataSubset;
import capacitylab.data.LabelledImages;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.Batch;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.FeatureMapShape;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import capacitylab.random.UniformGenerator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Creates the same seeded inputs on any [Kernels] implementation, and reads back every tensor that an operation could
/// modify.
public final class KernelCheckFixture {
    private static final int CLASS_COUNT = 10;
    /// The number of channels on each side of a slice, which an operation must not modify.
    private static final int SLICE_MARGIN = 3;

    /// The offset is not zero, because feature maps share buffers in a memory plan.
    private static final int FEATURE_MAP_OFFSET = 128;

    final Kernels kernels;

    private final UniformGenerator random = new RandomKey(1).createGenerator();
    private final List<Tensor> comparedTensors = new ArrayList<>();

    KernelCheckFixture(Kernels kernels) {
        this.kernels = kernels;
    }

    /// Returns a feature map with random values from `minValue` to `minValue + 2`.
    Tensor createFeatureMap(int imageCount, FeatureMapShape shape, float minValue) {
        Tensor.Buffer buffer =
                kernels.allocateFeatureMaps((long) imageCount * shape.getElementCount() + FEATURE_MAP_OFFSET);
        return fillRandomly(new Tensor(buffer, FEATURE_MAP_OFFSET, imageCount, shape, shape.channels()), minValue);
    }

    Tensor createFeatureMap(int imageCount, FeatureMapShape shape) {
        return createFeatureMap(imageCount, shape, -1);
    }

    Tensor createVector(int length) {
        return createVector(length, -1);
    }

    /// Returns a vector with random values from `minValue` to `minValue + 2`.
    Tensor createVector(int length, float minValue) {
        // The vector has a non-zero offset, as in a memory plan.
        return fillRandomly(
                Tensor.ofVector(kernels.allocateBuffer(length + SLICE_MARGIN), SLICE_MARGIN, length), minValue);
    }

    Tensor createSlice(int imageCount, FeatureMapShape shape) {
        // A GPU's vector kernels accept a slice only if its offset is a multiple of their vector width.
        int margin = shape.channels() % 4 == 0 ? 4 : SLICE_MARGIN;
        return createFeatureMap(imageCount, shape.withChannels(shape.channels() + 2 * margin))
                .sliceChannels(margin, shape.channels());
    }

    /// Returns batch-norm tensors that hold the statistics of `preActivations`.
    Kernels.Norm createNorm(Tensor preActivations) {
        int channelCount = preActivations.getChannelCount();
        var norm = new Kernels.Norm(
                createVector(channelCount),
                createVector(channelCount),
                1e-3f,
                createVector(channelCount),
                createVector(channelCount));
        kernels.prepareMoments(preActivations, norm.mean(), norm.variance()).run();
        return norm;
    }

    Kernels.NormGradients createNormGradients(FeatureMapShape shape) {
        return new Kernels.NormGradients(createVector(shape.channels()), createVector(shape.channels()));
    }

    /// Returns a tensor that is excluded from the comparison, since its format depends on the implementation.
    Tensor createUncomparedTensor(int imageCount, FeatureMapShape shape) {
        createFeatureMap(imageCount, shape);
        return comparedTensors.removeLast();
    }

    /// Zeroes `tensor`, whose values an operation has left unspecified. The rest of its buffer is still compared.
    void clearTensor(Tensor tensor) {
        Tensor parent = comparedTensors.stream()
                .filter(compared -> compared.buffer().equals(tensor.buffer()))
                .findFirst()
                .orElseThrow();
        float[] values = kernels.readTensor(parent);
        for (int row = 0; row < tensor.getRowCount(); row++) {
            int start = (int) (tensor.offset() - parent.offset()) + row * tensor.pitch();
            Arrays.fill(values, start, start + tensor.getChannelCount(), 0);
        }
        kernels.writeTensor(parent, values);
    }

    void setStepParameters(int imageCount, Condition condition, double sigma, float averagingWeight) {
        kernels.setStepParameters(new Kernels.StepParameters(
                createBatch(imageCount, condition, sigma, 0), new UpdateStep(2, 0.3f, 0.9f), averagingWeight, 5));
    }

    /// Returns a batch of built-in images in shuffled order.
    public static Batch createBatch(int imageCount, Condition condition, double sigma, int step) {
        var randomKeys = new RunRandomKeys(1);
        LabelledImages data = DataSubset.createPreview(
                new SyntheticDataSet(),
                Math.ceilDiv(imageCount + 1, CLASS_COUNT),
                condition,
                1,
                randomKeys,
                imageCount + 1);
        int[] order = randomKeys
                .getBatchOrderKey(step)
                .createGenerator()
                .shuffleCopy(IntStream.range(0, data.getImageCount()).toArray());
        return new Batch(data, order, 0, imageCount, sigma, randomKeys.getTrainingNoiseKey(step));
    }

    List<float[]> readResults() {
        return comparedTensors.stream().map(kernels::readTensor).toList();
    }

    /// Fills `tensor` with values that are exact in bf16, so that every precision has the same inputs.
    private Tensor fillRandomly(Tensor tensor, float minValue) {
        float[] values = new float[tensor.getElementCount()];
        for (int i = 0; i < values.length; i++) {
            values[i] = Float.intBitsToFloat(
                    Float.floatToRawIntBits(minValue + (float) (2 * random.nextDouble())) & 0xFFFF0000);
        }
        kernels.writeTensor(tensor, values);
        comparedTensors.add(tensor);
        return tensor;
    }
}
