package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.rsa.DistinctNames;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.StimulusMatch;
import capacitylab.rsa.io.RdmArrayLayout.AxisLabels;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A table in wide format: one matrix, or one condensed vector in each row or column, with or without headings.
final class WideFormatTable {
    /// Matches the prefix of a default column name from R or MATLAB, or of a numbered pair.
    private static final String PLACEHOLDER_REGEX = "(?i)(v|var|x|col|column|row|pair|unnamed:)[ _.]?(?=\\d+$)";

    private final String name;
    private final ReadOptions.Context context;
    private final ArrayFileValue.NumericArray array;
    private final List<String> rowLabels;
    private final List<String> columnLabels;
    private final String cornerCell;
    private final String headingsNote;

    private WideFormatTable(CellGrid grid, String name, ReadOptions.Context context) {
        this.name = name;
        this.context = context;
        HeadingDetector.HeadingCounts headingCounts = HeadingDetector.detectHeadings(grid, context);
        int firstRow = headingCounts.headerRowCount();
        int firstColumn = headingCounts.labelColumnCount();
        int rowCount = grid.getRowCount() - firstRow;
        int columnCount = grid.columnCount() - firstColumn;
        int headerShift = firstColumn > 0 && HeadingDetector.isCornerCellMissing(grid) ? 1 : 0;
        columnLabels = firstRow == 0
                ? List.of()
                : grid.listRow(0, firstColumn - headerShift).subList(0, columnCount);
        rowLabels = joinLabelColumns(grid, firstRow, firstColumn);
        cornerCell = firstRow == 1 && firstColumn > headerShift ? grid.getCell(0, firstColumn - 1 - headerShift) : "";
        headingsNote = List.of(
                        "It has no headings.",
                        "Its first row is headings.",
                        "Its first column is headings.",
                        "Its first row and first column are headings.")
                .get(firstRow + 2 * Math.min(1, firstColumn));
        double[] values = new double[new ArrayFileValue.SizeLimit().reserveElements(List.of(rowCount, columnCount))];
        for (int index = 0; index < values.length; index++) {
            values[index] = grid.parseCell(firstRow + index / columnCount, firstColumn + index % columnCount);
        }
        array = new ArrayFileValue.NumericArray(List.of(rowCount, columnCount), values, true);
    }

    static RdmStack readStack(CellGrid grid, String name, ReadOptions.Context context) {
        if (grid.columnCount() == 2
                && context.options().headings() == ReadOptions.HeadingPosition.AUTO
                && grid.rows().stream().allMatch(row -> row.cells().stream().allMatch(cell -> cell.matches("-?\\d+")))
                && !StimulusMatch.areConsecutiveIntegers(grid.listColumn(0, 0))) {
            throw new UserFacingException(
                    "its commas could be decimal separators or column separators. Use decimal points, or add a header");
        }
        var table = new WideFormatTable(grid, name, context);
        return table.readMatrix().orElseGet(table::readVectors).withAddedNotes(List.of(table.headingsNote));
    }

    private Optional<RdmStack> readMatrix() {
        if (context.listAxisTokens().stream().anyMatch(RdmArrayLayout::isMatrixRole)) {
            return Optional.empty();
        }
        int columnCount = array.dimensions().getLast();
        return new MatrixTable(
                        array.dimensions().getFirst(),
                        columnCount,
                        (row, column) -> array.values()[row * columnCount + column],
                        replacePlaceholders(rowLabels),
                        replacePlaceholders(columnLabels),
                        name)
                .readMatrix(context);
    }

    private RdmStack readVectors() {
        List<Optional<StimulusPairs>> labelledPairs = List.of(rowLabels, columnLabels).stream()
                .map(labels -> labels.isEmpty() ? Optional.<StimulusPairs>empty() : StimulusPairs.parseLabels(labels))
                .toList();
        Optional<Integer> labelledAxis = IntStream.range(0, 2)
                .filter(axis -> labelledPairs.get(axis).isPresent())
                .boxed()
                .findFirst();
        int pairAxis = labelledAxis.orElseGet(this::selectPairAxis);
        int vectorCount = array.dimensions().get(1 - pairAxis);
        int pairCount = array.dimensions().get(pairAxis);
        List<String> headings = pairAxis == 0 ? columnLabels : rowLabels;
        List<String> levels = DistinctNames.numberDuplicates(
                headings.isEmpty() || StimulusMatch.areConsecutiveIntegers(headings)
                        ? AxisLabels.createNumbered("", name, vectorCount).levels()
                        : headings);
        List<Integer> pairIndices = IntStream.range(0, pairCount).boxed().toList();
        List<RdmStack.Entry> entries = IntStream.range(0, vectorCount)
                .mapToObj(vectorIndex -> {
                    IntToDoubleFunction values = pairIndex -> array.values()[
                            pairIndex * array.getStride(pairAxis) + vectorIndex * array.getStride(1 - pairAxis)];
                    String label = name + " " + levels.get(vectorIndex);
                    RawRdm matrix = labelledPairs
                            .get(pairAxis)
                            .map(pairs -> pairs.createMatrix(pairIndices, values, label))
                            .orElseGet(() -> {
                                int stimulusCount =
                                        Rdm.computeStimulusCount(pairCount).orElseThrow();
                                return new RawRdm(
                                        stimulusCount,
                                        RawRdm.indexCondensed(stimulusCount, values),
                                        List.of(),
                                        true,
                                        label);
                            });
                    return new RdmStack.Entry(
                            List.of(vectorCount == 1 && headings.isEmpty() ? name : levels.get(vectorIndex)), matrix);
                })
                .toList();
        String lineKind = pairAxis == 0 ? "column" : "row";
        return new RdmStack(
                List.of(pairAxis == 1 && CellGrid.isText(cornerCell) ? cornerCell : lineKind + "s"),
                entries,
                List.of(
                        labelledAxis.isPresent()
                                ? "Each %s is one RDM, and the headings name its pairs of stimuli.".formatted(lineKind)
                                : "Each %s is one RDM's upper triangle, row by row.".formatted(lineKind)));
    }

