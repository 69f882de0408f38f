package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.DistinctNames;
import capacitylab.rsa.StimulusMatch;
import capacitylab.rsa.io.RdmArrayLayout.AxisLabels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// A table in long format: each row has two stimuli, their dissimilarity, and any factors such as the subject.
final class LongFormatTable {
    /// The number of leading columns, and of trailing columns, that are searched for the two stimulus columns.
    private static final int SEARCHED_COLUMN_COUNT = 8;

    private final CellGrid grid;
    private final int firstRow;
    private final List<Integer> pairColumns;
    private final StimulusPairs pairs;

    private LongFormatTable(CellGrid grid, int firstRow, List<Integer> pairColumns, StimulusPairs pairs) {
        this.grid = grid;
        this.firstRow = firstRow;
        this.pairColumns = pairColumns;
        this.pairs = pairs;
    }

    /// Returns the table if two columns of `grid` list pairs of stimuli, and otherwise empty. The columns must
    /// list every pair equally often, contain text, or have stimulus headings.
    static Optional<LongFormatTable> detectInGrid(CellGrid grid) {
        var candidates = new ArrayList<LongFormatTable>();
        List<Integer> columns = IntStream.range(0, grid.columnCount() < 3 ? 0 : grid.columnCount())
                .filter(column ->
                        column < SEARCHED_COLUMN_COUNT || column >= grid.columnCount() - SEARCHED_COLUMN_COUNT)
                .boxed()
                .toList();
        for (int firstRow : grid.hasTextHeader() ? List.of(1) : List.of(0, 1)) {
            List<List<String>> cells = columns.stream()
                    .map(column -> fillMergedCells(grid.listColumn(column, firstRow)))
                    .toList();
            for (int first = 0; first < columns.size(); first++) {
                for (int second = first + 1; second < columns.size(); second++) {
                    List<Integer> pairColumns = List.of(columns.get(first), columns.get(second));
                    StimulusPairs.parseColumns(cells.get(first), cells.get(second))
                            .map(pairs -> new LongFormatTable(grid, firstRow, pairColumns, pairs))
                            .filter(table -> table.hasPlausibleHeader()
                                    && (table.pairs.isBalanced() || table.hasTextNames() || table.hasPairHeadings()))
                            .ifPresent(candidates::add);
                }
            }
        }
        return candidates.stream()
                .max(Comparator.comparing((LongFormatTable table) -> table.pairs.isBalanced())
                        .thenComparing(LongFormatTable::hasTextNames)
                        .thenComparing(table -> !StimulusMatch.areConsecutiveIntegers(table.pairs.getNames()))
                        .thenComparing(LongFormatTable::hasPairHeadings)
                        .thenComparingInt(table -> table.pairs.getNames().size()));
    }

    /// Returns one variable for each column whose heading names a measure. If there is none, all numeric columns
    /// form one axis. If the `axes` option specifies the matrix axes, the table is read in wide format instead.
    List<RdmVariable> listVariables(String tableName) {
        var factorColumns = new ArrayList<Integer>();
        var valueColumns = new ArrayList<Integer>();
        boolean hasRepeats = !pairs.areDistinct(listRowIndices());
        for (int column = 0; column < grid.columnCount(); column++) {
            List<String> cells = grid.listColumn(column, firstRow);
            if (pairColumns.contains(column)) {
                continue;
            }
            if (!isMeasure(column) && hasRepeats && isFactor(column)) {
                factorColumns.add(column);
            } else if (isMeasure(column)
                    || (cells.stream().filter(CellGrid::isNumber).count() * 2 > cells.size()
                            && !isRowIndex(column)
                            && !pairs.isStimulusDescriptor(cells))) {
                valueColumns.add(column);
            }
        }
        List<Integer> measureColumns =
                valueColumns.stream().filter(this::isMeasure).toList();
        List<List<Integer>> groups = measureColumns.isEmpty() || haveSameStem(measureColumns)
                ? List.of(measureColumns.isEmpty() ? valueColumns : measureColumns)
                : measureColumns.stream().map(List::of).toList();
        return groups.stream()
                .map(columns -> {
                    String name = groups.size() == 1 ? tableName : getHeading(columns.getFirst());
                    return new RdmVariable(
                            name,
                            Set.of(pairs.getNames().size()),
                            RdmVariable.Evidence.SQUARE,
                            context -> context.listAxisTokens().stream().anyMatch(RdmArrayLayout::isMatrixRole)
                                    ? WideFormatTable.readStack(grid, name, context)
                                    : createStack(name, columns, factorColumns));
                })
                .toList();
    }

