package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.StimulusMatch;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/// One matrix as it is stored in a file, before it is validated as dissimilarities.
///
/// @param cells NaN where the file has no value
/// @param stimulusNames one name for each stimulus, or an empty list
/// @param hasOrder as in [capacitylab.rsa.StimulusList]
/// @param label the name of its variable, column or file, which may indicate what the values are
record RawRdm(int stimulusCount, Rdm.CellFunction cells, List<String> stimulusNames, boolean hasOrder, String label) {
    /// The symmetry tolerance, relative to the largest value. Single-precision files are symmetric only to about
    /// this precision.
    private static final double SYMMETRY_TOLERANCE = 1e-5;

    /// Returns the cells of an upper triangle that `values` lists row by row. The other cells are NaN.
    static Rdm.CellFunction indexCondensed(int stimulusCount, IntToDoubleFunction values) {
        return (row, column) ->
                row < column ? values.applyAsDouble(Rdm.computePairIndex(stimulusCount, row, column)) : Double.NaN;
    }

    /// Returns whether the matrix is symmetric, or has one triangle that is empty or zero.
    static boolean isSymmetricOrTriangular(int stimulusCount, Rdm.CellFunction cells) {
        return stimulusCount >= Rdm.MIN_STIMULUS_COUNT
                && findAsymmetry(stimulusCount, cells).isEmpty();
    }

    /// Returns whether any cell above the diagonal is neither missing nor zero.
    static boolean hasUpperValues(int stimulusCount, Rdm.CellFunction cells) {
        return IntStream.range(0, stimulusCount)
                .anyMatch(row -> IntStream.range(row + 1, stimulusCount)
                        .anyMatch(column -> Math.abs(cells.getValue(row, column)) > 0));
    }

    static Rdm.CellFunction transpose(Rdm.CellFunction cells) {
        return (row, column) -> cells.getValue(column, row);
    }

    /// Validates this matrix and converts it to an RDM.
    ///
    /// @throws UserFacingException if it is asymmetric, incomplete or constant, or may contain similarities that
    ///     `context` does not declare
    Rdm convertToRdm(String name, ReadOptions.Context context) {
        Ranges.requireRange(
                "the number of stimuli of " + name, stimulusCount, Rdm.MIN_STIMULUS_COUNT, Rdm.MAX_STIMULUS_COUNT);
        List<Integer> asymmetricCell = findAsymmetry(stimulusCount, cells);
        if (!asymmetricCell.isEmpty()) {
            int row = asymmetricCell.getFirst();
            int column = asymmetricCell.getLast();
            throw new UserFacingException(
                    "%s is not symmetric: row %d, column %d is %s, but its transposed cell is %s. Average the two triangles, or specify %s if it is not one matrix"
                            .formatted(
                                    name,
                                    row + 1,
                                    column + 1,
                                    cells.getValue(row, column),
                                    cells.getValue(column, row),
                                    context.formatOption("axes")));
        }
        Rdm.CellFunction triangle =
                hasUpperValues(stimulusCount, transpose(cells)) && !hasUpperValues(stimulusCount, cells)
                        ? transpose(cells)
                        : cells;
        DoubleSummaryStatistics range = summariseUpperTriangle(stimulusCount, triangle);
        if (context.options().values() == ReadOptions.ValueType.AUTO) {
            requireDissimilarities(name, range, context);
        }
        double maxSimilarity = Math.max(1, range.getMax());
        Rdm rdm = Rdm.createFromCells(
                name,
                stimulusCount,
                context.options().values() == ReadOptions.ValueType.SIMILARITY
                        ? (row, column) -> maxSimilarity - triangle.getValue(row, column)
                        : triangle,
                stimulusNames);
        return applyMatching(rdm, hasOrder, context);
    }

    /// Returns `rdm` with the names and the stimulus order that the matching rule of `context` requires.
    ///
    /// @param hasOrder as in [capacitylab.rsa.StimulusList]
    static Rdm applyMatching(Rdm rdm, boolean hasOrder, ReadOptions.Context context) {
        return switch (context.options().matching()) {
            case AUTO ->
                hasOrder && !StimulusMatch.isShuffledNumbering(rdm.getStimulusNames()) ? rdm : rdm.withoutOrder();
            case POSITION -> rdm.withoutNames();
            case NUMBER -> sortByNumber(rdm, hasOrder).withoutNames();
        };
    }

