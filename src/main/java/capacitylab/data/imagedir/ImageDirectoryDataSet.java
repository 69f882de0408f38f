package capacitylab.data.imagedir;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.RejectedFile;
import capacitylab.data.TrainTestDuplicate;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.network.FeatureMapShape;
import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;

/// An image directory, decoded at one size. Within a split the classes are interleaved, so its first images are
/// balanced.
public final class ImageDirectoryDataSet implements DataSet {
    /// If the directory has no test split, one in this many images of each class is held out.
    private static final int HOLDOUT_DIVISOR = 5;

    private final Path directory;
    private final Set<String> includedClasses;
    private final CacheDirectory cacheDirectory;
    private final ImportRules rules;
    private final DirectoryLayout layout;
    private final FeatureMapShape shape;
    private final DecodedImageCache cache;
    private final List<String> classes;
    private final List<RejectedFile> rejectedFiles;
    private final List<TrainTestDuplicate> excludedDuplicates = new ArrayList<>();

    /// The indices of each split's images in the cache.
    private final Map<DataSplit, int[]> cacheIndicesBySplit = new EnumMap<>(DataSplit.class);

    /// Decodes `directory`, unless `cacheDirectory` has an up-to-date cache of it.
    ///
    /// @param includedClasses the classes to load; empty for all
    /// @param monitor receives the completed fraction, or −1 while the files are listed
    public ImageDirectoryDataSet(
            Path directory, Set<String> includedClasses, Path cacheDirectory, int imageSize, TaskMonitor monitor) {
        this(directory, includedClasses, new CacheDirectory(cacheDirectory), imageSize, ImportRules.CURRENT, monitor);
    }

    private ImageDirectoryDataSet(
            Path directory,
            Set<String> includedClasses,
            CacheDirectory cacheDirectory,
            int imageSize,
            ImportRules rules,
            TaskMonitor monitor) {
        this.rules = rules;
        this.directory = directory;
        this.includedClasses = includedClasses;
        this.cacheDirectory = cacheDirectory;
        shape = new FeatureMapShape(imageSize, imageSize, 3);
        monitor.reportProgress(TaskMonitor.INDETERMINATE);
        var scanner = ImageDirectoryScanner.scanClasses(directory, rules, includedClasses, monitor.token());
        layout = scanner.layout;
        if (scanner.entries.isEmpty()) {
            throw new UserFacingException(
                    directory + " contains neither CIFAR's batches nor a sub-directory of images for each class");
        }
        cache = DecodedImageCache.openOrCreate(
                scanner,
                imageSize,
                rules,
                cacheDirectory,
                CacheDirectory.computeBaseName(directory, imageSize, includedClasses, rules),
                monitor);
        List<ImageCacheIndex.CachedImage> cachedImages = cache.index().images();
        rejectedFiles = new ArrayList<>(cache.index().rejected());

        var trainingByClass = new TreeMap<String, List<Integer>>();
        var testByClass = new TreeMap<String, List<Integer>>();
        IntStream.range(0, cachedImages.size())
                .forEach(i -> (cachedImages.get(i).split().equals(Optional.of(DataSplit.TEST))
                                ? testByClass
                                : trainingByClass)
                        .computeIfAbsent(cachedImages.get(i).className(), _ -> new ArrayList<>())
                        .add(i));
        if (cachedImages.stream().allMatch(cachedImage -> cachedImage.split().isEmpty())) {
            trainingByClass.forEach(
                    (name, classIndices) -> testByClass.put(name, extractHoldout(classIndices, cachedImages)));
        }
        testByClass.forEach((name, classIndices) -> classIndices.stream()
                .filter(_ -> !trainingByClass.containsKey(name))
                .forEach(i -> rejectedFiles.add(
                        new RejectedFile(cachedImages.get(i).file(), "its class has no training images"))));
        testByClass.keySet().retainAll(trainingByClass.keySet());
        if (rules == ImportRules.CURRENT) {
            excludeDuplicates(trainingByClass.values(), testByClass.values(), cachedImages);
        }
        classes = List.copyOf(trainingByClass.keySet());
        cacheIndicesBySplit.put(DataSplit.TRAINING, interleaveClasses(trainingByClass.values()));
        cacheIndicesBySplit.put(DataSplit.TEST, interleaveClasses(testByClass.values()));
    }

    /// Returns the number of training images in each class, assuming that every image file is valid.
    public static Map<String, Integer> countTrainingImages(Path directory, CancellationToken token) {
        ImageDirectoryScanner scanner =
                ImageDirectoryScanner.scanClasses(directory, ImportRules.CURRENT, Set.of(), token);
        scanner.layout.requireValid();
        List<ImageDirectoryScanner.FileEntry> entries = scanner.listImageEntries();
        var counts = new TreeMap<String, Integer>();
        entries.stream()
                .filter(entry -> !entry.split().equals(Optional.of(DataSplit.TEST)))
                .forEach(entry -> counts.merge(entry.className(), 1, Integer::sum));
        if (entries.stream().allMatch(entry -> entry.split().isEmpty())) {
            counts.replaceAll((_, count) -> count - computeHoldoutCount(count));
        }
        return counts;
    }

