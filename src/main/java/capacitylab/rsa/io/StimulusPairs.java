package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.StimulusMatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// The pair of stimuli that each row of a table refers to.
final class StimulusPairs {
    /// The separators between the two names of a label such as `ant vs bee`.
    private static final List<String> SEPARATORS =
            List.of(" vs. ", " vs ", "_vs_", "-vs-", " - ", "|", ";", ",", "~", ":", "__", "-", "–", "_", " ", "/");

    private final List<String> names;
    private final boolean hasOrder;
    private final int[] firstIndices;
    private final int[] secondIndices;

    /// Indexes the pairs. Numbered stimuli are sorted. Others keep their order of first appearance, which counts
    /// as a defined order only if the rows traverse the matrix in sequence.
    private StimulusPairs(List<String> firstColumn, List<String> secondColumn, List<String> namesAsListed) {
        Optional<List<String>> sortedNames = StimulusMatch.sortByNumber(namesAsListed)
                .filter(_ -> namesAsListed.stream().allMatch(CellGrid::isNumber))
                .map(order -> order.stream().map(namesAsListed::get).toList());
        names = sortedNames.filter(StimulusMatch::areConsecutiveIntegers).orElse(namesAsListed);
        var indices = new HashMap<String, Integer>();
        names.forEach(name -> indices.put(name, indices.size()));
        firstIndices = firstColumn.stream()
                .mapToInt(name -> indices.getOrDefault(name, 0))
                .toArray();
        secondIndices = secondColumn.stream()
                .mapToInt(name -> indices.getOrDefault(name, 0))
                .toArray();
        hasOrder = StimulusMatch.areConsecutiveIntegers(names)
                || isSorted(firstIndices, secondIndices)
                || isSorted(secondIndices, firstIndices);
    }

    /// Returns the pairs, or empty unless both columns use one set of stimuli and have enough rows to list its
    /// pairs.
    static Optional<StimulusPairs> parseColumns(List<String> firstColumn, List<String> secondColumn) {
        var names = new LinkedHashSet<String>();
        long maxCount = Math.min(Rdm.MAX_STIMULUS_COUNT, 2 + 2 * (long) Math.sqrt(firstColumn.size()));
        for (int row = 0; row < firstColumn.size() && names.size() <= maxCount; row++) {
            names.add(firstColumn.get(row));
            names.add(secondColumn.get(row));
        }
        if (names.size() < Rdm.MIN_STIMULUS_COUNT || names.size() > maxCount || names.contains("")) {
            return Optional.empty();
        }
        Set<String> firstNames = Set.copyOf(firstColumn);
        if (secondColumn.stream().distinct().filter(firstNames::contains).count() * 3 < names.size()) {
            return Optional.empty();
        }
        // A lower triangle starts with the pair (b, a), and lists the first stimulus in the second column only.
        var orderedNames = new ArrayList<>(names);
        if (!firstNames.contains(secondColumn.getFirst())) {
            Collections.swap(orderedNames, 0, 1);
        }
        return Optional.of(new StimulusPairs(firstColumn, secondColumn, orderedNames));
    }

    /// Parses `labels` such as `ant-bee` or `('ant', 'bee')`. Returns empty unless they name every pair.
    static Optional<StimulusPairs> parseLabels(List<String> labels) {
        for (String separator : SEPARATORS) {
            var firstColumn = new ArrayList<String>();
            var secondColumn = new ArrayList<String>();
            for (String label : labels) {
                // Names may contain the separator too, so the split is at its middle occurrence.
                int index = StringUtils.ordinalIndexOf(
                        label, separator, StringUtils.countMatches(label, separator) / 2 + 1);
                firstColumn.add(index < 0 ? "" : stripBrackets(label.substring(0, index)));
                secondColumn.add(index < 0 ? "" : stripBrackets(label.substring(index + separator.length())));
            }
            Optional<StimulusPairs> pairs =
                    parseColumns(firstColumn, secondColumn).filter(StimulusPairs::isBalanced);
            if (pairs.isPresent()) {
                return pairs;
            }
        }
        return Optional.empty();
    }

    List<String> getNames() {
        return names;
    }