    /// Returns `rdm` with its stimuli sorted by the numbers in their names. If no name has a number, the order is
    /// kept.
    private static Rdm sortByNumber(Rdm rdm, boolean hasOrder) {
        List<String> stimulusNames = rdm.getStimulusNames();
        if (hasOrder && stimulusNames.stream().noneMatch(name -> name.matches("(?s).*\\d.*"))) {
            return rdm;
        }
        List<Integer> order = StimulusMatch.sortByNumber(stimulusNames)
                .orElseThrow(() -> new UserFacingException(
                        "--match number requires a distinct number in each stimulus's name, which %s does not have"
                                .formatted(rdm.getName())));
        return rdm.permuteStimuli(order, stimulusNames);
    }

    private void requireDissimilarities(String name, DoubleSummaryStatistics range, ReadOptions.Context context) {
        String option = context.formatOption("values");
        if (IntStream.range(0, stimulusCount)
                .allMatch(i -> cells.getValue(i, i) > 0 && cells.getValue(i, i) >= range.getMax())) {
            throw new UserFacingException(
                    "%s is largest on its diagonal, so it contains similarities. Specify %s similarity to convert them"
                            .formatted(name, option));
        }
        boolean hasDiagonal = IntStream.range(0, stimulusCount).anyMatch(i -> !Double.isNaN(cells.getValue(i, i)));
        boolean couldBeCorrelations = range.getMin() >= -1 && range.getMax() <= 1;
        boolean hasNegativeCorrelations = couldBeCorrelations && range.getMin() < 0;
        boolean hasBothTriangles =
                hasUpperValues(stimulusCount, cells) && hasUpperValues(stimulusCount, transpose(cells));
        boolean mayBeSimilarities = hasDiagonal
                ? hasNegativeCorrelations && NamePattern.SIMILARITY.matches(label)
                : hasNegativeCorrelations
                        || NamePattern.SIMILARITY.matches(label)
                        || (couldBeCorrelations && hasBothTriangles);
        if (mayBeSimilarities && !NamePattern.DISSIMILARITY.matches(label)) {
            throw new UserFacingException(
                    "%s may hold similarities: its values range from %s to %s, and its diagonal is inconclusive. Specify %s similarity to convert them, or %s dissimilarity"
                            .formatted(
                                    name,
                                    TextFormats.formatFixed(range.getMin(), 2),
                                    TextFormats.formatFixed(range.getMax(), 2),
                                    option,
                                    option));
        }
    }

    /// Returns the row and column of the first cell that differs from its transposed cell, or an empty list.
    private static List<Integer> findAsymmetry(int stimulusCount, Rdm.CellFunction cells) {
        if (!hasUpperValues(stimulusCount, cells) || !hasUpperValues(stimulusCount, transpose(cells))) {
            return List.of();
        }
        DoubleSummaryStatistics range = summariseUpperTriangle(stimulusCount, cells);
        double tolerance = SYMMETRY_TOLERANCE * Math.max(range.getMax(), -range.getMin());
        for (int row = 0; row < stimulusCount; row++) {
            for (int column = row + 1; column < stimulusCount; column++) {
                double upper = cells.getValue(row, column);
                double lower = cells.getValue(column, row);
                if (Double.compare(upper, lower) != 0 && !(Math.abs(upper - lower) <= tolerance)) {
                    return List.of(row, column);
                }
            }
        }
        return List.of();
    }

    private static DoubleSummaryStatistics summariseUpperTriangle(int stimulusCount, Rdm.CellFunction cells) {
        var range = new DoubleSummaryStatistics();
        for (int row = 0; row < stimulusCount; row++) {
            for (int column = row + 1; column < stimulusCount; column++) {
                double value = cells.getValue(row, column);
                if (Double.isFinite(value)) {
                    range.accept(value);
                }
            }
        }
        return range;
    }
}
