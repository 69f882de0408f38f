package capacitylab.rsa;

import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A representational dissimilarity matrix (RDM): the dissimilarity between the representations of each pair of
/// stimuli. It is never constant, and has no missing values.
public final class Rdm {
    public static final int MIN_STIMULUS_COUNT = 4;
    public static final int MAX_STIMULUS_COUNT = 5000;

    private final String name;
    private final int stimulusCount;
    private final List<String> stimulusNames;
    private final boolean hasOrder;

    /// The upper triangle, row by row. The scorers in this package read it without a copy, and never modify it.
    final double[] values;

    /// Creates an RDM from its upper triangle.
    ///
    /// @param values the upper triangle, row by row; the array is not copied
    /// @param stimulusNames one name for each stimulus, or an empty list
    /// @throws UserFacingException if `values` has an invalid length, is constant or contains a non-finite value
    public Rdm(String name, double[] values, List<String> stimulusNames) {
        this(name, values, stimulusNames, true);
    }

    private Rdm(String name, double[] values, List<String> stimulusNames, boolean hasOrder) {
        this.hasOrder = hasOrder;
        this.name = name;
        this.values = values;
        this.stimulusNames = List.copyOf(stimulusNames);
        stimulusCount = computeStimulusCount(values.length)
                .orElseThrow(() ->
                        new UserFacingException("%s has %s values, which is not the number of pairs of %d to %s stimuli"
                                .formatted(
                                        name,
                                        TextFormats.formatCount(values.length),
                                        MIN_STIMULUS_COUNT,
                                        TextFormats.formatCount(MAX_STIMULUS_COUNT))));
        long missingCount =
                Arrays.stream(values).filter(value -> !Double.isFinite(value)).count();
        if (missingCount > 0) {
            throw new UserFacingException(
                    "%s lacks %s of its %s values, first for the stimuli %s. Exclude those stimuli or that subject"
                            .formatted(
                                    name,
                                    TextFormats.formatCount(missingCount),
                                    TextFormats.formatCount(values.length),
                                    describeFirstMissingPair()));
        }
        if (Arrays.stream(values).allMatch(value -> value == values[0])) {
            throw new UserFacingException(name + " is constant, so its correlation with another RDM is undefined");
        }
    }

    private String describeFirstMissingPair() {
        int cell = IntStream.range(0, stimulusCount * stimulusCount)
                .filter(index -> !Double.isFinite(getValue(index / stimulusCount, index % stimulusCount)))
                .findFirst()
                .orElseThrow();
        return IntStream.of(cell / stimulusCount, cell % stimulusCount)
                .mapToObj(index ->
                        stimulusNames.isEmpty() ? String.valueOf(index + 1) : "'" + stimulusNames.get(index) + "'")
                .collect(Collectors.joining(" and "));
    }

    /// Supplies the value of a matrix at a row and a column.
    @FunctionalInterface
    public interface CellFunction {
        double getValue(int row, int column);
    }

    /// Returns the RDM of the values of `cells` above the diagonal.
    public static Rdm createFromCells(String name, int stimulusCount, CellFunction cells, List<String> stimulusNames) {
        Ranges.requireRange("the number of stimuli of " + name, stimulusCount, MIN_STIMULUS_COUNT, MAX_STIMULUS_COUNT);
        double[] values = new double[stimulusCount * (stimulusCount - 1) / 2];
        for (int row = 0, pairIndex = 0; row < stimulusCount; row++) {
            for (int column = row + 1; column < stimulusCount; column++) {
                values[pairIndex++] = cells.getValue(row, column);
            }
        }
        return new Rdm(name, values, stimulusNames);
    }

    /// Returns the number of stimuli that have `pairCount` pairs, or empty if no supported number does.
    public static OptionalInt computeStimulusCount(long pairCount) {
        long stimulusCount = Math.round(Math.sqrt(2.0 * pairCount) + 0.5);
        return stimulusCount * (stimulusCount - 1) / 2 == pairCount
                        && stimulusCount >= MIN_STIMULUS_COUNT
                        && stimulusCount <= MAX_STIMULUS_COUNT
                ? OptionalInt.of((int) stimulusCount)
                : OptionalInt.empty();
    }

