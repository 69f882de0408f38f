package capacitylab.engine.plan;

import capacitylab.data.ImageSource;
import capacitylab.engine.Batch;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Caches the output of a graph's frozen prefix for each image, so that it is computed only once.
final class FrozenFeatureCache {
    /// Beyond this size, features are recomputed whenever they are needed.
    private static final long MAX_CACHED_FLOATS = Runtime.getRuntime().maxMemory() / 2 / Float.BYTES;

    private final Map<ImageSource, Map<Integer, float[]>> cache = new WeakHashMap<>();
    private final int floatsPerImage;
    private final int capacity;
    private final Function<Batch, float[]> featureFunction;

    /// Creates an empty cache.
    ///
    /// @param featureFunction always receives `capacity` images, because on a GPU the low-order bits depend on the
    ///     batch size
    FrozenFeatureCache(int floatsPerImage, int capacity, Function<Batch, float[]> featureFunction) {
        this.floatsPerImage = floatsPerImage;
        this.capacity = capacity;
        this.featureFunction = featureFunction;
    }

    void invalidateAll() {
        cache.clear();
    }

    /// Returns the features of `batch` in batch order, and computes those that are not cached.
    float[] getFeatures(Batch batch) {
        Map<Integer, float[]> cached = cache.computeIfAbsent(batch.data().getImages(), _ -> new HashMap<>());
        var uncached = new HashMap<Integer, float[]>();
        boolean hasCapacity =
                (cache.values().stream().mapToLong(Map::size).sum() + capacity) * floatsPerImage <= MAX_CACHED_FLOATS;
        List<Integer> missingIndices = batch.indices().stream()
                .filter(index -> !cached.containsKey(index))
                .toList();
        if (!missingIndices.isEmpty()) {
            // Fill the rest of the batch with images that later batches will need.
            List<Integer> paddedIndices = Stream.of(
                            missingIndices.stream(),
                            IntStream.range(0, batch.data().getImageCount())
                                    .boxed()
                                    .filter(index -> !cached.containsKey(index) && !missingIndices.contains(index)),
                            Stream.generate(missingIndices::getFirst).limit(capacity))
                    .flatMap(indices -> indices)
                    .limit(capacity)
                    .toList();
            float[] values = featureFunction.apply(new Batch(batch.data(), paddedIndices, 0, batch.noiseKey()));
            for (int batchIndex = 0; batchIndex < capacity; batchIndex++) {
                (hasCapacity ? cached : uncached)
                        .put(
                                paddedIndices.get(batchIndex),
                                Arrays.copyOfRange(
                                        values, batchIndex * floatsPerImage, (batchIndex + 1) * floatsPerImage));
            }
        }
        float[] features = new float[batch.getImageCount() * floatsPerImage];
        for (int batchIndex = 0; batchIndex < batch.getImageCount(); batchIndex++) {
            int index = batch.indices().get(batchIndex);
            System.arraycopy(
                    Objects.requireNonNull(uncached.getOrDefault(index, cached.get(index))),
                    0,
                    features,
                    batchIndex * floatsPerImage,
                    floatsPerImage);
        }
        return features;
    }
}
