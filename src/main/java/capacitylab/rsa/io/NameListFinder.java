package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.StimulusMatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Finds the names of stimuli and subjects among the sibling variables of an array.
///
/// @param fields the sibling variables, keyed by name
record NameListFinder(Map<String, ArrayFileValue> fields) {
    /// The stimulus names that were found.
    ///
    /// @param notes one sentence that states the source of the names; empty if there are no names
    record StimulusNames(List<String> names, List<String> notes) {}

    /// Returns whether the variable name `key` indicates a list of stimuli, subjects or other labels.
    static boolean isListName(String key) {
        return Stream.of(NamePattern.STIMULUS, NamePattern.LABEL, NamePattern.SUBJECT, NamePattern.SESSION)
                        .anyMatch(namePattern -> namePattern.matches(key))
                && !key.matches(".*\\d.*");
    }

    /// Returns whether a list that could name stimuli has `count` entries.
    boolean hasStimulusNames(int count) {
        return fields.entrySet().stream()
                .anyMatch(field -> !isOtherFactor(field.getKey()) && isUsable(field.getKey(), field.getValue(), count));
    }

    /// Returns the names of `count` stimuli. In order of preference, they come from a variable named for stimuli,
    /// a generic label variable, or any other list of `count` distinct strings.
    ///
    /// @param otherLengths the lengths of the array's other axes, to which a generic label may belong
    /// @throws UserFacingException if the names are unreadable, have the wrong count, or conflict between two lists
    StimulusNames findStimulusNames(int count, List<Integer> otherLengths, ReadOptions.Context context) {
        if (context.options().matching() == ReadOptions.MatchingMode.POSITION) {
            return new StimulusNames(List.of(), List.of());
        }
        Optional<String> requestedKey = context.options().names();
        if (requestedKey.isPresent()) {
            return selectList(requestedKey.get()::equalsIgnoreCase, true, count, context)
                    .orElseThrow(() -> new UserFacingException("%s is '%s', but it has no such variable; it has %s"
                            .formatted(
                                    context.formatOption("names"),
                                    requestedKey.get(),
                                    String.join(", ", fields.keySet()))));
        }
        Predicate<String> isGenericLabel =
                key -> NamePattern.LABEL.matches(key) && !belongsToOtherAxis(key, count, otherLengths);
        return selectList(NamePattern.STIMULUS::matches, false, count, context)
                .or(() -> selectList(isGenericLabel, false, count, context))
                .or(() -> selectList(key -> isUnconventionalList(key, count), false, count, context))
                .or(() -> rejectUnusableLists(
                        key -> NamePattern.STIMULUS.matches(key) || isGenericLabel.test(key), count, context))
                .orElse(new StimulusNames(List.of(), List.of()));
    }

    /// Returns the labels of a stack axis of `length`. They come from a list of that length whose name is generic,
    /// or indicates subjects, sessions or another known factor.
    Optional<RdmArrayLayout.AxisLabels> findAxisLabels(int length, List<String> stimuli) {
        List<RdmArrayLayout.AxisLabels> candidates = fields.entrySet().stream()
                .filter(field -> isOtherFactor(field.getKey()) || NamePattern.LABEL.matches(field.getKey()))
                .map(field ->
                        new RdmArrayLayout.AxisLabels(field.getKey(), ArrayFileValue.listLabels(field.getValue())))
                .filter(labels -> labels.levels().size() == length
                        && Set.copyOf(labels.levels()).size() == length
                        && !labels.levels().equals(stimuli))
                .toList();
        return candidates.stream()
                .filter(labels -> NamePattern.SUBJECT.matches(labels.name()))
                .findFirst()
                .or(() -> candidates.stream().findFirst());
    }