    private RdmStack createStack(String name, List<Integer> valueColumns, List<Integer> factorColumns) {
        if (valueColumns.isEmpty()) {
            throw new UserFacingException(
                    "it lists pairs of stimuli, but has no column of dissimilarities. Name that column 'distance'");
        }
        List<AxisLabels> factors = FactorSelector.selectIndependentFactors(factorColumns.stream()
                .map(column -> new AxisLabels(getHeading(column), fillMergedCells(grid.listColumn(column, firstRow))))
                .toList());
        List<List<String>> levels = FactorSelector.listCombinations(factors, grid.getRowCount() - firstRow);
        Map<List<String>, List<Integer>> rowsByLevels = listRowIndices().stream()
                .collect(Collectors.groupingBy(levels::get, LinkedHashMap::new, Collectors.toList()));
        var sizeLimit = new ArrayFileValue.SizeLimit();
        sizeLimit.reserveElements(List.of(
                rowsByLevels.size(),
                valueColumns.size(),
                pairs.getNames().size(),
                pairs.getNames().size()));
        List<String> headings = valueColumns.stream().map(this::getHeading).toList();
        List<RdmStack> stacks = valueColumns.stream()
                .map(column -> new RdmStack(
                        factors.stream().map(AxisLabels::name).toList(),
                        rowsByLevels.entrySet().stream()
                                .map(group -> new RdmStack.Entry(
                                        group.getKey(),
                                        pairs.createMatrix(
                                                group.getValue(),
                                                row -> grid.parseCell(firstRow + row, column),
                                                isMeasure(column) ? getHeading(column) : name)))
                                .toList(),
                        List.of("Each row is a pair of stimuli, named in '%s' and '%s'. The values are from '%s'."
                                .formatted(
                                        getHeading(pairColumns.getFirst()),
                                        getHeading(pairColumns.getLast()),
                                        StringUtils.abbreviate(String.join("', '", headings), 80)))))
                .toList();
        return stacks.size() == 1
                ? stacks.getFirst()
                : RdmStack.concatenateStacks(
                        List.of("columns"),
                        DistinctNames.numberDuplicates(headings).stream()
                                .map(List::of)
                                .toList(),
                        stacks);
    }

    /// Returns whether each distinct value in `column` has rows for most pairs, as each level of a factor does.
    private boolean isFactor(int column) {
        List<String> cells = fillMergedCells(grid.listColumn(column, firstRow));
        return listRowIndices().stream().collect(Collectors.groupingBy(cells::get)).values().stream()
                .allMatch(pairs::coversMostPairs);
    }

    private boolean isMeasure(int column) {
        return firstRow == 1
                && !NamePattern.ROW_INDEX.matches(getHeading(column))
                && Stream.of(NamePattern.DISSIMILARITY, NamePattern.SIMILARITY, NamePattern.VALUE)
                        .anyMatch(namePattern -> namePattern.matches(getHeading(column)))
                && grid.listColumn(column, firstRow).stream().anyMatch(CellGrid::isNumber);
    }

    private boolean isRowIndex(int column) {
        boolean isNamedIndex = firstRow == 1
                && !CellGrid.isNumber(grid.getCell(0, column))
                && NamePattern.ROW_INDEX.matches(grid.getCell(0, column));
        return isNamedIndex
                || (column == 0
                        && grid.columnCount() > 3
                        && StimulusMatch.areConsecutiveIntegers(grid.listColumn(column, firstRow)));
    }

    private boolean haveSameStem(List<Integer> columns) {
        return columns.stream()
                        .map(column -> NamePattern.extractLetters(getHeading(column)))
                        .distinct()
                        .count()
                == 1;
    }

    /// Returns whether the header row, if any, is plausible: it must not contain a stimulus name in the pair
    /// columns, unless all its cells are consecutive column numbers.
    private boolean hasPlausibleHeader() {
        return firstRow == 0
                || StimulusMatch.areConsecutiveIntegers(grid.listRow(0, 0))
                || pairColumns.stream().noneMatch(column -> pairs.getNames().contains(grid.getCell(0, column)));
    }

    private boolean hasTextNames() {
        return pairs.getNames().stream().allMatch(CellGrid::isText);
    }

    private boolean hasPairHeadings() {
        return firstRow == 1
                && grid.getRowCount() > grid.columnCount()
                && pairs.getNames().stream().noneMatch(name -> name.contains(".") && CellGrid.isNumber(name))
                && IntStream.range(0, grid.columnCount())
                        .filter(column -> NamePattern.PAIR_MEMBER.matches(grid.getCell(0, column)))
                        .boxed()
                        .toList()
                        .equals(pairColumns);
    }

    private String getHeading(int column) {
        return firstRow == 1 && !grid.getCell(0, column).isEmpty() ? grid.getCell(0, column) : "column " + (column + 1);
    }

    private List<Integer> listRowIndices() {
        return IntStream.range(0, grid.getRowCount() - firstRow).boxed().toList();
    }

    /// Fills each empty cell with the value above it. In a workbook, pandas merges the repeated cells of an index,
    /// which leaves all but the first empty.
    private static List<String> fillMergedCells(List<String> cells) {
        var filledCells = new ArrayList<>(cells);
        for (int row = 1; row < filledCells.size(); row++) {
            if (filledCells.get(row).isEmpty()) {
                filledCells.set(row, filledCells.get(row - 1));
            }
        }
        return filledCells;
    }
}
