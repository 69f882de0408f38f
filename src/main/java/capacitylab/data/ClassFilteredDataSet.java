package capacitylab.data;

import capacitylab.network.FeatureMapShape;
import capacitylab.task.TaskMonitor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/// A view of a data set that has only some of its classes. Classes and images keep their order, and labels are
/// renumbered from 0. Creating the view reads no labels, so it does not wait for images to be decoded.
final class ClassFilteredDataSet implements DataSet {
    private final DataSet source;
    private final List<String> classNames;

    /// The label in this view for each label of [#source], or −1 for an excluded class.
    private final int[] labelBySourceLabel;

    private final Map<DataSplit, int[]> sourceIndicesBySplit = new ConcurrentHashMap<>();

    /// Creates a view of the classes of `source` whose exact names are in `selectedNames`.
    ClassFilteredDataSet(DataSet source, List<String> selectedNames) {
        this.source = source;
        classNames = source.getClassNames().stream()
                .filter(Set.copyOf(selectedNames)::contains)
                .toList();
        labelBySourceLabel =
                source.getClassNames().stream().mapToInt(classNames::indexOf).toArray();
    }

    @Override
    public String getName() {
        return source.getName();
    }

    @Override
    public String describeContents() {
        return source.describeContents();
    }

    @Override
    public List<String> getClassNames() {
        return classNames;
    }

    @Override
    public FeatureMapShape getImageShape() {
        return source.getImageShape();
    }

    @Override
    public DataSet resizeTo(int imageSize, TaskMonitor monitor) {
        return new ClassFilteredDataSet(source.resizeTo(imageSize, monitor), classNames);
    }

    @Override
    public List<RejectedFile> getRejectedFiles() {
        return source.getRejectedFiles();
    }

    @Override
    public List<TrainTestDuplicate> getExcludedDuplicates() {
        return source.getExcludedDuplicates();
    }

    @Override
    public Optional<String> getLayoutWarning() {
        return source.getLayoutWarning();
    }

    @Override
    public void requireValidLayout() {
        source.requireValidLayout();
    }

    @Override
    public Optional<DataSet> openLegacyVersion(TaskMonitor monitor) {
        return source.openLegacyVersion(monitor)
                .map(legacySource -> new ClassFilteredDataSet(legacySource, classNames));
    }

    @Override
    public String getImageTitle(SplitIndex splitIndex) {
        return source.getImageTitle(
                new SplitIndex(splitIndex.split(), getSourceIndices(splitIndex.split())[splitIndex.index()]));
    }

    @Override
    public int[] getLabels(DataSplit split) {
        return Arrays.stream(source.getLabels(split))
                .map(sourceLabel -> labelBySourceLabel[sourceLabel])
                .filter(label -> label >= 0)
                .toArray();
    }

    @Override
    public int estimateTestImageCount() {
        return (int) ((long) source.estimateTestImageCount() * classNames.size() / labelBySourceLabel.length);
    }

    @Override
    public void copyImage(DataSplit split, int index, byte[] out, int offset) {
        source.copyImage(split, getSourceIndices(split)[index], out, offset);
    }

    private int[] getSourceIndices(DataSplit split) {
        return sourceIndicesBySplit.computeIfAbsent(split, _ -> {
            int[] sourceLabels = source.getLabels(split);
            return IntStream.range(0, sourceLabels.length)
                    .filter(index -> labelBySourceLabel[sourceLabels[index]] >= 0)
                    .toArray();
        });
    }
}