    private static int computeHoldoutCount(int imageCount) {
        return Math.min(imageCount - 1, Math.max(1, imageCount / HOLDOUT_DIVISOR));
    }

    @Override
    public String getName() {
        return FilenameUtils.getName(directory.toString());
    }

    @Override
    public String describeContents() {
        boolean usesHoldout = cache.index().images().stream()
                .allMatch(cachedImage -> cachedImage.split().isEmpty());
        return "%s training and %s %s images"
                .formatted(
                        TextFormats.formatCount(getCacheIndices(DataSplit.TRAINING).length),
                        TextFormats.formatCount(getCacheIndices(DataSplit.TEST).length),
                        usesHoldout ? "held-out" : "test");
    }

    @Override
    public List<String> getClassNames() {
        return classes;
    }

    @Override
    public FeatureMapShape getImageShape() {
        return shape;
    }

    @Override
    public DataSet resizeTo(int imageSize, TaskMonitor monitor) {
        return imageSize == shape.width()
                ? this
                : new ImageDirectoryDataSet(directory, includedClasses, cacheDirectory, imageSize, rules, monitor);
    }

    @Override
    public Optional<DataSet> openLegacyVersion(TaskMonitor monitor) {
        return Optional.of(new ImageDirectoryDataSet(
                directory, includedClasses, cacheDirectory, shape.width(), ImportRules.LEGACY, monitor));
    }

    @Override
    public void requireValidLayout() {
        layout.requireValid();
    }

    @Override
    public Optional<String> getLayoutWarning() {
        return layout.error.or(() -> layout.warning);
    }

    @Override
    public List<TrainTestDuplicate> getExcludedDuplicates() {
        return Collections.unmodifiableList(excludedDuplicates);
    }

    @Override
    public List<RejectedFile> getRejectedFiles() {
        return Collections.unmodifiableList(rejectedFiles);
    }

    @Override
    public String getImageTitle(SplitIndex splitIndex) {
        return cache.index()
                .images()
                .get(getCacheIndices(splitIndex.split())[splitIndex.index()])
                .file();
    }

    @Override
    public List<SplitIndex> listImageIndices() {
        return DataSet.super.listImageIndices().stream()
                .sorted(Comparator.comparingInt(splitIndex -> getCacheIndices(splitIndex.split())[splitIndex.index()]))
                .toList();
    }

    @Override
    public int[] getLabels(DataSplit split) {
        return Arrays.stream(getCacheIndices(split))
                .map(i -> Collections.binarySearch(
                        classes, cache.index().images().get(i).className()))
                .toArray();
    }

    @Override
    public void copyImage(DataSplit split, int index, byte[] out, int offset) {
        MemorySegment.copy(
                cache.pixels(),
                ValueLayout.JAVA_BYTE,
                (long) getCacheIndices(split)[index] * shape.getElementCount(),
                out,
                offset,
                shape.getElementCount());
    }

    private int[] getCacheIndices(DataSplit split) {
        return Objects.requireNonNull(cacheIndicesBySplit.get(split));
    }

    /// Removes the holdout images from `classIndices` and returns them. They are selected by file hash, so the
    /// selection ignores file names and copies of one file stay in the same split.
    private static List<Integer> extractHoldout(
            List<Integer> classIndices, List<ImageCacheIndex.CachedImage> cachedImages) {
        long[] hashes = classIndices.stream()
                .mapToLong(i -> cachedImages.get(i).hash())
                .distinct()
                .sorted()
                .toArray();
        long minTrainingHash = hashes[computeHoldoutCount(hashes.length)];
        List<Integer> holdoutIndices = new ArrayList<>(classIndices.stream()
                .filter(i -> cachedImages.get(i).hash() < minTrainingHash)
                .toList());
        classIndices.removeIf(i -> cachedImages.get(i).hash() < minTrainingHash);
        return holdoutIndices;
    }

    /// Removes from `testByClass` each image that has the same pixels as a training image of any class.
    private void excludeDuplicates(
            Collection<List<Integer>> trainingByClass,
            Collection<List<Integer>> testByClass,
            List<ImageCacheIndex.CachedImage> cachedImages) {
        var trainingFileByHash = new HashMap<Long, String>();
        trainingByClass.stream()
                .flatMap(List::stream)
                .map(cachedImages::get)
                .forEach(cachedImage -> trainingFileByHash.putIfAbsent(cachedImage.pixelHash(), cachedImage.file()));
        for (List<Integer> indices : testByClass) {
            for (int index : indices) {
                String trainingFile =
                        trainingFileByHash.get(cachedImages.get(index).pixelHash());
                if (trainingFile != null) {
                    excludedDuplicates.add(
                            new TrainTestDuplicate(cachedImages.get(index).file(), trainingFile));
                }
            }
            indices.removeIf(index ->
                    trainingFileByHash.containsKey(cachedImages.get(index).pixelHash()));
        }
    }

    private static int[] interleaveClasses(Collection<List<Integer>> indicesByClass) {
        return indicesByClass.stream()
                .flatMap(classIndices -> IntStream.range(0, classIndices.size())
                        .mapToObj(rank -> Map.entry(rank, classIndices.get(rank))))
                .sorted(Map.Entry.comparingByKey())
                .mapToInt(Map.Entry::getValue)
                .toArray();
    }
}
