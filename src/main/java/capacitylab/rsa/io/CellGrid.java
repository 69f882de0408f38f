package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.DecimalParser;
import capacitylab.io.csv.DelimitedTextFile;
import capacitylab.rsa.StimulusMatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/// The cells of a table, without any titles above it, remarks below it or empty columns.
///
/// @param hasTextHeader true if the first row contains no number, and so must be a header
record CellGrid(List<DelimitedTextFile.Row> rows, int columnCount, boolean hasTextHeader) {
    private static final Set<String> MISSING_VALUES =
            Set.of("", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "none", "null", "inf", "-inf", "-", "–", "—");

    /// Returns the table in `sheet`, which has no rows if `sheet` has no numbers.
    static CellGrid extractFromSheet(DelimitedTextFile sheet) {
        List<DelimitedTextFile.Row> allRows =
                sheet.rows().stream().map(CellGrid::splitAtSpaces).toList();
        int[] numericRows = IntStream.range(0, allRows.size())
                .filter(index -> allRows.get(index).cells().stream().anyMatch(CellGrid::isNumber))
                .toArray();
        if (numericRows.length == 0) {
            return new CellGrid(List.of(), 0, false);
        }
        int startRow = numericRows[0];
        int endRow = numericRows[numericRows.length - 1] + 1;
        int usedColumnCount = countUsedColumns(allRows.subList(startRow, endRow));
        // A triangular matrix without its diagonal has one row that contains only a name, or only missing
        // values.
        if (startRow > 0 && isEmptyMatrixRow(allRows.get(startRow - 1), allRows.get(startRow))) {
            startRow--;
        }
        if (endRow < allRows.size() && isEmptyMatrixRow(allRows.get(endRow), allRows.get(endRow - 1))) {
            endRow++;
        }
        boolean hasTextHeader = startRow > 0 && isHeader(allRows.get(startRow - 1), usedColumnCount);
        List<DelimitedTextFile.Row> rows =
                removeEmptyColumns(allRows.subList(hasTextHeader ? startRow - 1 : startRow, endRow));
        return new CellGrid(rows, countUsedColumns(rows), hasTextHeader).moveTrailingLabelsFirst();
    }

    /// Returns this grid with its last column moved to the front, if that column contains the row labels and has
    /// no heading.
    private CellGrid moveTrailingLabelsFirst() {
        if (!hasTextHeader || columnCount < 2 || !getCell(0, columnCount - 1).isEmpty()) {
            return this;
        }
        List<String> firstColumnCells = listColumn(0, 1);
        List<String> lastColumnCells = listColumn(columnCount - 1, 1);
        boolean hasTrailingLabels = lastColumnCells.stream().allMatch(CellGrid::isText)
                || (StimulusMatch.areConsecutiveIntegers(lastColumnCells)
                        && !StimulusMatch.areConsecutiveIntegers(firstColumnCells));
        if (!hasTrailingLabels || firstColumnCells.stream().allMatch(CellGrid::isText)) {
            return this;
        }
        List<DelimitedTextFile.Row> rotatedRows = IntStream.range(0, rows.size())
                .mapToObj(index -> {
                    var cells = new ArrayList<>(listRow(index, 0));
                    Collections.rotate(cells, 1);
                    return new DelimitedTextFile.Row(rows.get(index).number(), cells);
                })
                .toList();
        return new CellGrid(rotatedRows, columnCount, true);
    }

    static boolean isNumber(String cell) {
        return DecimalParser.tryParse(cell).isPresent();
    }

    /// Returns whether `cell` is neither a number nor a missing value.
    static boolean isText(String cell) {
        return !isNumber(cell) && !MISSING_VALUES.contains(cell.toLowerCase(Locale.ROOT));
    }

    int getRowCount() {
        return rows.size();
    }

    String getCell(int row, int column) {
        return rows.get(row).getCell(column);
    }

    /// Returns the number in a cell, or NaN for a missing value.
    ///
    /// @throws UserFacingException if the cell contains text
    double parseCell(int row, int column) {
        String cell = getCell(row, column);
        return DecimalParser.tryParse(cell).orElseGet(() -> {
            if (isText(cell)) {
                throw new UserFacingException("the cell in row %d, column %d is '%s', which is not a number"
                        .formatted(rows.get(row).number(), column + 1, StringUtils.abbreviate(cell, 40)));
            }
            return Double.NaN;
        });
    }

