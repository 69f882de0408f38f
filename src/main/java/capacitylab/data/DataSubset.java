package capacitylab.data;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.random.RunRandomKeys;
import capacitylab.task.TaskMonitor;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;

/// The subset of a data set that runs use: a stratified sample of the training split, and the full test split.
public final class DataSubset {
    /// The size limit for keeping a split in memory. A larger split is streamed from its data set.
    private static final long MAX_RESIDENT_BYTES = 256 << 20;

    private static final int HASH_CHUNK_SIZE = 256;

    private final DataSet dataSet;
    private final int[] selectedIndices;
    private final ImageSource trainingImages;
    private final int[] trainingLabels;
    private final ImageSource testImages;
    private final int[] testLabels;
    private final Identity identity;
    private final List<String> warnings = new ArrayList<>();

    /// Identifies the images that a run was trained on.
    ///
    /// @param sha256 the hash of the training and test pixels and their true labels
    /// @param names the class names; may be empty
    public record Identity(String name, int classes, String sha256, List<String> names) {
        public Identity {
            names = Objects.requireNonNullElse(names, List.of());
        }
    }

    /// Loads the first `imagesPerClass` training images of each class, and the test split.
    ///
    /// @throws UserFacingException if `data` has an invalid layout, too few classes or too few images
    public DataSubset(DataSet data, int imagesPerClass) {
        this(data, imagesPerClass, MAX_RESIDENT_BYTES);
    }

    /// Returns the subset that a stored run was trained on, or the current one if its images have changed. If the run
    /// had only some of the classes of `data`, so has the subset.
    public static DataSubset restoreSubset(DataSet data, int imagesPerClass, Identity storedIdentity) {
        List<String> storedNames = storedIdentity.names();
        boolean hasExtraClasses = !storedNames.isEmpty()
                && storedNames.size() < data.getClassNames().size()
                && Set.copyOf(data.getClassNames()).containsAll(storedNames);
        return loadMatchingSubset(
                hasExtraClasses ? new ClassFilteredDataSet(data, storedNames) : data,
                imagesPerClass,
                true,
                List.of(storedIdentity.sha256()),
                TaskMonitor.createSilent());
    }

    /// Returns the subset under the current import rules, unless only that of [DataSet#openLegacyVersion] matches
    /// one of `storedHashes`.
    ///
    /// @param resident whether to keep the images in memory; false if all runs use random pixels, which read no
    ///     image
    /// @param storedHashes the [Identity#sha256] values of a stored experiment; empty for a new one
    /// @param monitor as in [DataSet#resizeTo]
    public static DataSubset loadMatchingSubset(
            DataSet data, int imagesPerClass, boolean resident, List<String> storedHashes, TaskMonitor monitor) {
        Function<DataSet, DataSubset> loader =
                version -> new DataSubset(version, imagesPerClass, resident ? MAX_RESIDENT_BYTES : 0);
        Predicate<DataSubset> isStored = subset -> storedHashes.contains(subset.identity.sha256);
        if (storedHashes.isEmpty()) {
            return loader.apply(data);
        }
        Optional<DataSubset> currentSubset = tryLoad(() -> Optional.of(loader.apply(data)));
        if (currentSubset.filter(isStored).isPresent()) {
            return currentSubset.get();
        }
        Optional<DataSubset> legacySubset =
                tryLoad(() -> data.openLegacyVersion(monitor).map(loader)).filter(isStored);
        legacySubset.ifPresent(
                subset -> subset.warnings.addFirst(
                        "This experiment continues on the images as an earlier release read them, which may include duplicate test images or wrong classes. Run it into a new directory for correct results"));
        // Loading again throws the current version's error.
        return legacySubset.or(() -> currentSubset).orElseGet(() -> loader.apply(data));
    }

    private static Optional<DataSubset> tryLoad(Supplier<Optional<DataSubset>> loader) {
        try {
            return loader.get();
        } catch (UserFacingException _) {
            return Optional.empty();
        }
    }

    DataSubset(DataSet data, int imagesPerClass, long maxResidentBytes) {
        data.requireValidLayout();
        dataSet = data;
        selectedIndices = data.selectStratifiedIndices(imagesPerClass);
        trainingLabels = getTrainingLabels(data, selectedIndices);
        testLabels = data.getLabels(DataSplit.TEST);
        if (testLabels.length == 0 && !data.getExcludedDuplicates().isEmpty()) {
            throw new UserFacingException(
                    "Every test image of %s (%s) duplicates a training image. Replace them, or remove the test directory to hold out a fifth of the training images"
                            .formatted(
                                    data.getName(),
                                    TextFormats.formatCount(
                                            data.getExcludedDuplicates().size())));
        }
        if (data.getClassNames().size() < 2 || testLabels.length == 0) {
            throw new UserFacingException(
                    data.getName() + " is too small to train on. It needs at least two classes and one test image");
        }
        MessageDigest digest = DigestUtils.getSha256Digest();
        trainingImages = loadImages(data, DataSplit.TRAINING, selectedIndices, maxResidentBytes, digest);
        testImages = loadImages(
                data, DataSplit.TEST, IntStream.range(0, testLabels.length).toArray(), maxResidentBytes, digest);
        ByteBuffer labels = ByteBuffer.allocate(Integer.BYTES * (trainingLabels.length + testLabels.length));
        labels.asIntBuffer().put(trainingLabels).put(testLabels);
        digest.update(labels);
        identity = new Identity(
                data.getName(),
                data.getClassNames().size(),
                HexFormat.of().formatHex(digest.digest()),
                data.getClassNames());
        warnings.addAll(DataWarnings.collectWarnings(data));
        long distinctCount = Arrays.stream(selectedIndices).distinct().count();
        if (distinctCount < selectedIndices.length) {
            warnings.add(
                    "Images are repeated to reach each category's image count: %s of the %s training images are distinct"
                            .formatted(
                                    TextFormats.formatCount(distinctCount),
                                    TextFormats.formatCount(selectedIndices.length)));
        }
        if (!data.getRejectedFiles().isEmpty()) {
            warnings.add("Files that could not be imported: "
                    + TextFormats.formatCount(data.getRejectedFiles().size())
                    + ". Run 'data inspect' to list the reasons");
        }
    }

