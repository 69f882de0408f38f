package capacitylab.ui.results;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.format.TextFormats;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunResult;
import capacitylab.ui.state.RunRow;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// Formats runs, cells and filters for the Results view.
final class RunTexts {
    private static final int MAX_LISTED_VALUE_COUNT = 8;

    /// One line of a selection's description.
    record Detail(String label, String text) {}

    private RunTexts() {}

    /// Returns `cell` on one line, with a metric rounded.
    static String formatCell(Column column, Cell cell) {
        if (cell.isEmpty() || column.getRole() != Column.Role.METRIC) {
            return cell.title().replace('\n', ' ');
        }
        if (column.getScale() == Column.Scale.FRACTION) {
            return TextFormats.formatPercent(cell.rank());
        }
        return column.equals(Columns.PARAMETERS)
                ? TextFormats.formatCount((long) cell.rank())
                : TextFormats.formatFixed(cell.rank(), column.equals(Columns.SECONDS) ? 1 : 3);
    }

    /// Returns the label of the column of `filter`, its operator and its values.
    static String describeFilter(RunFilter filter) {
        return filter.column().getLabel() + " " + formatOperator(filter.operator()) + " "
                + StringUtils.abbreviate(String.join(", ", filter.values()), 40);
    }

    static String formatOperator(RunFilter.Operator operator) {
        return switch (operator) {
            case NOT_EQUAL -> "≠";
            case AT_MOST -> "≤";
            case AT_LEAST -> "≥";
            case EQUAL, LESS, GREATER -> operator.getSymbol();
        };
    }

    /// Returns the user's name for the run of `row`, or else its source and its main settings.
    static String createTitle(RunTable.Row row) {
        RunResult run = row.getRun().getSummary();
        return row.getAnnotation().name().isEmpty()
                ? row.getRun().getSourceName() + ": " + RunRow.describeRun(run) + ", seed "
                        + run.getSettings().getSeed()
                : row.getAnnotation().name();
    }

    /// Returns every value of one row or, for several rows, the values of the settings that differ.
    static List<Detail> listDetails(List<RunTable.Row> rows) {
        if (rows.size() != 1) {
            return RunTable.findVaryingSettings(rows).stream()
                    .map(column -> new Detail(column.getLabel(), describeValues(rows, column)))
                    .toList();
        }
        RunTable.Row row = rows.getFirst();
        return Stream.concat(
                        row.getRun().getSummary().record().outcome().flatMap(RunOutcome::failure).stream()
                                .map(failure -> new Detail("Failure", failure)),
                        ColumnSelectionModel.AVAILABLE_COLUMNS.stream()
                                .filter(column -> !List.of(Columns.NAME, Columns.TAGS, Columns.NOTES)
                                        .contains(column))
                                .map(column -> new Detail(column.getLabel(), formatCell(column, row.getCell(column)))))
                .filter(detail -> !detail.text.isEmpty())
                .toList();
    }

    private static String describeValues(List<RunTable.Row> rows, Column column) {
        List<Cell> cells = RunTable.listValues(rows, column);
        return cells.stream().limit(MAX_LISTED_VALUE_COUNT).map(Cell::title).collect(Collectors.joining("; "))
                + (cells.size() > MAX_LISTED_VALUE_COUNT
                        ? "; and " + TextFormats.formatCount(cells.size() - MAX_LISTED_VALUE_COUNT) + " more"
                        : "");
    }
}
