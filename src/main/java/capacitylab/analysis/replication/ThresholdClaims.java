package capacitylab.analysis.replication;

import capacitylab.analysis.results.MetricSeries;
import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// The paper's claims about how much noise prevents a network from learning random data. They compare threshold σ
/// values; see [MetricSeries#computeThresholdSigma].
final class ThresholdClaims {
    private static final String NEEDS_SWEEPS =
            "needs finished sweeps of σ from 0 on random data that is learned at σ = 0, ";
    private static final String BEYOND_SWEEP = "accuracy has not fallen halfway by the highest σ";
    private static final String UNRESOLVED = "accuracy has already fallen halfway at the lowest σ over 0";

    /// A threshold σ, with the settings of the runs that it was computed from.
    ///
    /// @param resolved false if it is below every positive σ of the sweep, where it is only an upper bound
    private record Threshold(RunSettings settings, double sigma, boolean resolved) {
        String formatSigma() {
            return Double.isFinite(sigma)
                    ? TextFormats.formatNumber(TextFormats.roundToSignificantDigits(sigma, 2))
                    : "more than was tried";
        }
    }

    /// The result of comparing two thresholds.
    ///
    /// @param failedPrecondition why the two thresholds cannot be compared
    private record Comparison(boolean holds, Optional<String> failedPrecondition) {}

    private final ClaimEvaluator evaluator;
    private final List<MetricSeries> thresholdSeries;
    private final Set<Setting<?>> sizeAndSigmaSettings;

    /// The series of training accuracy by σ, keyed by [#computeSweepKey].
    private final Map<List<Object>, MetricSeries> sweeps;

    ThresholdClaims(ClaimEvaluator evaluator) {
        this.evaluator = evaluator;
        thresholdSeries = ClaimEvaluator.filterUsable(evaluator.aggregator.computeThresholds()).stream()
                .filter(ClaimEvaluator::isRandomData)
                .toList();
        sizeAndSigmaSettings = evaluator.aggregator.getSizeSettingsAnd(Settings.SIGMA);
        sweeps = evaluator.aggregator.aggregateBySigma().stream()
                .collect(Collectors.toMap(
                        series -> computeSweepKey(
                                series.settings(), series.settings().getImagesPerClass()),
                        Function.identity()));
    }

    List<PaperClaim> listClaims() {
        int minEpochCount = thresholdSeries.stream()
                .mapToInt(series -> series.settings().getEpochs())
                .min()
                .orElse(0);
        return List.of(
                new PaperClaim(
                        "ReLU takes about five times the noise that a sigmoid does",
                        "section 3.2",
                        "its halfway σ is 2.5 to 10 times the sigmoid's",
                        NEEDS_SWEEPS + "with ReLU and with a sigmoid",
                        comparePairs(
                                Settings.ACTIVATION,
                                run -> run.getActivation() == Activation.RELU,
                                (relu, sigmoid) -> compareRatio(relu, sigmoid, 2.5, 10))),
                new PaperClaim(
                        "With a bottleneck it takes less noise",
                        "section 3.2",
                        "the halfway σ is lower with it",
                        NEEDS_SWEEPS + "with and without a bottleneck",
                        comparePairs(
                                Settings.BOTTLENECK,
                                run -> !run.getBottleneck().isEnabled(),
                                ThresholdClaims::compareOrder)),
                new PaperClaim(
                        "Fewer images take more noise",
                        "Figure 5, bottom",
                        "the halfway σ is higher on the smallest data set than on the largest",
                        NEEDS_SWEEPS + "at two data-set sizes",
                        thresholdSeries.stream()
                                .filter(series -> series.points().size() > 1)
                                .map(this::compareSizes)
                                .toList()),
                new PaperClaim(
                        "Longer training changes nothing",
                        "appendix D",
                        "the halfway σ moves by under a fifth",
                        NEEDS_SWEEPS + "at two numbers of epochs",
                        evaluator.snapshot.experiment().parseOptions().get(Settings.SAME_STEPS)
                                ? List.of()
                                : comparePairs(
                                        Settings.EPOCHS,
                                        run -> run.getEpochs() == minEpochCount,
                                        (shorter, longer) -> compareRatio(longer, shorter, 0.8, 1.2))));
    }

