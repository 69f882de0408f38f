package capacitylab.rsa;

import capacitylab.data.DataSplit;
import capacitylab.data.ImageSource;
import capacitylab.data.LabelledImages;
import capacitylab.data.RejectedFile;
import capacitylab.data.imagedir.UnlabelledImageDirectory;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/// The images of an RSA experiment, in order.
///
/// @param names one name for each image, or an empty list
/// @param categories one category for each image; an empty string if it has none
/// @param imageSize the width and height in pixels at which the pixel RDM is computed
/// @param pixelLoader returns an image's bytes, given its index and the requested size
/// @param notes sentences that describe the order of the images and any skipped files
public record StimulusSet(
        String name,
        List<String> names,
        List<String> categories,
        int imageSize,
        BiFunction<Integer, Integer, byte[]> pixelLoader,
        List<String> notes) {
    private static final int BUILT_IN_IMAGES_PER_CLASS = 6;
    private static final int PHOTO_IMAGE_SIZE = 128;
    private static final int PLACEHOLDER_IMAGE_SIZE = 1;
    private static final byte PLACEHOLDER_GREY = (byte) 0xE8;

    /// Returns images from the built-in test split, on which no network is trained.
    public static StimulusSet createBuiltIn() {
        var dataSet = new SyntheticDataSet();
        int[] labels = dataSet.getLabels(DataSplit.TEST);
        List<Integer> selectedIndices = IntStream.range(
                        0, BUILT_IN_IMAGES_PER_CLASS * dataSet.getClassNames().size())
                .boxed()
                .sorted(Comparator.comparingInt(index -> labels[index]))
                .toList();
        int nativeSize = dataSet.getImageShape().width();
        return new StimulusSet(
                dataSet.getName(),
                List.of(),
                selectedIndices.stream()
                        .map(index -> dataSet.getClassNames().get(labels[index]))
                        .toList(),
                nativeSize,
                (index, targetSize) -> {
                    byte[] bytes = new byte[dataSet.getImageShape().getElementCount()];
                    dataSet.copyImage(DataSplit.TEST, selectedIndices.get(index), bytes, 0);
                    return UnlabelledImageDirectory.cropAndResize(bytes, nativeSize, nativeSize, targetSize);
                },
                List.of());
    }

    /// Returns the stimuli of `rdm` with a grey pixel in place of each image, for a comparison that runs no network.
    public static StimulusSet createWithoutImages(Rdm rdm) {
        return new StimulusSet(
                "without images",
                rdm.getStimulusNames(),
                Collections.nCopies(rdm.getStimulusCount(), ""),
                PLACEHOLDER_IMAGE_SIZE,
                (_, targetSize) -> {
                    byte[] bytes = new byte[3 * targetSize * targetSize];
                    Arrays.fill(bytes, PLACEHOLDER_GREY);
                    return bytes;
                },
                List.of());
    }

    /// Returns false for the result of [#createWithoutImages].
    public boolean hasImages() {
        return imageSize > PLACEHOLDER_IMAGE_SIZE;
    }

    /// Returns the images under `directory`. Each subdirectory is a category.
    public static StimulusSet loadDirectory(Path directory) {
        var imageDirectory = new UnlabelledImageDirectory(directory);
        return new StimulusSet(
                DataSetRepository.getTitle(directory.toString()),
                imageDirectory.getRelativePaths(),
                imageDirectory.getRelativePaths().stream()
                        .map(FilenameUtils::getPathNoEndSeparator)
                        .toList(),
                PHOTO_IMAGE_SIZE,
                imageDirectory::readPixels,
                describeDirectory(imageDirectory));
    }

    private static List<String> describeDirectory(UnlabelledImageDirectory imageDirectory) {
        var notes = new ArrayList<String>();
        notes.add("The %s images are in the order of their %s, from %s to %s."
                .formatted(
                        TextFormats.formatCount(
                                imageDirectory.getRelativePaths().size()),
                        imageDirectory.isOrderedByDirectory()
                                ? "sub-directories, since file names repeat"
                                : "file names",
                        imageDirectory.getRelativePaths().getFirst(),
                        imageDirectory.getRelativePaths().getLast()));
        List<String> skippedFiles = imageDirectory.getSkippedFiles().stream()
                .map(RejectedFile::file)
                .toList();
        if (!skippedFiles.isEmpty()) {
            notes.add("Skipped %s among the images: %s."
                    .formatted(
                            TextFormats.formatQuantity(skippedFiles.size(), "other file"),
                            StringUtils.abbreviate(String.join(", ", skippedFiles), 300)));
        }
        return notes;
    }

    /// Returns a copy that caches decoded images up to `imageSize`. Use it for one comparison only, because the
    /// files may change.
    StimulusSet withPixelCache() {
        var cache = new ConcurrentHashMap<List<Integer>, byte[]>();
        return new StimulusSet(
                name,
                names,
                categories,
                imageSize,
                (index, targetSize) -> targetSize > imageSize
                        ? pixelLoader.apply(index, targetSize)
                        : cache.computeIfAbsent(List.of(index, targetSize), _ -> pixelLoader.apply(index, targetSize)),
                notes);
    }

    /// Returns the images for display, `targetSize` pixels wide. They are scaled from the images at `imageSize`,
    /// which avoids decoding them again.
    public LabelledImages createThumbnails(int targetSize) {
        return collectImages(index -> UnlabelledImageDirectory.cropAndResize(
                pixelLoader.apply(index, imageSize), imageSize, imageSize, targetSize));
    }

    public StimulusList getStimulusList() {
        return new StimulusList(name, getStimulusCount(), names, true);
    }

    public int getStimulusCount() {
        return categories.size();
    }

    /// Returns the images at a width and height of `targetSize` pixels.
    public LabelledImages loadImages(int targetSize) {
        return collectImages(index -> pixelLoader.apply(index, targetSize));
    }

    /// Returns the RDM of the raw pixel values at `imageSize`, a baseline for the networks' layers.
    public Rdm computePixelRdm(DistanceMetric metric) {
        var accumulator = new GramMatrixAccumulator(getStimulusCount());
        accumulator.addPatterns(IntStream.range(0, getStimulusCount())
                .parallel()
                .mapToObj(index -> {
                    byte[] bytes = pixelLoader.apply(index, imageSize);
                    float[] values = new float[bytes.length];
                    IntStream.range(0, bytes.length).forEach(i -> values[i] = Byte.toUnsignedInt(bytes[i]));
                    return values;
                })
                .toArray(float[][]::new));
        return accumulator.computeRdm("Pixels", metric, names);
    }

    /// Returns the model RDM that is 0 within a category and 1 between categories. It is marked as a model, not a
    /// measurement.
    ///
    /// @throws UserFacingException if there are fewer than two categories
    public ReferenceRdms createCategoryModel() {
        if (categories.stream().distinct().count() < 2) {
            throw new UserFacingException(
                    name
                            + " has no categories from which to build a model. Select brain RDMs, or put the images in one subdirectory per category");
        }
        return new ReferenceRdms(
                "Category model",
                false,
                List.of(Rdm.createFromCells(
                        "Category model",
                        getStimulusCount(),
                        (row, column) -> categories.get(row).equals(categories.get(column)) ? 0 : 1,
                        names)));
    }

    private LabelledImages collectImages(IntFunction<byte[]> loader) {
        return new LabelledImages(
                ImageSource.InMemory.fromImages(IntStream.range(0, getStimulusCount())
                        .parallel()
                        .mapToObj(loader)
                        .toList()),
                new int[getStimulusCount()]);
    }
}
