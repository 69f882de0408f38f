package capacitylab.engine;

import capacitylab.data.LabelledImages;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.random.GaussianGenerator;
import capacitylab.random.RandomKey;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// The images of one step, with the standard deviation and the random key of the step's noise.
public record Batch(LabelledImages data, List<Integer> indices, float sigma, RandomKey noiseKey) {
    /// The maximum number of images in a batch. It is one more than the maximum batch setting, because a final
    /// batch of one image is merged into the previous batch.
    public static final int MAX_IMAGE_COUNT = 4097;

    private static final ThreadLocal<GaussianGenerator> GENERATORS = ThreadLocal.withInitial(GaussianGenerator::new);
    private static final ThreadLocal<ImagePreprocessor> PREPROCESSORS = ThreadLocal.withInitial(ImagePreprocessor::new);

    /// Creates a batch of the image indices in `order` from `fromIndex`, inclusive, to `toIndex`, exclusive.
    public Batch(LabelledImages data, int[] order, int fromIndex, int toIndex, double sigma, RandomKey noiseKey) {
        this(data, Arrays.stream(order, fromIndex, toIndex).boxed().toList(), (float) sigma, noiseKey);
    }

    /// Splits the images at the indices `order` into batches of at most `batchSize`. Each batch draws its noise from
    /// the child of `noiseKey` at its start index.
    public static List<Batch> createBatches(
            LabelledImages data, int[] order, int batchSize, double sigma, RandomKey noiseKey) {
        return IntStream.iterate(0, from -> from < order.length, from -> from + batchSize)
                .mapToObj(from -> new Batch(
                        data, order, from, Math.min(order.length, from + batchSize), sigma, noiseKey.deriveChild(from)))
                .toList();
    }

    public int getImageCount() {
        return indices.size();
    }

    public int getLabel(int batchIndex) {
        return data.getLabel(indices.get(batchIndex));
    }

    /// Writes the upscaled and preprocessed image at `batchIndex` to `destination`.
    public void readImage(int batchIndex, float[] destination, Operation.Input input, GaussianGenerator generator) {
        data.getImages().readUpscaled(indices.get(batchIndex), destination, generator);
        PREPROCESSORS.get().preprocessImage(destination, input, noiseKey, batchIndex);
    }

    /// Returns all images as the first node of `graph` outputs them in a test, concatenated in batch order.
    public float[] readAllImages(OperationGraph graph) {
        return readAllImages(graph, false);
    }

    /// Returns all images as the first node of `graph` outputs them, concatenated in batch order.
    ///
    /// @param isTraining whether the graph's augmentation applies
    public float[] readAllImages(OperationGraph graph, boolean isTraining) {
        Operation.Input input = isTraining
                ? graph.getInputOperation()
                : graph.getInputOperation().withoutAugmentation();
        int valuesPerImage = graph.getInputShape().getElementCount();
        float[] values = new float[getImageCount() * valuesPerImage];
        IntStream.range(0, getImageCount()).parallel().forEach(batchIndex -> {
            float[] image = new float[valuesPerImage];
            readImage(batchIndex, image, input, GENERATORS.get());
            System.arraycopy(image, 0, values, batchIndex * valuesPerImage, valuesPerImage);
        });
        return values;
    }
}
