package capacitylab.stats;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.statistics.ranking.NaturalRanking;

/// The result of Wilcoxon's two-sided signed-rank test, which is exact even with tied differences. Pairs with a
/// difference of zero are excluded.
///
/// @param w the smaller of the two rank sums
public record WilcoxonSignedRank(double w, double p) {
    /// Tests the paired values `first` and `second`, which must have the same length.
    public static WilcoxonSignedRank computeTest(double[] first, double[] second) {
        double[] differences = IntStream.range(0, first.length)
                .mapToDouble(i -> first[i] - second[i])
                .filter(difference -> difference != 0)
                .toArray();
        if (differences.length == 0) {
            return new WilcoxonSignedRank(0, 1);
        }
        // Ranks are doubled, so that the mean ranks of ties are integers.
        int[] ranks = Arrays.stream(new NaturalRanking()
                        .apply(Arrays.stream(differences).map(Math::abs).toArray()))
                .mapToInt(rank -> (int) (2 * rank))
                .toArray();
        int positiveRankSum = IntStream.range(0, ranks.length)
                .filter(i -> differences[i] > 0)
                .map(i -> ranks[i])
                .sum();
        int smallerRankSum = Math.min(positiveRankSum, Arrays.stream(ranks).sum() - positiveRankSum);
        double[] probabilities = new double[smallerRankSum + 1];
        probabilities[0] = 1;
        for (int rank : ranks) {
            for (int sum = smallerRankSum; sum >= 0; sum--) {
                probabilities[sum] = (probabilities[sum] + (sum >= rank ? probabilities[sum - rank] : 0)) / 2;
            }
        }
        return new WilcoxonSignedRank(
                smallerRankSum / 2.0,
                Math.min(1, 2 * Arrays.stream(probabilities).sum()));
    }

    /// Returns the smallest p value that is possible with `pairCount` pairs.
    public static double computeMinPValue(int pairCount) {
        return Math.min(1, Math.scalb(2.0, -pairCount));
    }
}
