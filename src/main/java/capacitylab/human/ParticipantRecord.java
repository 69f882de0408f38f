package capacitylab.human;

import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/// The recorded trials of one participant.
///
/// @param trials in order of presentation
public record ParticipantRecord(TrialSchedule schedule, List<Trial> trials) {
    public String getId() {
        return schedule.participantId();
    }

    public Protocol getProtocol() {
        return schedule.protocol();
    }

    /// Returns whether every trial of the protocol has been recorded.
    public boolean isFinished() {
        return trials.size() == getProtocol().getTrialCount();
    }

    /// Returns the accuracy in the second half of training, or empty if that has no valid trial.
    public OptionalDouble computeSecondHalfAccuracy() {
        int trainingTrialCount = getProtocol().getValue(ProtocolParameter.TRAINING_TRIALS);
        return computeAccuracy(trainingTrialCount / 2, trainingTrialCount);
    }

    /// Returns the accuracy in the test phase, or empty if that has no valid trial.
    public OptionalDouble computeTestAccuracy() {
        return computeAccuracy(
                getProtocol().getValue(ProtocolParameter.TRAINING_TRIALS),
                getProtocol().getTrialCount());
    }

    /// Returns the number of trials that were too fast, too slow or interrupted by a loss of focus.
    public long countExcludedTrials() {
        return trials.stream()
                .filter(trial -> trial.getValidity(getProtocol()) != Trial.Validity.VALID)
                .count();
    }

    /// Returns the fraction of correct responses among the valid trials from `fromIndex`, inclusive, to `toIndex`,
    /// exclusive, or empty if there is no valid trial.
    public OptionalDouble computeAccuracy(int fromIndex, int toIndex) {
        return trials.stream()
                .filter(trial -> trial.index() >= fromIndex
                        && trial.index() < toIndex
                        && trial.getValidity(getProtocol()) == Trial.Validity.VALID)
                .mapToInt(trial -> trial.isCorrect() ? 1 : 0)
                .average();
    }

    /// Returns the learning curve of `participants`, who must share one protocol. It has one point for each
    /// training round through the images and one for the whole test phase, each positioned at its last trial.
    public static List<SampleAtX> computeLearningCurve(List<ParticipantRecord> participants) {
        Protocol protocol = participants.getFirst().getProtocol();
        int trainingTrialCount = protocol.getValue(ProtocolParameter.TRAINING_TRIALS);
        int trialsPerRound = protocol.getValue(ProtocolParameter.IMAGES);
        int[] boundaries = IntStream.concat(
                        IntStream.iterate(
                                0, boundary -> boundary < trainingTrialCount, boundary -> boundary + trialsPerRound),
                        IntStream.of(trainingTrialCount, protocol.getTrialCount()))
                .toArray();
        return IntStream.range(1, boundaries.length)
                .mapToObj(i -> SampleAtX.of(
                        boundaries[i],
                        participants.stream()
                                .flatMapToDouble(participant ->
                                        participant.computeAccuracy(boundaries[i - 1], boundaries[i]).stream())
                                .toArray()))
                .filter(point -> !point.values().isEmpty())
                .toList();
    }
}
