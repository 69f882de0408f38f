package capacitylab.analysis.replication;

import static capacitylab.analysis.replication.PaperClaim.Verdict.NOT_REPRODUCED;
import static capacitylab.analysis.replication.PaperClaim.Verdict.NOT_TESTED;
import static capacitylab.analysis.replication.PaperClaim.Verdict.REPRODUCED;
import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.experiment.Experiment;
import capacitylab.experiment.FakeRunResults;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.network.Activation;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReplicationReportTest {
    /// Returns a result whose accuracy is interpolated from the paper's curve at the σ of `run`.
    private static Optional<RunResult> createPublishedResult(RunSettings run) {
        List<SampleAtX> curve = PublishedResults.findNoiseSweep(run, run.getImagesPerClass());
        double accuracy = curve.getLast().computeMean();
        for (int i = curve.size() - 1; i > 0 && run.getSigma() <= curve.get(i).x(); i--) {
            SampleAtX from = curve.get(i - 1);
            SampleAtX to = curve.get(i);
            accuracy = from.computeMean()
                    + (to.computeMean() - from.computeMean()) * (run.getSigma() - from.x()) / (to.x() - from.x());
        }
        return Optional.of(FakeRunResults.createResult(run, accuracy));
    }

    private static PaperClaim findClaim(ExperimentSnapshot study, String statementPrefix) {
        return ReplicationReport.evaluate(study).claims().stream()
                .filter(claim -> claim.statement().startsWith(statementPrefix))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void publishedCurvesReproduceClaimsWithoutDeviations() {
        ReplicationReport report = ReplicationReport.evaluate(FakeRunResults.createSnapshot(
                Experiment.load("noise-sweep"), ReplicationReportTest::createPublishedResult));
        assertThat(report.claims())
                .filteredOn(claim -> claim.computeVerdict() != NOT_TESTED)
                .hasSize(8)
                .allMatch(claim -> claim.computeVerdict() == REPRODUCED);
        assertThat(report.deviations()).isEmpty();
        ExperimentSnapshot capacity = FakeRunResults.createSnapshot(
                Experiment.load("capacity"), ReplicationReportTest::createPublishedResult);
        assertThat(findClaim(capacity, "Fewer images").checks()).hasSize(4).allMatch(PaperClaim.Check::holds);
        assertThat(ReplicationReport.evaluate(capacity).deviations()).isEmpty();
    }

    @Test
    void nonSelectiveNoiseEffectIsNotReproduced() {
        ExperimentSnapshot study = FakeRunResults.createSnapshot(
                Experiment.load("noise-sweep-quick"),
                run -> Optional.of(FakeRunResults.createResult(run, run.getSigma() == 0 ? 1 : 0.1)));
        assertThat(findClaim(study, "Noise takes").computeVerdict()).isEqualTo(NOT_REPRODUCED);
        assertThat(findClaim(study, "Noise takes").formatEvidence())
                .contains("ReLU: at σ = 0.3, natural 10.0 % and random at most 10.0 % (fails)");
        assertThat(ReplicationReport.evaluate(study).deviations()).contains("800 steps, not 39,100", "2 seeds, not 4");
    }

    @Test
    void incompleteSeriesGetsNoVerdict() {
        ExperimentSnapshot study = FakeRunResults.createSnapshot(
                Experiment.load("noise-sweep"),
                run -> createPublishedResult(run).filter(_ -> run.getSeed() < 4));
        assertThat(ReplicationReport.evaluate(study).claims())
                .extracting(PaperClaim::computeVerdict)
                .containsOnly(NOT_TESTED);
    }

    @Test
    void gainsAreRelativeToMatchingNoiselessNetwork() {
        Experiment experiment = Experiment.load("robustness");
        ExperimentSnapshot study = FakeRunResults.createSnapshot(experiment, run -> {
            double gain = run.getSigma() == 0
                    ? 0
                    : run.getActivation() == Activation.RELU
                            ? 0.04
                            : run.getBottleneck().isEnabled() ? 0.08 : 0.05;
            return Optional.of(FakeRunResults.createResult(
                    run,
                    1,
                    experiment.listPerturbationTests().stream()
                            .map(test -> new RunOutcome.PerturbationResult(
                                    test,
                                    FakeRunResults.createMetrics(
                                            (test.level() < 0.3 ? 0.5 + 0.01 * run.getSeed() : 0.1) + gain)))
                            .toList()));
        });
        assertThat(Stream.of("Degraded", "With ReLU", "With a sigmoid", "A bottleneck adds")
                        .map(statementPrefix ->
                                findClaim(study, statementPrefix).computeVerdict()))
                .containsExactly(REPRODUCED, NOT_REPRODUCED, REPRODUCED, REPRODUCED);
        assertThat(findClaim(study, "A bottleneck adds").formatEvidence().getFirst())
                .endsWith("+8.0 points, against +5.0 points without");
    }

    @Test
    void methodsTextListsSettings() {
        assertThat(MethodsTextGenerator.generateText(FakeRunResults.createSnapshot(
                        Experiment.load("capacity"), ReplicationReportTest::createPublishedResult)))
                .contains(
                        "1,661,194 parameters: Conv 96, 3×3;",
                        "0 to 1.2 in steps of 0.05 with ReLU",
                        "first 5,000 or 100 images",
                        "100 or 4,888 epochs",
                        "0.95 every 391 steps",
                        "4 seeds (1, 2, 3 and 4), with the 95 % confidence interval",
                        "Capacity Lab 0.1.0 (cpu engine");
    }
}
