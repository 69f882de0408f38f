package capacitylab.analysis.yoked;

import capacitylab.human.ParticipantRecord;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.human.StimulusPool;
import capacitylab.human.Trial;
import capacitylab.human.TrialSchedule;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Runs networks on the paper's human experiment without participants. Each network has its own schedule, images,
/// initial weights and noise, and receives feedback on every training trial.
public final class HumanTaskSimulation {
    private HumanTaskSimulation() {}

    /// Returns the test accuracy, from 0 to 1, of each network that does not diverge.
    ///
    /// @param protocol determines the numbers of images and trials
    /// @param stimulusPool the source of the images
    public static double[] computeTestAccuracies(
            Protocol protocol, StimulusPool stimulusPool, YokedNoise noise, int networkCount) {
        return IntStream.rangeClosed(1, networkCount)
                .mapToObj(seed -> new YokedNetwork(
                                createValidTrials(new TrialSchedule("p-simulated" + seed, protocol)), stimulusPool)
                        .runSeeds(noise, List.of(seed)))
                .flatMap(result -> result.networks().stream())
                .flatMapToDouble(network -> network.computeTestAccuracy().stream())
                .toArray();
    }

    /// Returns a record in which every trial of `schedule` is valid. A network does not depend on its responses.
    private static ParticipantRecord createValidTrials(TrialSchedule schedule) {
        Protocol protocol = schedule.protocol();
        var response = Optional.of(new Trial.Response(0, protocol.getValue(ProtocolParameter.TOO_SLOW_MS)));
        var timings = new Trial.MeasuredTimings(0, 0, 0, protocol.getValue(ProtocolParameter.FEEDBACK_MS), 0);
        int[] imageOrder = schedule.computeImageOrder();
        return new ParticipantRecord(
                schedule,
                IntStream.range(0, imageOrder.length)
                        .mapToObj(index -> new Trial(index, imageOrder[index], response, timings))
                        .toList());
    }
}
