package capacitylab.data.imagedir;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The split that a directory name such as `training_set`, `seg_test` or `Valid` indicates.
///
/// @param qualifiers the name's other words, except generic ones. `bullet_train` has one, so it may also be a class
record SplitName(Role role, List<String> qualifiers) {
    private static final Pattern WORD_BOUNDARY = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final String GENERIC_WORD = "(sets?|data|dataset|images?|imgs?|split|seg)";

    /// The purpose of a split. The declaration order matters, because a test directory is preferred to a
    /// validation directory.
    enum Role {
        TRAINING("train|training|trainval"),
        TEST("test|testing"),
        VALIDATION("val|valid|validation|validate|eval|evaluation|dev|holdout");

        private final String wordPattern;

        Role(String wordPattern) {
            this.wordPattern = wordPattern;
        }

        private boolean matchesWord(String word) {
            return word.matches("(" + wordPattern + ")" + GENERIC_WORD + "?");
        }
    }

    /// Parses the directory name `name`, or returns empty if none of its words denotes a split.
    static Optional<SplitName> parse(String name) {
        List<String> words = WORD_BOUNDARY
                .splitAsStream(name)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty() && !word.matches(GENERIC_WORD))
                .toList();
        return Stream.of(Role.values())
                .filter(role -> words.stream().anyMatch(role::matchesWord))
                .findFirst()
                .map(role -> new SplitName(
                        role,
                        words.stream().filter(word -> !role.matchesWord(word)).toList()));
    }
}
