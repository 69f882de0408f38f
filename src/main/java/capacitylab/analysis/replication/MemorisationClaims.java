package capacitylab.analysis.replication;

import capacitylab.analysis.results.MetricSeries;
import capacitylab.data.Condition;
import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The paper's claims about memorising random data, from section 3.
final class MemorisationClaims {
    static final double MIN_MEMORISED_ACCURACY = 0.9;
    private static final double CHANCE_MARGIN = 0.1;
    private static final double MIN_NATURAL_MARGIN = 0.25;
    private static final double MIN_RETAINED_FRACTION = 0.85;
    private static final String MEMORISATION_CRITERION = "training accuracy of at least 90 % at σ = 0";
    private static final String NEEDS_RANDOM_DATA = "needs finished runs on random data at σ = 0, with ";
    private static final String NEEDS_SWEEP =
            "needs a finished sweep of σ from 0, on natural images and on random data";
    private static final String NOT_AT_CHANCE = "no σ in the sweep takes random data to chance";
    private static final Set<Setting<?>> SIGMA_SETTING = Set.of(Settings.SIGMA);

    /// The accuracies at the lowest σ that reduces random data to chance or, if none does, at the highest σ.
    ///
    /// @param failedBaseline why a condition has no working baseline at σ = 0
    private record NoiseThreshold(
            MetricSeries naturalSeries,
            double sigma,
            double maxRandomAccuracy,
            boolean atChance,
            Optional<String> failedBaseline) {
        double getNaturalAccuracy() {
            return naturalSeries.findMeanAt(sigma).orElseThrow();
        }
    }

    private final ClaimEvaluator evaluator;
    private final List<MetricSeries> sweeps;

    MemorisationClaims(ClaimEvaluator evaluator) {
        this.evaluator = evaluator;
        sweeps = ClaimEvaluator.filterUsable(evaluator.aggregator.aggregateBySigma());
    }

    List<PaperClaim> listClaims() {
        List<NoiseThreshold> thresholds = listThresholds();
        return List.of(
                new PaperClaim(
                        "Without constraints, a network memorises random data",
                        "section 3.2",
                        MEMORISATION_CRITERION,
                        NEEDS_RANDOM_DATA + "ReLU and no bottleneck",
                        checkMemorisation(MemorisationClaims::isUnconstrained)),
                new PaperClaim(
                        "Pre-training does not stop that",
                        "section 3.1",
                        MEMORISATION_CRITERION,
                        NEEDS_RANDOM_DATA + "pre-trained weights",
                        checkMemorisation(run -> run.findPretrainedStart().isPresent())),
                new PaperClaim(
                        "A sigmoid alone does not stop that",
                        "section 3.2",
                        MEMORISATION_CRITERION,
                        NEEDS_RANDOM_DATA + "a sigmoid and no bottleneck",
                        checkMemorisation(run -> run.findPretrainedStart().isEmpty()
                                && run.getActivation() == Activation.SIGMOID
                                && !run.getBottleneck().isEnabled())),
                new PaperClaim(
                        "A bottleneck alone does not stop that",
                        "section 3.2",
                        MEMORISATION_CRITERION,
                        NEEDS_RANDOM_DATA + "ReLU and a bottleneck",
                        checkMemorisation(run -> run.findPretrainedStart().isEmpty()
                                && run.getActivation() == Activation.RELU
                                && run.getBottleneck().isEnabled())),
                new PaperClaim(
                        "Noise takes random data to chance while natural images are still learned",
                        "Figure 5, top",
                        "at some σ, random data is within 10 points of chance and natural images are 25 points above it",
                        NEEDS_SWEEP,
                        thresholds.stream().map(this::checkSelectivity).toList()),
                new PaperClaim(
                        "That noise costs natural images little",
                        "Figure 5, top",
                        "at that σ they keep 85 % of their noiseless accuracy",
                        NEEDS_SWEEP,
                        thresholds.stream()
                                .flatMap(this::checkNaturalAccuracyRetained)
                                .toList()));
    }

    private List<PaperClaim.Check> checkMemorisation(Predicate<RunSettings> runFilter) {
        return sweeps.stream()
                .filter(series -> ClaimEvaluator.isRandomData(series)
                        && runFilter.test(series.settings())
                        && !series.settings().getNetwork().hasLayerNoise())
                .flatMap(series -> series.findMeanAt(0).stream()
                        .mapToObj(accuracy -> evaluator
                                .createCheck(
                                        series,
                                        SIGMA_SETTING,
                                        TextFormats.formatPercent(accuracy),
                                        accuracy >= MIN_MEMORISED_ACCURACY)
                                .withPrecondition(
                                        accuracy >= MIN_MEMORISED_ACCURACY
                                                ? Optional.empty()
                                                : checkControl(series.settings()))))
                .toList();
    }

