package capacitylab.network;

import capacitylab.error.InvalidValueException;
import capacitylab.format.Ranges;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A set of a network's layers, written as `all`, `3`, `1+3` or `1-5`. A plus sign joins layers because a comma
/// separates the values of a sweep.
///
/// @param numbers one-based, sorted and distinct; empty for all layers
public record LayerSelection(List<Integer> numbers) {
    public static final LayerSelection ALL = new LayerSelection(List.of());

    private static final String NAME = "noiseLayers";
    private static final Pattern RANGE_PATTERN = Pattern.compile("(\\d{1,9})(?:\\s*[-–]\\s*(\\d{1,9}))?");

    @JsonCreator(mode = JsonCreator.Mode.DISABLED)
    public LayerSelection {
        numbers.forEach(LayerSelection::requireValidNumber);
        numbers = numbers.stream().distinct().sorted().toList();
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static LayerSelection of(int number) {
        return new LayerSelection(List.of(number));
    }

    /// Parses `all`, or layer numbers and ranges that plus signs separate.
    ///
    /// @throws UserFacingException if `text` is neither, or a number is out of range
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static LayerSelection parse(String text) {
        return text.strip().equalsIgnoreCase("all")
                ? ALL
                : new LayerSelection(Stream.of(text.split("\\+", -1))
                        .flatMap(term -> parseRange(term.strip(), text).boxed())
                        .distinct()
                        .toList());
    }

    /// Returns whether the layer at the zero-based `layerIndex` is selected.
    public boolean includesLayer(int layerIndex) {
        return numbers.isEmpty() || numbers.contains(layerIndex + 1);
    }

    @JsonValue
    @Override
    public String toString() {
        return numbers.isEmpty() ? "all" : numbers.stream().map(String::valueOf).collect(Collectors.joining("+"));
    }

    private static IntStream parseRange(String term, String text) {
        Matcher matcher = RANGE_PATTERN.matcher(term);
        if (matcher.matches()) {
            int first = Integer.parseInt(matcher.group(1));
            int last = matcher.group(2) == null ? first : Integer.parseInt(matcher.group(2));
            requireValidNumber(last);
            if (first <= last) {
                return IntStream.rangeClosed(first, last);
            }
        }
        throw new InvalidValueException(
                NAME, "must be all, or layer numbers such as 3, 1+3 or 1-5, but is '" + text + "'");
    }

    private static void requireValidNumber(int number) {
        Ranges.requireRange("a layer number in " + NAME, number, 1, NetworkDefinition.MAX_LAYER_COUNT);
    }
}
