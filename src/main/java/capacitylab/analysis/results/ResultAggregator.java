package capacitylab.analysis.results;

import capacitylab.data.PerturbationTest;
import capacitylab.data.transform.Degradation;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.run.RunResult;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Aggregates a study's results into series. Only runs that satisfy [RunResult#isIncludedInAnalysis] contribute.
public final class ResultAggregator {
    private record DataPoint(double x, double y) {}

    private final ExperimentSnapshot snapshot;
    private final List<PerturbationTest> perturbationTests;

    public ResultAggregator(ExperimentSnapshot snapshot) {
        this.snapshot = snapshot;
        perturbationTests = snapshot.experiment().listPerturbationTests();
    }

    /// Returns training accuracy as a function of σ.
    public List<MetricSeries> aggregateBySigma() {
        return aggregateBySetting(Settings.SIGMA, RunSettings::getSigma);
    }

    /// Returns training accuracy as a function of `xSetting`.
    ///
    /// @param xPosition returns the position of a run's value of `xSetting`, which differs for different values
    public List<MetricSeries> aggregateBySetting(Setting<?> xSetting, ToDoubleFunction<RunSettings> xPosition) {
        return aggregateResults(
                Set.of(xSetting),
                runs -> runs.stream()
                        .map(run -> new DataPoint(
                                xPosition.applyAsDouble(run.getSettings()),
                                toTrainingAccuracyPoint(run).y())));
    }

    /// Returns `metric` as a function of σ, over the runs for which it is present.
    public List<MetricSeries> aggregateBySigma(Function<RunResult, OptionalDouble> metric) {
        return aggregateResults(
                Set.of(Settings.SIGMA),
                runs -> runs.stream()
                        .flatMap(run -> metric.apply(run).stream()
                                .mapToObj(
                                        value -> new DataPoint(run.getSettings().getSigma(), value))));
    }

    /// Returns test accuracy as a function of the number of filters in the bottleneck layer.
    public List<MetricSeries> aggregateByWidth() {
        return aggregateResults(
                Set.of(Settings.BOTTLENECK),
                runs -> runs.stream()
                        .map(run -> new DataPoint(
                                getBottleneckWidth(run.getSettings()),
                                run.findTestMetrics().orElseThrow().getAccuracy())));
    }

    /// Returns accuracy as a function of the level of `degradation` or, if that is empty, of the fraction of
    /// values that are replaced.
    public List<MetricSeries> aggregateByLevel(Optional<Degradation> degradation) {
        return aggregateResults(
                Set.of(), runs -> runs.stream().flatMap(run -> listPerturbationPoints(run, degradation)));
    }

    /// Returns, for each noisy series of [#aggregateByLevel], the accuracy gain over the noiseless network of the
    /// same seed.
    public List<MetricSeries> computeGains(Degradation degradation) {
        Map<RunSettings, RunResult> includedResults = snapshot.entries().stream()
                .flatMap(entry -> entry.getIncludedResult().stream())
                .collect(Collectors.toMap(RunResult::getSettings, run -> run));
        Function<RunResult, Stream<DataPoint>> gain = run -> {
            Map<Double, Double> baseline =
                    Optional.ofNullable(includedResults.get(run.getSettings().with(Settings.SIGMA, 0.0))).stream()
                            .flatMap(noiseless -> listPerturbationPoints(noiseless, Optional.of(degradation)))
                            .collect(Collectors.toMap(DataPoint::x, DataPoint::y));
            return listPerturbationPoints(run, Optional.of(degradation))
                    .flatMap(noisy -> Optional.ofNullable(baseline.get(noisy.x)).stream()
                            .map(noiseless -> new DataPoint(noisy.x, noisy.y - noiseless)));
        };
        boolean baselinesDone = snapshot.entries().stream()
                .allMatch(entry -> entry.settings().getSigma() > 0 || entry.isDone(perturbationTests));
        return aggregateResults(Set.of(), runs -> runs.stream().flatMap(gain)).stream()
                .filter(series -> series.settings().getSigma() > 0)
                .map(series -> new MetricSeries(series.settings(), series.points(), series.complete() && baselinesDone))
                .toList();
    }