    /// Returns the names from the variables whose keys pass `keyFilter`, or empty if none is usable.
    ///
    /// @param isRequired true if the user selected the variable, so that an unusable one is an error
    private Optional<StimulusNames> selectList(
            Predicate<String> keyFilter, boolean isRequired, int count, ReadOptions.Context context) {
        var lists = new LinkedHashMap<String, List<String>>();
        fields.forEach((key, value) -> {
            if (keyFilter.test(key) && (isUsable(key, value, count) || (isRequired && isDistinctList(value, count)))) {
                lists.put(key, ArrayFileValue.listLabels(value));
            }
        });
        if (lists.isEmpty()) {
            fields.forEach((key, value) -> {
                if (keyFilter.test(key)
                        && value instanceof ArrayFileValue.Unreadable unreadable
                        && unreadable.mayContainNames()) {
                    throw new UserFacingException(
                            "the names in '%s' are %s, which cannot be read. %s, or specify --match position to ignore them"
                                    .formatted(key, unreadable.kind(), unreadable.remedy()));
                }
            });
            return isRequired ? rejectUnusableLists(keyFilter, count, context) : Optional.empty();
        }
        // Lists of consecutive integers are ignored if any other list is available.
        if (!lists.values().stream().allMatch(StimulusMatch::areConsecutiveIntegers)) {
            lists.values().removeIf(StimulusMatch::areConsecutiveIntegers);
        }
        Map.Entry<String, List<String>> firstList = lists.firstEntry();
        List<Integer> identity = StimulusMatch.findByName(firstList.getValue(), firstList.getValue())
                .orElseThrow();
        if (!lists.values().stream()
                .allMatch(other ->
                        StimulusMatch.findByName(other, firstList.getValue()).equals(Optional.of(identity)))) {
            throw new UserFacingException("the stimuli could be named by %s. Select one with %s"
                    .formatted(String.join(" or by ", lists.keySet()), context.formatOption("names")));
        }
        return Optional.of(new StimulusNames(
                firstList.getValue(), List.of("The stimuli's names are from '" + firstList.getKey() + "'.")));
    }

    /// Throws if a matching list of strings cannot name the stimuli, and otherwise returns empty. A list of
    /// `count` repeated labels is treated as categories, and is not an error.
    private Optional<StimulusNames> rejectUnusableLists(
            Predicate<String> keyFilter, int count, ReadOptions.Context context) {
        fields.forEach((key, value) -> {
            List<String> labels = ArrayFileValue.listLabels(value);
            boolean isCategories = labels.size() == count && !key.matches("(?i).*(stim|file|name).*");
            if (keyFilter.test(key)
                    && value instanceof ArrayFileValue.CellArray
                    && labels.size() > 1
                    && !isCategories) {
                throw new UserFacingException(
                        "'%s' has %d distinct names, but the RDM has %d stimuli. Correct it, select another list with %s, or specify --match position"
                                .formatted(key, Set.copyOf(labels).size(), count, context.formatOption("names")));
            }
        });
        return Optional.empty();
    }

    private boolean belongsToOtherAxis(String key, int count, List<Integer> otherLengths) {
        int length = ArrayFileValue.listLabels(fields.getOrDefault(key, new ArrayFileValue.Empty()))
                .size();
        return length != count && otherLengths.contains(length);
    }

    private boolean isUnconventionalList(String key, int count) {
        return !isOtherFactor(key)
                && switch (fields.getOrDefault(key, new ArrayFileValue.Empty())) {
                    case ArrayFileValue.Unreadable unreadable -> unreadable.mayContainNames();
                    case ArrayFileValue other -> isUsable(key, other, count);
                };
    }

    private static boolean isOtherFactor(String key) {
        return Stream.of(NamePattern.SUBJECT, NamePattern.SESSION, NamePattern.NOT_SUBJECT)
                .anyMatch(namePattern -> namePattern.matches(key));
    }

    /// Returns whether `value` can name `count` stimuli. Numbers qualify only if `key` indicates stimuli, labels
    /// or an index.
    private static boolean isUsable(String key, ArrayFileValue value, int count) {
        return isDistinctList(value, count)
                && (value instanceof ArrayFileValue.CellArray
                        || NamePattern.STIMULUS.matches(key)
                        || NamePattern.LABEL.matches(key)
                        || key.equals("index"));
    }

    private static boolean isDistinctList(ArrayFileValue value, int count) {
        List<String> labels = ArrayFileValue.listLabels(value);
        return labels.size() == count && Set.copyOf(labels).size() == count;
    }
}
