package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.Assignment;
import capacitylab.format.DecimalParser;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A test of one column, written as `sigma=0,0.5`, `condition!=natural` or `test_accuracy>=0.4`.
///
/// @param values the alternatives of `=` and `!=`, or the one bound of another operator
public record RunFilter(Column column, Operator operator, List<String> values) {
    private static final Pattern FILTER_PATTERN = Pattern.compile("([^!<>=]+)(!=|<=|>=|==?|<|>)(.*)", Pattern.DOTALL);

    /// A comparison between a cell and a filter's values.
    public enum Operator {
        EQUAL("="),
        NOT_EQUAL("!="),
        LESS("<"),
        AT_MOST("<="),
        GREATER(">"),
        AT_LEAST(">=");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        public String getSymbol() {
            return symbol;
        }
    }

    /// Checks that a numeric column is compared with numbers, and that only a numeric column has a bound.
    @JsonCreator(mode = JsonCreator.Mode.DISABLED)
    public RunFilter {
        values = List.copyOf(values);
        boolean isBound = operator != Operator.EQUAL && operator != Operator.NOT_EQUAL;
        if (isBound && (!column.isNumeric() || values.size() != 1)) {
            throw new UserFacingException(
                    operator.symbol + " compares a numeric column with one number, but the filter is " + column
                            + operator.symbol + String.join(",", values));
        }
        if (column.isNumeric()) {
            values.forEach(value -> DecimalParser.parse(column.getKey(), value));
        }
    }

    /// Parses `KEY=VALUE[,VALUE…]`, or the same with another operator.
    ///
    /// @throws UserFacingException if `text` has another form, or names no column
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static RunFilter parse(String text) {
        Matcher matcher = FILTER_PATTERN.matcher(text);
        if (!matcher.matches()) {
            throw new UserFacingException(
                    "A filter must have the form KEY=VALUE, as in sigma=0.5 or test_accuracy>0.4, but is '" + text
                            + "'");
        }
        String symbol = matcher.group(2).replace("==", "=");
        Column column = Columns.getByKey(matcher.group(1).strip());
        if (column.isNumeric()) {
            column.findSetting().ifPresent(setting -> Assignment.parse(setting, matcher.group(3)));
        }
        return new RunFilter(
                column,
                Stream.of(Operator.values())
                        .filter(operator -> operator.symbol.equals(symbol))
                        .findFirst()
                        .orElseThrow(),
                Stream.of(matcher.group(3).split("(?<!\\\\),", -1))
                        .map(value -> value.strip().replace("\\,", ","))
                        .toList());
    }

    /// Returns the rows that pass every one of `filters`. Filters of columns within a run are ignored.
    public static List<RunTable.Row> selectRows(List<RunTable.Row> rows, List<RunFilter> filters) {
        Stream<RunTable.Row> selectedRows = rows.stream();
        for (RunFilter filter : filters) {
            if (filter.column.getRole() != Column.Role.WITHIN_RUN) {
                selectedRows = selectedRows.filter(filter.createRowPredicate());
            }
        }
        return selectedRows.toList();
    }

    /// Returns whether `cell` passes. Text is compared without letter case, hyphens, underscores and spaces.
    public boolean acceptsCell(Cell cell) {
        return switch (operator) {
            case EQUAL -> matchesValue(cell);
            case NOT_EQUAL -> !matchesValue(cell);
            case LESS -> cell.rank() < parseNumber(values.getFirst());
            case AT_MOST -> cell.rank() <= parseNumber(values.getFirst());
            case GREATER -> cell.rank() > parseNumber(values.getFirst());
            case AT_LEAST -> cell.rank() >= parseNumber(values.getFirst());
        };
    }

    /// Returns the text that [#parse] reads. A comma within a value has a backslash before it.
    @JsonValue
    @Override
    public String toString() {
        return column
                + operator.symbol
                + String.join(
                        column.isNumeric() ? ", " : ",",
                        values.stream()
                                .map(value -> column.isNumeric()
                                        ? String.valueOf(parseNumber(value))
                                        : value.replace(",", "\\,"))
                                .toList());
    }

    /// A run has several tags and sources, and passes `=` if any of them matches.
    private Predicate<RunTable.Row> createRowPredicate() {
        if (column.equals(Columns.TAGS) || column.equals(Columns.SOURCE)) {
            return row -> (column.equals(Columns.TAGS) ? row.getAnnotation().tags() : row.listSourceNames())
                            .stream().map(Cell::ofText).anyMatch(this::matchesValue)
                    == (operator == Operator.EQUAL);
        }
        Map<Cell, Boolean> results = new ConcurrentHashMap<>();
        return row -> results.computeIfAbsent(row.getCell(column), this::acceptsCell);
    }

    private boolean matchesValue(Cell cell) {
        return values.stream()
                .anyMatch(value -> column.isNumeric()
                        ? cell.rank() == parseNumber(value)
                        : Stream.of(cell.text(), cell.title())
                                .anyMatch(text -> normaliseValue(text).equals(normaliseValue(value))));
    }

    /// Keeps a leading minus sign, which distinguishes seeds.
    private static String normaliseValue(String text) {
        return (text.startsWith("-") ? "-" : "") + Columns.normaliseText(text);
    }

    private double parseNumber(String value) {
        return DecimalParser.parse(column.getKey(), value);
    }
}