    /// Returns the warnings to display before training on this subset: an empty list, or one message that starts
    /// with the data set's name. They are joined into one message, because the window displays only its latest
    /// message.
    public List<String> getWarnings() {
        return warnings.isEmpty()
                ? List.of()
                : List.of(TextFormats.replaceControlCharacters(identity.name) + ": " + String.join(". ", warnings));
    }

    public Identity getIdentity() {
        return identity;
    }

    /// Returns the data set that this subset was drawn from.
    public DataSet getDataSet() {
        return dataSet;
    }

    /// Returns the data set's name for the image at `index` in `split` of this subset.
    public String getImageTitle(DataSplit split, int index) {
        return dataSet.getImageTitle(
                new DataSet.SplitIndex(split, split == DataSplit.TRAINING ? selectedIndices[index] : index));
    }

    public int getTestImageCount() {
        return testLabels.length;
    }

    /// Returns the training images and labels for `condition`.
    ///
    /// @param shuffledFraction the fraction of labels that the shuffled-labels condition permutes, 0 to 1
    public LabelledImages createTrainingSet(Condition condition, double shuffledFraction, RunRandomKeys randomKeys) {
        return new LabelledImages(
                condition.selectImages(() -> trainingImages, DataSplit.TRAINING, randomKeys),
                condition.createTrainingLabels(trainingLabels, shuffledFraction, randomKeys));
    }

    /// Returns the test images with their true labels or, for random pixels, new images on which expected accuracy
    /// is at chance.
    public LabelledImages createTestSet(Condition condition, RunRandomKeys randomKeys) {
        return new LabelledImages(condition.selectImages(() -> testImages, DataSplit.TEST, randomKeys), testLabels);
    }

    /// Returns the first `count` images and labels of [#createTrainingSet], without loading the other images.
    public static LabelledImages createPreview(
            DataSet data,
            int imagesPerClass,
            Condition condition,
            double shuffledFraction,
            RunRandomKeys randomKeys,
            int count) {
        int[] selectedIndices = data.selectStratifiedIndices(imagesPerClass);
        int[] previewIndices = Arrays.copyOf(selectedIndices, Math.min(count, selectedIndices.length));
        return new LabelledImages(
                condition.selectImages(
                        () -> ImageSource.InMemory.copyOf(data, DataSplit.TRAINING, previewIndices),
                        DataSplit.TRAINING,
                        randomKeys),
                Arrays.copyOf(
                        condition.createTrainingLabels(
                                getTrainingLabels(data, selectedIndices), shuffledFraction, randomKeys),
                        previewIndices.length));
    }

    /// Returns all of `split` under `condition`. An image is loaded only when it is read.
    public static LabelledImages streamSplit(
            DataSet data, DataSplit split, Condition condition, double shuffledFraction, RunRandomKeys randomKeys) {
        int[] labels = data.getLabels(split);
        return new LabelledImages(
                condition.selectImages(
                        () -> new ImageSource.Streamed(
                                data, split, IntStream.range(0, labels.length).toArray()),
                        split,
                        randomKeys),
                split == DataSplit.TRAINING
                        ? condition.createTrainingLabels(labels, shuffledFraction, randomKeys)
                        : labels);
    }

    private static int[] getTrainingLabels(DataSet data, int[] indices) {
        int[] allLabels = data.getLabels(DataSplit.TRAINING);
        return Arrays.stream(indices).map(index -> allLabels[index]).toArray();
    }

    private static ImageSource loadImages(
            DataSet data, DataSplit split, int[] indices, long maxResidentBytes, MessageDigest digest) {
        if ((long) indices.length * data.getImageShape().getElementCount() <= maxResidentBytes) {
            ImageSource.InMemory images = ImageSource.InMemory.copyOf(data, split, indices);
            digest.update(images.getBytes());
            return images;
        }
        for (int chunkStart = 0; chunkStart < indices.length; chunkStart += HASH_CHUNK_SIZE) {
            int[] chunkIndices =
                    Arrays.copyOfRange(indices, chunkStart, Math.min(indices.length, chunkStart + HASH_CHUNK_SIZE));
            digest.update(ImageSource.InMemory.copyOf(data, split, chunkIndices).getBytes());
        }
        return new ImageSource.Streamed(data, split, indices);
    }
}
