package capacitylab.human;

import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Creates participant records with scripted responses.
public final class SimulatedParticipants {
    private SimulatedParticipants() {}

    /// Returns a participant who responds correctly in the trials whose index satisfies `isCorrect`. Every
    /// reaction time is 600 ms.
    public static ParticipantRecord simulateResponses(String id, Protocol protocol, IntPredicate isCorrect) {
        var schedule = new TrialSchedule(id, protocol);
        int[] imageOrder = schedule.computeImageOrder();
        return new ParticipantRecord(
                schedule,
                IntStream.range(0, imageOrder.length)
                        .mapToObj(i -> new Trial(
                                i,
                                imageOrder[i],
                                Optional.of(new Trial.Response(
                                        isCorrect.test(i)
                                                ? TrialSchedule.getCategory(imageOrder[i])
                                                : 1 - TrialSchedule.getCategory(imageOrder[i]),
                                        600)),
                                new Trial.MeasuredTimings(500, 250, 300, protocol.isTrainingTrial(i) ? 500 : 0, 60)))
                        .toList());
    }

    /// Returns a participant who responds correctly in every second training trial, and in the first
    /// `correctCount` test trials.
    public static ParticipantRecord simulateTestScore(String id, Protocol protocol, int correctCount) {
        int trainingTrialCount = protocol.getValue(ProtocolParameter.TRAINING_TRIALS);
        return simulateResponses(
                id,
                protocol,
                trialIndex -> trialIndex < trainingTrialCount
                        ? trialIndex % 2 == 0
                        : trialIndex - trainingTrialCount < correctCount);
    }
}
