package capacitylab.data.diet;

import capacitylab.error.UserFacingException;
import capacitylab.format.DecimalParser;
import capacitylab.io.csv.DelimitedTextFile;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// The words that may name a category.
///
/// @param words the words in lower case, highest rank first
/// @param frequencies the SUBTLEX-US subtitle frequency of each word in Brysbaert's table
/// @param userSupplied whether the words are a user's list, all of which are assumed to be basic-level
public record NounVocabulary(List<String> words, Map<String, Double> frequencies, boolean userSupplied) {
    public static final int DEFAULT_NOUN_COUNT = 3500;

    /// The minimum concreteness rating, on a scale from 1 (abstract) to 5 (concrete).
    private static final double MIN_CONCRETENESS = 4;

    /// Nouns that are concrete and frequent, but above the basic level.
    private static final Set<String> SUPERORDINATE_NOUNS = Set.of(
            "animal",
            "appliance",
            "body",
            "building",
            "clothes",
            "clothing",
            "container",
            "cover",
            "creature",
            "device",
            "drink",
            "equipment",
            "food",
            "fruit",
            "fungus",
            "furniture",
            "herb",
            "insect",
            "instrument",
            "machine",
            "mammal",
            "material",
            "object",
            "organism",
            "person",
            "plant",
            "produce",
            "product",
            "reptile",
            "rodent",
            "seat",
            "structure",
            "tool",
            "vegetable",
            "vehicle",
            "vessel",
            "weapon");

    private record RatedNoun(String word, double concreteness, double frequency) {}

    /// Reads the top `nounCount` concrete nouns of Brysbaert, Warriner and Kuperman's (2014) table. They are
    /// ranked by the mean of their concreteness and their frequency, each as a fraction of its maximum. The paper
    /// names the two measures, but not their weights.
    public static NounVocabulary readRankedNouns(Path tableFile, int nounCount) {
        List<DelimitedTextFile.DataRow> rows = DelimitedTextFile.readDataRows(
                tableFile, List.of("Word", "Conc.M", "SUBTLEX", "Dom_Pos"), "Brysbaert's table of concreteness");
        try {
            Map<String, Double> frequencies = rows.stream()
                    .collect(Collectors.toMap(
                            row -> normaliseWord(row.getText("Word")),
                            row -> (double) row.getInt("SUBTLEX"),
                            Math::max));
            List<RatedNoun> nouns = rows.stream()
                    .filter(row -> row.getText("Dom_Pos").equalsIgnoreCase("Noun")
                            && !row.getText("Word").isEmpty())
                    .map(row -> new RatedNoun(
                            normaliseWord(row.getText("Word")), readConcreteness(row), row.getInt("SUBTLEX")))
                    .filter(noun -> noun.concreteness >= MIN_CONCRETENESS && !SUPERORDINATE_NOUNS.contains(noun.word))
                    .toList();
            double maxFrequency = Math.max(
                    1,
                    nouns.stream()
                            .mapToDouble(RatedNoun::frequency)
                            .max()
                            .orElseThrow(() -> new UserFacingException("it has no concrete noun")));
            return new NounVocabulary(
                    nouns.stream()
                            .sorted(Comparator.comparingDouble(
                                            (RatedNoun noun) -> -noun.concreteness / 5 - noun.frequency / maxFrequency)
                                    .thenComparing(RatedNoun::word))
                            .map(RatedNoun::word)
                            .distinct()
                            .limit(nounCount)
                            .toList(),
                    frequencies,
                    false);
        } catch (UserFacingException e) {
            throw new UserFacingException(tableFile + ": " + e.getMessage(), e);
        }
    }

    /// Reads one word from each line or from the first column, such as a list of ecoset's categories.
    ///
    /// @param frequencies may be empty
    public static NounVocabulary readWordList(Path listFile, Map<String, Double> frequencies) {
        List<String> words = DelimitedTextFile.read(listFile).rows().stream()
                .flatMap(row -> row.cells().stream()
                        .filter(cell ->
                                !cell.isEmpty() && DecimalParser.tryParse(cell).isEmpty())
                        .limit(1))
                .map(NounVocabulary::normaliseWord)
                .distinct()
                .toList();
        if (words.isEmpty()) {
            throw new UserFacingException(listFile + " has no words");
        }
        return new NounVocabulary(words, frequencies, true);
    }

    /// Reads whichever files are present. A word list replaces the table's top-ranked nouns, but keeps its
    /// frequencies.
    public static Optional<NounVocabulary> readVocabulary(
            Optional<Path> tableFile, Optional<Path> listFile, int nounCount) {
        Optional<NounVocabulary> rankedNouns = tableFile.map(file -> readRankedNouns(file, nounCount));
        return listFile.map(file -> readWordList(
                        file, rankedNouns.map(NounVocabulary::frequencies).orElse(Map.of())))
                .or(() -> rankedNouns);
    }

    /// Returns a vocabulary with one category for each of `classes`.
    public static NounVocabulary fromClassNames(Collection<String> classes) {
        return new NounVocabulary(
                classes.stream().map(NounVocabulary::normaliseWord).distinct().toList(), Map.of(), true);
    }

    /// Normalises a word or a directory name: ecoset's `0005_phone` becomes "phone", and `Golden_Retriever`
    /// becomes "golden retriever".
    static String normaliseWord(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceFirst("[.,;]$", "")
                .replaceFirst("^\\d+[\\s_.-]+", "")
                .replaceAll("[\\s_]+", " ")
                .strip();
    }

    private static double readConcreteness(DelimitedTextFile.DataRow row) {
        double value = row.getDouble("Conc.M");
        if (value < 1 || value > 5) {
            throw row.createCellError("Conc.M", "from 1 to 5");
        }
        return value;
    }
}
