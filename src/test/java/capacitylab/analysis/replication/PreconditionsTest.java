package capacitylab.analysis.replication;

import static capacitylab.analysis.replication.PaperClaim.Verdict.NOT_REPRODUCED;
import static capacitylab.analysis.replication.PaperClaim.Verdict.NOT_TESTED;
import static capacitylab.analysis.replication.PaperClaim.Verdict.REPRODUCED;
import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.data.Condition;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.FakeRunResults;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.figure.StudyFigure;
import capacitylab.network.Activation;
import capacitylab.run.RunOutcome;
import capacitylab.settings.RunSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreconditionsTest {
    /// Returns a finished study with fake results.
    ///
    /// @param command a preset and its assignments, separated by spaces
    /// @param accuracy returns a run's accuracy in training, in testing and on every perturbation test
    private static ExperimentSnapshot simulateStudy(String command, ToDoubleFunction<RunSettings> accuracy) {
        List<String> arguments = List.of(command.split(" "));
        Experiment experiment =
                Experiment.load(arguments.getFirst()).withAssignments(arguments.subList(1, arguments.size()));
        var tests = experiment.listPerturbationTests();
        return FakeRunResults.createSnapshot(
                experiment,
                run -> Optional.of(FakeRunResults.createResult(
                        run,
                        accuracy.applyAsDouble(run),
                        tests.stream()
                                .map(test -> new RunOutcome.PerturbationResult(
                                        test, FakeRunResults.createMetrics(accuracy.applyAsDouble(run))))
                                .toList())));
    }

    private static void assertClaim(
            ExperimentSnapshot study,
            String statementPrefix,
            PaperClaim.Verdict expectedVerdict,
            String expectedEvidence) {
        assertThat(ReplicationReport.evaluate(study).claims())
                .filteredOn(claim -> claim.statement().startsWith(statementPrefix))
                .singleElement()
                .satisfies(claim -> {
                    assertThat(claim.computeVerdict()).isEqualTo(expectedVerdict);
                    assertThat(claim.formatEvidence().getFirst()).contains(expectedEvidence);
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "noise-sweep-quick bottleneck=none,2",
                "capacity-quick",
                "robustness-quick",
                "perturbed-quick",
                "bottleneck-quick"
            })
    void networksThatLearnNothingTestNoClaim(String command) {
        assertThat(ReplicationReport.evaluate(simulateStudy(command, _ -> 0.101))
                        .claims())
                .allSatisfy(claim -> {
                    assertThat(claim.computeVerdict()).isEqualTo(NOT_TESTED);
                    assertThat(claim.formatEvidence())
                            .isNotEmpty()
                            .allMatch(line -> line.matches("needs .+|.+not tested: .+|and \\d+ more"));
                });
    }

    @Test
    void bottleneckClaimNeedsAWideNetworkAboveChance() {
        assertClaim(
                simulateStudy("bottleneck-quick", _ -> 0.102),
                "The paper's bottleneck",
                NOT_TESTED,
                "without the bottleneck, test accuracy is only 10.2 %");
        assertClaim(simulateStudy("bottleneck-quick", _ -> 0.5), "The paper's bottleneck", REPRODUCED, "50.0 %");
    }

    @Test
    void noiseClaimsNeedRandomDataToBeLearnedWithoutNoise() {
        ExperimentSnapshot study = simulateStudy(
                "noise-sweep-quick activation=relu sigma=0,0.001",
                run -> run.getCondition() == Condition.NATURAL ? 0.6 : 0.11);
        Stream.of("Noise takes", "That noise")
                .forEach(claim -> assertClaim(study, claim, NOT_TESTED, "on shuffled labels is only 11.0 %"));
    }

    @Test
    void noiseClaimNeedsASweepThatReachesChance() {
        assertClaim(simulateStudy("noise-sweep-quick", _ -> 1), "Noise takes", NOT_TESTED, "no σ in the sweep");
    }

    @Test
    void failureToMemoriseCountsAgainstASigmoidOnlyIfReluMemorises() {
        assertClaim(simulateStudy("noise-sweep-quick", _ -> 0.4), "A sigmoid alone", NOT_TESTED, "also reaches only");
        assertClaim(
                simulateStudy("noise-sweep-quick", run -> run.getActivation() == Activation.RELU ? 1 : 0.4),
                "A sigmoid alone",
                NOT_REPRODUCED,
                "40.0 % (fails)");
    }

    /// Interpolating from σ = 0 would give 0.5 against 0.1, whatever the true thresholds are.
    @Test
    void ratioClaimNeedsASweepThatResolvesBothThresholds() {
        ExperimentSnapshot study =
                simulateStudy("noise-sweep-quick sigma=0,1.0 sigmoidSigma=0,0.2", run -> run.getSigma() == 0 ? 1 : 0.1);
        assertClaim(study, "ReLU takes", NOT_TESTED, "already fallen halfway");
    }

    @Test
    void gainClaimNeedsMeasurableNoise() {
        assertClaim(
                simulateStudy("robustness-quick sigma=0,0.001", _ -> 0.5), "With ReLU", NOT_TESTED, "σ is under 0.1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bottleneck-quick                                          | true
            bottleneck                                                | true
            capacity-quick seed=7 sigma=0,0.4 bottleneck=none,2       | true
            noise-sweep-quick epochs=20,40                            | true
            noise-sweep seed=1 learningRate=0.01 inverseTimeDecay=0.0001 | true
            bottleneck-quick learningRate=4.5                         | false
            bottleneck-quick epochs=1                                 | false
            bottleneck-quick imagesPerClass=20                        | false
            bottleneck-quick network=small-alexnet                    | false
            bottleneck-quick epochs=1 published=true                  | true
            """)
    void publishedCurvesAndVerdictsAppearOnlyForThePaperProtocolOrOnRequest(String command, boolean expected) {
        ExperimentSnapshot study = simulateStudy(command, _ -> 0.95);
        assertThat(ReplicationReport.evaluate(study).claims().stream()
                        .anyMatch(claim -> claim.computeVerdict() != NOT_TESTED))
                .isEqualTo(expected);
        assertThat(StudyFigure.createFigure(study).toTable().rows().stream()
                        .anyMatch(row -> row.toString().contains("ublished")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"finder-quick", "finder", "capacity", "noise-sweep-alexnet", "robustness", "perturbed"})
    void studyPresetFollowsThePaperProtocol(String preset) {
        assertThat(PaperProtocol.showsPublished(ExperimentSnapshot.createEmpty(Experiment.load(preset))))
                .isTrue();
    }

    @Test
    void otherDataIsNotThePaperProtocol() {
        Experiment quick = Experiment.load("noise-sweep-quick");
        assertThat(PaperProtocol.showsPublished(ExperimentSnapshot.createEmpty(quick)))
                .isTrue();
        assertThat(PaperProtocol.showsPublished(ExperimentSnapshot.createEmpty(quick.withData("faces"))))
                .isFalse();
        assertThat(PaperProtocol.showsPublished(ExperimentSnapshot.createEmpty(
                        Experiment.load("bottleneck").withData("builtin"))))
                .isFalse();
    }
}
