package capacitylab.data.diet;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.DataWarnings;
import capacitylab.data.RejectedFile;
import capacitylab.data.TrainTestDuplicate;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.network.FeatureMapShape;
import capacitylab.task.TaskMonitor;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A data set whose classes are selected and merged by a [DietDefinition]. Its source is opened lazily.
public final class DietDataSet implements DataSet {
    /// The number of test images per class in ILSVRC 2012 and ecoset.
    private static final int TYPICAL_TEST_IMAGES_PER_CLASS = 50;

    private final String name;
    private final DietDefinition diet;
    private final int imageSize;
    private final BiFunction<Integer, TaskMonitor, DataSet> sourceLoader;
    private final TaskMonitor monitor;

    /// Whether to repeat the images of any category that has too few, as the first release did.
    private final boolean legacy;

    private final AtomicReference<Optional<Selection>> selection = new AtomicReference<>(Optional.empty());

    /// The source's images that the diet uses.
    ///
    /// @param sourceIndices for each split, the images' indices in the source
    /// @param categoryByLabel the category for each of the source's labels; −1 for an excluded class
    private record Selection(DataSet source, Map<DataSplit, int[]> sourceIndices, List<Integer> categoryByLabel) {
        int[] getSourceIndices(DataSplit split) {
            return Objects.requireNonNull(sourceIndices.get(split));
        }
    }

    /// Creates the data set without opening its source.
    ///
    /// @param sourceLoader opens the source at an image size
    public DietDataSet(
            String name,
            DietDefinition diet,
            int imageSize,
            BiFunction<Integer, TaskMonitor, DataSet> sourceLoader,
            TaskMonitor monitor) {
        this(name, diet, imageSize, sourceLoader, monitor, false);
    }

