package capacitylab.analysis.yoked;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.human.ParticipantRecord;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.human.SimulatedParticipants;
import java.util.List;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class ParticipantConsistencyTest {
    private static final Protocol PROTOCOL = Protocol.createClassroomProtocol(Protocol.RANDOM_PIXELS);
    private static final ParticipantRecord PARTICIPANT = simulateResponses(index -> index % 2 == 0);

    private static ParticipantRecord simulateResponses(IntPredicate isCorrect) {
        return SimulatedParticipants.simulateResponses("p-test", PROTOCOL, isCorrect);
    }

    @Test
    void firstHalfOfTrainingIsIgnored() {
        int firstIndex = PROTOCOL.getValue(ProtocolParameter.TRAINING_TRIALS) / 2;
        ParticipantRecord network = simulateResponses(index -> index < firstIndex || index % 2 == 0);
        assertThat(ParticipantConsistency.compute(PARTICIPANT, List.of(network)).kappa())
                .isEqualTo(1);
    }

    @Test
    void networksArePooled() {
        ParticipantRecord opposite = simulateResponses(index -> index % 2 == 1);
        assertThat(ParticipantConsistency.compute(PARTICIPANT, List.of(PARTICIPANT, PARTICIPANT, PARTICIPANT, opposite))
                        .kappa())
                .isEqualTo(0.5);
    }

    @Test
    void bootstrapUnitsAreImages() {
        assertThat(ParticipantConsistency.compute(PARTICIPANT, List.of(PARTICIPANT))
                        .imageCount())
                .isEqualTo(PROTOCOL.getValue(ProtocolParameter.IMAGES));
    }

    @Test
    void divergedNetworksAreExplained() {
        assertThat(ParticipantConsistency.describeConsistency(PARTICIPANT, List.of()))
                .contains("every network diverged");
    }
}
