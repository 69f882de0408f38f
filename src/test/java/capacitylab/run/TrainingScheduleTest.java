package capacitylab.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.experiment.Experiment;
import capacitylab.settings.RunSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrainingScheduleTest {
    private static TrainingSchedule createSchedule(String preset, String... assignments) {
        Experiment experiment = Experiment.load(preset);
        for (String assignment : assignments) {
            experiment = experiment.withAssignment(assignment);
        }
        RunSettings settings = experiment.expandRuns().getFirst();
        return new TrainingSchedule(settings, settings.buildGraph(10));
    }

    @Test
    void paperScheduleDecaysEvery391Steps() {
        TrainingSchedule schedule = createSchedule("small-inception");
        assertThat(schedule.getStepCount()).isEqualTo(39_100);
        assertThat(List.of(
                        schedule.computeLearningRate(390),
                        schedule.computeLearningRate(391),
                        schedule.computeLearningRate(782)))
                .containsExactly(0.1f, 0.095f, 0.09025f);
        TrainingSchedule smallSchedule = createSchedule("small-inception", "imagesPerClass=100", "decayEvery=391");
        assertThat(List.of(smallSchedule.computeLearningRate(390), smallSchedule.computeLearningRate(391)))
                .containsExactly(0.1f, 0.095f);
    }

    @Test
    void inverseTimeDecayDividesTheStepwiseRate() {
        TrainingSchedule schedule = createSchedule("small-inception", "inverseTimeDecay=0.0001");
        assertThat(schedule.computeLearningRate(0)).isEqualTo(0.1f);
        assertThat(schedule.computeLearningRate(391)).isCloseTo(0.091425f, within(1e-6f));
        assertThat(createSchedule("small-inception", "inverseTimeDecay=0.0001", "decay=1")
                        .computeLearningRate(30_000))
                .isEqualTo(0.025f);
    }

    @Test
    void lastBatchOfOneIsMergedIntoPreviousBatch() {
        TrainingSchedule schedule = createSchedule("classroom", "imagesPerClass=1", "batch=3");
        assertThat(IntStream.range(0, 4).map(schedule::getBatchEnd)).containsExactly(3, 6, 10, 3);
        assertThat(schedule.getMaxBatchSize()).isEqualTo(4);
    }

    @Test
    void recordStepsIncludeStartAndEndOfLastEpoch() {
        var random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            TrainingSchedule schedule = createSchedule(
                    "classroom",
                    "imagesPerClass=" + random.nextInt(1, 300),
                    "batch=" + random.nextInt(2, 400),
                    "epochs=" + (1 << random.nextInt(15)));
            var recordSteps = new ArrayList<>(List.of(0));
            while (recordSteps.getLast() < schedule.getStepCount()) {
                assertThat(schedule.computeNextRecordStep(recordSteps.getLast()))
                        .isGreaterThan(recordSteps.getLast());
                recordSteps.add(schedule.computeNextRecordStep(recordSteps.getLast()));
            }
            assertThat(recordSteps)
                    .contains(schedule.getStepCount() - schedule.getStepsPerEpoch())
                    .endsWith(schedule.getStepCount())
                    .hasSizeLessThan(8_100);
        }
    }
}
