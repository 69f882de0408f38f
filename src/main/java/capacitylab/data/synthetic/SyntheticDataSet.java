package capacitylab.data.synthetic;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.format.TextFormats;
import capacitylab.random.RandomKey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/// Ten classes of rendered objects. An image is rendered on demand, and depends only on its split and index.
public final class SyntheticDataSet implements DataSet {
    /// The name that figures display and run records store.
    public static final String NAME = "Built-in objects";

    private static final int TRAINING_IMAGE_COUNT = 50_000;
    private static final int TEST_IMAGE_COUNT = 2_000;
    private static final RandomKey DEFAULT_KEY = new RandomKey(0x0B1EC75);

    /// The images that the classroom experiment uses are cached, because rendering them takes about a second.
    private static final int CACHED_IMAGES_PER_SPLIT = 2_000;

    private static final Map<RandomKey, byte[]> IMAGE_CACHE = new ConcurrentHashMap<>();

    private final RandomKey rootKey;
    private final String name;

    public SyntheticDataSet() {
        this(DEFAULT_KEY, NAME);
    }

    private SyntheticDataSet(RandomKey rootKey, String name) {
        this.rootKey = rootKey;
        this.name = name;
    }

    /// Returns a data set with the same classes but different images, for pre-training.
    public static SyntheticDataSet createPretrainingSet() {
        return new SyntheticDataSet(DEFAULT_KEY.deriveChild(2), "other built-in objects");
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public String describeContents() {
        return TextFormats.formatCount(TRAINING_IMAGE_COUNT) + " training and "
                + TextFormats.formatCount(TEST_IMAGE_COUNT) + " test images";
    }

    @Override
    public List<String> getClassNames() {
        return ObjectImageRenderer.CLASS_NAMES;
    }

    @Override
    public int[] getLabels(DataSplit split) {
        return IntStream.range(0, split == DataSplit.TRAINING ? TRAINING_IMAGE_COUNT : TEST_IMAGE_COUNT)
                .map(this::getLabel)
                .toArray();
    }

    @Override
    public void copyImage(DataSplit split, int index, byte[] out, int offset) {
        RandomKey key = rootKey.deriveChild(split == DataSplit.TRAINING ? 0 : 1).deriveChild(index);
        byte[] image = IMAGE_CACHE.get(key);
        if (image == null) {
            image = new byte[DEFAULT_SHAPE.getElementCount()];
            ObjectImageRenderer.renderImage(getLabel(index), key.createGenerator()::nextDouble, image, 0);
            if (index < CACHED_IMAGES_PER_SPLIT) {
                IMAGE_CACHE.put(key, image);
            }
        }
        System.arraycopy(image, 0, out, offset, image.length);
    }

    private int getLabel(int index) {
        return index % getClassNames().size();
    }
}
