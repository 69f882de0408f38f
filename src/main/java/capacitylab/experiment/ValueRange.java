package capacitylab.experiment;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Equally spaced numbers, written as `0 to 1 by 0.1`, or as `1 to 5` if `step` is 1. The arithmetic is decimal, so
/// each value equals the one that a user would type, and gives the same run ID.
///
/// @param to inclusive, if it is a whole number of steps from `from`
public record ValueRange(BigDecimal from, BigDecimal to, BigDecimal step) {
    private static final String NUMBER = "(-?(?:\\d{1,19}\\.?\\d{0,19}|\\.\\d{1,19})(?:[eE]-?\\d{1,2})?)";
    private static final Pattern NUMBER_PATTERN = Pattern.compile(NUMBER);
    private static final Pattern KEYWORD_PATTERN = Pattern.compile("\\bto\\b");
    private static final Pattern RANGE_PATTERN =
            Pattern.compile(NUMBER + "\\s+to\\s+" + NUMBER + "(?:\\s+by\\s+" + NUMBER + ")?");

    /// Creates a range of 1 to [Experiment#MAX_RUN_COUNT] values.
    ///
    /// @throws UserFacingException if `step` is not positive, `to` is less than `from`, or there are too many
    ///     values
    public ValueRange {
        if (step.signum() <= 0) {
            throw new UserFacingException("The step of a range must be greater than 0, but is " + formatNumber(step));
        }
        if (to.compareTo(from) < 0) {
            throw new UserFacingException("A range must ascend, but runs from %s to %s. Swap the two numbers"
                    .formatted(formatNumber(from), formatNumber(to)));
        }
        if (to.subtract(from).compareTo(step.multiply(BigDecimal.valueOf(Experiment.MAX_RUN_COUNT))) >= 0) {
            throw new UserFacingException("A range may have %s values at most. Use a larger step"
                    .formatted(TextFormats.formatCount(Experiment.MAX_RUN_COUNT)));
        }
    }

    /// Returns the values of the range `term`, or `term` itself if it lacks the word "to".
    ///
    /// @throws UserFacingException if `term` has that word but is not a valid range
    public static List<String> expandTerm(String term) {
        if (!KEYWORD_PATTERN.matcher(term).find()) {
            return List.of(term);
        }
        Matcher matcher = RANGE_PATTERN.matcher(term.strip());
        if (!matcher.matches()) {
            throw new UserFacingException("A range needs numbers, as in 0 to 1 by 0.25, but is '" + term.strip() + "'");
        }
        return new ValueRange(
                        new BigDecimal(matcher.group(1)),
                        new BigDecimal(matcher.group(2)),
                        new BigDecimal(Objects.requireNonNullElse(matcher.group(3), "1")))
                .listValues();
    }

    /// Returns the range whose values are exactly `values`, or empty unless they are two or more ascending and
    /// equally spaced numbers.
    public static Optional<ValueRange> findRange(List<String> values) {
        if (values.size() < 2
                || values.size() > Experiment.MAX_RUN_COUNT
                || !values.stream().allMatch(NUMBER_PATTERN.asMatchPredicate())) {
            return Optional.empty();
        }
        List<BigDecimal> numbers = values.stream().map(BigDecimal::new).toList();
        BigDecimal step = numbers.get(1).subtract(numbers.getFirst());
        for (int index = 1; index < numbers.size(); index++) {
            if (step.signum() <= 0 || numbers.get(index - 1).add(step).compareTo(numbers.get(index)) != 0) {
                return Optional.empty();
            }
        }
        return Optional.of(new ValueRange(numbers.getFirst(), numbers.getLast(), step));
    }

    /// Returns the text of a range from the texts of its numbers, which need not be valid. A `step` of 1 is omitted.
    public static String formatRange(String from, String to, String step) {
        return from + " to " + to + (step.equals("1") ? "" : " by " + step);
    }

    /// Returns `number` without an exponent and without trailing zeros.
    public static String formatNumber(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    /// Returns the text that [#expandTerm] reads.
    @Override
    public String toString() {
        return formatRange(formatNumber(from), formatNumber(to), formatNumber(step));
    }

    private List<String> listValues() {
        return Stream.iterate(from, value -> value.compareTo(to) <= 0, step::add)
                .map(ValueRange::formatNumber)
                .toList();
    }
}
