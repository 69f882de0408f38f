package capacitylab.analysis.replication;

import capacitylab.analysis.results.MetricSeries;
import capacitylab.analysis.results.ResultAggregator;
import capacitylab.data.Condition;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Selects the series that a claim may be evaluated on, and creates labelled checks.
final class ClaimEvaluator {
    /// Two series that differ in one setting.
    record SeriesPair(MetricSeries first, MetricSeries second) {}

    final ExperimentSnapshot snapshot;
    final ResultAggregator aggregator;
    final BaselineChecker baselines;
    final double chance;
    private final Set<Setting<?>> varyingSettings;

    ClaimEvaluator(ExperimentSnapshot snapshot) {
        this.snapshot = snapshot;
        aggregator = new ResultAggregator(snapshot);
        baselines = new BaselineChecker(snapshot);
        chance = 1.0 / snapshot.getClassCount();
        varyingSettings = RunGrouping.findVaryingSettings(snapshot.listPlannedRuns());
        if (snapshot.experiment().parseOptions().get(Settings.SAME_STEPS)) {
            varyingSettings.removeAll(List.of(Settings.EPOCHS, Settings.DECAY));
        }
    }

    /// Returns the series that are complete and use the paper's conditions.
    static List<MetricSeries> filterUsable(List<MetricSeries> allSeries) {
        return allSeries.stream()
                .filter(series -> series.complete()
                        && !series.points().isEmpty()
                        && series.settings().getShuffledFraction() == 1)
                .toList();
    }

    static boolean isRandomData(MetricSeries series) {
        return series.settings().getCondition() != Condition.NATURAL;
    }

    /// Returns the pairs of a series that satisfies `isFirst` and one that does not, where the two differ only in
    /// `differingSettings`.
    static Stream<SeriesPair> findPairs(
            List<MetricSeries> allSeries, Set<Setting<?>> differingSettings, Predicate<MetricSeries> isFirst) {
        return groupSeries(
                        allSeries,
                        series -> List.of(
                                series.settings().getCondition(),
                                RunGrouping.createGroupKey(differingSettings, series.settings())))
                .flatMap(group -> group.stream()
                        .filter(isFirst)
                        .flatMap(firstSeries -> group.stream()
                                .filter(isFirst.negate())
                                .map(secondSeries -> new SeriesPair(firstSeries, secondSeries))));
    }

    static Stream<List<MetricSeries>> groupSeries(List<MetricSeries> allSeries, Function<MetricSeries, Object> key) {
        return allSeries.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream();
    }

    /// Returns a check that is labelled with the condition of `series` and with the settings that vary in the
    /// study.
    ///
    /// @param omittedSettings the settings that `measurements` ranges over, which the label omits
    PaperClaim.Check createCheck(
            MetricSeries series, Set<Setting<?>> omittedSettings, String measurements, boolean holds) {
        return createCheck(series.settings().getCondition().getTitle(), series, omittedSettings, measurements, holds);
    }

    PaperClaim.Check createCheck(
            String subject, MetricSeries series, Set<Setting<?>> omittedSettings, String measurements, boolean holds) {
        String label = Stream.of(
                        subject,
                        RunGrouping.describeSettings(
                                series.settings(),
                                varyingSettings.stream()
                                        .filter(setting -> !omittedSettings.contains(setting))
                                        .toList()))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
        return new PaperClaim.Check(
                label.isEmpty() ? measurements : label + ": " + measurements, holds, Optional.empty());
    }
}
