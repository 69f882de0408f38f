package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.rsa.DistinctNames;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.ReferenceRdms;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// One interpretation of a numeric array as RDMs: either two axes index the stimuli, or one axis indexes their pairs.
/// The remaining axes are the stack axes.
///
/// @param matrixAxes zero-based; two axes for square matrices, one for condensed vectors
record RdmArrayLayout(ArrayFileValue.NumericArray array, List<Integer> matrixAxes, int stimulusCount) {
    private static final String STIMULI_ROLE = "stimuli";
    private static final String PAIRS_ROLE = "pairs";

    /// The maximum number of matrices in one array, which allows 500 subjects at 400 time points.
    private static final int MAX_MATRIX_COUNT = 200_000;

    static boolean isMatrixRole(String token) {
        return Set.of(STIMULI_ROLE, PAIRS_ROLE).contains(token.toLowerCase(Locale.ROOT));
    }

    /// Returns the layouts that are consistent with the shape and values of `array`. If any layout produces
    /// symmetric matrices, only those layouts are returned.
    static List<RdmArrayLayout> listPlausibleLayouts(ArrayFileValue.NumericArray array) {
        List<RdmArrayLayout> candidates = listPossibleLayouts(array);
        List<RdmArrayLayout> squareLayouts = filterLayouts(candidates, RdmArrayLayout::isSquare);
        if (!squareLayouts.isEmpty()) {
            List<RdmArrayLayout> symmetricLayouts = filterLayouts(squareLayouts, RdmArrayLayout::isSymmetric);
            List<RdmArrayLayout> vectorLayouts = filterLayouts(
                    candidates,
                    layout -> !layout.isSquare()
                            && squareLayouts.stream()
                                    .noneMatch(square -> square.matrixAxes.containsAll(layout.matrixAxes)));
            return !symmetricLayouts.isEmpty()
                    ? symmetricLayouts
                    : vectorLayouts.isEmpty() ? squareLayouts : vectorLayouts;
        }
        List<RdmArrayLayout> withinLimit =
                filterLayouts(candidates, layout -> layout.countMatrices() <= ReferenceRdms.MAX_SUBJECT_COUNT);
        return withinLimit.isEmpty() ? candidates : withinLimit;
    }

    /// Returns the layout with the pairs along `axis`, or an empty list if that axis's length is not a valid pair
    /// count.
    static List<RdmArrayLayout> listVectorLayouts(ArrayFileValue.NumericArray array, int axis) {
        return filterLayouts(listPossibleLayouts(array), layout -> layout.matrixAxes.equals(List.of(axis)));
    }

    /// Returns the layout that the `axes` option specifies, or else the only plausible layout.
    ///
    /// @param hasNames tests whether the file has a name list of a given length, which is evidence for that
    ///     stimulus count
    /// @throws AmbiguousLayoutException if several layouts remain plausible
    static RdmArrayLayout selectLayout(
            ArrayFileValue.NumericArray array, Predicate<Integer> hasNames, ReadOptions.Context context) {
        if (context.listAxisTokens().stream().anyMatch(RdmArrayLayout::isMatrixRole)) {
            return selectSpecifiedLayout(array, context);
        }
        List<RdmArrayLayout> layouts = listPlausibleLayouts(array);
        if (layouts.isEmpty()) {
            throw new UserFacingException("its %s numbers are neither a square nor all the pairs of some stimuli"
                    .formatted(formatShape(array)));
        }
        for (Predicate<RdmArrayLayout> criterion : List.<Predicate<RdmArrayLayout>>of(
                layout -> context.stimulusCount().equals(OptionalInt.of(layout.stimulusCount)),
                layout -> hasNames.test(layout.stimulusCount))) {
            layouts = layouts.stream().anyMatch(criterion) ? filterLayouts(layouts, criterion) : layouts;
        }
        if (layouts.size() > 1) {
            throw new AmbiguousLayoutException("the array of %s numbers has several possible layouts. Specify %s"
                    .formatted(
                            formatShape(array),
                            layouts.stream()
                                    .map(layout -> "%s %s for %d stimuli"
                                            .formatted(
                                                    context.formatOption("axes"),
                                                    layout.formatRoles(),
                                                    layout.stimulusCount))
                                    .collect(Collectors.joining(", or "))));
        }
        return layouts.getFirst();
    }

    boolean isSquare() {
        return matrixAxes.size() == 2;
    }

    /// Returns whether the first or the last matrix is symmetric or triangular. The others are not checked, so
    /// that an error in one of them is reported for that subject.
    boolean isSymmetric() {
        return isSquare()
                && IntStream.of(0, countMatrices() - 1)
                        .anyMatch(index -> RawRdm.isSymmetricOrTriangular(stimulusCount, getCells(index)));
    }

    /// Returns whether the first matrix is symmetric and its diagonal is zero or missing.
    boolean isHollowMatrix() {
        Rdm.CellFunction cells = getCells(0);
        return isSymmetric() && IntStream.range(0, stimulusCount).noneMatch(i -> Math.abs(cells.getValue(i, i)) > 1e-5);
    }

    /// Returns the zero-based axes that are not matrix axes and are longer than 1.
    List<Integer> listStackAxes() {
        return listNonSingletonAxes(array).stream()
                .filter(axis -> !matrixAxes.contains(axis))
                .toList();
    }

    int countMatrices() {
        return listStackAxes().stream().map(array.dimensions()::get).reduce(1, Math::multiplyExact);
    }

