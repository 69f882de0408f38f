package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.DecimalParser;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.StimulusMatch;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Detects whether the first row and the first column of a table are headings. Text is always a heading. Numbers are
/// headings only if they are consecutive, if they are symmetric about an empty corner cell, or if the table is an RDM
/// only without them.
final class HeadingDetector {
    private final CellGrid grid;
    private final ReadOptions.Context context;

    /// The number of rows and columns that contain headings.
    ///
    /// @param headerRowCount 0 or 1
    /// @param labelColumnCount greater than 1 if further text columns follow the first
    record HeadingCounts(int headerRowCount, int labelColumnCount) {}

    private HeadingDetector(CellGrid grid, ReadOptions.Context context) {
        this.grid = grid;
        this.context = context;
    }

    /// Returns the headings that the `headings` option specifies, or else infers them from `grid`.
    ///
    /// @throws UserFacingException if a numeric first row or column could be either headings or values
    static HeadingCounts detectHeadings(CellGrid grid, ReadOptions.Context context) {
        var detector = new HeadingDetector(grid, context);
        return switch (context.options().headings()) {
            case AUTO -> detector.inferHeadings();
            case NONE -> new HeadingCounts(0, 0);
            case TOP -> new HeadingCounts(1, 0);
            case LEFT -> detector.includeLabelColumns(0);
            case BOTH -> detector.includeLabelColumns(1);
        };
    }

    /// Returns whether the header is one cell shorter than the rows, as R's `write.table` makes it.
    static boolean isCornerCellMissing(CellGrid grid) {
        return grid.getRowCount() > 2
                && grid.columnCount() > 2
                && !grid.getCell(0, 0).isEmpty()
                && grid.rows().getFirst().cells().size() == grid.columnCount() - 1
                && grid.rows().stream().skip(1).anyMatch(row -> row.cells().size() == grid.columnCount());
    }

    private HeadingCounts inferHeadings() {
        if (grid.getRowCount() == 1) {
            return new HeadingCounts(0, CellGrid.isText(grid.getCell(0, 0)) ? 1 : 0);
        }
        if (hasEmptyCorner() || (isCornerCellMissing(grid) && (grid.hasTextHeader() || isSquare(1, 1)))) {
            return includeLabelColumns(1);
        }
        int headerRowCount = grid.hasTextHeader() || hasNumericHeader() ? 1 : 0;
        return hasLabelColumn(headerRowCount)
                ? includeLabelColumns(headerRowCount)
                : new HeadingCounts(headerRowCount, 0);
    }

    private HeadingCounts includeLabelColumns(int headerRowCount) {
        int labelColumnCount = 1;
        while (labelColumnCount < grid.columnCount() - 1 && isTextColumn(labelColumnCount, headerRowCount)) {
            labelColumnCount++;
        }
        return new HeadingCounts(headerRowCount, labelColumnCount);
    }

    /// Returns whether the top-left cell is an empty corner between headings, rather than the start of an empty
    /// diagonal.
    private boolean hasEmptyCorner() {
        if (!grid.getCell(0, 0).isEmpty() || grid.listColumn(0, 1).contains("")) {
            return false;
        }
        List<String> topRow = grid.listRow(0, 1);
        boolean couldBeValues = grid.getRowCount() == grid.columnCount()
                && topRow.stream().allMatch(CellGrid::isNumber)
                && IntStream.range(0, grid.columnCount())
                        .allMatch(i -> grid.getCell(i, i).isEmpty());
        if (!couldBeValues || (areDistinctIntegers(topRow) && hasFractions(1, 1))) {
            return true;
        }
        if (areDistinctIntegers(topRow)) {
            throw createAmbiguityException("row and column", "both");
        }
        return false;
    }

