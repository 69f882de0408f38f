package capacitylab.rsa;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// The subjects' dissimilarities, ranked or normalised once for all correlations. Each pair of stimuli has a weight,
/// which is the number of times that it occurs in a bootstrap resample.
final class PreparedSubjects {
    private final CorrelationMethod method;
    private final int[] pairWeights;
    private final List<PreparedRdm> subjects;

    /// @param subjectValues for each subject, one dissimilarity for each element of `pairWeights`
    /// @param pairWeights positive
    PreparedSubjects(List<double[]> subjectValues, int[] pairWeights, CorrelationMethod method) {
        this.method = method;
        this.pairWeights = pairWeights;
        subjects = subjectValues.parallelStream().map(PreparedRdm::new).toList();
    }

    int getCount() {
        return subjects.size();
    }

    /// Returns the correlation of `modelValues` with each subject; NaN where it is undefined.
    double[] computeScores(double[] modelValues) {
        return subjects.parallelStream()
                .mapToDouble(new PreparedRdm(modelValues)::correlateWith)
                .toArray();
    }

    /// Returns the noise ceiling of a sample in which subject `i` occurs `subjectCounts[i]` times. As in
    /// rsatoolbox, all copies of a subject are left out together, each distinct subject counts once in the means,
    /// and the bounds are equal if there is only one distinct subject.
    RdmScorer.NoiseCeiling computeNoiseCeiling(int[] subjectCounts) {
        int[] indices = IntStream.range(0, subjects.size())
                .filter(index -> subjectCounts[index] > 0)
                .toArray();
        double[] total = new double[pairWeights.length];
        for (int index : indices) {
            double[] contribution = subjects.get(index).getPoolingValues();
            Arrays.setAll(total, i -> total[i] + subjectCounts[index] * contribution[i]);
        }
        var pooledRdm = new PreparedRdm(total);
        double[] upper = Arrays.stream(indices)
                .parallel()
                .mapToDouble(index -> pooledRdm.correlateWith(subjects.get(index)))
                .toArray();
        double[] lower = indices.length == 1
                ? upper
                : Arrays.stream(indices)
                        .parallel()
                        .mapToDouble(index -> {
                            double[] contribution = subjects.get(index).getPoolingValues();
                            double[] othersTotal = new double[total.length];
                            Arrays.setAll(othersTotal, i -> total[i] - subjectCounts[index] * contribution[i]);
                            return new PreparedRdm(othersTotal).correlateWith(subjects.get(index));
                        })
                        .toArray();
        return new RdmScorer.NoiseCeiling(
                Arrays.stream(lower).average().orElseThrow(),
                Arrays.stream(upper).average().orElseThrow());
    }

    /// An RDM that has been ranked or normalised, as the correlation method requires.
    private final class PreparedRdm {
        private final Optional<RankedValues> rankedValues;

        /// The values or ranks, scaled to a weighted mean of 0 and a weighted norm of 1. It is empty for tau-a.
        private final double[] normalised;

        PreparedRdm(double[] values) {
            rankedValues = method == CorrelationMethod.PEARSON
                    ? Optional.empty()
                    : Optional.of(new RankedValues(values, pairWeights));
            normalised = method == CorrelationMethod.TAU_A
                    ? new double[0]
                    : normaliseValues(
                            rankedValues.map(RankedValues::computeRanks).orElse(values));
        }

        double correlateWith(PreparedRdm other) {
            return method == CorrelationMethod.TAU_A
                    ? rankedValues.orElseThrow().computeTauA(other.rankedValues.orElseThrow())
                    : computeDotProduct(normalised, other.normalised);
        }

        double[] getPoolingValues() {
            return rankedValues.map(RankedValues::computeRanks).orElse(normalised);
        }
    }

    private double[] normaliseValues(double[] values) {
        double sum = 0;
        long totalWeight = 0;
        for (int i = 0; i < values.length; i++) {
            sum += pairWeights[i] * values[i];
            totalWeight += pairWeights[i];
        }
        double mean = sum / (double) totalWeight;
        double[] normalised = new double[values.length];
        Arrays.setAll(normalised, i -> values[i] - mean);
        double norm = Math.sqrt(computeDotProduct(normalised, normalised));
        Arrays.setAll(normalised, i -> normalised[i] / norm);
        return normalised;
    }

    private double computeDotProduct(double[] left, double[] right) {
        double sum = 0;
        for (int i = 0; i < left.length; i++) {
            sum += pairWeights[i] * left[i] * right[i];
        }
        return sum;
    }
}
