package capacitylab.evaluation;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.DelimitedTextFile;
import capacitylab.stats.AgreementTable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.lang3.Strings;

/// Whether one observer was right on each of a set of named images.
public final class ScoredImages {
    private record Score(String label, boolean isCorrect) {}

    /// Sorted by name, so that a bootstrap does not depend on the order of a file's rows.
    private final Map<String, Score> scoresByImage = new TreeMap<>();

    /// The number of rows of each image name. A diet can repeat an image.
    private final Map<String, Integer> occurrenceCounts = new LinkedHashMap<>();

    private ScoredImages() {}

    /// Returns the scores of the images of `result` whose class the model has.
    public static ScoredImages of(EvaluationResult result) {
        var scores = new ScoredImages();
        result.listAnswers()
                .forEach(answer -> answer.correct()
                        .ifPresent(isCorrect -> scores.addScore(answer.image(), answer.label(), isCorrect)));
        return scores;
    }

    /// Reads a table with the columns `image`, `label` and `correct`, such as [EvaluationResult#writeCsv] writes. A row
    /// whose `correct` is empty is skipped.
    ///
    /// @throws UserFacingException if a column is missing, or `correct` is neither 0 nor 1
    public static ScoredImages readTable(Path file) {
        var scores = new ScoredImages();
        List<DelimitedTextFile.DataRow> rows =
                DelimitedTextFile.readDataRows(file, List.of("image", "label", "correct"), "a table of answers");
        try {
            for (DelimitedTextFile.DataRow row : rows) {
                if (row.getText("correct").isEmpty()) {
                    continue;
                }
                int correct = row.getInt("correct");
                if (correct > 1) {
                    throw row.createCellError("correct", "0 or 1");
                }
                scores.addScore(row.getText("image"), row.getText("label"), correct == 1);
            }
        } catch (UserFacingException e) {
            throw new UserFacingException("Cannot read the answers in " + file + ": " + e.getMessage(), e);
        }
        return scores;
    }

    /// Returns one table for each image, with this observer first and `other` second.
    ///
    /// @throws UserFacingException if the two differ in their images or in an image's label
    List<AgreementTable> pairWith(ScoredImages other) {
        requireImagesIn(other, "first");
        other.requireImagesIn(this, "second");
        return scoresByImage.entrySet().stream()
                .map(entry -> {
                    Score first = entry.getValue();
                    Score second = Objects.requireNonNull(other.scoresByImage.get(entry.getKey()));
                    if (!first.label.equalsIgnoreCase(second.label)) {
                        throw new UserFacingException(TextFormats.replaceControlCharacters(
                                "Error consistency needs the same labels, but '%s' is labelled '%s' and '%s'. Evaluate both on the test split of one data set"
                                        .formatted(entry.getKey(), first.label, second.label)));
                    }
                    return AgreementTable.ofTrial(first.isCorrect, second.isCorrect);
                })
                .toList();
    }

    private void requireImagesIn(ScoredImages other, String ordinal) {
        List<String> unpairedImages = scoresByImage.keySet().stream()
                .filter(image -> !other.scoresByImage.containsKey(image))
                .toList();
        if (!unpairedImages.isEmpty()) {
            throw new UserFacingException(TextFormats.replaceControlCharacters(
                    "Error consistency needs the same images, but only the %s was scored on %s, such as '%s'. Evaluate both on the same data and split"
                            .formatted(
                                    ordinal,
                                    TextFormats.formatQuantity(unpairedImages.size(), "image"),
                                    unpairedImages.getFirst())));
        }
    }

    private void addScore(String image, String label, boolean isCorrect) {
        String name = normaliseText(image);
        int occurrence = occurrenceCounts.merge(name, 1, Integer::sum);
        scoresByImage.put(
                occurrence == 1 ? name : name + " (" + occurrence + ")", new Score(normaliseText(label), isCorrect));
    }

    /// Removes what a round trip through CSV changes: surrounding spaces, and the apostrophe before a formula.
    private static String normaliseText(String text) {
        return Strings.CS.removeStart(text.strip(), "'").strip();
    }
}