    /// Returns the array's matrices, with the last stack axis varying fastest.
    ///
    /// @param name the variable's name
    /// @param label as in [RawRdm#label]
    /// @param labelFinder returns the name and levels of a stack axis, given its index
    RdmStack createStack(String name, String label, List<String> stimulusNames, IntFunction<AxisLabels> labelFinder) {
        Ranges.requireRange("the number of matrices in " + name, countMatrices(), 1, MAX_MATRIX_COUNT);
        List<AxisLabels> axes = listStackAxes().stream().map(labelFinder::apply).toList();
        List<List<String>> levels = axes.stream()
                .map(axis -> DistinctNames.numberDuplicates(axis.levels()))
                .toList();
        var entries = new ArrayList<RdmStack.Entry>();
        for (int index = 0; index < countMatrices(); index++) {
            List<Integer> coordinates = computeCoordinates(index);
            entries.add(new RdmStack.Entry(
                    IntStream.range(0, axes.size())
                            .mapToObj(axis -> levels.get(axis).get(coordinates.get(axis)))
                            .toList(),
                    new RawRdm(stimulusCount, getCells(index), stimulusNames, true, label)));
        }
        String note = isSquare()
                ? "In its %s numbers, axes %d and %d are the stimuli."
                        .formatted(formatShape(array), matrixAxes.getFirst() + 1, matrixAxes.getLast() + 1)
                : "In its %s numbers, axis %d is the upper triangle, row by row."
                        .formatted(formatShape(array), matrixAxes.getFirst() + 1);
        return new RdmStack(axes.stream().map(AxisLabels::name).toList(), entries, List.of(note));
    }

    /// The name of a stack axis, and one level for each index along it.
    record AxisLabels(String name, List<String> levels) {
        /// Returns the levels `prefix 1`, `prefix 2`…
        static AxisLabels createNumbered(String name, String prefix, int length) {
            return new AxisLabels(
                    name,
                    IntStream.rangeClosed(1, length)
                            .mapToObj(number -> prefix + " " + number)
                            .toList());
        }
    }

    private Rdm.CellFunction getCells(int matrixIndex) {
        List<Integer> axes = listStackAxes();
        List<Integer> coordinates = computeCoordinates(matrixIndex);
        int offset = IntStream.range(0, axes.size())
                .map(index -> coordinates.get(index) * array.getStride(axes.get(index)))
                .sum();
        int firstStride = array.getStride(matrixAxes.getFirst());
        int lastStride = array.getStride(matrixAxes.getLast());
        double[] values = array.values();
        return isSquare()
                ? (row, column) -> values[offset + row * firstStride + column * lastStride]
                : RawRdm.indexCondensed(stimulusCount, pair -> values[offset + pair * firstStride]);
    }

    private List<Integer> computeCoordinates(int matrixIndex) {
        var coordinates = new ArrayList<Integer>();
        int remainder = matrixIndex;
        for (int axis : listStackAxes().reversed()) {
            coordinates.addFirst(remainder % array.dimensions().get(axis));
            remainder /= array.dimensions().get(axis);
        }
        return coordinates;
    }

    private String formatRoles() {
        return listNonSingletonAxes(array).stream()
                .map(axis -> !matrixAxes.contains(axis) ? "subjects" : isSquare() ? STIMULI_ROLE : PAIRS_ROLE)
                .collect(Collectors.joining(","));
    }

    /// Returns the layout that the `axes` option specifies. The array's axes are the last tokens, after those of
    /// any enclosing directory or cell array.
    private static RdmArrayLayout selectSpecifiedLayout(
            ArrayFileValue.NumericArray array, ReadOptions.Context context) {
        List<Integer> axes = listNonSingletonAxes(array);
        List<String> tokens = context.listAxisTokens();
        int outerAxisCount = tokens.size() - axes.size();
        return listPossibleLayouts(array).stream()
                .filter(layout -> outerAxisCount >= 0
                        && IntStream.range(0, axes.size()).allMatch(index -> {
                            String token = tokens.get(outerAxisCount + index);
                            return layout.matrixAxes.contains(axes.get(index))
                                    ? token.equalsIgnoreCase(layout.isSquare() ? STIMULI_ROLE : PAIRS_ROLE)
                                    : !isMatrixRole(token);
                        }))
                .findFirst()
                .orElseThrow(() -> new UserFacingException(
                        "%s %s does not fit the array of %s numbers. Specify a role for each axis longer than 1, with stimuli for two of equal length or pairs for one"
                                .formatted(
                                        context.formatOption("axes"),
                                        context.options().axes(),
                                        formatShape(array))));
    }

    private static List<RdmArrayLayout> listPossibleLayouts(ArrayFileValue.NumericArray array) {
        var layouts = new ArrayList<RdmArrayLayout>();
        List<Integer> axes = array.values().length == 0 ? List.of() : listNonSingletonAxes(array);
        for (int axis : axes) {
            int length = array.dimensions().get(axis);
            for (int otherAxis : axes) {
                if (otherAxis > axis
                        && array.dimensions().get(otherAxis) == length
                        && length >= Rdm.MIN_STIMULUS_COUNT) {
                    layouts.add(new RdmArrayLayout(array, List.of(axis, otherAxis), length));
                }
            }
            Rdm.computeStimulusCount(length)
                    .ifPresent(count -> layouts.add(new RdmArrayLayout(array, List.of(axis), count)));
        }
        return layouts;
    }

    private static List<Integer> listNonSingletonAxes(ArrayFileValue.NumericArray array) {
        return IntStream.range(0, array.dimensions().size())
                .filter(axis -> array.dimensions().get(axis) > 1)
                .boxed()
                .toList();
    }

    private static List<RdmArrayLayout> filterLayouts(
            List<RdmArrayLayout> layouts, Predicate<RdmArrayLayout> predicate) {
        return layouts.stream().filter(predicate).toList();
    }

    private static String formatShape(ArrayFileValue.NumericArray array) {
        return array.dimensions().stream().map(TextFormats::formatCount).collect(Collectors.joining(" × "));
    }
}