    /// Returns each seed's [MetricSeries#computeThresholdSigma] as a function of the images per class. A seed
    /// contributes only if all of its runs are done and included in the analysis.
    public List<MetricSeries> computeThresholds() {
        return aggregateEntries(
                getSizeSettingsAnd(Settings.SIGMA),
                entries -> entries.stream()
                        .collect(Collectors.groupingBy(
                                entry -> entry.settings().with(Settings.SIGMA, 0.0),
                                LinkedHashMap::new,
                                Collectors.toList()))
                        .values()
                        .stream()
                        .filter(seedEntries -> seedEntries.stream()
                                .allMatch(entry -> entry.getIncludedResult().isPresent()))
                        .flatMap(seedEntries -> MetricSeries.computeThresholdSigma(
                                        groupByX(listIncludedResults(seedEntries).stream()
                                                .map(ResultAggregator::toTrainingAccuracyPoint)),
                                        1.0
                                                / snapshot.getClassCount(
                                                        seedEntries.getFirst().settings()))
                                .stream()
                                .mapToObj(sigma -> new DataPoint(
                                        seedEntries.getFirst().settings().getImagesPerClass(), sigma))));
    }

    /// Returns a mutable set of `other`, the data set size, and the settings that are derived from that size.
    public Set<Setting<?>> getSizeSettingsAnd(Setting<?> other) {
        Set<Setting<?>> settings = new HashSet<>(List.of(Settings.IMAGES_PER_CLASS, other));
        if (snapshot.experiment().parseOptions().get(Settings.SAME_STEPS)) {
            settings.addAll(List.of(Settings.EPOCHS, Settings.DECAY, Settings.DECAY_EVERY));
        }
        return settings;
    }

    /// Returns the number of filters in the bottleneck layer, which is its full width if `run` has no bottleneck.
    public static int getBottleneckWidth(RunSettings run) {
        return run.getBottleneck().width().orElse(Math.max(1, run.getNetwork().getFullWidth()));
    }

    private List<MetricSeries> aggregateResults(
            Set<Setting<?>> xSettings, Function<List<RunResult>, Stream<DataPoint>> dataPoints) {
        return aggregateEntries(xSettings, entries -> dataPoints.apply(listIncludedResults(entries)));
    }

    private List<MetricSeries> aggregateEntries(
            Set<Setting<?>> xSettings, Function<List<ExperimentSnapshot.RunEntry>, Stream<DataPoint>> dataPoints) {
        return snapshot.entries().stream()
                .collect(Collectors.groupingBy(
                        entry -> List.of(
                                entry.settings().getCondition(),
                                entry.settings().getDecay(),
                                RunGrouping.createGroupKey(xSettings, entry.settings())),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(entries -> new MetricSeries(
                        entries.getFirst().settings(),
                        groupByX(dataPoints.apply(entries)),
                        entries.stream().allMatch(entry -> entry.isDone(perturbationTests))))
                .toList();
    }

    private Stream<DataPoint> listPerturbationPoints(RunResult run, Optional<Degradation> degradation) {
        return run.record().getPerturbationResults().stream()
                .filter(result ->
                        result.probe().degradation().equals(degradation) && perturbationTests.contains(result.probe()))
                .map(result ->
                        new DataPoint(result.probe().level(), result.score().getAccuracy()));
    }

    private static DataPoint toTrainingAccuracyPoint(RunResult run) {
        return new DataPoint(
                run.getSettings().getSigma(),
                run.computeTrainingMetrics().orElseThrow().getAccuracy());
    }

    private static List<RunResult> listIncludedResults(List<ExperimentSnapshot.RunEntry> entries) {
        return entries.stream()
                .flatMap(entry -> entry.getIncludedResult().stream())
                .toList();
    }

    private static List<SampleAtX> groupByX(Stream<DataPoint> dataPoints) {
        return SampleAtX.groupByX(dataPoints, DataPoint::x, DataPoint::y);
    }
}
