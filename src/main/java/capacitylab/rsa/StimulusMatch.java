package capacitylab.rsa;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// The correspondence between two lists of stimuli.
///
/// @param sourceIndices for each stimulus of the target, its index in the source
/// @param description a sentence that states how they were matched
public record StimulusMatch(List<Integer> sourceIndices, String description) {
    private static final Pattern EXTENSION_PATTERN = Pattern.compile("\\.(png|jpe?g|tiff?|bmp|gif|webp)$");
    private static final Pattern NUMBER_PATTERN = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");
    private static final Pattern LAST_INTEGER_PATTERN = Pattern.compile("(\\d{1,30})\\D*$");

    /// Name normalisations, from the strictest to the most lenient. The last handles R, which replaces punctuation
    /// in column names and prefixes a leading digit with X.
    private static final List<UnaryOperator<String>> KEY_FUNCTIONS = List.of(
            UnaryOperator.identity(),
            StimulusMatch::normalisePath,
            name -> normalisePath(name).replaceFirst("^.*/(?=[^/]+/[^/]+$)", ""),
            StimulusMatch::normaliseFileName,
            name -> StringUtils.stripAccents(normaliseFileName(name))
                    .replaceFirst("^x(?=\\d)", "")
                    .replaceAll("[^\\p{L}\\p{N}]", ""));

    /// Matches by name if both lists have names, ignoring letter case, directory and image file extension. It
    /// matches by position only if one list is unnamed or consecutively numbered, and nothing indicates a
    /// different order.
    ///
    /// @throws UserFacingException if the counts or the names differ, or the order is ambiguous
    public static StimulusMatch matchStimuli(StimulusList source, StimulusList target) {
        if (source.count() != target.count()) {
            throw new UserFacingException("%s has %s stimuli, but %s has %s"
                    .formatted(
                            source.sourceName(),
                            TextFormats.formatCount(source.count()),
                            target.sourceName(),
                            TextFormats.formatCount(target.count())));
        }
        if (source.names().isEmpty() || target.names().isEmpty()) {
            return matchByPosition(source, target, "names");
        }
        Optional<List<Integer>> byName = findByName(source.names(), target.names());
        if (byName.isPresent()) {
            return new StimulusMatch(byName.get(), "Stimuli are matched by name.");
        }
        Optional<List<Integer>> byNumber = areNumbers(source.names()) || areNumbers(target.names())
                ? findIndices(source.names(), target.names(), StimulusMatch::extractNumber)
                : Optional.empty();
        if (byNumber.isPresent()) {
            return new StimulusMatch(byNumber.get(), "Stimuli are matched by the numbers in their names.");
        }
        if (Stream.of(source, target).anyMatch(StimulusMatch::isNumbered)) {
            return matchByPosition(source, target, "names other than consecutive numbers");
        }
        throw createMismatchException(source, target);
    }

    /// Returns, for each of `targetNames`, the index of the same name in `sourceNames`, or empty unless the names
    /// correspond one to one.
    public static Optional<List<Integer>> findByName(List<String> sourceNames, List<String> targetNames) {
        return sourceNames.equals(targetNames)
                ? Optional.of(listIndices(sourceNames.size()))
                : KEY_FUNCTIONS.stream()
                        .flatMap(keyFunction -> findIndices(sourceNames, targetNames, keyFunction).stream())
                        .findFirst();
    }

    /// Returns whether `names` are 0, 1, 2… or 1, 2, 3…, in any numeric format.
    public static boolean areConsecutiveIntegers(List<String> names) {
        return names.size() > 1
                && IntStream.of(0, 1)
                        .anyMatch(first -> IntStream.range(0, names.size())
                                .allMatch(index ->
                                        normaliseNumber(names.get(index)).equals(String.valueOf(first + index))));
    }

    /// Returns the indices of `names` in ascending order of the last number in each, or empty unless each name has
    /// a distinct number.
    public static Optional<List<Integer>> sortByNumber(List<String> names) {
        List<String> numbers = names.stream().map(StimulusMatch::extractNumber).toList();
        if (!areNumbers(numbers) || new HashSet<>(numbers).size() < numbers.size()) {
            return Optional.empty();
        }
        List<BigDecimal> values = numbers.stream().map(BigDecimal::new).toList();
        return Optional.of(listIndices(names.size()).stream()
                .sorted(Comparator.comparing(values::get))
                .toList());
    }

    boolean isIdentity() {
        return sourceIndices.equals(listIndices(sourceIndices.size()));
    }