    private boolean hasNumericHeader() {
        List<String> topRow = grid.listRow(0, 0);
        if (topRow.stream().skip(1).anyMatch(CellGrid::isText)
                && topRow.stream().filter(CellGrid::isText).count() * 2 > topRow.size()) {
            return true;
        }
        if (CellGrid.isText(topRow.getFirst()) && !topRow.contains("")) {
            // A text corner cell is not a row name unless there is text below it.
            return !isTextColumn(0, 1)
                    || (grid.getRowCount() == grid.columnCount() && isSquare(1, 1))
                    || NamePattern.STIMULUS.matches(topRow.getFirst())
                    || (!hasSameStem(topRow.getFirst(), grid.getCell(1, 0))
                            && isHeadingLine(
                                    topRow.subList(1, topRow.size()),
                                    grid.getRowCount(),
                                    hasFractions(1, 1),
                                    "row",
                                    "both"));
        }
        if (grid.getRowCount() == grid.columnCount()) {
            rejectAmbiguousSquare();
            return false;
        }
        if (grid.columnCount() == 1) {
            return topRow.getFirst().equals("0")
                    && Rdm.computeStimulusCount(grid.getRowCount() - 1).isPresent();
        }
        return (grid.getRowCount() == grid.columnCount() + 1
                        && Set.copyOf(topRow).size() == topRow.size()
                        && isSquare(1, 0))
                || isHeadingLine(topRow, grid.getRowCount(), hasFractions(1, 0), "row", "top");
    }

    /// Throws if a square table may include numeric headings. Headings on both borders of a square, or along the
    /// long edge of a triangle, produce the shape of a larger matrix.
    private void rejectAmbiguousSquare() {
        List<String> topRow = grid.listRow(0, 0);
        List<String> leftColumn = grid.listColumn(0, 0);
        if (topRow.equals(leftColumn)
                && areDistinctIntegers(topRow.subList(1, topRow.size()))
                && hasFractions(1, 1)
                && isSquare(1, 1)) {
            throw createAmbiguityException("row and column", "both");
        }
        if (IntStream.range(0, grid.columnCount())
                .allMatch(i -> DecimalParser.tryParse(grid.getCell(i, i)).orElse(0) == 0)) {
            return;
        }
        if (topRow.stream().skip(1).noneMatch(CellGrid::isNumber) && differsFromValues(leftColumn, 0, 1)) {
            throw createAmbiguityException("column", "left");
        }
        if (leftColumn.stream().skip(1).noneMatch(CellGrid::isNumber) && differsFromValues(topRow, 1, 0)) {
            throw createAmbiguityException("row", "top");
        }
    }

    /// Returns whether `line` consists of distinct numbers that differ in kind from the cells starting at
    /// `firstRow` and `firstColumn`: they are a permutation of consecutive integers, only they are integers, or
    /// most of them exceed all those cells.
    private boolean differsFromValues(List<String> line, int firstRow, int firstColumn) {
        if (Set.copyOf(line).size() < line.size() || !line.stream().allMatch(CellGrid::isNumber)) {
            return false;
        }
        double[] sortedValues = line.stream()
                .mapToDouble(cell -> DecimalParser.tryParse(cell).orElseThrow())
                .sorted()
                .toArray();
        boolean isConsecutive = sortedValues[0] <= 1
                && sortedValues[sortedValues.length - 1] - sortedValues[0] == sortedValues.length - 1;
        return (areDistinctIntegers(line) && (isConsecutive || hasFractions(firstRow, firstColumn)))
                || streamNumbers(firstRow, firstColumn).allMatch(value -> 2 * value < sortedValues[1]);
    }

