package capacitylab.analysis.yoked;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.human.ParticipantRecord;
import capacitylab.human.Protocol;
import capacitylab.human.SimulatedParticipants;
import capacitylab.human.StimulusPool;
import capacitylab.human.Trial;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class YokedNetworkTest {
    private static final Protocol PIXEL_PROTOCOL = Protocol.createPaperProtocol(Protocol.RANDOM_PIXELS);

    /// The search for σ replays the trials 35 times, so its test uses the short protocol.
    private static final Protocol SHORT_PROTOCOL = Protocol.createClassroomProtocol(Protocol.RANDOM_PIXELS);

    private static double computeMeanTestAccuracy(YokedNetwork.Result result) {
        assertThat(result.divergedCount()).isZero();
        return result.networks().stream()
                .mapToDouble(network -> network.computeTestAccuracy().orElseThrow())
                .average()
                .orElseThrow();
    }

    @Test
    void noiseReducesAccuracyFromPerfectToChance() {
        var yokedNetwork = new YokedNetwork(
                SimulatedParticipants.simulateTestScore("p-one", PIXEL_PROTOCOL, 50), StimulusPool.ofRandomPixels());
        assertThat(computeMeanTestAccuracy(yokedNetwork.runWithNoise(YokedNoise.NONE)))
                .isEqualTo(1);
        assertThat(computeMeanTestAccuracy(yokedNetwork.runWithNoise(new YokedNoise(YokedNoise.MAX_SIGMA, 0))))
                .isBetween(0.42, 0.58);
    }

    @Test
    void matchedSigmaReproducesParticipantAccuracy() {
        var yokedNetwork = new YokedNetwork(
                SimulatedParticipants.simulateResponses("p-one", SHORT_PROTOCOL, trial -> trial % 4 > 0),
                StimulusPool.ofRandomPixels());
        YokedNetwork.Result matchedResult =
                yokedNetwork.matchParticipantAccuracy(YokedNoise.NONE, YokedNoise.Source.HIDDEN);
        assertThat(matchedResult.noise().sigma()).isPositive();
        assertThat(matchedResult.computeMeanAccuracy()).isBetween(0.68, 0.75);
    }

    @Test
    void matchedInputNoiseReproducesParticipantAccuracyWithoutHiddenNoise() {
        YokedNetwork.Result matchedResult = new YokedNetwork(
                        SimulatedParticipants.simulateResponses("p-one", SHORT_PROTOCOL, trial -> trial % 4 > 0),
                        StimulusPool.ofRandomPixels())
                .matchParticipantAccuracy(YokedNoise.NONE, YokedNoise.Source.INPUT);
        assertThat(matchedResult.noise().sigma()).isZero();
        assertThat(matchedResult.noise().inputNoise()).isPositive();
        assertThat(matchedResult.computeMeanAccuracy()).isBetween(0.68, 0.75);
    }

    @Test
    void simulatedNetworksLearnThePapersTaskWithoutNoise() {
        assertThat(HumanTaskSimulation.computeTestAccuracies(
                        PIXEL_PROTOCOL, StimulusPool.ofRandomPixels(), YokedNoise.NONE, 2))
                .containsExactly(1, 1);
    }

    @Test
    void trialsWithoutFeedbackDoNotTrainNetwork() {
        ParticipantRecord participant = SimulatedParticipants.simulateTestScore("p-one", PIXEL_PROTOCOL, 50);
        List<Trial> tooFastTrials = participant.trials().stream()
                .map(trial -> trial.index() >= 500
                        ? trial
                        : new Trial(
                                trial.index(),
                                trial.imageIndex(),
                                Optional.of(new Trial.Response(0, 90)),
                                trial.timings()))
                .toList();
        var yokedNetwork = new YokedNetwork(
                new ParticipantRecord(participant.schedule(), tooFastTrials), StimulusPool.ofRandomPixels());
        assertThat(computeMeanTestAccuracy(yokedNetwork.runWithNoise(YokedNoise.NONE)))
                .isLessThan(0.7);
    }
}
