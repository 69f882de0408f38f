package capacitylab.analysis.replication;

import capacitylab.data.cifar.Cifar10;
import capacitylab.engine.Precision;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.StepCounts;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/// The paper's claims about networks, each evaluated on the complete series of a study.
///
/// @param deviations the differences from the paper's protocol
public record ReplicationReport(List<PaperClaim> claims, List<String> deviations) {
    private static final int PAPER_STEP_COUNT = 39_100;
    private static final int PAPER_DECAY_PERIOD = 391;

    /// The reason why an experiment with a custom design gets no verdicts.
    private static final String CUSTOM_DESIGN_REASON =
            "the design is neither the paper's protocol nor a quick version of it; the setting published=true compares it anyway";

    /// Evaluates every claim on `snapshot`. If [#hasVerdicts] is false, all claims are reported as not tested.
    public static ReplicationReport evaluate(ExperimentSnapshot snapshot) {
        var evaluator = new ClaimEvaluator(snapshot);
        boolean withVerdicts = hasVerdicts(snapshot);
        return new ReplicationReport(
                Stream.of(
                                new MemorisationClaims(evaluator).listClaims(),
                                new ThresholdClaims(evaluator).listClaims(),
                                new GeneralisationClaims(evaluator).listClaims())
                        .flatMap(List::stream)
                        .map(claim -> withVerdicts ? claim : claim.withholdVerdict(explainMissingVerdicts(snapshot)))
                        .sorted(Comparator.comparing(
                                        (PaperClaim claim) -> claim.computeVerdict() == PaperClaim.Verdict.NOT_TESTED)
                                .thenComparing(claim -> claim.checks().isEmpty()))
                        .toList(),
                listDeviations(snapshot));
    }

    /// Returns whether the claims get verdicts: under the protocol of the paper or of a quick preset, or on
    /// request. The criteria assume one chance level, so runs that differ in their number of classes get none.
    public static boolean hasVerdicts(ExperimentSnapshot snapshot) {
        return hasOneChanceLevel(snapshot)
                && (PaperProtocol.showsPublished(snapshot) || PaperProtocol.isFollowedBy(snapshot));
    }

    /// Returns why the claims get no verdicts, for a snapshot for which [#hasVerdicts] is false.
    public static String explainMissingVerdicts(ExperimentSnapshot snapshot) {
        return hasOneChanceLevel(snapshot) ? CUSTOM_DESIGN_REASON : "the runs differ in their number of classes";
    }

    private static boolean hasOneChanceLevel(ExperimentSnapshot snapshot) {
        return snapshot.listPlannedRuns().stream()
                        .mapToInt(snapshot::getClassCount)
                        .distinct()
                        .count()
                == 1;
    }

    /// Returns whether `experiment` is a study that has a scorecard.
    public static boolean supportsExperiment(Experiment experiment) {
        return experiment.study().filter(StudyType::hasScorecard).isPresent();
    }

    /// Returns the table of `scorecard.csv`, which has one row for each claim.
    public ExportTable toTable() {
        String deviationText = String.join("; ", deviations);
        return new ExportTable(
                List.of("claim", "source", "verdict", "criterion", "numbers", "departures"),
                claims.stream()
                        .map(claim -> List.<Object>of(
                                claim.statement(),
                                claim.source(),
                                claim.computeVerdict().getLabel(),
                                claim.criterion(),
                                String.join("; ", claim.formatEvidence()),
                                deviationText))
                        .toList());
    }

