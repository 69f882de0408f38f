package capacitylab.stats;

import java.util.Optional;
import org.apache.commons.statistics.distribution.TDistribution;
import org.apache.commons.statistics.inference.DataDispersion;
import org.apache.commons.statistics.inference.TTest;

/// Student's two-sided t tests and Cohen's d. A result is empty if it is undefined, because there are too few values
/// or they do not vary.
public final class TTests {
    /// The t statistic, its degrees of freedom and the two-sided p value.
    public record Result(double t, int df, double p) {}

    /// Cohen's d, with the bounds `low` and `high` of its 95 % confidence interval.
    public record Effect(double d, double low, double high) {}

    /// The size, mean and standard deviation of a sample, as a paper reports them.
    public record Group(int n, double mean, double sd) {
        /// Returns the summary of `sample`. The standard deviation of one value, or of equal values, is 0.
        public static Group summariseSample(SampleAtX sample) {
            boolean varies = sample.values().stream().distinct().count() > 1;
            return new Group(
                    sample.values().size(), sample.computeMean(), varies ? sample.computeStandardDeviation() : 0);
        }
    }

    private TTests() {}

    /// Tests whether the mean of `group` differs from `expectedMean`.
    public static Optional<Result> testOneSample(double expectedMean, Group group) {
        return group.sd == 0
                ? Optional.empty()
                : Optional.of(toResult(
                        TTest.withDefaults().withMu(expectedMean).test(group.mean, group.sd * group.sd, group.n)));
    }

    /// Tests the mean of `first` minus the mean of `second`, with pooled variance.
    public static Optional<Result> testTwoSamples(Group first, Group second) {
        return computePooledDeviation(first, second)
                .map(_ -> toResult(TTest.withDefaults()
                        .with(DataDispersion.HOMOSCEDASTIC)
                        .test(first.mean, first.sd * first.sd, first.n, second.mean, second.sd * second.sd, second.n)));
    }

    /// Returns Cohen's d. Its interval is d ± t times Hedges and Olkin's standard error, which reproduces the
    /// interval in Tsvetkov et al.
    public static Optional<Effect> computeEffectSize(Group first, Group second) {
        return computePooledDeviation(first, second).map(deviation -> {
            double d = (first.mean - second.mean) / deviation;
            double totalCount = (double) first.n + second.n;
            double halfWidth = TDistribution.of(totalCount - 2).inverseCumulativeProbability(0.975)
                    * Math.sqrt(totalCount / first.n / second.n + d * d / (2 * totalCount));
            return new Effect(d, d - halfWidth, d + halfWidth);
        });
    }

    private static Optional<Double> computePooledDeviation(Group first, Group second) {
        return first.n < 2 || second.n < 2 || first.sd + second.sd == 0
                ? Optional.empty()
                : Optional.of(Math.sqrt(((first.n - 1) * first.sd * first.sd + (second.n - 1) * second.sd * second.sd)
                        / (first.n + second.n - 2)));
    }

    private static Result toResult(TTest.Result test) {
        return new Result(test.getStatistic(), (int) test.getDegreesOfFreedom(), test.getPValue());
    }
}