    /// Returns whether the names of `list` are consecutive integers. If the list has no defined order, they may be
    /// permuted.
    private static boolean isNumbered(StimulusList list) {
        return areConsecutiveIntegers(list.names())
                || (!list.hasOrder()
                        && sortByNumber(list.names())
                                .filter(order -> areConsecutiveIntegers(
                                        order.stream().map(list.names()::get).toList()))
                                .isPresent());
    }

    private static StimulusMatch matchByPosition(StimulusList source, StimulusList target, String missingKind) {
        for (StimulusList list : List.of(source, target)) {
            String otherName = (list.equals(source) ? target : source).sourceName();
            if (!list.hasOrder()) {
                throw new UserFacingException(
                        "%s has no defined stimulus order (%s, …), and %s has no %s to match them by. Name the stimuli of both, or specify --match number to sort by the numbers in the names, or --match position to keep the file's order"
                                .formatted(
                                        list.sourceName(),
                                        String.join(
                                                ", ",
                                                list.names().stream().limit(3).toList()),
                                        otherName,
                                        missingKind));
            }
        }
        return new StimulusMatch(
                listIndices(source.count()),
                "Stimuli are matched by position, since at least one of the two lists has no names.");
    }

    /// Returns whether `names` differ only in a number, such as `img3`, `img1`, `img2`, and are not sorted by it.
    public static boolean isShuffledNumbering(List<String> names) {
        return names.size() > 2
                && (areNumbers(names)
                        || names.stream()
                                        .map(name -> normaliseFileName(name).replaceAll("\\d+", ""))
                                        .distinct()
                                        .count()
                                == 1)
                && sortByNumber(names)
                        .filter(order -> !order.equals(listIndices(names.size())))
                        .isPresent();
    }

    private static Optional<List<Integer>> findIndices(
            List<String> sourceNames, List<String> targetNames, UnaryOperator<String> keyFunction) {
        Map<String, Integer> indicesByKey = new HashMap<>();
        for (int index = 0; index < sourceNames.size(); index++) {
            indicesByKey.put(keyFunction.apply(sourceNames.get(index)), index);
        }
        List<Integer> indices = targetNames.stream()
                .map(name -> indicesByKey.getOrDefault(keyFunction.apply(name), -1))
                .filter(index -> index >= 0)
                .distinct()
                .toList();
        return indices.size() == sourceNames.size() && indices.size() == targetNames.size()
                ? Optional.of(indices)
                : Optional.empty();
    }

    private static UserFacingException createMismatchException(StimulusList source, StimulusList target) {
        for (StimulusList list : List.of(source, target)) {
            var keys = new HashSet<String>();
            for (String name : list.names()) {
                if (!keys.add(normaliseFileName(name))) {
                    return new UserFacingException(
                            "%s has two stimuli named '%s', so they cannot be matched by name. Include their directories in the names, or specify --match position"
                                    .formatted(list.sourceName(), name));
                }
            }
        }
        var sourceKeys = new HashSet<String>();
        source.names().forEach(name -> sourceKeys.add(normaliseFileName(name)));
        String missingName = target.names().stream()
                .filter(name -> !sourceKeys.contains(normaliseFileName(name)))
                .findFirst()
                .orElseThrow();
        return new UserFacingException(
                "%s has the stimulus '%s', and %s has none of that name. Correct the names, or specify --match position if both are in the same order"
                        .formatted(target.sourceName(), missingName, source.sourceName()));
    }

    private static String normalisePath(String name) {
        String path = Normalizer.normalize(name.strip(), Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .replace('\\', '/');
        return EXTENSION_PATTERN.matcher(path).replaceFirst("");
    }

    private static String normaliseFileName(String name) {
        String path = normalisePath(name);
        return normaliseNumber(path.substring(path.lastIndexOf('/') + 1));
    }

    /// Returns `7` for `007` and `7.0`, and any other text unchanged.
    private static String normaliseNumber(String text) {
        return NUMBER_PATTERN.matcher(text).matches()
                ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                : text;
    }

    private static String extractNumber(String name) {
        String fileName = normaliseFileName(name);
        Matcher matcher = LAST_INTEGER_PATTERN.matcher(fileName);
        return !NUMBER_PATTERN.matcher(fileName).matches() && matcher.find()
                ? normaliseNumber(matcher.group(1))
                : fileName;
    }

    private static boolean areNumbers(List<String> names) {
        return names.stream()
                .allMatch(
                        name -> NUMBER_PATTERN.matcher(normaliseFileName(name)).matches());
    }

    private static List<Integer> listIndices(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
