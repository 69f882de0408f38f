package capacitylab.ui.results;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.RunTable;
import java.util.Comparator;
import java.util.List;

/// Sorts the table's rows. It caches the last order, so that a change of filter does not sort them again. This class is
/// thread-safe.
final class RowSorter {
    /// One level of the table's order.
    record SortKey(Column column, boolean isAscending) {}

    private List<RunTable.Row> lastRows = List.of();
    private List<SortKey> lastKeys = List.of();
    private List<RunTable.Row> sortedRows = List.of();

    /// Returns `rows` in the order of `keys`, and then newest first. Empty cells are last in either direction.
    synchronized List<RunTable.Row> sortRows(List<RunTable.Row> rows, List<SortKey> keys) {
        if (!rows.equals(lastRows) || !keys.equals(lastKeys)) {
            sortedRows = rows.stream().sorted(createComparator(keys)).toList();
            lastRows = rows;
            lastKeys = keys;
        }
        return sortedRows;
    }

    private static Comparator<RunTable.Row> createComparator(List<SortKey> keys) {
        Comparator<RunTable.Row> order = (_, _) -> 0;
        for (SortKey key : keys) {
            Comparator<Cell> cellOrder = key.isAscending ? Comparator.naturalOrder() : Comparator.reverseOrder();
            order = order.thenComparing(
                    row -> row.getCell(key.column),
                    Comparator.comparing(Cell::isEmpty).thenComparing(cellOrder));
        }
        return order.thenComparing(row -> row.getRun().readModifiedTime(), Comparator.reverseOrder());
    }
}
