package capacitylab.data.diet;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.extjwnl.JWNLException;
import net.sf.extjwnl.data.POS;
import net.sf.extjwnl.data.PointerType;
import net.sf.extjwnl.data.Synset;
import net.sf.extjwnl.dictionary.Dictionary;

/// Looks up the hypernyms of an image class in WordNet 3.0.
final class WordNetTaxonomy {
    /// ILSVRC's directories are named by a synset's offset in WordNet's noun file.
    private static final Pattern SYNSET_ID = Pattern.compile("n(\\d{8})\\b.*");

    /// WordNet's lexicographer files for nouns that can be photographed.
    private static final Set<String> VISIBLE_LEXICAL_FILES = Set.of(
            "noun.animal", "noun.artifact", "noun.body", "noun.food", "noun.object", "noun.plant", "noun.person");

    private final Dictionary wordNet = runQuery(Dictionary::getDefaultResourceInstance);

    @FunctionalInterface
    private interface WordNetQuery<T> {
        T execute() throws JWNLException;
    }

    /// Returns the synonyms of `className` and then its hypernyms, from specific to general: "beagle", "hound",
    /// "dog" and so on. A hypernym contributes only the words for which it is the most common sense.
    List<String> listNamesAndHypernyms(String className) {
        String normalisedName = NounVocabulary.normaliseWord(className);
        var names = new LinkedHashSet<>(List.of(normalisedName));
        List<Synset> currentSynsets = findSynset(normalisedName).stream().toList();
        currentSynsets.forEach(synset -> streamLemmas(synset).forEach(names::add));
        while (!currentSynsets.isEmpty()) {
            currentSynsets = currentSynsets.stream()
                    .flatMap(synset -> synset.getPointers(PointerType.HYPERNYM).stream())
                    .map(pointer -> runQuery(pointer::getTargetSynset))
                    .distinct()
                    .toList();
            currentSynsets.forEach(synset -> streamLemmas(synset)
                    .filter(word -> streamSenses(word).limit(1).anyMatch(synset::equals))
                    .forEach(names::add));
        }
        return List.copyOf(names);
    }

    private Optional<Synset> findSynset(String normalisedName) {
        Matcher idMatcher = SYNSET_ID.matcher(normalisedName);
        if (idMatcher.matches()) {
            try {
                return Optional.ofNullable(wordNet.getSynsetAt(POS.NOUN, Long.parseLong(idMatcher.group(1))));
            } catch (JWNLException | RuntimeException _) {
                return Optional.empty();
            }
        }
        // Many names, such as "boxer" and "mug", also have a sense for a person or a face. An image class
        // seldom has that sense, so other senses are preferred.
        return streamSenses(normalisedName)
                .min(Comparator.comparing(
                        sense -> Set.of("noun.person", "noun.body").contains(sense.getLexFileName())));
    }

    private Stream<Synset> streamSenses(String word) {
        return runQuery(() -> Optional.ofNullable(wordNet.getIndexWord(POS.NOUN, word))).stream()
                .flatMap(entry -> IntStream.range(0, entry.getSenses().size()).mapToObj(entry.getSenses()::get))
                .filter(sense -> VISIBLE_LEXICAL_FILES.contains(sense.getLexFileName()));
    }

    private static Stream<String> streamLemmas(Synset synset) {
        return synset.getWords().stream().map(word -> word.getLemma().toLowerCase(Locale.ROOT));
    }

    private static <T> T runQuery(WordNetQuery<T> query) {
        try {
            return query.execute();
        } catch (JWNLException e) {
            throw new IllegalStateException("The bundled WordNet cannot be read", e);
        }
    }
}
