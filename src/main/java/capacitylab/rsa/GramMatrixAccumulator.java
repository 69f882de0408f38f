package capacitylab.rsa;

import capacitylab.error.UserFacingException;
import capacitylab.platform.MultiplyAdd;
import capacitylab.platform.SimdConfig;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/// Accumulates the sums and the Gram matrix of the stimuli's activation patterns, from which every [DistanceMetric]
/// can be computed. Features are added in chunks, so a whole layer need not fit in memory.
public final class GramMatrixAccumulator {
    /// The maximum number of activations that a caller should hold in memory for one call to [#addPatterns].
    public static final long MAX_BUFFERED_FLOATS =
            Math.min(1L << 28, Runtime.getRuntime().maxMemory() / 4 / Float.BYTES);

    private static final VectorSpecies<Double> DOUBLES = SimdConfig.FLOAT_SPECIES.withLanes(double.class);

    /// The number of values in a block of features, chosen so that the block stays in one core's cache.
    private static final int BLOCK_VALUE_COUNT = 1 << 16;

    private static final int UNROLL_FACTOR = 4;

    /// A pattern whose variance is below this fraction of its mean square is constant apart from rounding error.
    private static final double MIN_RELATIVE_VARIANCE = 1e-12;

    private final int stimulusCount;
    private final int rowStride;
    private final double[][] gramMatrix;
    private final double[] patternSums;
    private long featureCount;

    /// Creates an accumulator without features. It allocates about 8 × `stimulusCount`² bytes.
    public GramMatrixAccumulator(int stimulusCount) {
        this.stimulusCount = stimulusCount;
        rowStride = Math.ceilDiv(stimulusCount, DOUBLES.length()) * DOUBLES.length();
        gramMatrix = new double[stimulusCount][rowStride];
        patternSums = new double[stimulusCount];
    }

    /// Adds a chunk of features.
    ///
    /// @param patterns indexed by stimulus and then by feature; every stimulus has the same features
    public void addPatterns(float[][] patterns) {
        int blockWidth = UNROLL_FACTOR * Math.max(16, BLOCK_VALUE_COUNT / rowStride / UNROLL_FACTOR);
        double[] block = new double[blockWidth * rowStride];
        for (int firstFeature = 0; firstFeature < patterns[0].length; firstFeature += blockWidth) {
            int blockFeatureCount = Math.min(blockWidth, patterns[0].length - firstFeature);
            if (blockFeatureCount < blockWidth) {
                Arrays.fill(block, 0);
            }
            for (int i = 0; i < stimulusCount; i++) {
                double sum = 0;
                for (int feature = 0; feature < blockFeatureCount; feature++) {
                    sum += patterns[i][firstFeature + feature];
                    block[feature * rowStride + i] = patterns[i][firstFeature + feature];
                }
                patternSums[i] += sum;
            }
            IntStream.range(0, stimulusCount).parallel().forEach(row -> accumulateRow(row, block, blockFeatureCount));
        }
        featureCount += patterns[0].length;
    }

    /// Returns the RDM of the features added so far.
    ///
    /// @throws UserFacingException if an activation is not finite, the RDM is constant, or `metric` is undefined
    ///     because a pattern has zero norm
    public Rdm computeRdm(String name, DistanceMetric metric, List<String> stimulusNames) {
        for (int i = 0; i < stimulusCount; i++) {
            if (!Double.isFinite(gramMatrix[i][i])) {
                throw new UserFacingException(
                        "%s has a missing or infinite activation for stimulus %d".formatted(name, i + 1));
            }
        }
        boolean isCentred = metric == DistanceMetric.CORRELATION;
        Rdm.CellFunction innerProducts = (row, column) -> gramMatrix[row][column]
                - (isCentred ? patternSums[row] * patternSums[column] / (double) featureCount : 0);
        if (metric != DistanceMetric.EUCLIDEAN
                && IntStream.range(0, stimulusCount)
                        .anyMatch(i -> innerProducts.getValue(i, i) <= MIN_RELATIVE_VARIANCE * gramMatrix[i][i])) {
            throw new UserFacingException(name + " has no " + metric.getTitle()
                    + ", since all its units have the same activation for at least one stimulus");
        }
        return Rdm.createFromCells(
                name,
                stimulusCount,
                (row, column) -> metric == DistanceMetric.EUCLIDEAN
                        ? Math.sqrt(Math.max(
                                0,
                                innerProducts.getValue(row, row)
                                        + innerProducts.getValue(column, column)
                                        - 2 * innerProducts.getValue(row, column)))
                        : 1
                                - innerProducts.getValue(row, column)
                                        / Math.sqrt(innerProducts.getValue(row, row)
                                                * innerProducts.getValue(column, column)),
                stimulusNames);
    }

    /// Adds the products of `block` to one row of the Gram matrix, starting at the SIMD vector that contains the
    /// diagonal.
    private void accumulateRow(int row, double[] block, int blockFeatureCount) {
        for (int feature = 0; feature < blockFeatureCount; feature += UNROLL_FACTOR) {
            accumulateFeatures(gramMatrix[row], row, block, feature * rowStride);
        }
    }

    private void accumulateFeatures(double[] gramRow, int row, double[] block, int offset) {
        DoubleVector first = DoubleVector.broadcast(DOUBLES, block[offset + row]);
        DoubleVector second = DoubleVector.broadcast(DOUBLES, block[offset + rowStride + row]);
        DoubleVector third = DoubleVector.broadcast(DOUBLES, block[offset + 2 * rowStride + row]);
        DoubleVector fourth = DoubleVector.broadcast(DOUBLES, block[offset + 3 * rowStride + row]);
        for (int column = row - row % DOUBLES.length(); column < rowStride; column += DOUBLES.length()) {
            DoubleVector total = MultiplyAdd.multiplyAdd(
                    first,
                    DoubleVector.fromArray(DOUBLES, block, offset + column),
                    DoubleVector.fromArray(DOUBLES, gramRow, column));
            total = MultiplyAdd.multiplyAdd(
                    second, DoubleVector.fromArray(DOUBLES, block, offset + rowStride + column), total);
            total = MultiplyAdd.multiplyAdd(
                    third, DoubleVector.fromArray(DOUBLES, block, offset + 2 * rowStride + column), total);
            MultiplyAdd.multiplyAdd(
                            fourth, DoubleVector.fromArray(DOUBLES, block, offset + 3 * rowStride + column), total)
                    .intoArray(gramRow, column);
        }
    }
}
