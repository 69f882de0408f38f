package capacitylab.rsa;

import java.util.Arrays;

/// The sort order of an array of values, with its groups of ties. Each RDM is sorted once, however often it is
/// compared. A value of weight `w` counts as `w` equal values, as in a bootstrap resample.
final class RankedValues {
    /// Each value is packed into a `long`, with its leading bits above its index, so that the JDK's primitive sort
    /// can be used. This many bits can index all the pairs of [Rdm#MAX_STIMULUS_COUNT] stimuli.
    private static final int INDEX_BITS = 24;

    private static final long INDEX_MASK = (1L << INDEX_BITS) - 1;

    /// The indices of the values, in ascending order of value.
    private final int[] sortedIndices;

    /// For each index, the total weight of the smaller values. `tieEnds` also includes the equal values.
    private final int[] tieStarts;

    private final int[] tieEnds;

    private final int[] weights;
    private final int totalWeight;

    RankedValues(double[] values) {
        this(values, createUnitWeights(values.length));
    }

    /// @param weights one positive weight for each value; the array is not copied
    RankedValues(double[] values, int[] weights) {
        this.weights = weights;
        int cumulativeWeight = 0;
        int count = values.length;
        long[] packed = new long[count];
        for (int i = 0; i < count; i++) {
            packed[i] = (toSortableBits(values[i]) & ~INDEX_MASK) | i;
        }
        Arrays.sort(packed);
        sortedIndices = new int[count];
        tieStarts = new int[count];
        tieEnds = new int[count];
        for (int start = 0, end; start < count; start = end) {
            end = findRunEnd(packed, start, count);
            // These values have equal leading bits, so they are sorted by their remaining bits.
            if (end - start > 1) {
                for (int position = start; position < end; position++) {
                    long index = packed[position] & INDEX_MASK;
                    packed[position] = (toSortableBits(values[(int) index]) & INDEX_MASK) << INDEX_BITS | index;
                }
                Arrays.sort(packed, start, end);
            }
            for (int tieStart = start, tieEnd; tieStart < end; tieStart = tieEnd) {
                tieEnd = findRunEnd(packed, tieStart, end);
                int smallerWeight = cumulativeWeight;
                for (int position = tieStart; position < tieEnd; position++) {
                    sortedIndices[position] = (int) (packed[position] & INDEX_MASK);
                    cumulativeWeight += weights[sortedIndices[position]];
                }
                for (int position = tieStart; position < tieEnd; position++) {
                    tieStarts[sortedIndices[position]] = smallerWeight;
                    tieEnds[sortedIndices[position]] = cumulativeWeight;
                }
            }
        }
        totalWeight = cumulativeWeight;
    }

    static int[] createUnitWeights(int count) {
        int[] weights = new int[count];
        Arrays.fill(weights, 1);
        return weights;
    }

    /// Returns the one-based rank of each value. Tied values receive the mean of their ranks.
    double[] computeRanks() {
        double[] ranks = new double[sortedIndices.length];
        Arrays.setAll(ranks, i -> (tieStarts[i] + tieEnds[i] + 1) / 2.0);
        return ranks;
    }

    /// Returns Kendall's tau-a: the number of concordant minus discordant pairs, divided by the number of all
    /// pairs. It visits the values in ascending order, and counts for each how many earlier ones rank below and
    /// above it in `other`, which must have the same weights.
    double computeTauA(RankedValues other) {
        int count = sortedIndices.length;
        // These are gathered in a separate loop, because independent memory reads are several times faster.
        int[] otherTieStarts = new int[count];
        int[] otherTieEnds = new int[count];
        int[] sortedWeights = new int[count];
        for (int position = 0; position < count; position++) {
            otherTieStarts[position] = other.tieStarts[sortedIndices[position]];
            otherTieEnds[position] = other.tieEnds[sortedIndices[position]];
            sortedWeights[position] = weights[sortedIndices[position]];
        }
        var counter = new RankCounter(totalWeight);
        int[] tieCounts = new int[totalWeight];
        long netConcordantCount = 0;
        for (int start = 0, end = 0, visitedWeight = 0; start < count; start = end) {
            int smallerWeight = visitedWeight;
            for (int tieEnd = tieEnds[sortedIndices[start]]; visitedWeight < tieEnd; end++) {
                int belowCount = counter.countBelow(otherTieStarts[end]);
                int tiedCount = otherTieEnds[end] - otherTieStarts[end] > sortedWeights[end]
                        ? tieCounts[otherTieStarts[end]]
                        : 0;
                netConcordantCount +=
                        (long) sortedWeights[end] * (belowCount - (smallerWeight - belowCount - tiedCount));
                visitedWeight += sortedWeights[end];
            }
            for (int position = start; position < end; position++) {
                int firstRank = otherTieStarts[position];
                if (otherTieEnds[position] - firstRank > sortedWeights[position]) {
                    firstRank += tieCounts[otherTieStarts[position]];
                    tieCounts[otherTieStarts[position]] += sortedWeights[position];
                }
                counter.addPositions(firstRank, sortedWeights[position]);
            }
        }
        return netConcordantCount / (totalWeight * (totalWeight - 1.0) / 2);
    }

    private static int findRunEnd(long[] packed, int start, int limit) {
        int end = start + 1;
        while (end < limit && packed[end] >> INDEX_BITS == packed[start] >> INDEX_BITS) {
            end++;
        }
        return end;
    }

    /// Returns a `long` that sorts in the same order as `value`, with −0 equal to 0.
    private static long toSortableBits(double value) {
        long bits = Double.doubleToRawLongBits(value + 0.0);
        return bits ^ (bits >> 63 >>> 1);
    }

    /// A set of positions that counts its members below a given position. It has one bit per position, and a
    /// Fenwick tree over the 64-bit words, which is small enough to stay in the cache.
    private static final class RankCounter {
        private final long[] bits;
        private final int[] tree;

        RankCounter(int positionCount) {
            bits = new long[positionCount / Long.SIZE + 1];
            tree = new int[bits.length + 1];
        }

        /// Adds `count` consecutive positions, none of which is a member yet.
        void addPositions(int firstPosition, int count) {
            for (int position = firstPosition, end = firstPosition + count, length;
                    position < end;
                    position += length) {
                length = Math.min(end - position, Long.SIZE - (position & 63));
                bits[position >>> 6] |= -1L >>> (Long.SIZE - length) << position;
                for (int node = (position >>> 6) + 1; node < tree.length; node += node & -node) {
                    tree[node] += length;
                }
            }
        }

        int countBelow(int position) {
            int count = Long.bitCount(bits[position >>> 6] & ((1L << position) - 1));
            for (int node = position >>> 6; node > 0; node &= node - 1) {
                count += tree[node];
            }
            return count;
        }
    }
}