    private static List<String> listDeviations(ExperimentSnapshot snapshot) {
        List<RunSettings> runs = snapshot.listPlannedRuns();
        String dataName = snapshot.getDataName();

        ToLongFunction<RunSettings> decayPeriod =
                run -> StepCounts.compute(run, snapshot.getClassCount(run)).decayPeriod();
        ToLongFunction<RunSettings> stepCount =
                run -> StepCounts.compute(run, snapshot.getClassCount(run)).totalSteps();
        List<NetworkDefinition> paperNetworks = Stream.of(PublishedResults.INCEPTION, PublishedResults.ALEXNET)
                .map(NetworkDefinition.PRESETS::load)
                .toList();
        long seedCount = runs.stream().map(RunSettings::getSeed).distinct().count();
        return Stream.of(
                        describeDeviation(
                                runs,
                                _ -> dataName.equals(Cifar10.NAME),
                                _ -> dataName,
                                "the data is %s, not CIFAR-10"),
                        describeDeviation(
                                runs,
                                run -> paperNetworks.contains(run.getNetwork()),
                                run -> run.getNetwork().name(),
                                "the network is %s, not the paper's small-inception or small-alexnet"),
                        describeDeviation(
                                runs,
                                run -> Set.of(
                                                PublishedResults.FULL_IMAGES_PER_CLASS,
                                                PublishedResults.SMALL_IMAGES_PER_CLASS)
                                        .contains(run.getImagesPerClass()),
                                run -> TextFormats.formatCount(run.getImagesPerClass()),
                                "%s images per class, not 5,000 or 100"),
                        describeDeviation(
                                runs,
                                run -> Math.abs(stepCount.applyAsLong(run) - PAPER_STEP_COUNT) < PAPER_DECAY_PERIOD,
                                run -> TextFormats.formatCount(stepCount.applyAsLong(run)),
                                "%s steps, not 39,100"),
                        describeDeviation(
                                runs,
                                run -> run.getBatchSize() == 128,
                                run -> TextFormats.formatCount(run.getBatchSize()),
                                "batch %s, not 128"),
                        describeDeviation(
                                runs,
                                run -> run.getLearningRate()
                                        == (PublishedResults.getReferenceNetworkName(run)
                                                        .equals(PublishedResults.ALEXNET)
                                                ? 0.01
                                                : 0.1),
                                run -> TextFormats.formatNumber(run.getLearningRate()),
                                "learning rate %s, not 0.1 (0.01 for small-alexnet)"),
                        describeDeviation(
                                runs,
                                run -> run.getDecay() == 0.95 && decayPeriod.applyAsLong(run) == PAPER_DECAY_PERIOD,
                                run -> "×" + TextFormats.formatNumber(run.getDecay()) + " every "
                                        + decayPeriod.applyAsLong(run),
                                "decay %s steps, not ×0.95 every 391"),
                        describeDeviation(
                                runs,
                                run -> run.isDefault(Settings.INVERSE_TIME_DECAY),
                                run -> TextFormats.formatNumber(run.get(Settings.INVERSE_TIME_DECAY)),
                                "inverse-time decay %s, which the authors' code has and the paper does not"),
                        describeDeviation(
                                runs,
                                run -> run.getMomentum() == 0.9,
                                run -> TextFormats.formatNumber(run.getMomentum()),
                                "momentum %s, not 0.9"),
                        describeDeviation(
                                runs,
                                run -> run.getPrecision() != Precision.BF16,
                                run -> run.getPrecision().getKeyword(),
                                "%s precision"),
                        MethodsTextGenerator.describeOtherSettings(
                                runs,
                                Set.of(
                                        Settings.SHUFFLED_SHARE,
                                        Settings.START,
                                        Settings.DIET,
                                        Settings.INVERSE_TIME_DECAY)),
                        describeDeviation(
                                runs,
                                _ -> seedCount >= 4,
                                _ -> TextFormats.formatQuantity(seedCount, "seed"),
                                "%s, not 4"))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> describeDeviation(
            List<RunSettings> runs,
            Predicate<RunSettings> matchesPaper,
            Function<RunSettings, String> formatter,
            String template) {
        return Optional.of(MethodsTextGenerator.formatValues(
                        runs.stream().filter(matchesPaper.negate()).toList(), formatter))
                .filter(values -> !values.isEmpty())
                .map(values -> template.replace("%s", values));
    }
}
