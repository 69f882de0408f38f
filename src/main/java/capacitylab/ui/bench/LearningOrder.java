package capacitylab.ui.bench;

import capacitylab.chart.ImageGridFigure;
import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.LabelledImages;
import capacitylab.format.TextFormats;
import capacitylab.run.LearningHistory;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/// The training images that a run learned first, learned last, forgot most often and never learned.
///
/// @param caption identifies the run
record LearningOrder(String caption, List<Group> groups) {
    static final int MAX_EXAMPLE_COUNT = 12;
    private static final int EXPORTED_COLUMN_COUNT = 8;

    /// An image, labelled with the class that it was taught as, and the value that it is ranked by.
    record Example(LabelledThumbnail thumbnail, String detail) {
        /// Returns the image, with `separator` and the detail appended to its label unless the detail is empty.
        LabelledThumbnail toThumbnail(String separator) {
            return detail.isEmpty()
                    ? thumbnail
                    : new LabelledThumbnail(thumbnail.getLabel() + separator + detail, thumbnail.getValues());
        }
    }

    /// The leading images of one ranking.
    ///
    /// @param summary states how many of the training images qualify
    record Group(String title, String summary, List<Example> examples) {}

    /// Ranks the images of `history`, and reads the leading ones of each ranking from `images`. An image counts as
    /// learned from the epoch since which it has always been answered correctly, so a lucky guess does not count.
    static LearningOrder rankImages(
            String caption, LearningHistory history, LabelledImages images, List<String> classNames) {
        List<Integer> indices =
                IntStream.range(0, history.getImageCount()).boxed().toList();
        ToIntFunction<Integer> epochGetter =
                index -> history.findLastLearnedEpoch(index).orElseThrow();
        List<Integer> learned = indices.stream()
                .filter(index -> history.findLastLearnedEpoch(index).isPresent())
                .sorted(Comparator.comparingInt(epochGetter)
                        .thenComparingInt(
                                index -> history.findFirstLearnedEpoch(index).orElseThrow()))
                .toList();
        List<Integer> forgotten = indices.stream()
                .filter(index -> history.getForgetCount(index) > 0)
                .sorted(Comparator.comparingInt(history::getForgetCount).reversed())
                .toList();
        List<Integer> neverLearned = indices.stream()
                .filter(index -> history.findFirstLearnedEpoch(index).isEmpty())
                .toList();
        BiFunction<List<Integer>, Function<Integer, String>, List<Example>> exampleReader =
                (ranking, detailFormatter) -> ranking.stream()
                        .limit(MAX_EXAMPLE_COUNT)
                        .map(index -> new Example(
                                LabelledThumbnail.readImage(images, index, classNames), detailFormatter.apply(index)))
                        .toList();
        Function<Integer, String> epochFormatter = index -> "epoch " + epochGetter.applyAsInt(index);
        return new LearningOrder(
                caption,
                List.of(
                        new Group(
                                "Learned first",
                                describeLeadingEpoch(learned, epochGetter),
                                exampleReader.apply(learned, epochFormatter)),
                        new Group(
                                "Learned last",
                                describeLeadingEpoch(learned.reversed(), epochGetter),
                                exampleReader.apply(learned.reversed(), epochFormatter)),
                        new Group(
                                "Most forgotten",
                                formatImageCount(forgotten.size()) + " at least once",
                                exampleReader.apply(
                                        forgotten,
                                        index -> TextFormats.formatQuantity(history.getForgetCount(index), "time"))),
                        new Group(
                                "Never learned",
                                formatImageCount(neverLearned.size()),
                                exampleReader.apply(neverLearned, _ -> ""))));
    }

    /// Returns a figure with a row for each group that has images.
    ImageGridFigure createFigure() {
        return new ImageGridFigure(
                caption,
                groups.stream()
                        .filter(group -> !group.examples.isEmpty())
                        .map(group -> new ImageGridFigure.Row(
                                group.title + ": " + group.summary,
                                group.examples.stream()
                                        .limit(EXPORTED_COLUMN_COUNT)
                                        .map(example -> example.toThumbnail(", "))
                                        .toList()))
                        .toList());
    }

    /// Returns how many images of `ranking` were learned in the same epoch as its first one.
    private static String describeLeadingEpoch(List<Integer> ranking, ToIntFunction<Integer> epochGetter) {
        if (ranking.isEmpty()) {
            return formatImageCount(0);
        }
        int epoch = epochGetter.applyAsInt(ranking.getFirst());
        return formatImageCount(ranking.stream()
                        .filter(index -> epochGetter.applyAsInt(index) == epoch)
                        .count()) + " in epoch " + epoch;
    }

    private static String formatImageCount(long count) {
        return TextFormats.formatQuantity(count, "image");
    }
}
