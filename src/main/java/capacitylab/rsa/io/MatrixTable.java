package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.StimulusMatch;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A table that contains one matrix: a full square, or one triangle with or without its diagonal.
final class MatrixTable {
    private final int rowCount;
    private final int columnCount;
    private final Rdm.CellFunction cells;
    private final List<String> rowNames;
    private final List<String> columnNames;
    private final String label;

    /// Creates a table of `rowCount` × `columnCount` values.
    ///
    /// @param rowNames empty if the rows have no names
    /// @param columnNames empty if the columns have no names
    /// @param label as in [RawRdm#label]
    MatrixTable(
            int rowCount,
            int columnCount,
            Rdm.CellFunction cells,
            List<String> rowNames,
            List<String> columnNames,
            String label) {
        this.rowCount = rowCount;
        this.columnCount = columnCount;
        this.cells = cells;
        this.rowNames = rowNames;
        this.columnNames = columnNames;
        this.label = label;
    }

    /// Returns the matrix, or empty if the table is not a single matrix.
    ///
    /// @throws UserFacingException if the row names and the column names match only partly
    Optional<RdmStack> readMatrix(ReadOptions.Context context) {
        boolean hasBothNames = !rowNames.isEmpty() && !columnNames.isEmpty();
        if (rowCount == columnCount && hasBothNames) {
            Optional<List<Integer>> order = StimulusMatch.findByName(columnNames, rowNames);
            if (order.isPresent()) {
                List<Integer> columns = order.get();
                boolean hasOrder =
                        columns.equals(IntStream.range(0, rowCount).boxed().toList());
                return createStack(
                        new RawRdm(
                                rowCount,
                                (row, column) -> cells.getValue(row, columns.get(column)),
                                rowNames,
                                hasOrder,
                                label),
                        "It is one matrix, with names along its rows and columns.");
            }
        }
        boolean isOneAxisNumbered =
                StimulusMatch.areConsecutiveIntegers(rowNames) != StimulusMatch.areConsecutiveIntegers(columnNames);
        if (hasBothNames
                && !isOneAxisNumbered
                && rowNames.stream().filter(Set.copyOf(columnNames)::contains).count() * 2
                        > Math.max(rowCount, columnCount)
                && (rowCount == columnCount || !StimulusMatch.areConsecutiveIntegers(rowNames) || hasMissingCorner())) {
            return readOffsetTriangle();
        }
        if (rowCount != columnCount || rowCount < Rdm.MIN_STIMULUS_COUNT - 1) {
            return readTriangleWithEmptyLine();
        }
        if (hasBothNames && !isOneAxisNumbered && !StimulusMatch.areConsecutiveIntegers(rowNames)) {
            if (!RawRdm.isSymmetricOrTriangular(rowCount, cells)) {
                return Optional.empty();
            }
            throw new UserFacingException(
                    "its rows and its columns do not have the same names: the first are '%s' and '%s'"
                            .formatted(rowNames.getFirst(), columnNames.getFirst()));
        }
        return readSquareOrTriangle(context);
    }

    /// Reads a triangle whose row and column names are offset by one. R, for example, prints the rows b to e and
    /// the columns a to d.
    private Optional<RdmStack> readOffsetTriangle() {
        boolean startsWithColumn = !rowNames.contains(columnNames.getFirst());
        List<String> names = Stream.concat(
                        (startsWithColumn ? columnNames : rowNames).stream(),
                        (startsWithColumn ? rowNames : columnNames).stream())
                .distinct()
                .toList();
        int[] rows = names.stream().mapToInt(rowNames::indexOf).toArray();
        int[] columns = names.stream().mapToInt(columnNames::indexOf).toArray();
        Rdm.CellFunction paddedCells = (row, column) ->
                rows[row] < 0 || columns[column] < 0 ? Double.NaN : cells.getValue(rows[row], columns[column]);
        if (RawRdm.hasUpperValues(names.size(), paddedCells)
                && RawRdm.hasUpperValues(names.size(), RawRdm.transpose(paddedCells))) {
            throw new UserFacingException(
                    "its rows and columns name the same stimuli, but it is not square, since '%s' names only a row or only a column. Remove any totals or remarks, or correct that name"
                            .formatted(names.stream()
                                    .filter(name -> !rowNames.contains(name) || !columnNames.contains(name))
                                    .findFirst()
                                    .orElse(names.getLast())));
        }
        return createStack(
                new RawRdm(names.size(), paddedCells, names, true, label),
                "It is one triangle, with names along its rows and columns.");
    }