    /// Returns the element-wise mean of `scans`, such as one subject's sessions, after aligning their stimuli.
    public static Rdm computeMean(String name, List<Rdm> scans) {
        List<Rdm> aligned = alignAll(scans);
        Rdm firstRdm = aligned.getFirst();
        double[] meanValues = new double[firstRdm.values.length];
        for (Rdm scan : aligned) {
            Arrays.setAll(meanValues, i -> meanValues[i] + scan.values[i] / scans.size());
        }
        return new Rdm(name, meanValues, firstRdm.stimulusNames, firstRdm.hasOrder);
    }

    /// Returns `rdms` with their stimuli in a common order: that of the first RDM that names them. If any has to
    /// be reordered, the results can be matched only by name.
    ///
    /// @throws UserFacingException if their stimuli cannot be matched
    public static List<Rdm> alignAll(List<Rdm> rdms) {
        Rdm template = rdms.stream()
                .filter(rdm -> !rdm.stimulusNames.isEmpty() && !StimulusMatch.areConsecutiveIntegers(rdm.stimulusNames))
                .findFirst()
                .or(() -> rdms.stream()
                        .filter(rdm -> !rdm.stimulusNames.isEmpty())
                        .findFirst())
                .orElse(rdms.getFirst());
        StimulusList target = template.getStimulusList();
        boolean hasOrder = rdms.stream()
                .allMatch(rdm -> rdm.hasOrder
                        && StimulusMatch.matchStimuli(rdm.getStimulusList(), target)
                                .isIdentity());
        var commonStimuli = new StimulusList(template.name, template.stimulusCount, template.stimulusNames, hasOrder);
        return rdms.stream()
                .map(rdm -> new Rdm(rdm.name, rdm.alignTo(commonStimuli).values, template.stimulusNames, hasOrder))
                .toList();
    }

    public String getName() {
        return name;
    }

    public int getStimulusCount() {
        return stimulusCount;
    }

    /// Returns one name for each stimulus, or an empty list if the stimuli are unnamed.
    public List<String> getStimulusNames() {
        return stimulusNames;
    }

    /// Returns the dissimilarity between the stimuli at the zero-based indices `row` and `column`; 0 on the diagonal.
    public double getValue(int row, int column) {
        return row == column
                ? 0
                : values[computePairIndex(stimulusCount, Math.min(row, column), Math.max(row, column))];
    }

    /// Returns the index of a cell in an upper triangle that is listed row by row, as in SciPy's and MATLAB's
    /// `squareform`.
    ///
    /// @param row zero-based, less than `column`
    public static int computePairIndex(int stimulusCount, int row, int column) {
        return row * (2 * stimulusCount - row - 1) / 2 + column - row - 1;
    }

    /// Returns a copy in which each value is replaced by the fraction of the other values that are below it, as
    /// heat maps display it.
    public Rdm toPercentiles() {
        return new Rdm(
                name,
                Arrays.stream(new RankedValues(values).computeRanks())
                        .map(rank -> (rank - 1) / (values.length - 1))
                        .toArray(),
                stimulusNames,
                hasOrder);
    }

    public StimulusList getStimulusList() {
        return new StimulusList(name, stimulusCount, stimulusNames, hasOrder);
    }

    /// Returns a copy of the upper triangle, row by row.
    public double[] copyValues() {
        return values.clone();
    }

    /// Returns this RDM with its stimuli in the order of `target`. See [StimulusMatch#matchStimuli].
    public Rdm alignTo(StimulusList target) {
        StimulusMatch match = StimulusMatch.matchStimuli(getStimulusList(), target);
        return match.isIdentity() ? this : permuteStimuli(match.sourceIndices(), target.names());
    }

    /// Returns the RDM whose stimulus `i` is this one's stimulus `indices[i]`.
    public Rdm permuteStimuli(List<Integer> indices, List<String> newStimulusNames) {
        int[] order = indices.stream().mapToInt(Integer::intValue).toArray();
        return createFromCells(
                name, stimulusCount, (row, column) -> getValue(order[row], order[column]), newStimulusNames);
    }

    public Rdm withName(String newName) {
        return new Rdm(newName, values, stimulusNames, hasOrder);
    }

    /// Returns this RDM without stimulus names, so that it is matched by position.
    public Rdm withoutNames() {
        return new Rdm(name, values, List.of(), true);
    }

    /// Returns this RDM marked so that it is never matched by position.
    public Rdm withoutOrder() {
        return new Rdm(name, values, stimulusNames, false);
    }
}
