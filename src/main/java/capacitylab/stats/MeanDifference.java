package capacitylab.stats;

import capacitylab.format.KeywordEnum;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.TDistribution;
import org.apache.commons.statistics.inference.DataDispersion;
import org.apache.commons.statistics.inference.TTest;

/// The mean of one sample minus that of another, with a two-sided t test.
///
/// @param inference empty if a sample has one value, or if the standard error is 0
public record MeanDifference(Method method, double value, Optional<Inference> inference) {
    /// A smaller standard error, relative to the means, is rounding error.
    private static final double MIN_RELATIVE_ERROR = 1e-12;

    /// The kind of t test.
    public enum Method implements KeywordEnum {
        PAIRED,
        WELCH
    }

    /// A test, with the bounds of the difference's 95 % confidence interval.
    ///
    /// @param effectSize the difference divided by the standard deviation of the pairs' differences or, for Welch's
    ///     test, by the root of the mean of the two variances
    public record Inference(
            double lower, double upper, double effectSize, double t, double degreesOfFreedom, double p) {}

    /// Compares two samples, which have equal lengths if `method` is paired.
    public static MeanDifference compute(Method method, double[] first, double[] second) {
        double firstMean = Mean.of(first).getAsDouble();
        double secondMean = Mean.of(second).getAsDouble();
        double difference = firstMean - secondMean;
        if (first.length < 2 || second.length < 2) {
            return new MeanDifference(method, difference, Optional.empty());
        }
        boolean isPaired = method == Method.PAIRED;
        double firstVariance = Variance.of(
                        isPaired
                                ? IntStream.range(0, first.length)
                                        .mapToDouble(i -> first[i] - second[i])
                                        .toArray()
                                : first)
                .getAsDouble();
        double secondVariance = isPaired ? 0 : Variance.of(second).getAsDouble();
        double standardError = Math.sqrt(firstVariance / first.length + secondVariance / second.length);
        if (standardError <= MIN_RELATIVE_ERROR * Math.max(Math.abs(firstMean), Math.abs(secondMean))) {
            return new MeanDifference(method, difference, Optional.empty());
        }
        TTest.Result test = isPaired
                ? TTest.withDefaults().pairedTest(first, second)
                : TTest.withDefaults().with(DataDispersion.HETEROSCEDASTIC).test(first, second);
        double halfWidth =
                standardError * TDistribution.of(test.getDegreesOfFreedom()).inverseCumulativeProbability(0.975);
        double deviation = Math.sqrt(isPaired ? firstVariance : (firstVariance + secondVariance) / 2);
        return new MeanDifference(
                method,
                difference,
                Optional.of(new Inference(
                        difference - halfWidth,
                        difference + halfWidth,
                        difference / deviation,
                        test.getStatistic(),
                        test.getDegreesOfFreedom(),
                        test.getPValue())));
    }
}
