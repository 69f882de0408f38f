package capacitylab.stats;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.FDistribution;

/// The min F′ test of two conditions with two random factors: subjects, who are measured in both conditions, and
/// seeds, which are nested in the conditions. The squared standard error of the difference is the sum of those of a
/// paired t test over subjects and of Welch's test over seeds, with Satterthwaite's degrees of freedom. It is
/// conservative, since both terms contain the residual variance.
public final class MinFPrime {
    private MinFPrime() {}

    /// Returns the p value of the difference between the two grand means. A factor with one level is treated as
    /// fixed.
    ///
    /// @param firstScores the first condition's scores: one array per seed, indexed by subject
    /// @param secondScores the second condition's scores, with the subjects in the same order
    /// @return empty if no factor varies
    public static OptionalDouble computePValue(List<double[]> firstScores, List<double[]> secondScores) {
        double[] firstMeans = averageOverSeeds(firstScores);
        double[] secondMeans = averageOverSeeds(secondScores);
        double[] differences = IntStream.range(0, firstMeans.length)
                .mapToDouble(subjectIndex -> firstMeans[subjectIndex] - secondMeans[subjectIndex])
                .toArray();
        return computePValue(
                computeMean(differences),
                differences.length > 1 ? Variance.of(differences).getAsDouble() / differences.length : 0,
                Math.max(1, differences.length - 1),
                firstScores,
                secondScores);
    }

    /// Returns the p value of `difference`, whose variance over subjects or stimuli was estimated elsewhere, as by a
    /// bootstrap. With one seed in each condition, this is a two-sided t test.
    ///
    /// @param samplingVariance the squared standard error of `difference` for these seeds
    /// @param degreesOfFreedom those of `samplingVariance`
    /// @return empty if no factor varies
    public static OptionalDouble computePValue(
            double difference,
            double samplingVariance,
            int degreesOfFreedom,
            List<double[]> firstScores,
            List<double[]> secondScores) {
        double variance = samplingVariance;
        double weightedSquares = samplingVariance * samplingVariance / degreesOfFreedom;
        for (double[] values : List.of(averageOverSubjects(firstScores), averageOverSubjects(secondScores))) {
            if (values.length > 1) {
                double term = Variance.of(values).getAsDouble() / values.length;
                variance += term;
                weightedSquares += term * term / (values.length - 1);
            }
        }
        if (weightedSquares == 0) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(FDistribution.of(1, variance * variance / weightedSquares)
                .survivalProbability(difference * difference / variance));
    }

    /// Returns each subject's mean of `scores`, which holds one array for each seed.
    public static double[] averageOverSeeds(List<double[]> scores) {
        return IntStream.range(0, scores.getFirst().length)
                .mapToDouble(subjectIndex -> computeMean(scores.stream()
                        .mapToDouble(seedScores -> seedScores[subjectIndex])
                        .toArray()))
                .toArray();
    }

    private static double[] averageOverSubjects(List<double[]> scores) {
        return scores.stream().mapToDouble(MinFPrime::computeMean).toArray();
    }

    private static double computeMean(double[] values) {
        return Arrays.stream(values).average().orElseThrow();
    }
}
