package capacitylab.evaluation;

import capacitylab.data.Condition;
import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.ImageSource;
import capacitylab.data.LabelledImages;
import capacitylab.data.PerturbationTest;
import capacitylab.error.UserFacingException;
import capacitylab.network.FeatureMapShape;
import capacitylab.random.RunRandomKeys;
import capacitylab.settings.RunSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/// The images of an evaluation, with their names and their labels among the classes of a model.
///
/// @param images the engine's input, in which an image of a class that the model lacks has label 0
/// @param entries one for each image, in order
/// @param classNames the model's classes, in the order of its logits
public record EvaluationImages(LabelledImages images, List<Entry> entries, List<String> classNames) {
    /// The [Entry#label] of an image whose class the model lacks.
    public static final int UNKNOWN_LABEL = -1;

    /// The name and the class of one image.
    ///
    /// @param label an index into the model's classes, or [#UNKNOWN_LABEL]
    public record Entry(String name, String className, int label) {}

    /// Returns the images that a run was trained or tested on, under its condition. The training labels of a random
    /// condition are those that the run was taught.
    public static EvaluationImages selectRunImages(RunSettings settings, DataSubset subset, DataSplit split) {
        LabelledImages images = loadRunImages(settings, subset, split);
        List<String> classNames = subset.getIdentity().names();
        List<Entry> entries = IntStream.range(0, images.getImageCount())
                .mapToObj(index -> new Entry(
                        settings.getCondition() == Condition.RANDOM_PIXELS
                                ? "random %s image %s of seed %s"
                                        .formatted(split.getKeyword(), index, settings.getSeed())
                                : subset.getImageTitle(split, index),
                        classNames.get(images.getLabel(index)),
                        images.getLabel(index)))
                .toList();
        return new EvaluationImages(images, entries, classNames);
    }

    /// Returns the images of `split` of `data` with their true labels. A class is matched to the model's class of the
    /// same name or, if there is none, to one whose name differs only in letter case.
    ///
    /// @throws UserFacingException if `split` has no image
    public static EvaluationImages selectDataSetImages(DataSet data, EvaluationSplit split, List<String> classNames) {
        data.requireValidLayout();
        var labelsByName = new HashMap<String, Integer>();
        IntStream.range(0, classNames.size()).forEach(label -> {
            labelsByName.put(classNames.get(label), label);
            labelsByName.putIfAbsent(classNames.get(label).toLowerCase(Locale.ROOT), label);
        });
        List<String> dataClassNames = data.getClassNames();
        var selection = new SplitSelection(data, split.listDataSplits());
        int[] dataLabels = selection.getLabels(DataSplit.TEST);
        List<Entry> entries = IntStream.range(0, dataLabels.length)
                .mapToObj(index -> {
                    String className = dataClassNames.get(dataLabels[index]);
                    int label = labelsByName.getOrDefault(
                            className, labelsByName.getOrDefault(className.toLowerCase(Locale.ROOT), UNKNOWN_LABEL));
                    return new Entry(
                            data.getImageTitle(selection.sourceIndices.get(index)),
                            label == UNKNOWN_LABEL ? className : classNames.get(label),
                            label);
                })
                .toList();
        if (entries.isEmpty()) {
            throw new UserFacingException("%s has no image in the split '%s'. Choose the split 'all'"
                    .formatted(data.getName(), split.getKeyword()));
        }
        return new EvaluationImages(
                new LabelledImages(
                        new ImageSource.Streamed(
                                selection,
                                DataSplit.TEST,
                                IntStream.range(0, entries.size()).toArray()),
                        entries.stream()
                                .mapToInt(entry -> Math.max(0, entry.label))
                                .toArray()),
                entries,
                classNames);
    }

    /// Returns the pixels and labels of [#selectRunImages].
    static LabelledImages loadRunImages(RunSettings settings, DataSubset subset, DataSplit split) {
        var randomKeys = new RunRandomKeys(settings.getSeed());
        return split == DataSplit.TRAINING
                ? subset.createTrainingSet(settings.getCondition(), settings.getShuffledFraction(), randomKeys)
                : subset.createTestSet(settings.getCondition(), randomKeys);
    }

    /// Returns these images under `degradation`, with the random values that a study of the same `seed` uses.
    public EvaluationImages degradeImages(PerturbationTest degradation, long seed) {
        return new EvaluationImages(degradation.perturbImages(images, new RunRandomKeys(seed)), entries, classNames);
    }

    /// A view of a data set whose test split is the concatenation of some of its splits.
    private static final class SplitSelection implements DataSet {
        private final DataSet source;
        private final List<DataSplit> splits;
        private final List<SplitIndex> sourceIndices;

        SplitSelection(DataSet source, List<DataSplit> splits) {
            this.source = source;
            this.splits = splits;
            sourceIndices = splits.stream()
                    .flatMap(split -> IntStream.range(0, source.getLabels(split).length)
                            .mapToObj(index -> new SplitIndex(split, index)))
                    .toList();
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
            return source.getClassNames();
        }

        @Override
        public FeatureMapShape getImageShape() {
            return source.getImageShape();
        }

        @Override
        public int[] getLabels(DataSplit split) {
            return split == DataSplit.TRAINING
                    ? new int[0]
                    : splits.stream()
                            .flatMapToInt(sourceSplit -> IntStream.of(source.getLabels(sourceSplit)))
                            .toArray();
        }

        @Override
        public void copyImage(DataSplit split, int index, byte[] out, int offset) {
            SplitIndex sourceIndex = sourceIndices.get(index);
            source.copyImage(sourceIndex.split(), sourceIndex.index(), out, offset);
        }
    }
}
