package capacitylab.analysis.replication;

import capacitylab.analysis.results.MetricSeries;
import capacitylab.data.transform.Degradation;
import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/// The paper's claims about images that a network was not trained on, from section 4 and appendices B, C and G.
final class GeneralisationClaims {
    private static final List<Degradation> NOISE_DEGRADATIONS =
            List.of(Degradation.UNIFORM, Degradation.SALT_AND_PEPPER);
    private static final double MAX_LOW_LEVEL = 0.2;
    private static final double MIN_HIGH_LEVEL = 0.3;
    private static final double PERCENTAGE_POINT = 0.01;

    /// This and the next minimum are about a fifth of the paper's σ values in Figure 7.
    private static final double MIN_RELU_SIGMA = 0.1;

    private static final double MIN_SIGMOID_SIGMA = 0.02;
    private static final String GAIN_CRITERION_PREFIX = "the mean gain at levels over 0 and up to 0.2 is ";

    private final ClaimEvaluator evaluator;

    GeneralisationClaims(ClaimEvaluator evaluator) {
        this.evaluator = evaluator;
    }

    List<PaperClaim> listClaims() {
        return List.of(
                new PaperClaim(
                        "Degraded images take every network to chance",
                        "Figure 7",
                        "within 10 points of chance at the highest level, if that is 0.3 or more",
                        "needs a robustness study with a noise level of 0.3 or more",
                        collectNoiseChecks(this::checkFallsToChance)),
                new PaperClaim(
                        "With ReLU, internal noise does not help with them",
                        "Figure 7",
                        GAIN_CRITERION_PREFIX + "1 point at most",
                        "needs a robustness study of ReLU networks with and without noise",
                        collectNoiseChecks(degradation ->
                                checkGains(degradation, Activation.RELU, gain -> gain <= PERCENTAGE_POINT))),
                new PaperClaim(
                        "With a sigmoid it helps, at low levels",
                        "Figure 7",
                        GAIN_CRITERION_PREFIX + "over 1 point",
                        "needs a robustness study of sigmoid networks with and without noise",
                        collectNoiseChecks(degradation ->
                                checkGains(degradation, Activation.SIGMOID, gain -> gain > PERCENTAGE_POINT))),
                new PaperClaim(
                        "A bottleneck adds to that help",
                        "appendix C",
                        GAIN_CRITERION_PREFIX + "higher with it",
                        "needs a robustness study of sigmoid networks with and without noise and a bottleneck",
                        collectNoiseChecks(this::checkBottleneckGain)),
                new PaperClaim(
                        "A memorised image is still known when it is perturbed",
                        "appendix B",
                        "with 10 % of its values replaced, accuracy stays above halfway to chance",
                        "needs a perturbed study of random data with 0 and 10 % replaced",
                        checkPerturbedExemplars()),
                new PaperClaim(
                        "The paper's bottleneck costs little test accuracy",
                        "appendix G",
                        "under 10 points, at 8 filters for small-alexnet and 2 for other networks",
                        "needs finished runs on natural images at σ = 0, with and without that bottleneck",
                        checkBottleneckCost()));
    }

    private List<PaperClaim.Check> collectNoiseChecks(Function<Degradation, Stream<PaperClaim.Check>> createChecks) {
        return evaluator.snapshot.experiment().listPerturbationTests().isEmpty()
                ? List.of()
                : NOISE_DEGRADATIONS.stream().flatMap(createChecks).toList();
    }

    private Stream<PaperClaim.Check> checkFallsToChance(Degradation degradation) {
        return filterNatural(evaluator.aggregator.aggregateByLevel(Optional.of(degradation)))
                .filter(series -> series.points().getLast().x() >= MIN_HIGH_LEVEL)
                .map(series -> {
                    SampleAtX last = series.points().getLast();
                    return evaluator
                            .createCheck(
                                    degradation.getTitle(),
                                    series,
                                    Set.of(),
                                    TextFormats.formatPercent(last.computeMean()) + " at "
                                            + TextFormats.formatNumber(last.x()),
                                    last.computeMean() <= evaluator.chance + 10 * PERCENTAGE_POINT)
                            .withPrecondition(evaluator.baselines.checkGeneralises(series.settings()));
                });
    }

    private Stream<PaperClaim.Check> checkGains(
            Degradation degradation, Activation activation, DoublePredicate criterion) {
        return listGainSeries(degradation, activation).stream()
                .map(series -> evaluator
                        .createCheck(
                                degradation.getTitle(),
                                series,
                                Set.of(Settings.ACTIVATION),
                                formatPercentagePoints(computeMeanGain(series)),
                                criterion.test(computeMeanGain(series)))
                        .withPrecondition(checkGainIsMeasurable(series.settings())));
    }

