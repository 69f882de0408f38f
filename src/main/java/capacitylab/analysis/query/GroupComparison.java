package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.stats.HolmCorrection;
import capacitylab.stats.MeanDifference;
import capacitylab.stats.SampleAtX;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// Compares a metric between every two groups of runs, with the seed as the unit of replication. Groups with the same
/// seeds get a paired t test, and others Welch's. Holm's method corrects the p values for the number of tests.
///
/// @param notes sentences about the runs that are left out and the settings that are not shown
public record GroupComparison(Column by, Column metric, List<Group> groups, List<PairTest> tests, List<String> notes) {
    /// The most groups, which give 1,225 tests.
    public static final int MAX_GROUP_COUNT = 50;

    /// The runs that have one value of the column.
    ///
    /// @param valuesBySeed a seed's value is the mean of its runs, if settings are averaged over
    public record Group(Cell value, SortedMap<Long, Double> valuesBySeed, int runCount) {
        public SampleAtX toSample() {
            return new SampleAtX(0, List.copyOf(valuesBySeed.values()));
        }
    }

    /// The comparison of `first` minus `second`.
    ///
    /// @param correctedP empty if the test is undefined
    public record PairTest(Group first, Group second, MeanDifference difference, OptionalDouble correctedP) {}

    /// Compares the groups of `by` among those of `rows` that pass `filters` and have finished with a constant σ.
    ///
    /// @param averageOver the settings that may differ within a group
    /// @throws UserFacingException if there are fewer than two groups, or the runs of a group differ in another
    ///     setting
    public static GroupComparison compute(
            List<RunTable.Row> rows, Column by, Column metric, List<RunFilter> filters, List<Column> averageOver) {
        PlotQuery query = PlotQuery.DEFAULT.withY(List.of(metric)).withAverageOver(averageOver);
        if (by.getRole() == Column.Role.METRIC || by.equals(Columns.SEED) || by.equals(Columns.EPOCH)) {
            throw new UserFacingException(
                    "Groups are compared over seeds, so they cannot be defined by " + by + ". Choose a setting");
        }
        var notes = new ArrayList<String>();
        List<Observation> observations = selectObservations(rows, by, metric, filters, notes);
        List<Column> otherColumns = PlotLayout.listVaryingColumns(query, observations).stream()
                .filter(column -> !column.equals(by))
                .toList();
        for (Column column : otherColumns) {
            if (!PlotLayout.isDetermined(column, List.of(by), observations)) {
                throw new UserFacingException(
                        "The runs of a group also differ in %s. Select one value, with a filter such as %s=%s, or average over %s"
                                .formatted(
                                        column,
                                        column,
                                        observations.stream()
                                                .map(observation -> observation.getCell(column))
                                                .sorted()
                                                .findFirst()
                                                .orElseThrow()
                                                .text(),
                                        column));
            }
        }
        RunSelection.describeHiddenSettings(
                otherColumns,
                averageOver,
                observations.stream().map(Observation::row).toList(),
                notes);
        averageOver.stream()
                .filter(column -> !isBalanced(observations, by, column))
                .forEach(column -> notes.add("The groups do not have the same values of "
                        + column.getLabel().toLowerCase(Locale.ROOT) + ", which may explain their difference."));
        List<Group> groups = observations.stream()
                .collect(Collectors.groupingBy(
                        observation -> observation.getCell(by), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(entry -> createGroup(entry.getKey(), entry.getValue()))
                .toList();
        if (groups.size() < 2 || groups.size() > MAX_GROUP_COUNT) {
            throw new UserFacingException(
                    "A comparison needs 2 to %d values of %s among the finished runs that have %s, but there are %d"
                            .formatted(MAX_GROUP_COUNT, by, metric, groups.size()));
        }
        return new GroupComparison(by, metric, groups, testPairs(groups), List.copyOf(notes));
    }

    /// Returns the columns that differ within a group and so prevent [#compute], each with its values in order.
    ///
    /// @throws UserFacingException if no finished run passes `filters`
    public static Map<Column, List<Cell>> findMixedColumns(
            List<RunTable.Row> rows, Column by, Column metric, List<RunFilter> filters, List<Column> averageOver) {
        List<Observation> observations = selectObservations(rows, by, metric, filters, new ArrayList<>());
        var valuesByColumn = new LinkedHashMap<Column, List<Cell>>();
        for (Column column :
                PlotLayout.listVaryingColumns(PlotQuery.DEFAULT.withAverageOver(averageOver), observations)) {
            if (!PlotLayout.isDetermined(column, List.of(by), observations)) {
                valuesByColumn.put(
                        column,
                        observations.stream()
                                .map(observation -> observation.getCell(column))
                                .distinct()
                                .filter(cell -> !PlotLayout.isInapplicable(column, cell))
                                .sorted()
                                .toList());
            }
        }
        return valuesByColumn;
    }

    /// Returns a row for each test.
    public ExportTable toTable() {
        return new ExportTable(
                List.of(
                        "first",
                        "second",
                        "first_mean",
                        "second_mean",
                        "method",
                        "difference",
                        "lower",
                        "upper",
                        "effect_size",
                        "t",
                        "df",
                        "uncorrected_p",
                        "p"),
                tests.stream()
                        .map(test -> Stream.concat(
                                        Stream.<Object>of(
                                                by.toCsvValue(test.first.value),
                                                by.toCsvValue(test.second.value),
                                                test.first.toSample().computeMean(),
                                                test.second.toSample().computeMean(),
                                                test.difference.method().getKeyword(),
                                                test.difference.value()),
                                        test.difference
                                                .inference()
                                                .map(result -> Stream.<Object>of(
                                                        result.lower(),
                                                        result.upper(),
                                                        result.effectSize(),
                                                        result.t(),
                                                        result.degreesOfFreedom(),
                                                        result.p(),
                                                        test.correctedP.orElseThrow()))
                                                .orElseGet(() -> Stream.<Object>generate(() -> "")
                                                        .limit(7)))
                                .toList())
                        .toList());
    }

    /// Returns a sentence that reports `test` in a paper.
    public String describeTest(PairTest test) {
        String means = "%s was %s with %s and %s with %s"
                .formatted(
                        metric.getLabel(),
                        describeSample(test.first),
                        describeGroup(test.first),
                        describeSample(test.second),
                        describeGroup(test.second));
        String unit = metric.getScale() == Column.Scale.FRACTION ? " percentage points" : "";
        String difference = means + ", a difference of " + formatValue(test.difference.value()) + unit;
        return test.difference
                .inference()
                .map(result -> {
                    boolean isPaired = test.difference.method() == MeanDifference.Method.PAIRED;
                    return "%s (95 %% CI %s to %s; %s t(%s) = %s, %s%s, %s = %s)."
                            .formatted(
                                    difference,
                                    formatValue(result.lower()),
                                    formatValue(result.upper()),
                                    isPaired ? "paired" : "Welch's",
                                    TextFormats.formatFixed(result.degreesOfFreedom(), isPaired ? 0 : 1),
                                    TextFormats.formatFixed(result.t(), 2),
                                    TextFormats.formatPValue(test.correctedP.orElseThrow()),
                                    countDefinedTests() > 1
                                            ? ", Holm-corrected for " + countDefinedTests() + " tests"
                                            : "",
                                    isPaired ? "Cohen's dz" : "Cohen's d",
                                    TextFormats.formatFixed(result.effectSize(), 2));
                })
                .orElse(difference
                        + (Math.min(test.first.valuesBySeed.size(), test.second.valuesBySeed.size()) < 2
                                ? ". A test needs at least two seeds in each group."
                                : ". There is no test, because nothing varies between seeds."));
    }

    private long countDefinedTests() {
        return tests.stream().filter(test -> test.correctedP.isPresent()).count();
    }

    private String describeGroup(Group group) {
        String description = by.describeCell(group.value).replace(":", "");
        return Columns.SELF_DESCRIBING.contains(by) && !by.equals(Columns.CONDITION)
                ? description
                : StringUtils.uncapitalize(description);
    }

    private String describeSample(Group group) {
        SampleAtX sample = group.toSample();
        return formatValue(sample.computeMean()) + (metric.getScale() == Column.Scale.FRACTION ? " %" : "")
                + " ("
                + (sample.values().size() > 1 ? "SD " + formatValue(sample.computeStandardDeviation()) + ", " : "")
                + TextFormats.formatQuantity(sample.values().size(), "seed") + ")";
    }

    /// Returns a value or a difference of the metric without its unit. A fraction is multiplied by 100.
    public String formatValue(double value) {
        return metric.getScale() == Column.Scale.FRACTION
                ? TextFormats.formatFixed(100 * value, 1)
                : TextFormats.formatNumber(TextFormats.roundToSignificantDigits(value, 3));
    }

    private static List<Observation> selectObservations(
            List<RunTable.Row> rows, Column by, Column metric, List<RunFilter> filters, List<String> notes) {
        return RunSelection.selectObservations(
                        RunSelection.selectFinishedRows(rows, filters, notes), List.of(metric), false, filters)
                .stream()
                .filter(observation -> !observation.getCell(by).isEmpty())
                .toList();
    }

    /// Returns whether all groups to which `column` applies have the same values of it.
    private static boolean isBalanced(List<Observation> observations, Column by, Column column) {
        Map<Cell, Set<Cell>> valuesByGroup = observations.stream()
                .filter(observation -> !PlotLayout.isInapplicable(column, observation.getCell(column)))
                .collect(Collectors.groupingBy(
                        observation -> observation.getCell(by),
                        Collectors.mapping(observation -> observation.getCell(column), Collectors.toSet())));
        return column.equals(by) || Set.copyOf(valuesByGroup.values()).size() <= 1;
    }

    private static Group createGroup(Cell value, List<Observation> observations) {
        return new Group(
                value,
                observations.stream()
                        .collect(Collectors.groupingBy(
                                observation -> observation
                                        .row()
                                        .getRun()
                                        .getSummary()
                                        .getSettings()
                                        .getSeed(),
                                TreeMap::new,
                                Collectors.averagingDouble(Observation::value))),
                observations.size());
    }

    private static List<PairTest> testPairs(List<Group> groups) {
        var tests = new ArrayList<PairTest>();
        for (int i = 0; i < groups.size(); i++) {
            for (Group second : groups.subList(i + 1, groups.size())) {
                Group first = groups.get(i);
                MeanDifference.Method method = first.valuesBySeed.keySet().equals(second.valuesBySeed.keySet())
                        ? MeanDifference.Method.PAIRED
                        : MeanDifference.Method.WELCH;
                tests.add(new PairTest(
                        first,
                        second,
                        MeanDifference.compute(
                                method,
                                first.toSample().toArray(),
                                second.toSample().toArray()),
                        OptionalDouble.empty()));
            }
        }
        double[] correctedValues = HolmCorrection.adjustPValues(tests.stream()
                .flatMap(test -> test.difference.inference().stream())
                .mapToDouble(MeanDifference.Inference::p)
                .toArray());
        for (int i = 0, definedIndex = 0; i < tests.size(); i++) {
            PairTest test = tests.get(i);
            if (test.difference.inference().isPresent()) {
                tests.set(
                        i,
                        new PairTest(
                                test.first,
                                test.second,
                                test.difference,
                                OptionalDouble.of(correctedValues[definedIndex++])));
            }
        }
        return List.copyOf(tests);
    }
}
