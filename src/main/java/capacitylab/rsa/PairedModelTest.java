package capacitylab.rsa;

import capacitylab.format.TextFormats;
import capacitylab.stats.FalseDiscoveryRate;
import capacitylab.stats.SampleAtX;
import capacitylab.stats.WilcoxonSignedRank;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/// A Wilcoxon signed-rank test of two models over subjects. The component names are keys of the `--json` output.
///
/// @param w the test statistic
/// @param q `p` adjusted for the false discovery rate over all the pairs that were tested together
public record PairedModelTest(String first, String second, double w, double p, double q) {
    public static final double FALSE_DISCOVERY_RATE = 0.05;

    /// A model's name, and its score for each subject.
    public record ModelScores(String name, SampleAtX subjects) {}

    /// Tests each of `pairs`, and adjusts the p values over all of them.
    public static List<PairedModelTest> testPairs(List<Map.Entry<ModelScores, ModelScores>> pairs) {
        List<WilcoxonSignedRank> tests = pairs.stream()
                .map(pair -> WilcoxonSignedRank.computeTest(
                        pair.getKey().subjects.toArray(),
                        pair.getValue().subjects.toArray()))
                .toList();
        double[] adjustedPValues = FalseDiscoveryRate.adjustPValues(
                tests.stream().mapToDouble(WilcoxonSignedRank::p).toArray());
        return IntStream.range(0, pairs.size())
                .mapToObj(i -> new PairedModelTest(
                        pairs.get(i).getKey().name,
                        pairs.get(i).getValue().name,
                        tests.get(i).w(),
                        tests.get(i).p(),
                        adjustedPValues[i]))
                .toList();
    }

    /// Returns a warning if `subjectCount` is too small for any test to reach significance, and otherwise empty.
    public static Optional<String> describeSampleSizeLimit(int subjectCount) {
        double minPValue = WilcoxonSignedRank.computeMinPValue(subjectCount);
        return minPValue <= FALSE_DISCOVERY_RATE
                ? Optional.empty()
                : Optional.of("With " + TextFormats.formatQuantity(subjectCount, "subject") + ", p cannot go below "
                        + TextFormats.formatNumber(minPValue) + ".");
    }
}