    /// Returns why the gain of `noisySettings` cannot be measured. A gain of zero is trivial if either network is
    /// at chance, or if the internal noise is negligible.
    private Optional<String> checkGainIsMeasurable(RunSettings noisySettings) {
        double minSigma = switch (noisySettings.getActivation()) {
            case RELU, LEAKY_RELU -> MIN_RELU_SIGMA;
            case SIGMOID, TANH -> MIN_SIGMOID_SIGMA;
        };
        return evaluator
                .baselines
                .checkGeneralises(noisySettings.with(Settings.SIGMA, 0.0))
                .or(() -> evaluator.baselines.checkGeneralises(noisySettings))
                .or(() -> Optional.of("σ is under " + TextFormats.formatNumber(minSigma))
                        .filter(_ -> noisySettings.getSigma() < minSigma));
    }

    private Stream<PaperClaim.Check> checkBottleneckGain(Degradation degradation) {
        return ClaimEvaluator.findPairs(
                        listGainSeries(degradation, Activation.SIGMOID),
                        Set.of(Settings.BOTTLENECK),
                        series -> !series.settings().getBottleneck().isEnabled())
                .map(pair -> evaluator
                        .createCheck(
                                degradation.getTitle(),
                                pair.second(),
                                Set.of(Settings.ACTIVATION),
                                formatPercentagePoints(computeMeanGain(pair.second())) + ", against "
                                        + formatPercentagePoints(computeMeanGain(pair.first())) + " without",
                                computeMeanGain(pair.second()) > computeMeanGain(pair.first()))
                        .withPrecondition(checkGainIsMeasurable(pair.first().settings()))
                        .withPrecondition(checkGainIsMeasurable(pair.second().settings())));
    }

    private List<MetricSeries> listGainSeries(Degradation degradation, Activation activation) {
        return filterNatural(evaluator.aggregator.computeGains(degradation))
                .filter(series ->
                        series.settings().getActivation() == activation && !Double.isNaN(computeMeanGain(series)))
                .toList();
    }

    private List<PaperClaim.Check> checkPerturbedExemplars() {
        return ClaimEvaluator.filterUsable(evaluator.aggregator.aggregateByLevel(Optional.empty())).stream()
                .filter(series -> ClaimEvaluator.isRandomData(series)
                        && series.findMeanAt(0).isPresent()
                        && series.findMeanAt(0.1).isPresent())
                .map(series -> evaluator
                        .createCheck(
                                series,
                                Set.of(),
                                TextFormats.formatPercent(series.findMeanAt(0.1).orElseThrow()) + ", against "
                                        + TextFormats.formatPercent(
                                                series.findMeanAt(0).orElseThrow()),
                                series.findMeanAt(0.1).orElseThrow()
                                        > (series.findMeanAt(0).orElseThrow() + evaluator.chance) / 2)
                        .withPrecondition(
                                series.findMeanAt(0).orElseThrow() >= MemorisationClaims.MIN_MEMORISED_ACCURACY,
                                "the unperturbed images are not memorised to 90 %"))
                .toList();
    }

    private List<PaperClaim.Check> checkBottleneckCost() {
        return filterNatural(evaluator.aggregator.aggregateByWidth())
                .filter(series -> series.settings().getSigma() == 0)
                .flatMap(series -> {
                    int fullWidth = series.settings().getNetwork().getFullWidth();
                    int width = PublishedResults.getReferenceNetworkName(series.settings())
                                    .equals(PublishedResults.ALEXNET)
                            ? 8
                            : 2;
                    return series.findMeanAt(fullWidth).stream()
                            .filter(_ -> fullWidth > width)
                            .boxed()
                            .flatMap(fullAccuracy -> series.findMeanAt(width).stream()
                                    .mapToObj(bottleneckAccuracy -> evaluator
                                            .createCheck(
                                                    "",
                                                    series,
                                                    Set.of(Settings.BOTTLENECK, Settings.SIGMA),
                                                    "%s with %d filters, %s with %d"
                                                            .formatted(
                                                                    TextFormats.formatPercent(bottleneckAccuracy),
                                                                    width,
                                                                    TextFormats.formatPercent(fullAccuracy),
                                                                    fullWidth),
                                                    fullAccuracy - bottleneckAccuracy < 10 * PERCENTAGE_POINT)
                                            .withPrecondition(evaluator.baselines.checkAboveChance(
                                                    "without the bottleneck", fullAccuracy))));
                })
                .toList();
    }

    private static Stream<MetricSeries> filterNatural(List<MetricSeries> allSeries) {
        return ClaimEvaluator.filterUsable(allSeries).stream().filter(series -> !ClaimEvaluator.isRandomData(series));
    }

    private static double computeMeanGain(MetricSeries series) {
        return series.points().stream()
                .filter(point -> point.x() > 0 && point.x() <= MAX_LOW_LEVEL)
                .mapToDouble(SampleAtX::computeMean)
                .average()
                .orElse(Double.NaN);
    }

    private static String formatPercentagePoints(double gain) {
        return (gain < 0 ? "−" : "+") + TextFormats.formatFixed(100 * Math.abs(gain), 1) + " points";
    }
}