    List<String> listRow(int row, int firstColumn) {
        return IntStream.range(firstColumn, columnCount)
                .mapToObj(column -> getCell(row, column))
                .toList();
    }

    List<String> listColumn(int column, int firstRow) {
        return rows.stream().skip(firstRow).map(row -> row.getCell(column)).toList();
    }

    /// Returns whether `row`, which has no number, is the empty row of a triangular matrix. That requires
    /// `adjacentRow` to have exactly one number, which is not a zero on the diagonal.
    private static boolean isEmptyMatrixRow(DelimitedTextFile.Row row, DelimitedTextFile.Row adjacentRow) {
        long textCount = row.cells().stream().filter(CellGrid::isText).count();
        boolean hasName = isText(adjacentRow.getCell(0));
        List<String> numbers =
                adjacentRow.cells().stream().filter(CellGrid::isNumber).toList();
        return numbers.size() == 1
                && DecimalParser.tryParse(numbers.getFirst()).orElseThrow() != 0
                && Math.abs(row.number() - adjacentRow.number()) == 1
                && adjacentRow.cells().stream().filter(CellGrid::isText).count() == textCount
                && (hasName ? isText(row.getCell(0)) && textCount == 1 : textCount == 0);
    }

    /// Returns whether `row` is a header rather than a title. A header may omit its corner cell and one name,
    /// whereas a title has a single cell.
    private static boolean isHeader(DelimitedTextFile.Row row, int usedColumnCount) {
        long nonEmptyCount =
                row.cells().stream().filter(cell -> !cell.isEmpty()).count();
        return usedColumnCount <= 2
                ? nonEmptyCount == usedColumnCount
                        || (nonEmptyCount == 1
                                && row.getCell(0).isEmpty()
                                && row.cells().size() == 2)
                : nonEmptyCount >= Math.max(2, usedColumnCount - 2)
                        || (nonEmptyCount == 1 && row.cells().size() == usedColumnCount);
    }

    /// Splits a whitespace-separated row and removes the `#` before a header. This is the default format of
    /// `numpy.savetxt`.
    private static DelimitedTextFile.Row splitAtSpaces(DelimitedTextFile.Row row) {
        if (row.getCell(0).startsWith("# ") && row.cells().size() > 1) {
            List<String> cells = new ArrayList<>(row.cells());
            cells.set(0, row.getCell(0).substring(2).strip());
            return new DelimitedTextFile.Row(row.number(), cells);
        }
        List<String> tokens = List.of(StringUtils.split(row.getCell(0)));
        if (row.cells().size() == 1 && tokens.size() > 1 && tokens.getFirst().equals("#")) {
            List<String> names = tokens.subList(1, tokens.size());
            return names.stream().noneMatch(CellGrid::isNumber) ? new DelimitedTextFile.Row(row.number(), names) : row;
        }
        return row.cells().size() == 1 && tokens.stream().noneMatch(CellGrid::isText)
                ? new DelimitedTextFile.Row(row.number(), tokens)
                : row;
    }

    private static int countUsedColumns(List<DelimitedTextFile.Row> rows) {
        return findUsedColumns(rows).cardinality();
    }

    private static BitSet findUsedColumns(List<DelimitedTextFile.Row> rows) {
        var usedColumns = new BitSet();
        rows.forEach(row -> IntStream.range(0, row.cells().size())
                .filter(column -> !row.getCell(column).isEmpty())
                .forEach(usedColumns::set));
        return usedColumns;
    }

    private static List<DelimitedTextFile.Row> removeEmptyColumns(List<DelimitedTextFile.Row> rows) {
        BitSet usedColumns = findUsedColumns(rows);
        return usedColumns.cardinality() == usedColumns.length()
                ? rows
                : rows.stream()
                        .map(row -> new DelimitedTextFile.Row(
                                row.number(),
                                usedColumns.stream()
                                        .filter(column -> column < row.cells().size())
                                        .mapToObj(row::getCell)
                                        .toList()))
                        .toList();
    }
}
