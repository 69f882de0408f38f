package capacitylab.ui.results;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.RunTable;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
/// Finds the rows that contain some words.

final class RowSearch {
    private static final List<Column> SEARCHED_COLUMNS = List.of(
            Columns.NAME,
            Columns.TAGS,
            Columns.NOTES,
            Columns.SOURCE,
            Columns.NETWORK,
            Columns.CONDITION,
            Columns.DATA,
            Columns.STATUS,
            Columns.RUN);

    /// The start of a date. Only such a word is compared with dates, because any digit would match most of them.
    private static final Pattern DATE_PATTERN = Pattern.compile("\\d{4}-[\\d-]*");

    private RowSearch() {}

    /// Returns whether `text` is a filter, or the start of one, and not words to search for.
    static boolean isFilterText(String text) {
        return StringUtils.containsAny(text, "=<>");
    }

    /// Returns the rows that contain every word of `text`, ignoring letter case.
    static List<RunTable.Row> searchRows(List<RunTable.Row> rows, String text) {
        Stream<RunTable.Row> matchingRows = rows.stream();
        for (String word : StringUtils.split(isFilterText(text) ? "" : text)) {
            List<Column> columns = DATE_PATTERN.matcher(word).matches()
                    ? Stream.concat(SEARCHED_COLUMNS.stream(), Stream.of(Columns.DATE))
                            .toList()
                    : SEARCHED_COLUMNS;
            matchingRows = matchingRows.filter(row -> containsWord(row, columns, word));
        }
        return matchingRows.toList();
    }

    private static boolean containsWord(RunTable.Row row, List<Column> columns, String word) {
        for (Column column : columns) {
            String title = row.getCell(column).title();
            if (column.equals(Columns.RUN) ? title.startsWith(word) : Strings.CI.contains(title, word)) {
                return true;
            }
        }
        return false;
    }
}