    /// Returns why a failure to memorise is inconclusive. It counts against a constraint only if the unconstrained
    /// network memorises. Without a constraint, it counts unless the same training also fails on natural images.
    private Optional<String> checkControl(RunSettings settings) {
        boolean unconstrained = isUnconstrained(settings);
        Set<Setting<?>> constraints = Set.of(Settings.SIGMA, Settings.START, Settings.ACTIVATION, Settings.BOTTLENECK);
        Optional<Double> controlAccuracy = sweeps.stream()
                .filter(series -> isUnconstrained(series.settings())
                        && series.settings().getCondition()
                                == (unconstrained ? Condition.NATURAL : settings.getCondition())
                        && RunGrouping.createGroupKey(constraints, series.settings())
                                .equals(RunGrouping.createGroupKey(constraints, settings)))
                .flatMap(series -> series.findMeanAt(0).stream().boxed())
                .findFirst();
        if (controlAccuracy.isEmpty()) {
            return Optional.of("no unconstrained run finished as a control").filter(_ -> !unconstrained);
        }
        return controlAccuracy
                .filter(accuracy -> accuracy < MIN_MEMORISED_ACCURACY)
                .map(accuracy -> (unconstrained
                                ? "natural images also reach only "
                                : "the unconstrained network also reaches only ")
                        + TextFormats.formatPercent(accuracy));
    }

    private static boolean isUnconstrained(RunSettings run) {
        return run.findPretrainedStart().isEmpty()
                && run.getActivation() == Activation.RELU
                && !run.getBottleneck().isEnabled();
    }

    /// Returns the threshold of each complete sweep. A search uses different σ values for each condition, so it
    /// has none.
    private List<NoiseThreshold> listThresholds() {
        boolean isSearchStudy = evaluator.snapshot.experiment().searchesSigma();
        return ClaimEvaluator.groupSeries(
                        evaluator.aggregator.aggregateBySigma(),
                        series -> RunGrouping.createGroupKey(SIGMA_SETTING, series.settings()))
                .filter(group ->
                        !isSearchStudy && ClaimEvaluator.filterUsable(group).size() == group.size())
                .flatMap(group -> group.stream()
                        .filter(series -> !ClaimEvaluator.isRandomData(series))
                        .flatMap(naturalSeries ->
                                findThreshold(
                                        naturalSeries,
                                        group.stream()
                                                .filter(ClaimEvaluator::isRandomData)
                                                .toList())
                                        .stream()))
                .toList();
    }

    private Optional<NoiseThreshold> findThreshold(MetricSeries naturalSeries, List<MetricSeries> randomSeries) {
        Optional<String> failedBaseline = Stream.concat(randomSeries.stream(), Stream.of(naturalSeries))
                .flatMap(series -> evaluator.baselines.checkLearnsWithoutNoise(series.settings()).stream())
                .findFirst();
        List<NoiseThreshold> candidates = naturalSeries.points().stream()
                .map(SampleAtX::x)
                .filter(sigma -> sigma > 0
                        && !randomSeries.isEmpty()
                        && randomSeries.stream()
                                .allMatch(series -> series.findMeanAt(sigma).isPresent()))
                .map(sigma -> {
                    double maxAccuracy = randomSeries.stream()
                            .mapToDouble(series -> series.findMeanAt(sigma).orElseThrow())
                            .max()
                            .orElseThrow();
                    return new NoiseThreshold(
                            naturalSeries,
                            sigma,
                            maxAccuracy,
                            maxAccuracy <= evaluator.chance + CHANCE_MARGIN,
                            failedBaseline);
                })
                .toList();
        return candidates.stream()
                .filter(NoiseThreshold::atChance)
                .findFirst()
                .or(() -> candidates.reversed().stream().findFirst());
    }

    private PaperClaim.Check checkSelectivity(NoiseThreshold threshold) {
        return evaluator
                .createCheck(
                        "",
                        threshold.naturalSeries,
                        SIGMA_SETTING,
                        "at σ = %s, natural %s and random at most %s"
                                .formatted(
                                        TextFormats.formatNumber(threshold.sigma),
                                        TextFormats.formatPercent(threshold.getNaturalAccuracy()),
                                        TextFormats.formatPercent(threshold.maxRandomAccuracy)),
                        threshold.atChance
                                && threshold.getNaturalAccuracy() >= threshold.maxRandomAccuracy + MIN_NATURAL_MARGIN)
                .withPrecondition(threshold.failedBaseline)
                // Once natural images have fallen this far, no higher σ could satisfy the criterion.
                .withPrecondition(
                        threshold.atChance || threshold.getNaturalAccuracy() < evaluator.chance + MIN_NATURAL_MARGIN,
                        NOT_AT_CHANCE);
    }

    private Stream<PaperClaim.Check> checkNaturalAccuracyRetained(NoiseThreshold threshold) {
        return threshold.naturalSeries.findMeanAt(0).stream()
                .mapToObj(noiselessAccuracy -> evaluator
                        .createCheck(
                                "",
                                threshold.naturalSeries,
                                SIGMA_SETTING,
                                "%s at σ = %s, against %s"
                                        .formatted(
                                                TextFormats.formatPercent(threshold.getNaturalAccuracy()),
                                                TextFormats.formatNumber(threshold.sigma),
                                                TextFormats.formatPercent(noiselessAccuracy)),
                                threshold.getNaturalAccuracy() >= MIN_RETAINED_FRACTION * noiselessAccuracy)
                        .withPrecondition(threshold.failedBaseline)
                        .withPrecondition(threshold.atChance, NOT_AT_CHANCE));
    }
}
