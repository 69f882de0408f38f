package capacitylab.lesson;

import capacitylab.data.Condition;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Bounds on the accuracy of every matching [AccuracyMeasurement]. An empty `condition`, `sigma` or `level` matches
/// any value.
public record ExpectedResult(
        AccuracyMeasurement.Measure measure,
        Optional<Condition> condition,
        Optional<Double> sigma,
        Optional<Double> level,
        Optional<Double> atLeast,
        Optional<Double> atMost) {
    public ExpectedResult {
        JsonFiles.requireField("measure", measure);
        Stream.of(atLeast, atMost)
                .flatMap(Optional::stream)
                .forEach(bound -> Ranges.requireRange("an accuracy", bound, 0, 1));
    }

    /// Returns whether these bounds apply to `measurement`. Its accuracy is not checked.
    public boolean matchesMeasurement(AccuracyMeasurement measurement) {
        return measurement.measure() == measure
                && condition.orElse(measurement.condition()) == measurement.condition()
                && sigma.orElse(measurement.sigma()) == measurement.sigma()
                && level.orElse(measurement.level()) == measurement.level();
    }

    /// Returns a phrase such as "at least 95.0 % in training (natural, σ = 0.7)".
    String describeBounds() {
        String bounds = Stream.concat(
                        atLeast.map(bound -> "at least " + TextFormats.formatPercent(bound)).stream(),
                        atMost.map(bound -> "at most " + TextFormats.formatPercent(bound)).stream())
                .collect(Collectors.joining(" and "));
        String filters = Stream.concat(
                        condition.map(value -> value.getTitle().toLowerCase(Locale.ROOT)).stream(),
                        sigma.map(value -> "σ = " + TextFormats.formatNumber(value)).stream())
                .collect(Collectors.joining(", "));
        return (bounds.isEmpty() ? "an accuracy" : bounds) + " " + measure.describeAtLevel(level)
                + (filters.isEmpty() ? "" : " (" + filters + ")");
    }

    /// Returns whether at least one of `measurements` matches, and all that match are within the bounds.
    boolean isMetBy(List<AccuracyMeasurement> measurements) {
        DoubleSummaryStatistics accuracies = measurements.stream()
                .filter(this::matchesMeasurement)
                .mapToDouble(AccuracyMeasurement::accuracy)
                .summaryStatistics();
        return accuracies.getCount() > 0
                && accuracies.getMin() >= atLeast.orElse(0.0)
                && accuracies.getMax() <= atMost.orElse(1.0);
    }
}
