package capacitylab.rsa.io;

import java.util.Locale;
import java.util.regex.Pattern;

/// Patterns that infer the contents of a variable, column or descriptor from its name.
enum NamePattern {
    SUBJECT(
            "(sub|subj|subject|participant|observer|person|rater|pid|ppt|monkey|worker)s?(id|name|nr|no|num|number|index)?s?"),
    /// Repeated measurements of one subject.
    SESSION("(ses|sess|session|scan|run|rep|repeat|repetition|block)s?(id|nr|no|num|number|index)?"),
    /// Factors whose levels must not be counted as subjects.
    NOT_SUBJECT(
            "(roi|region|area|layer|time|timepoint|latency|task|model|network|hemi|hemisphere|freq|frequency)s?(id|name|index|ms)?s?"),
    ROW_INDEX("|.*index|idx|id|pair|pairs|pairid|row|n|no|nr|unnamed"),
    /// Lists that can only contain stimuli.
    STIMULUS(
            "(stim|stimulus|stimuli|cond|condition|image|img|file|item|pattern|object|word)s?(name|label|id|list|file|path|order|index)?s?"),
    /// Generic lists, which often contain stimuli.
    LABEL("(name|label|id|column|header|heading)s?"),
    /// One of the two stimuli of a pair, in a table with a row for each pair.
    PAIR_MEMBER(
            "(stim|stimulus|stimuli|cond|condition|image|img|item|pattern|object|word|level|var)s?(name|id|index)?[abijxy]?|[abij]|row|col|column|from|to|source|target|first|second|left|right"),
    DISSIMILARITY(".*(rdm|dissim|dist(?!ractor)|dsm|crossnobis|euclid|mahalanobis).*"),
    SIMILARITY(".*(similar|corr(?!ect)|rsm).*|r|rho|sim"),
    VALUE("value|values|rating|score|response");

    private static final Pattern NON_LETTERS = Pattern.compile("\\P{L}");

    private final Pattern pattern;

    NamePattern(String regex) {
        pattern = Pattern.compile(regex);
    }

    /// Returns whether `name` matches this pattern, ignoring letter case, digits and punctuation.
    boolean matches(String name) {
        return pattern.matcher(extractLetters(name)).matches();
    }

    static String extractLetters(String name) {
        return NON_LETTERS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
