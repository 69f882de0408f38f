package capacitylab.analysis.results;

import capacitylab.experiment.NoiseThresholdSearch;
import capacitylab.settings.RunSettings;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.OptionalDouble;

/// A metric as a function of one setting, over runs that otherwise differ only in their seeds.
///
/// @param settings the settings of the first run
/// @param points the samples in ascending order of x
/// @param complete whether all of the runs are done
public record MetricSeries(RunSettings settings, List<SampleAtX> points, boolean complete) {

    /// Returns the mean at `x`, or empty if the series has no point there.
    public OptionalDouble findMeanAt(double x) {
        return points.stream()
                .filter(point -> point.x() == x)
                .mapToDouble(SampleAtX::computeMean)
                .findFirst();
    }

    /// Returns the σ at which accuracy first falls halfway from its noiseless value to `chance`, by linear
    /// interpolation. The result is infinite if accuracy never falls that far, and empty if `points` has no usable
    /// noiseless baseline or no other point.
    public static OptionalDouble computeThresholdSigma(List<SampleAtX> points, double chance) {
        OptionalDouble thresholdAccuracy =
                points.size() > 1 && points.getFirst().x() == 0
                        ? NoiseThresholdSearch.computeThresholdAccuracy(
                                points.getFirst().computeMean(), chance)
                        : OptionalDouble.empty();
        if (thresholdAccuracy.isEmpty()) {
            return thresholdAccuracy;
        }
        for (int i = 1; i < points.size(); i++) {
            SampleAtX before = points.get(i - 1);
            SampleAtX after = points.get(i);
            if (after.computeMean() < thresholdAccuracy.getAsDouble()) {
                double fraction = (before.computeMean() - thresholdAccuracy.getAsDouble())
                        / (before.computeMean() - after.computeMean());
                return OptionalDouble.of(before.x() + fraction * (after.x() - before.x()));
            }
        }
        return OptionalDouble.of(Double.POSITIVE_INFINITY);
    }
}