    private DietDataSet(
            String name,
            DietDefinition diet,
            int imageSize,
            BiFunction<Integer, TaskMonitor, DataSet> sourceLoader,
            TaskMonitor monitor,
            boolean legacy) {
        this.legacy = legacy;
        this.name = name;
        this.diet = diet;
        this.imageSize = imageSize;
        this.sourceLoader = sourceLoader;
        this.monitor = monitor;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public String describeContents() {
        if (selection.get().isEmpty()) {
            return "up to " + diet.describeSize();
        }
        int availableCount = getSelection().getSourceIndices(DataSplit.TRAINING).length;
        return availableCount == diet.countImages()
                ? diet.describeSize()
                : "%s of the %s that its file requests"
                        .formatted(TextFormats.formatCount(availableCount), diet.describeSize());
    }

    @Override
    public List<String> getClassNames() {
        return diet.categories().stream().map(DietDefinition.Category::name).toList();
    }

    @Override
    public FeatureMapShape getImageShape() {
        return getSelection().source.getImageShape();
    }

    @Override
    public DataSet resizeTo(int newImageSize, TaskMonitor newMonitor) {
        return new DietDataSet(name, diet, newImageSize, sourceLoader, newMonitor, legacy);
    }

    @Override
    public Optional<DataSet> openLegacyVersion(TaskMonitor newMonitor) {
        BiFunction<Integer, TaskMonitor, DataSet> legacyLoader = (requestedImageSize, importMonitor) -> {
            DataSet source = sourceLoader.apply(requestedImageSize, importMonitor);
            return source.openLegacyVersion(importMonitor).orElse(source);
        };
        return Optional.of(new DietDataSet(name, diet, imageSize, legacyLoader, newMonitor, true));
    }

    @Override
    public void requireValidLayout() {
        getSelection().source.requireValidLayout();
    }

    @Override
    public Optional<String> getLayoutWarning() {
        return getSelection().source.getLayoutWarning();
    }

    @Override
    public List<TrainTestDuplicate> getExcludedDuplicates() {
        return getSelection().source.getExcludedDuplicates();
    }

    /// Returns whether this diet and `other` train on the same classes of the same source, sampled in the same
    /// way.
    boolean isEquivalentTo(DietDataSet other) {
        return diet.collectClassGroups().equals(other.diet.collectClassGroups())
                && diet.data().equals(other.diet.data())
                && diet.byFrequency() == other.diet.byFrequency()
                && Arrays.equals(sortImageCounts(), other.sortImageCounts());
    }

    private int[] sortImageCounts() {
        return diet.categories().stream()
                .mapToInt(DietDefinition.Category::images)
                .sorted()
                .toArray();
    }

    @Override
    public String getImageTitle(SplitIndex splitIndex) {
        return getSelection()
                .source
                .getImageTitle(new SplitIndex(
                        splitIndex.split(), getSelection().getSourceIndices(splitIndex.split())[splitIndex.index()]));
    }

    @Override
    public List<RejectedFile> getRejectedFiles() {
        return selection.get().map(loaded -> loaded.source.getRejectedFiles()).orElse(List.of());
    }

    @Override
    public int[] getLabels(DataSplit split) {
        int[] labels = getSelection().source.getLabels(split);
        return Arrays.stream(getSelection().getSourceIndices(split))
                .map(index -> getSelection().categoryByLabel.get(labels[index]))
                .toArray();
    }

    @Override
    public int estimateTestImageCount() {
        return TYPICAL_TEST_IMAGES_PER_CLASS * getClassNames().size();
    }

    @Override
    public void copyImage(DataSplit split, int index, byte[] out, int offset) {
        getSelection().source.copyImage(split, getSelection().getSourceIndices(split)[index], out, offset);
    }

    /// Returns the largest feasible mean count, since categories may differ in size. Until the source is opened,
    /// it returns the mean that the diet requests.
    @Override
    public int getMaxImagesPerClass() {
        int requestedCount = diet.countImages() / getClassNames().size();
        if (legacy || selection.get().isEmpty()) {
            return requestedCount;
        }
        int[] availableCounts = countImagesByClass(DataSplit.TRAINING);
        int feasibleCount = 1;
        for (int infeasibleCount = requestedCount + 1; infeasibleCount - feasibleCount > 1; ) {
            int candidateCount = (feasibleCount + infeasibleCount) / 2;
            if (hasEnoughImages(diet.allocateImages(candidateCount * availableCounts.length), availableCounts)) {
                feasibleCount = candidateCount;
            } else {
                infeasibleCount = candidateCount;
            }
        }
        return feasibleCount;
    }

    /// Selects `imagesPerClass` images per category on average. Only a diet that samples by frequency repeats
    /// images, for a category that has fewer than its allocation.
    @Override
    public int[] selectStratifiedIndices(int imagesPerClass) {
        if (imagesPerClass > diet.countImages() / getClassNames().size()) {
            requireImagesPerClass(imagesPerClass);
        }
        int[] labels = getLabels(DataSplit.TRAINING);
        int[] requiredCounts =
                diet.allocateImages(imagesPerClass * getClassNames().size());
        if (!legacy) {
            requireEnoughImages(requiredCounts);
        }
        Map<Integer, List<Integer>> indicesByCategory =
                IntStream.range(0, labels.length).boxed().collect(Collectors.groupingBy(index -> labels[index]));
        return IntStream.range(0, requiredCounts.length)
                .flatMap(category -> {
                    List<Integer> images = Objects.requireNonNull(indicesByCategory.get(category));
                    return IntStream.range(0, requiredCounts[category]).map(i -> images.get(i % images.size()));
                })
                .sorted()
                .toArray();
    }

    private void requireEnoughImages(int[] requiredCounts) {
        int[] availableCounts = countImagesByClass(DataSplit.TRAINING);
        List<String> shortfalls = IntStream.range(0, requiredCounts.length)
                .filter(category -> requiredCounts[category] > availableCounts[category])
                .mapToObj(category -> "%s (%s of %s)"
                        .formatted(
                                diet.categories().get(category).name(),
                                TextFormats.formatCount(availableCounts[category]),
                                TextFormats.formatCount(requiredCounts[category])))
                .toList();
        if (!hasEnoughImages(requiredCounts, availableCounts)) {
            throw new UserFacingException(
                    "The diet %s requests more training images than %s has of %s. Set imagesPerClass to %d or less, or lower 'images' in the diet's file"
                            .formatted(
                                    name,
                                    getSelection().source.getName(),
                                    DataWarnings.abbreviateList(shortfalls),
                                    getMaxImagesPerClass()));
        }
    }

    private boolean hasEnoughImages(int[] requiredCounts, int[] availableCounts) {
        return diet.byFrequency()
                ? IntStream.of(requiredCounts).sum()
                        <= IntStream.of(availableCounts).sum()
                : IntStream.range(0, requiredCounts.length)
                        .allMatch(category -> requiredCounts[category] <= availableCounts[category]);
    }

    private Selection getSelection() {
        return selection.get().orElseGet(this::loadSelection);
    }

    private synchronized Selection loadSelection() {
        return selection
                .updateAndGet(
                        loaded -> loaded.or(() -> Optional.of(selectImages(sourceLoader.apply(imageSize, monitor)))))
                .orElseThrow();
    }

    private Selection selectImages(DataSet source) {
        var categoryByClass = new TreeMap<String, Integer>(String.CASE_INSENSITIVE_ORDER);
        IntStream.range(0, getClassNames().size())
                .forEach(category -> diet.categories()
                        .get(category)
                        .classes()
                        .forEach(className -> categoryByClass.put(className, category)));
        List<Integer> categoryByLabel = source.getClassNames().stream()
                .map(className -> categoryByClass.getOrDefault(className, -1))
                .toList();
        source.getClassNames().forEach(categoryByClass::remove);
        if (!categoryByClass.isEmpty()) {
            throw new UserFacingException("The diet %s requires the class %s, but %s has no image of that class"
                    .formatted(name, categoryByClass.firstKey(), source.getName()));
        }
        int[] remainingCounts = diet.categories().stream()
                .mapToInt(DietDefinition.Category::images)
                .toArray();
        var sourceIndices = new EnumMap<DataSplit, int[]>(DataSplit.class);
        for (DataSplit split : DataSplit.values()) {
            int[] labels = source.getLabels(split);
            sourceIndices.put(
                    split,
                    IntStream.range(0, labels.length)
                            .filter(index -> categoryByLabel.get(labels[index]) >= 0
                                    && (split == DataSplit.TEST
                                            || remainingCounts[categoryByLabel.get(labels[index])]-- > 0))
                            .toArray());
        }
        return new Selection(source, sourceIndices, categoryByLabel);
    }
}