    /// Reads a triangle without its diagonal, in which one row or column contains only a name.
    private Optional<RdmStack> readTriangleWithEmptyLine() {
        int stimulusCount = Math.max(rowCount, columnCount);
        if (Math.abs(rowCount - columnCount) != 1 || stimulusCount < Rdm.MIN_STIMULUS_COUNT) {
            return Optional.empty();
        }
        for (int offset : List.of(0, 1)) {
            int rowOffset = rowCount < stimulusCount ? offset : 0;
            int columnOffset = columnCount < stimulusCount ? offset : 0;
            Rdm.CellFunction paddedCells = shiftCells(cells, rowOffset, columnOffset);
            if (isEmptyFromDiagonal(stimulusCount, paddedCells, 0)
                    || isEmptyFromDiagonal(stimulusCount, RawRdm.transpose(paddedCells), 0)) {
                return createStack(
                        new RawRdm(
                                stimulusCount,
                                paddedCells,
                                rowCount == stimulusCount ? rowNames : columnNames,
                                true,
                                label),
                        "It is one triangle, without its diagonal.");
            }
        }
        return Optional.empty();
    }

    private Optional<RdmStack> readSquareOrTriangle(ReadOptions.Context context) {
        int stimulusCount = rowCount;
        List<String> names =
                rowNames.isEmpty() || (StimulusMatch.areConsecutiveIntegers(rowNames) && !columnNames.isEmpty())
                        ? columnNames
                        : rowNames;
        boolean isLeftJustified = IntStream.range(0, stimulusCount)
                .allMatch(row -> IntStream.range(0, stimulusCount)
                        .allMatch(column ->
                                Double.isNaN(cells.getValue(row, column)) == (row + column >= stimulusCount)));
        Rdm.CellFunction alignedCells = isLeftJustified
                ? (row, column) -> column < row ? Double.NaN : cells.getValue(row, column - row)
                : cells;
        boolean isLower = isEmptyFromDiagonal(stimulusCount, alignedCells, 1);
        boolean isTriangle = isLower || isEmptyFromDiagonal(stimulusCount, RawRdm.transpose(alignedCells), 1);
        if (!isTriangle || hasDiagonal(stimulusCount, alignedCells, context)) {
            return createStack(
                    new RawRdm(stimulusCount, alignedCells, names, true, label),
                    isTriangle ? "It is one triangle, with its diagonal." : "It is one square matrix.");
        }
        if (!names.isEmpty()
                && !StimulusMatch.areConsecutiveIntegers(names)
                && context.options().matching() != ReadOptions.MatchingMode.POSITION) {
            throw new UserFacingException(
                    "it is a triangle of %d stimuli without its diagonal, but has %d names. Name both its rows and its columns, or specify --match position"
                            .formatted(stimulusCount + 1, stimulusCount));
        }
        return createStack(
                new RawRdm(
                        stimulusCount + 1,
                        shiftCells(alignedCells, isLower ? 1 : 0, isLower ? 0 : 1),
                        List.of(),
                        true,
                        label),
                "It is one triangle, without its diagonal.");
    }

    /// Returns whether the longest diagonal of `triangle` is the matrix's main diagonal. It is if it is missing,
    /// zero, or constant at the largest value.
    private static boolean hasDiagonal(int stimulusCount, Rdm.CellFunction triangle, ReadOptions.Context context) {
        double cornerValue = triangle.getValue(0, 0);
        if (IntStream.range(0, stimulusCount).noneMatch(i -> Math.abs(triangle.getValue(i, i)) > 1e-5)) {
            return true;
        }
        return context.options().values() != ReadOptions.ValueType.DISSIMILARITY
                && IntStream.range(0, stimulusCount)
                        .allMatch(row -> Math.abs(triangle.getValue(row, row) - cornerValue) < 1e-5
                                && IntStream.range(0, stimulusCount)
                                        .noneMatch(column -> triangle.getValue(row, column) > cornerValue + 1e-5));
    }

    private boolean hasMissingCorner() {
        return Double.isNaN(cells.getValue(0, columnCount - 1)) || Double.isNaN(cells.getValue(rowCount - 1, 0));
    }

    /// Returns whether all cells at least `diagonalOffset` columns right of the diagonal are missing.
    private static boolean isEmptyFromDiagonal(int stimulusCount, Rdm.CellFunction matrix, int diagonalOffset) {
        return IntStream.range(0, stimulusCount)
                .allMatch(row -> IntStream.range(row + diagonalOffset, stimulusCount)
                        .allMatch(column -> Double.isNaN(matrix.getValue(row, column))));
    }

    private Rdm.CellFunction shiftCells(Rdm.CellFunction source, int rowOffset, int columnOffset) {
        return (row, column) -> row < rowOffset
                        || column < columnOffset
                        || row - rowOffset >= rowCount
                        || column - columnOffset >= columnCount
                ? Double.NaN
                : source.getValue(row - rowOffset, column - columnOffset);
    }

    private static Optional<RdmStack> createStack(RawRdm matrix, String note) {
        return Optional.of(new RdmStack(List.of(), List.of(new RdmStack.Entry(List.of(), matrix)), List.of(note)));
    }
}