    private static Comparison compareRatio(Threshold numerator, Threshold denominator, double min, double max) {
        double ratio = numerator.sigma / denominator.sigma;
        return new Comparison(
                ratio >= min && ratio <= max,
                findFailure(
                        Double.isFinite(numerator.sigma + denominator.sigma),
                        numerator.resolved && denominator.resolved));
    }

    /// Compares the order of two thresholds, which requires only one to be within the sweep and only one to be
    /// resolved.
    private static Comparison compareOrder(Threshold higher, Threshold lower) {
        return new Comparison(
                higher.sigma > lower.sigma,
                findFailure(Double.isFinite(Math.min(higher.sigma, lower.sigma)), higher.resolved || lower.resolved));
    }

    private static Optional<String> findFailure(boolean withinSweep, boolean resolved) {
        return withinSweep ? Optional.of(UNRESOLVED).filter(_ -> !resolved) : Optional.of(BEYOND_SWEEP);
    }

    private List<PaperClaim.Check> comparePairs(
            Setting<?> setting, Predicate<RunSettings> isFirst, BiFunction<Threshold, Threshold, Comparison> compare) {
        Set<Setting<?>> differingSettings = evaluator.aggregator.getSizeSettingsAnd(Settings.SIGMA);
        differingSettings.add(setting);
        return ClaimEvaluator.findPairs(thresholdSeries, differingSettings, series -> isFirst.test(series.settings()))
                .flatMap(pair -> pair.first().points().stream()
                        .filter(point -> pair.second().findMeanAt(point.x()).isPresent())
                        .map(point -> {
                            Threshold first = getThreshold(pair.first(), point.x());
                            Threshold second = getThreshold(pair.second(), point.x());
                            String measurements = "%s (%s) against %s (%s)%s"
                                    .formatted(
                                            first.formatSigma(),
                                            RunGrouping.describeSettings(first.settings, Set.of(setting)),
                                            second.formatSigma(),
                                            RunGrouping.describeSettings(second.settings, Set.of(setting)),
                                            pair.first().points().size() > 1
                                                    ? " at " + TextFormats.formatCount((long) point.x())
                                                            + " images per class"
                                                    : "");
                            return buildCheck(
                                    pair.first(),
                                    differingSettings,
                                    measurements,
                                    List.of(first, second),
                                    compare.apply(first, second));
                        }))
                .toList();
    }

    private PaperClaim.Check compareSizes(MetricSeries series) {
        Threshold small = getThreshold(series, series.points().getFirst().x());
        Threshold large = getThreshold(series, series.points().getLast().x());
        String measurements = "%s on %s images per class, %s on %s"
                .formatted(
                        small.formatSigma(),
                        TextFormats.formatCount(small.settings.getImagesPerClass()),
                        large.formatSigma(),
                        TextFormats.formatCount(large.settings.getImagesPerClass()));
        return buildCheck(
                series, sizeAndSigmaSettings, measurements, List.of(small, large), compareOrder(small, large));
    }

    private PaperClaim.Check buildCheck(
            MetricSeries series,
            Set<Setting<?>> omittedSettings,
            String measurements,
            List<Threshold> thresholds,
            Comparison comparison) {
        return evaluator
                .createCheck(series, omittedSettings, measurements, comparison.holds)
                .withPrecondition(thresholds.stream()
                        .flatMap(threshold -> evaluator.baselines.checkLearnsWithoutNoise(threshold.settings).stream())
                        .findFirst())
                .withPrecondition(comparison.failedPrecondition);
    }

    private Threshold getThreshold(MetricSeries series, double imagesPerClass) {
        MetricSeries sweep =
                Objects.requireNonNull(sweeps.get(computeSweepKey(series.settings(), (int) imagesPerClass)));
        double sigma = series.findMeanAt(imagesPerClass).orElseThrow();
        return new Threshold(
                sweep.settings(), sigma, sigma >= sweep.points().get(1).x());
    }

    private List<Object> computeSweepKey(RunSettings run, int imagesPerClass) {
        return List.of(
                run.getCondition(),
                run.getDecay(),
                imagesPerClass,
                RunGrouping.createGroupKey(sizeAndSigmaSettings, run));
    }
}
