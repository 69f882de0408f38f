package capacitylab.ui.results.plot;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.GroupComparison;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.stats.IntervalType;
import capacitylab.stats.MeanDifference;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.stream.Stream;

/// Formats a comparison as tables of rounded numbers for a reader.
final class ComparisonTables {
    private static final String UNDEFINED = "–";

    private ComparisonTables() {}

    /// Returns a row for each group.
    static ExportTable createGroupTable(GroupComparison comparison) {
        return new ExportTable(
                List.of(
                        comparison.by().getLabel(),
                        "Seeds",
                        "Runs",
                        isFraction(comparison) ? "Mean (%)" : "Mean",
                        "SD",
                        "95 % CI"),
                comparison.groups().stream()
                        .map(group -> {
                            SampleAtX sample = group.toSample();
                            return List.<Object>of(
                                    group.value().title(),
                                    sample.values().size(),
                                    group.runCount(),
                                    formatValue(comparison, sample.computeMean()),
                                    sample.values().size() > 1
                                            ? formatValue(comparison, sample.computeStandardDeviation())
                                            : UNDEFINED,
                                    IntervalType.CONFIDENCE
                                            .computeBounds(sample)
                                            .map(bounds -> formatInterval(comparison, bounds.low(), bounds.high()))
                                            .orElse(UNDEFINED));
                        })
                        .toList());
    }

    /// Returns a row for each test, in the order of [GroupComparison#tests].
    static ExportTable createTestTable(GroupComparison comparison) {
        return new ExportTable(
                List.of("First", "Second", "Difference", "95 % CI", "Test", "t", "df", "p (Holm)", "Cohen's d"),
                comparison.tests().stream()
                        .map(test -> Stream.<Object>concat(
                                        Stream.of(
                                                test.first().value().title(),
                                                test.second().value().title(),
                                                formatValue(
                                                        comparison,
                                                        test.difference().value())),
                                        formatInference(comparison, test))
                                .toList())
                        .toList());
    }

    private static Stream<String> formatInference(GroupComparison comparison, GroupComparison.PairTest test) {
        boolean isPaired = test.difference().method() == MeanDifference.Method.PAIRED;
        return test.difference()
                .inference()
                .map(result -> Stream.of(
                        formatInterval(comparison, result.lower(), result.upper()),
                        isPaired ? "Paired" : "Welch",
                        useMinusSign(TextFormats.formatFixed(result.t(), 2)),
                        TextFormats.formatFixed(result.degreesOfFreedom(), isPaired ? 0 : 1),
                        TextFormats.formatPValue(test.correctedP().orElseThrow())
                                .replaceFirst("p (= )?", ""),
                        useMinusSign(TextFormats.formatFixed(result.effectSize(), 2)) + (isPaired ? " (dz)" : "")))
                .orElseGet(() -> Stream.generate(() -> UNDEFINED).limit(6));
    }

    private static String formatInterval(GroupComparison comparison, double lower, double upper) {
        return formatValue(comparison, lower) + " to " + formatValue(comparison, upper);
    }

    private static String formatValue(GroupComparison comparison, double value) {
        return useMinusSign(comparison.formatValue(value));
    }

    /// Replaces a hyphen, which would make a copied cell look like a formula, with a typographic minus sign.
    private static String useMinusSign(String number) {
        return number.replace('-', '−');
    }

    private static boolean isFraction(GroupComparison comparison) {
        return comparison.metric().getScale() == Column.Scale.FRACTION;
    }
}
