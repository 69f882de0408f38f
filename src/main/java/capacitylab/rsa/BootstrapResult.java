package capacitylab.rsa;

import capacitylab.stats.IntervalType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.TDistribution;

/// The scores of models on bootstrap resamples, from which it derives intervals and tests as rsatoolbox's `Result`
/// does with its default t tests. Model indices are those of the [BootstrapEvaluator].
public final class BootstrapResult {
    private static final double UPPER_QUANTILE = 0.975;

    /// The lower limit of a variance in a test, which keeps the t statistic defined.
    private static final double MIN_VARIANCE = Math.ulp(1.0);

    private final BootstrapConfig config;
    private final int subjectCount;
    private final int stimulusCount;

    /// Indexed by resample and then by variant. Each array has the models' scores and the ceiling's two bounds.
    private final List<List<double[]>> evaluations;

    /// The mean of a statistic over the resamples, and its squared standard error.
    public record Estimate(double mean, double variance, int degreesOfFreedom) {
        /// Returns the 95 % confidence interval, which is centred on `mean`.
        public IntervalType.Bounds computeInterval() {
            double halfWidth = TDistribution.of(degreesOfFreedom).inverseCumulativeProbability(UPPER_QUANTILE)
                    * Math.sqrt(variance);
            return new IntervalType.Bounds(mean - halfWidth, mean + halfWidth);
        }

        /// Returns the t statistic against 0.
        public double computeT() {
            return mean / Math.sqrt(Math.max(variance, MIN_VARIANCE));
        }

        /// Returns the two-sided p value against 0.
        public double computePValue() {
            return 2 * TDistribution.of(degreesOfFreedom).survivalProbability(Math.abs(computeT()));
        }
    }

    /// One model's interval and tests. The component names are keys of the `--json` output.
    ///
    /// @param pZero the one-sided p value against a score of 0, not adjusted
    /// @param pCeiling the two-sided p value against the ceiling's lower bound, not adjusted; empty for one subject
    public record ModelSummary(
            double standardError, double low, double high, double pZero, Optional<Double> pCeiling) {}

    /// The 95 % confidence interval of each bound of the noise ceiling.
    public record CeilingIntervals(IntervalType.Bounds lower, IntervalType.Bounds upper) {}

    BootstrapResult(BootstrapConfig config, int subjectCount, int stimulusCount, List<List<double[]>> evaluations) {
        this.config = config;
        this.subjectCount = subjectCount;
        this.stimulusCount = stimulusCount;
        this.evaluations = evaluations;
    }

    public BootstrapConfig getConfig() {
        return config;
    }

    /// Returns the interval and tests of the model at `modelIndex`.
    public ModelSummary summariseModel(int modelIndex) {
        Estimate score = estimateStatistic(values -> values[modelIndex]);
        IntervalType.Bounds interval = score.computeInterval();
        return new ModelSummary(
                Math.sqrt(score.variance),
                interval.low(),
                interval.high(),
                TDistribution.of(score.degreesOfFreedom).survivalProbability(score.computeT()),
                subjectCount < 2
                        ? Optional.empty()
                        : Optional.of(estimateStatistic(values -> values[modelIndex] - values[values.length - 2])
                                .computePValue()));
    }

    /// Returns the score of the model at `firstIndex` minus that of the model at `secondIndex`, paired by resample.
    public Estimate estimateDifference(int firstIndex, int secondIndex) {
        return estimateStatistic(values -> values[firstIndex] - values[secondIndex]);
    }

    /// Returns the intervals of the noise ceiling, or empty if there is one subject.
    public Optional<CeilingIntervals> computeCeilingIntervals() {
        return subjectCount < 2
                ? Optional.empty()
                : Optional.of(new CeilingIntervals(
                        estimateStatistic(values -> values[values.length - 2]).computeInterval(),
                        estimateStatistic(values -> values[values.length - 1]).computeInterval()));
    }

    private Estimate estimateStatistic(ToDoubleFunction<double[]> statistic) {
        List<double[]> variants = IntStream.range(0, evaluations.getFirst().size())
                .mapToObj(variant -> evaluations.stream()
                        .mapToDouble(evaluation -> statistic.applyAsDouble(evaluation.get(variant)))
                        .toArray())
                .toList();
        double mean =
                variants.stream().flatMapToDouble(Arrays::stream).average().orElseThrow();
        double[] variances = variants.stream()
                .mapToDouble(values -> Variance.of(values).getAsDouble())
                .toArray();
        return switch (config.factor()) {
            case SUBJECTS -> new Estimate(mean, computeBesselFactor(subjectCount) * variances[0], subjectCount - 1);
            case STIMULI -> new Estimate(mean, computeBesselFactor(stimulusCount) * variances[0], stimulusCount - 1);
            case BOTH ->
                new Estimate(
                        mean,
                        combineVariances(variances[0], variances[1], variances[2]),
                        Math.min(subjectCount, stimulusCount) - 1);
        };
    }

    /// Returns the two-factor variance. Resampling both factors counts their interaction three times, so the excess is
    /// subtracted. The result is at least each single factor's variance, and at most `jointVariance`.
    private double combineVariances(double subjectVariance, double stimulusVariance, double jointVariance) {
        double subjectFactor = computeBesselFactor(subjectCount);
        double stimulusFactor = computeBesselFactor(stimulusCount);
        double correctedVariance = subjectFactor * subjectVariance
                + stimulusFactor * stimulusVariance
                - subjectFactor * stimulusFactor * (jointVariance - subjectVariance - stimulusVariance);
        double minVariance = Math.max(subjectFactor * subjectVariance, stimulusFactor * stimulusVariance);
        return Math.min(jointVariance, Math.max(minVariance, correctedVariance));
    }

    private static double computeBesselFactor(int count) {
        return count / (count - 1.0);
    }
}
