package capacitylab.stats;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.statistics.distribution.TDistribution;

/// The kind of interval that is shown around a mean.
public enum IntervalType implements KeywordEnum {
    RANGE("range"),
    DEVIATION("±1 SD"),
    /// Based on Student's t distribution.
    CONFIDENCE("95 % confidence interval");

    /// The lower and upper limits of an interval.
    public record Bounds(double low, double high) {}

    /// The half-width of a confidence interval in standard deviations, by sample size. The quantile is slow to compute,
    /// and a plot needs it for every point.
    private static final Map<Integer, Double> CONFIDENCE_FACTORS = new ConcurrentHashMap<>();

    private final String title;

    IntervalType(String title) {
        this.title = title;
    }

    /// Returns the interval type whose keyword is `text`.
    @JsonCreator
    public static IntervalType parse(String text) {
        return KeywordEnum.parse(IntervalType.class, "interval", text);
    }

    @Override
    public String getTitle() {
        return title;
    }

    /// Returns the interval for `sample`, or empty if it has only one value.
    public Optional<Bounds> computeBounds(SampleAtX sample) {
        int count = sample.values().size();
        if (count < 2) {
            return Optional.empty();
        }
        return Optional.of(
                switch (this) {
                    case RANGE -> new Bounds(Collections.min(sample.values()), Collections.max(sample.values()));
                    case DEVIATION -> computeSymmetricBounds(sample, 1);
                    case CONFIDENCE ->
                        computeSymmetricBounds(
                                sample,
                                CONFIDENCE_FACTORS.computeIfAbsent(
                                        count,
                                        _ -> TDistribution.of(count - 1).inverseCumulativeProbability(0.975)
                                                / Math.sqrt(count)));
                });
    }

    private static Bounds computeSymmetricBounds(SampleAtX sample, double deviationCount) {
        double halfWidth = deviationCount * sample.computeStandardDeviation();
        return new Bounds(sample.computeMean() - halfWidth, sample.computeMean() + halfWidth);
    }
}
