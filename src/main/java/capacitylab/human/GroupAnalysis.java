package capacitylab.human;

import capacitylab.data.Condition;
import capacitylab.stats.SampleAtX;
import capacitylab.stats.TTests;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/// The paper's group statistics for a set of participants. Each protocol forms a separate group, and only the two
/// conditions of the same experiment are compared.
///
/// @param exclusions one message for each excluded participant or file, with the reason
public record GroupAnalysis(List<Group> groups, List<ConditionComparison> comparisons, List<String> exclusions) {
    public static final double CHANCE_ACCURACY = 0.5;

    /// The participants who followed one protocol.
    ///
    /// @param secondHalfAccuracies each participant's accuracy in the second half of training
    /// @param testAccuracies each participant's accuracy in the test phase
    public record Group(
            Protocol protocol,
            List<ParticipantRecord> participants,
            SampleAtX secondHalfAccuracies,
            SampleAtX testAccuracies) {
        public String getTitle() {
            return protocol.getStimuliTitle() + ", " + protocol.describeVersion();
        }
    }

    /// The difference in test accuracy between two conditions: objects minus random pixels.
    public record ConditionComparison(
            Group objectGroup, Group pixelGroup, Optional<TTests.Result> tTest, Optional<TTests.Effect> effectSize) {}

    /// Groups the participants by protocol and compares the conditions. A participant who did not finish, or has
    /// no valid trial in the test or in the second half of training, is excluded.
    public static GroupAnalysis analyseParticipants(ParticipantSet participantSet) {
        var exclusions = new ArrayList<>(participantSet.errors());
        var participantsByProtocol = new LinkedHashMap<Protocol, List<ParticipantRecord>>();
        for (ParticipantRecord participant : participantSet.participants()) {
            if (!participant.isFinished()) {
                exclusions.add("%s is unfinished, with %d of %d trials"
                        .formatted(
                                participant.getId(),
                                participant.trials().size(),
                                participant.getProtocol().getTrialCount()));
            } else if (participant.computeSecondHalfAccuracy().isEmpty()
                    || participant.computeTestAccuracy().isEmpty()) {
                exclusions.add(participant.getId()
                        + " has no valid trial in the test, or none in the second half of training");
            } else {
                participantsByProtocol
                        .computeIfAbsent(participant.getProtocol().withDefaultKeys(), _ -> new ArrayList<>())
                        .add(participant);
            }
        }
        List<Group> groups = participantsByProtocol.entrySet().stream()
                .map(group -> createGroup(group.getKey(), group.getValue()))
                .sorted(Comparator.comparing((Group group) -> group.protocol.getVersion())
                        .thenComparing(group -> group.protocol.getCondition(), Comparator.reverseOrder())
                        .thenComparing(Group::getTitle))
                .toList();
        List<ConditionComparison> comparisons = groups.stream()
                .filter(objectGroup -> objectGroup.protocol.getCondition() == Condition.SHUFFLED_LABELS)
                .flatMap(objectGroup -> groups.stream()
                        .filter(pixelGroup -> pixelGroup.protocol.isComparableWith(objectGroup.protocol))
                        .map(pixelGroup -> compareConditions(objectGroup, pixelGroup)))
                .toList();
        return new GroupAnalysis(groups, comparisons, exclusions);
    }

    private static Group createGroup(Protocol protocol, List<ParticipantRecord> participants) {
        List<ParticipantRecord> sortedParticipants = participants.stream()
                .sorted(Comparator.comparing(ParticipantRecord::getId))
                .toList();
        return new Group(
                protocol,
                sortedParticipants,
                SampleAtX.of(
                        0,
                        sortedParticipants.stream()
                                .mapToDouble(participant ->
                                        participant.computeSecondHalfAccuracy().orElseThrow())
                                .toArray()),
                SampleAtX.of(
                        1,
                        sortedParticipants.stream()
                                .mapToDouble(participant ->
                                        participant.computeTestAccuracy().orElseThrow())
                                .toArray()));
    }

    private static ConditionComparison compareConditions(Group objectGroup, Group pixelGroup) {
        TTests.Group objectSummary = TTests.Group.summariseSample(objectGroup.testAccuracies);
        TTests.Group pixelSummary = TTests.Group.summariseSample(pixelGroup.testAccuracies);
        return new ConditionComparison(
                objectGroup,
                pixelGroup,
                TTests.testTwoSamples(objectSummary, pixelSummary),
                TTests.computeEffectSize(objectSummary, pixelSummary));
    }
}
