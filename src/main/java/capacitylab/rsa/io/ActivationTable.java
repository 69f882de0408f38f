package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.io.csv.DelimitedTextFile;
import capacitylab.rsa.StimulusMatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.FilenameUtils;

/// Reads text tables and worksheets that have a row for each stimulus and a column for each unit.
final class ActivationTable {
    private static final String NAMES_KEY = "stimuli";
    private static final String VALUES_KEY = "values";

    private ActivationTable() {}

    /// Returns one struct for each table of `file`, with its reduced activations and its columns of names and labels.
    static Map<String, ArrayFileValue> readTables(Path file, ActivationReducer reducer) throws IOException {
        var tables = new LinkedHashMap<String, ArrayFileValue>();
        for (DelimitedTextFile sheet : DelimitedTextFile.readAllTables(file)) {
            CellGrid grid = CellGrid.extractFromSheet(sheet);
            if (!grid.rows().isEmpty()) {
                Map<String, ArrayFileValue> fields = readFields(grid, reducer);
                if (fields.get(VALUES_KEY) instanceof ArrayFileValue.ReducedArray array
                        && array.kind().isActivations()) {
                    requireOneHeaderRow(sheet, grid);
                }
                tables.put(
                        sheet.name().isEmpty() ? FilenameUtils.getBaseName(file.toString()) : sheet.name(),
                        new ArrayFileValue.StructArray(fields));
            }
        }
        return tables;
    }

    /// Rejects a second header row, since only one is searched for the headings of columns that are not units.
    private static void requireOneHeaderRow(DelimitedTextFile sheet, CellGrid grid) {
        int firstRowNumber = grid.rows().getFirst().number();
        sheet.rows().stream()
                .filter(row -> row.number() == firstRowNumber - 1 && row.cells().size() >= grid.columnCount())
                .findFirst()
                .ifPresent(row -> {
                    throw new UserFacingException(
                            "rows %d and %d are both headers. Remove one".formatted(row.number(), firstRowNumber));
                });
    }

    private static Map<String, ArrayFileValue> readFields(CellGrid grid, ActivationReducer reducer) throws IOException {
        int stimulusCount = reducer.stimulusCount();
        int firstRow = grid.hasTextHeader() || hasNumericHeader(grid, stimulusCount) ? 1 : 0;
        int rowCount = grid.getRowCount() - firstRow;
        var fields = new LinkedHashMap<String, ArrayFileValue>();
        var unitColumns = new ArrayList<Integer>();
        for (int column = 0; column < grid.columnCount(); column++) {
            Optional<String> key = findLabelKey(grid, firstRow, column);
            if (key.isPresent()) {
                fields.putIfAbsent(
                        key.get(), ArrayFileValue.CellArray.ofStrings(grid.listColumn(column, firstRow).stream()));
            } else {
                unitColumns.add(column);
            }
        }
        List<Integer> dimensions = List.of(rowCount, unitColumns.size());
        if (rowCount != stimulusCount) {
            // A table of RDMs has a row for each pair, a column for each pair, or one triangle.
            boolean mayContainRdms = reducer.detectsRdms()
                    && (rowCount >= stimulusCount * (stimulusCount - 1) / 2
                            || unitColumns.size() == stimulusCount * (stimulusCount - 1) / 2
                            || (Math.abs(rowCount - stimulusCount) <= 1
                                    && Math.abs(unitColumns.size() - stimulusCount) <= 1));
            fields.put(
                    VALUES_KEY,
                    new ArrayFileValue.ReducedArray(
                            dimensions,
                            mayContainRdms ? ActivationReducer.Kind.RDMS : ActivationReducer.Kind.UNRELATED,
                            Optional.empty(),
                            ""));
        } else if (reducer.detectsRdms() && hasRdmHeadings(grid, firstRow, unitColumns)) {
            fields.put(
                    VALUES_KEY,
                    new ArrayFileValue.ReducedArray(dimensions, ActivationReducer.Kind.RDMS, Optional.empty(), ""));
        } else {
            reducer.reduceArray(new StoredArray(dimensions, true, true, (firstIndex, target) -> {
                        for (int i = 0; i < target.length; i++) {
                            target[i] = (float) grid.parseCell(
                                    firstRow + (int) ((firstIndex + i) / unitColumns.size()),
                                    unitColumns.get((int) ((firstIndex + i) % unitColumns.size())));
                        }
                    }))
                    .ifPresent(array -> fields.put(VALUES_KEY, array));
        }
        return fields;
    }

    /// Returns whether the table is a triangle, or its columns are named as its rows are. Neither need be symmetric
    /// as it is stored.
    private static boolean hasRdmHeadings(CellGrid grid, int firstRow, List<Integer> unitColumns) {
        List<String> rowNames = grid.listColumn(0, firstRow);
        return unitColumns.size() == rowNames.size() - 1
                ? unitColumns.stream()
                        .anyMatch(column -> grid.listColumn(column, firstRow).contains(""))
                : firstRow == 1
                        && !StimulusMatch.areConsecutiveIntegers(rowNames)
                        && StimulusMatch.findByName(grid.listRow(0, 1), rowNames)
                                .isPresent();
    }

    /// Returns whether the first row numbers the columns, as pandas does by default.
    private static boolean hasNumericHeader(CellGrid grid, int stimulusCount) {
        List<String> cells = grid.listRow(0, 0);
        return StimulusMatch.areConsecutiveIntegers(cells.stream()
                        .dropWhile(cell -> !CellGrid.isNumber(cell))
                        .toList())
                || (grid.getRowCount() == stimulusCount + 1 && cells.getFirst().isEmpty());
    }

    /// Returns the key under which `column` is stored if it contains names, labels or an index, and empty if it is
    /// a unit.
    private static Optional<String> findLabelKey(CellGrid grid, int firstRow, int column) {
        String heading = firstRow == 0 ? "" : grid.getCell(0, column);
        if (NameListFinder.isListName(heading) || heading.matches("(?i)index|class|category|prediction|unnamed: 0")) {
            return Optional.of(heading);
        }
        if (IntStream.range(firstRow, grid.getRowCount()).allMatch(row -> CellGrid.isText(grid.getCell(row, column)))) {
            return Optional.of(heading.isEmpty() ? NAMES_KEY : heading);
        }
        boolean isIndex = column == 0
                && ((firstRow == 1 && heading.isEmpty())
                        || StimulusMatch.areConsecutiveIntegers(grid.listColumn(0, firstRow)));
        return isIndex ? Optional.of(NAMES_KEY) : Optional.empty();
    }
}
