package capacitylab.api;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.engine.backend.EngineType;
import capacitylab.experiment.store.StudyQueueRepository.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StudyQueueTest {
    private final List<String> startedNames = new ArrayList<>();
    private final Map<String, Boolean> storedQueuedFlags = new HashMap<>();
    private int stopRequestCount;

    private final StudyQueue queue = new StudyQueue(new StudyQueue.Listener() {
        @Override
        public void onEntryChanged(Entry entry) {
            storedQueuedFlags.put(entry.name(), entry.queued());
        }

        @Override
        public void onStudyStarted(Entry entry) {
            startedNames.add(entry.name());
        }

        @Override
        public void onStopRequested() {
            stopRequestCount++;
        }

        @Override
        public void onStudyEnded(Entry entry) {}
    });

    @BeforeEach
    void startFirstOfThreeStudies() {
        for (String name : List.of("a", "b", "c")) {
            queue.addStudy(new Entry(1, name, Optional.empty(), true, EngineType.CPU));
        }
        queue.startNextStudy();
    }

    private void finishStudies(int count) {
        IntStream.range(0, count).forEach(_ -> queue.finishActiveStudy(false));
    }

    @Test
    void onlyOneStudyIsActive() {
        queue.startNextStudy();
        assertThat(startedNames).containsExactly("a");
    }

    @Test
    void studiesTrainOnceInOrder() {
        finishStudies(4);
        assertThat(startedNames).containsExactly("a", "b", "c");
    }

    @Test
    void stoppedWaitingStudyIsSkipped() {
        queue.stopStudy("b");
        finishStudies(3);
        assertThat(startedNames).containsExactly("a", "c");
        assertThat(stopRequestCount).isZero();
    }

    @Test
    void stoppingActiveStudyRequestsStop() {
        queue.stopStudy("a");
        assertThat(stopRequestCount).isEqualTo(1);
        assertThat(queue.shouldTrainActiveStudy()).isFalse();
    }

    @Test
    void preemptedStudyResumesAfterPrioritisedOne() {
        queue.prioritiseStudy("c");
        assertThat(stopRequestCount).isEqualTo(1);
        finishStudies(4);
        assertThat(startedNames).containsExactly("a", "c", "a", "b");
    }

    @Test
    void priorityEndsWhenStudyLeavesQueue() {
        queue.prioritiseStudy("c");
        finishStudies(2);
        queue.resumeStudy("c");
        finishStudies(2);
        assertThat(startedNames).containsExactly("a", "c", "a", "b", "c");
    }

    @Test
    void preemptedStudyThatFailsLeavesQueue() {
        queue.prioritiseStudy("c");
        queue.finishActiveStudy(true);
        assertThat(storedQueuedFlags).containsEntry("a", false);
    }

    @Test
    void studyResumedWhileStoppingStartsAgain() {
        queue.stopStudy("a");
        queue.resumeStudy("a");
        finishStudies(1);
        assertThat(startedNames).containsExactly("a", "a");
    }

    @Test
    void closingLeavesActiveStudyQueued() {
        queue.close();
        finishStudies(1);
        assertThat(storedQueuedFlags).isEmpty();
        assertThat(startedNames).containsExactly("a");
    }
}
