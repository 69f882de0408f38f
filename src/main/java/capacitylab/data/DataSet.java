package capacitylab.data;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.network.FeatureMapShape;
import capacitylab.task.TaskMonitor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A collection of labelled colour images, in a fixed order.
public interface DataSet {
    /// The shape of CIFAR images, built-in images and random pixels.
    FeatureMapShape DEFAULT_SHAPE = new FeatureMapShape(32, 32, 3);

    /// An image's split, and its index within that split.
    record SplitIndex(DataSplit split, int index) {}

    /// Returns the name that figures and results display.
    String getName();

    /// Returns a description of the image counts, such as "50,000 training and 10,000 test images".
    String describeContents();

    /// Returns the class names, indexed by label.
    List<String> getClassNames();

    default FeatureMapShape getImageShape() {
        return DEFAULT_SHAPE;
    }

    /// Returns this data set for a network whose input is `imageSize` pixels square. Image files are decoded at
    /// that size; other images keep their size, and are upscaled when they are read.
    ///
    /// @param monitor receives the decoded fraction, or −1 before that is known
    default DataSet resizeTo(int imageSize, TaskMonitor monitor) {
        return this;
    }

    /// Returns the files that could not be imported, with the reasons.
    default List<RejectedFile> getRejectedFiles() {
        return List.of();
    }

    /// Returns the test images that are excluded from the test split because they duplicate training images.
    default List<TrainTestDuplicate> getExcludedDuplicates() {
        return List.of();
    }

    /// Returns a warning if the splits were inferred from the directory structure instead of from directory names,
    /// or the reason why they could not be inferred.
    default Optional<String> getLayoutWarning() {
        return Optional.empty();
    }

    /// Checks the directory layout.
    ///
    /// @throws UserFacingException if the classes and splits of an image directory cannot be distinguished
    default void requireValidLayout() {}

    /// Returns this data set as the first release read it, for stored runs; empty if that is always the same.
    ///
    /// @param monitor as in [#resizeTo]
    default Optional<DataSet> openLegacyVersion(TaskMonitor monitor) {
        return Optional.empty();
    }

    /// Returns the display name of the image at `splitIndex`.
    default String getImageTitle(SplitIndex splitIndex) {
        return splitIndex.split().getKeyword() + " image " + splitIndex.index();
    }

    /// Returns the indices of all images, in file order.
    default List<SplitIndex> listImageIndices() {
        return Stream.of(DataSplit.values())
                .flatMap(split ->
                        IntStream.range(0, getLabels(split).length).mapToObj(index -> new SplitIndex(split, index)))
                .toList();
    }

    /// Returns the number of images of each class in `split`, indexed by label.
    default int[] countImagesByClass(DataSplit split) {
        int[] counts = new int[getClassNames().size()];
        for (int label : getLabels(split)) {
            counts[label]++;
        }
        return counts;
    }

    /// Returns the label of each image in `split`, as an index into [#getClassNames].
    int[] getLabels(DataSplit split);

    /// Returns the approximate number of test images, without waiting for images to be decoded.
    default int estimateTestImageCount() {
        return getLabels(DataSplit.TEST).length;
    }

    /// Writes one image's bytes to `out` at `offset`, by row, column and channel. This method is thread-safe.
    void copyImage(DataSplit split, int index, byte[] out, int offset);

    /// Returns the number of training images in the smallest class.
    default int getMaxImagesPerClass() {
        return Arrays.stream(countImagesByClass(DataSplit.TRAINING)).min().orElse(0);
    }

    /// Checks that a stratified subset of the requested size exists.
    ///
    /// @throws UserFacingException if `imagesPerClass` exceeds [#getMaxImagesPerClass]
    default void requireImagesPerClass(int imagesPerClass) {
        if (getMaxImagesPerClass() < imagesPerClass) {
            throw new UserFacingException(
                    "%s contains %s, which is enough for %s images per class, not %s. Lower imagesPerClass"
                            .formatted(
                                    getName(),
                                    describeContents(),
                                    TextFormats.formatCount(getMaxImagesPerClass()),
                                    TextFormats.formatCount(imagesPerClass)));
        }
    }

    /// Returns the indices of the first `imagesPerClass` training images of each class, in the data set's order.
    default int[] selectStratifiedIndices(int imagesPerClass) {
        requireImagesPerClass(imagesPerClass);
        int[] labels = getLabels(DataSplit.TRAINING);
        int[] selectedCounts = new int[getClassNames().size()];
        return IntStream.range(0, labels.length)
                .filter(i -> selectedCounts[labels[i]]++ < imagesPerClass)
                .toArray();
    }
}