    /// Returns the axis that indexes the pairs. An axis whose headings are names, but not names of pairs, indexes
    /// the subjects.
    private int selectPairAxis() {
        List<Integer> unnamedAxes = IntStream.range(0, 2)
                .filter(axis -> !hasNames(axis == 0 ? rowLabels : columnLabels))
                .boxed()
                .toList();
        List<RdmArrayLayout> layouts = RdmArrayLayout.listPlausibleLayouts(array);
        if (layouts.isEmpty()) {
            throw new UserFacingException(
                    "its %s rows of %s numbers are neither a square nor all the pairs of some stimuli"
                            .formatted(
                                    TextFormats.formatCount(array.dimensions().getFirst()),
                                    TextFormats.formatCount(array.dimensions().getLast())));
        }
        List<Integer> candidates = unnamedAxes.stream()
                .filter(axis -> !RdmArrayLayout.listVectorLayouts(array, axis).isEmpty())
                .toList();
        boolean isSpecified = context.listAxisTokens().stream().anyMatch(RdmArrayLayout::isMatrixRole);
        if (candidates.size() == 1 && !isSpecified) {
            return candidates.getFirst();
        }
        RdmArrayLayout layout = RdmArrayLayout.selectLayout(array, _ -> false, context);
        int axis = layout.matrixAxes().getFirst();
        if (layout.isSquare()) {
            throw new UserFacingException(
                    "it is not symmetric, and its rows and columns have different names. Specify %s subjects,pairs if each row is one RDM"
                            .formatted(context.formatOption("axes")));
        }
        if (!unnamedAxes.contains(axis) && context.options().matching() != ReadOptions.MatchingMode.POSITION) {
            throw new UserFacingException(
                    "its headings, such as '%s', name no pairs of stimuli. Write them as 'first-second', or specify --match position if they list the upper triangle row by row"
                            .formatted((axis == 0 ? rowLabels : columnLabels).getFirst()));
        }
        return axis;
    }

    /// Returns whether `labels` are names, rather than an ascending numbering of their rows or columns.
    private static boolean hasNames(List<String> labels) {
        return labels.size() > 1
                && !(labels.stream().map(NamePattern::extractLetters).distinct().count() == 1
                        && !NamePattern.SUBJECT.matches(labels.getFirst())
                        && !NamePattern.extractLetters(labels.getFirst()).equals("s")
                        && StimulusMatch.sortByNumber(labels)
                                .equals(Optional.of(IntStream.range(0, labels.size())
                                        .boxed()
                                        .toList())));
    }

    private static List<String> replacePlaceholders(List<String> labels) {
        List<String> numbered = labels.stream()
                .map(label -> label.replaceFirst("^" + PLACEHOLDER_REGEX, ""))
                .toList();
        return StimulusMatch.areConsecutiveIntegers(numbered) ? numbered : labels;
    }

    /// Returns each row's label cells, joined by spaces. A leading column of consecutive integers is omitted if a
    /// column of names follows it.
    private static List<String> joinLabelColumns(CellGrid grid, int firstRow, int columnCount) {
        int firstColumn = columnCount > 1 && StimulusMatch.areConsecutiveIntegers(grid.listColumn(0, firstRow)) ? 1 : 0;
        return columnCount == 0
                ? List.of()
                : IntStream.range(firstRow, grid.getRowCount())
                        .mapToObj(row -> IntStream.range(firstColumn, columnCount)
                                .mapToObj(column -> grid.getCell(row, column))
                                .collect(Collectors.joining(" ")))
                        .toList();
    }
}
