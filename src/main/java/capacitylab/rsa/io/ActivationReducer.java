package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.GramMatrixAccumulator;
import capacitylab.rsa.Rdm;
import capacitylab.task.CancellationToken;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// Replaces each array of activations by its RDM while the file is read. The units are decoded in blocks, so a whole
/// layer is held in memory only if it cannot be read out of order.
///
/// @param detectsRdms false if the user declared that the arrays are activations
record ActivationReducer(int stimulusCount, DistanceMetric metric, boolean detectsRdms, CancellationToken token)
        implements StoredArray.Reducer {
    private static final long BLOCK_VALUE_COUNT = 1 << 22;

    /// What an array of two or more axes is.
    enum Kind {
        STIMULI_FIRST,
        STIMULI_LAST,
        /// Square matrices or condensed vectors over the stimuli.
        RDMS,
        /// Either condensed vectors or activations, since it has an axis for each.
        AMBIGUOUS,
        /// Neither its first nor its last axis has one entry for each stimulus.
        UNRELATED;

        boolean isActivations() {
            return this == STIMULI_FIRST || this == STIMULI_LAST;
        }
    }

    /// Leaves vectors to the reader, since they may be names or labels.
    @Override
    public Optional<ArrayFileValue> reduceArray(StoredArray array) throws IOException {
        List<Integer> lengths =
                array.dimensions().stream().filter(length -> length != 1).toList();
        boolean hasPairAxis = detectsRdms && lengths.contains(stimulusCount * (stimulusCount - 1) / 2);
        if (lengths.contains(0) || (lengths.size() < 2 && !hasPairAxis)) {
            return Optional.empty();
        }
        Kind kind = classifyArray(array, lengths, hasPairAxis);
        if (!kind.isActivations()) {
            return Optional.of(new ArrayFileValue.ReducedArray(lengths, kind, Optional.empty(), ""));
        }
        long unitCount = lengths.stream().mapToLong(length -> length).reduce(1, Math::multiplyExact) / stimulusCount;
        var accumulator = new GramMatrixAccumulator(stimulusCount);
        accumulateUnits(array, unitCount, (kind == Kind.STIMULI_FIRST) == array.isRowMajor(), accumulator);
        try {
            return Optional.of(new ArrayFileValue.ReducedArray(
                    lengths, kind, Optional.of(accumulator.computeRdm("the layer", metric, List.of())), ""));
        } catch (UserFacingException e) {
            return Optional.of(new ArrayFileValue.ReducedArray(
                    lengths, kind, Optional.empty(), UserFacingException.describeError(e)));
        }
    }

    private Kind classifyArray(StoredArray array, List<Integer> lengths, boolean hasPairAxis) throws IOException {
        if (detectsRdms && containsSquareRdms(array, lengths)) {
            return Kind.RDMS;
        }
        boolean hasStimuliFirst = lengths.getFirst() == stimulusCount;
        if (hasPairAxis && lengths.size() <= 2) {
            return hasStimuliFirst ? Kind.AMBIGUOUS : Kind.RDMS;
        }
        return hasStimuliFirst
                ? Kind.STIMULI_FIRST
                : lengths.getLast() == stimulusCount ? Kind.STIMULI_LAST : Kind.UNRELATED;
    }

    /// Returns whether `array` is one symmetric or triangular matrix, or a stack whose first matrix is.
    private boolean containsSquareRdms(StoredArray array, List<Integer> lengths) throws IOException {
        List<Integer> fastestFirst = array.isRowMajor() ? lengths.reversed() : lengths;
        int axis = Collections.indexOfSubList(fastestFirst, List.of(stimulusCount, stimulusCount));
        if (axis < 0 || lengths.size() > 3) {
            return false;
        }
        int stride = axis == 0 ? 1 : fastestFirst.getFirst();
        float[][] matrix = new float[stimulusCount][stimulusCount];
        float[] rowValues = new float[Math.multiplyExact(stimulusCount, stride)];
        for (int row = 0; row < stimulusCount; row++) {
            array.source().readValues((long) row * rowValues.length, rowValues);
            for (int column = 0; column < stimulusCount; column++) {
                matrix[row][column] = rowValues[column * stride];
            }
        }
        Rdm.CellFunction cells = (row, column) -> matrix[row][column];
        return RawRdm.isSymmetricOrTriangular(stimulusCount, cells)
                && (RawRdm.hasUpperValues(stimulusCount, cells)
                        || RawRdm.hasUpperValues(stimulusCount, RawRdm.transpose(cells)));
    }

    /// @param hasContiguousPatterns true if the units of one stimulus are adjacent in storage; false if the stimuli of
    ///     one unit are
    private void accumulateUnits(
            StoredArray array, long unitCount, boolean hasContiguousPatterns, GramMatrixAccumulator accumulator)
            throws IOException {
        long blockValueCount = hasContiguousPatterns && !array.isSeekable()
                ? GramMatrixAccumulator.MAX_BUFFERED_FLOATS
                : BLOCK_VALUE_COUNT;
        float[][] patterns = {{}};
        for (long firstUnit = 0; firstUnit < unitCount; firstUnit += patterns[0].length) {
            token.throwIfCancelled();
            int blockUnitCount = (int) Math.min(blockValueCount / stimulusCount, unitCount - firstUnit);
            if (patterns[0].length != blockUnitCount) {
                patterns = new float[stimulusCount][blockUnitCount];
            }
            if (hasContiguousPatterns) {
                for (int stimulus = 0; stimulus < stimulusCount; stimulus++) {
                    array.source().readValues(stimulus * unitCount + firstUnit, patterns[stimulus]);
                }
            } else {
                float[] responses = new float[stimulusCount];
                for (int unit = 0; unit < blockUnitCount; unit++) {
                    array.source().readValues((firstUnit + unit) * stimulusCount, responses);
                    for (int stimulus = 0; stimulus < stimulusCount; stimulus++) {
                        patterns[stimulus][unit] = responses[stimulus];
                    }
                }
            }
            accumulator.addPatterns(patterns);
        }
    }
}