    /// Returns whether every pair of different stimuli is listed, and each equally often.
    boolean isBalanced() {
        return IntStream.of(countPairs(
                                IntStream.range(0, firstIndices.length).boxed().toList()))
                        .distinct()
                        .count()
                == 1;
    }

    /// Returns whether `rows` list no pair twice in the same direction.
    boolean areDistinct(List<Integer> rows) {
        return rows.stream().map(this::getCellIndex).distinct().count() == rows.size();
    }

    /// Returns whether `rows` list at least half of all pairs, as the rows of one subject or session do.
    boolean coversMostPairs(List<Integer> rows) {
        int stimulusCount = names.size();
        return rows.size() * 4L >= (long) stimulusCount * (stimulusCount - 1)
                && IntStream.of(countPairs(rows)).filter(count -> count > 0).count() * 4
                        >= (long) stimulusCount * (stimulusCount - 1);
    }

    /// Returns whether the value in `column` is determined by the first stimulus of each pair, or by the second,
    /// so that it describes stimuli.
    boolean isStimulusDescriptor(List<String> column) {
        return Stream.of(firstIndices, secondIndices).anyMatch(indices -> {
            Map<Integer, String> values = new HashMap<>();
            return IntStream.range(0, indices.length)
                    .allMatch(row -> values.computeIfAbsent(indices[row], _ -> column.get(row))
                            .equals(column.get(row)));
        });
    }

    /// Returns the matrix of `rows`. A pair that is listed in one direction fills both.
    ///
    /// @throws UserFacingException if a pair is listed twice in the same direction
    RawRdm createMatrix(List<Integer> rows, IntToDoubleFunction values, String label) {
        int stimulusCount = names.size();
        double[] matrix = new double[stimulusCount * stimulusCount];
        Arrays.fill(matrix, Double.NaN);
        var filledCells = new BitSet();
        for (int row : rows) {
            if (filledCells.get(getCellIndex(row))) {
                throw new UserFacingException(
                        "the pair of '%s' and '%s' is listed twice. Average repeated pairs, or add a column named subject or session"
                                .formatted(names.get(firstIndices[row]), names.get(secondIndices[row])));
            }
            filledCells.set(getCellIndex(row));
            matrix[getCellIndex(row)] = values.applyAsDouble(row);
        }
        Rdm.CellFunction listedCells = (row, column) -> matrix[row * stimulusCount + column];
        boolean hasBothDirections = filledCells.cardinality() > stimulusCount * (stimulusCount + 1) / 2
                && IntStream.range(0, matrix.length)
                                .filter(index -> !Double.isNaN(matrix[index]))
                                .count()
                        > stimulusCount * (stimulusCount + 1) / 2;
        Rdm.CellFunction upperTriangle = (row, column) -> row > column
                ? Double.NaN
                : Double.isNaN(listedCells.getValue(row, column))
                        ? listedCells.getValue(column, row)
                        : listedCells.getValue(row, column);
        return new RawRdm(stimulusCount, hasBothDirections ? listedCells : upperTriangle, names, hasOrder, label);
    }

    private int getCellIndex(int row) {
        return firstIndices[row] * names.size() + secondIndices[row];
    }

    private int[] countPairs(List<Integer> rows) {
        int[] counts = new int[names.size() * (names.size() - 1) / 2];
        for (int row : rows) {
            int maxIndex = Math.max(firstIndices[row], secondIndices[row]);
            int minIndex = Math.min(firstIndices[row], secondIndices[row]);
            if (minIndex < maxIndex) {
                counts[maxIndex * (maxIndex - 1) / 2 + minIndex]++;
            }
        }
        return counts;
    }

    /// Returns whether the pairs, where each first appears, are sorted by `major` and then by `minor`.
    private boolean isSorted(int[] major, int[] minor) {
        int[] keys = IntStream.range(0, major.length)
                .map(row -> major[row] * names.size() + minor[row])
                .distinct()
                .toArray();
        return IntStream.range(1, keys.length).allMatch(index -> keys[index - 1] < keys[index]);
    }

    private static String stripBrackets(String name) {
        return StringUtils.strip(name, " ()[]'\"");
    }
}
