package capacitylab.evaluation;

import capacitylab.data.LabelledImages;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.run.LearningHistory;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/// A model's answer to every image of an evaluation.
public final class EvaluationResult {
    /// The answer to one image.
    ///
    /// @param label the name of the image's class
    /// @param correct empty if the model has no class of that name
    /// @param confidence the softmax probability of `prediction`
    public record Answer(String image, String label, String prediction, Optional<Boolean> correct, double confidence) {}

    private final EvaluationImages images;
    private final Predictions predictions;
    private final Optional<LearningHistory> learningHistory;
    private final List<Answer> answers;
    private final List<String> warnings;

    /// Creates the result of `predictions`, which has one element for each of `images`.
    ///
    /// @param learningHistory present if `images` are the training images of a run that recorded it
    public EvaluationResult(
            EvaluationImages images,
            Predictions predictions,
            Optional<LearningHistory> learningHistory,
            List<String> warnings) {
        this.learningHistory = learningHistory;
        this.images = images;
        this.predictions = predictions;
        this.warnings = List.copyOf(warnings);
        answers = IntStream.range(0, predictions.getImageCount())
                .mapToObj(index -> {
                    EvaluationImages.Entry entry = images.entries().get(index);
                    int prediction = predictions.getPrediction(index);
                    return new Answer(
                            entry.name(),
                            entry.className(),
                            images.classNames().get(prediction),
                            entry.label() == EvaluationImages.UNKNOWN_LABEL
                                    ? Optional.empty()
                                    : Optional.of(prediction == entry.label()),
                            predictions.computeConfidence(index));
                })
                .toList();
    }

    /// Returns one answer for each image, in the order of the data set.
    public List<Answer> listAnswers() {
        return answers;
    }

    /// Returns the model's classes, in the order of its logits.
    public List<String> getClassNames() {
        return images.classNames();
    }

    /// Returns a copy of the logits of the image at `imageIndex` in [#listAnswers].
    public float[] getLogits(int imageIndex) {
        return predictions.getLogits(imageIndex);
    }

    /// Returns the images as they were evaluated, before standardisation.
    public LabelledImages getImages() {
        return images.images();
    }

    /// Returns the sentences to show with this result, such as which classes the model lacks.
    public List<String> getWarnings() {
        return warnings;
    }

    /// Returns the accuracy, from 0 to 1, on the images whose class the model has; empty if there are none.
    public OptionalDouble getAccuracy() {
        return streamScores().average();
    }

    /// Returns a sentence with the accuracy and the image counts.
    public String describeAccuracy() {
        return getAccuracy().isEmpty()
                ? "There is no accuracy, because none of the images belongs to a class of the network."
                : "Accuracy %s: %s of %s."
                        .formatted(
                                TextFormats.formatPercent(getAccuracy().orElseThrow()),
                                TextFormats.formatCount(streamScores().sum()),
                                TextFormats.formatQuantity(streamScores().count(), "image"));
    }

    /// Replaces `file` atomically with a row for each image: its answer, each class's logit and any learning
    /// history.
    public void writeCsv(Path file) {
        var columns = new ArrayList<>(List.of("image", "label", "prediction", "correct", "confidence"));
        getClassNames().forEach(name -> columns.add("logit_" + name));
        learningHistory.ifPresent(
                _ -> columns.addAll(List.of("first_learned_epoch", "last_learned_epoch", "forget_count")));
        // Rows are created on demand, because boxed logits take several times the memory of the result.
        var rows = new AbstractList<List<Object>>() {
            @Override
            public List<Object> get(int index) {
                return createRow(index);
            }

            @Override
            public int size() {
                return answers.size();
            }
        };
        new ExportTable(columns, rows).writeCsv(file);
    }

    private List<Object> createRow(int index) {
        Answer answer = answers.get(index);
        var row = new ArrayList<Object>(List.of(
                answer.image,
                answer.label,
                answer.prediction,
                answer.correct.map(correct -> correct ? "1" : "0").orElse(""),
                (float) answer.confidence));
        for (float logit : predictions.getLogits(index)) {
            row.add(logit);
        }
        learningHistory.ifPresent(history -> row.addAll(List.of(
                formatEpoch(history.findFirstLearnedEpoch(index)),
                formatEpoch(history.findLastLearnedEpoch(index)),
                history.getForgetCount(index))));
        return row;
    }

    private static String formatEpoch(OptionalInt epoch) {
        return epoch.isPresent() ? String.valueOf(epoch.getAsInt()) : "";
    }

    private IntStream streamScores() {
        return answers.stream().flatMap(answer -> answer.correct.stream()).mapToInt(correct -> correct ? 1 : 0);
    }
}