    private boolean hasLabelColumn(int headerRowCount) {
        if (grid.columnCount() == 1) {
            return false;
        }
        List<String> leftColumn = grid.listColumn(0, headerRowCount);
        String corner = headerRowCount == 1 ? grid.getCell(0, 0) : "";
        if (leftColumn.stream().filter(CellGrid::isText).count() * 2 > leftColumn.size()
                || (headerRowCount == 1 && leftColumn.equals(grid.listRow(0, 1)))) {
            return true;
        }
        if (leftColumn.size() == grid.columnCount() || hasSameStem(corner, grid.getCell(0, 1))) {
            return false;
        }
        return (CellGrid.isText(corner) && !grid.hasTextHeader())
                || (CellGrid.isText(corner)
                        && Stream.of(
                                        NamePattern.ROW_INDEX,
                                        NamePattern.SUBJECT,
                                        NamePattern.STIMULUS,
                                        NamePattern.LABEL)
                                .anyMatch(namePattern -> namePattern.matches(corner)))
                || (leftColumn.size() + 1 == grid.columnCount()
                        && Set.copyOf(leftColumn).size() == leftColumn.size()
                        && isSquare(headerRowCount, 1))
                || isHeadingLine(
                        leftColumn,
                        grid.columnCount(),
                        hasFractions(headerRowCount, 1),
                        "column",
                        headerRowCount == 1 ? "both" : "left");
    }

    /// Returns whether `line`, the first of `lineCount` rows or columns of vectors, contains headings.
    ///
    /// @param lineKind "row" or "column"
    /// @param optionValue the value of the `headings` option that declares `line` to be headings
    private boolean isHeadingLine(
            List<String> line, int lineCount, boolean hasFractionsElsewhere, String lineKind, String optionValue) {
        boolean isVectorLength = Rdm.computeStimulusCount(line.size()).isPresent();
        boolean fitsAsHeadings =
                isVectorLength || Rdm.computeStimulusCount(lineCount - 1).isPresent();
        boolean fitsAsValues =
                isVectorLength || Rdm.computeStimulusCount(lineCount).isPresent();
        if (!fitsAsHeadings || !areDistinctIntegers(line)) {
            return false;
        }
        if (StimulusMatch.areConsecutiveIntegers(line) || (!fitsAsValues && hasFractionsElsewhere)) {
            return true;
        }
        if (hasFractionsElsewhere) {
            throw createAmbiguityException(lineKind, optionValue);
        }
        return false;
    }

    private UserFacingException createAmbiguityException(String lineKind, String optionValue) {
        String option = context.formatOption("headings");
        return new UserFacingException(
                "the numbers in its first %s could be headings or values. Specify %s %s if they are headings, or else %s %s"
                        .formatted(lineKind, option, optionValue, option, grid.hasTextHeader() ? "top" : "none"));
    }

    private boolean isSquare(int firstRow, int firstColumn) {
        int size = grid.getRowCount() - firstRow;
        return size == grid.columnCount() - firstColumn
                && RawRdm.isSymmetricOrTriangular(
                        size,
                        (row, column) -> DecimalParser.tryParse(grid.getCell(firstRow + row, firstColumn + column))
                                .orElse(Double.NaN));
    }

    private boolean isTextColumn(int column, int firstRow) {
        return grid.listColumn(column, firstRow).stream().allMatch(CellGrid::isText);
    }

    private boolean hasFractions(int firstRow, int firstColumn) {
        return streamNumbers(firstRow, firstColumn).anyMatch(value -> value % 1 != 0);
    }

    private DoubleStream streamNumbers(int firstRow, int firstColumn) {
        return IntStream.range(firstRow, grid.getRowCount())
                .boxed()
                .flatMap(row -> grid.listRow(row, firstColumn).stream())
                .flatMapToDouble(cell -> DecimalParser.tryParse(cell).stream());
    }

    private static boolean areDistinctIntegers(List<String> cells) {
        return Set.copyOf(cells).size() == cells.size()
                && cells.stream().allMatch(cell -> DecimalParser.tryParse(cell).orElse(0.5) % 1 == 0);
    }

    /// Returns whether two headings differ only in their digits, as `s1` and `s2` do.
    private static boolean hasSameStem(String first, String second) {
        return CellGrid.isText(first) && NamePattern.extractLetters(first).equals(NamePattern.extractLetters(second));
    }
}
