package capacitylab.lesson;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.cli.ClassroomEffect;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.Protocol;
import capacitylab.human.SimulatedParticipants;
import capacitylab.human.StimulusPool;
import capacitylab.human.Trial;
import capacitylab.training.TrainingControl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the experiments of the built-in lessons at full size, and checks each step's expectations.
class LessonExpectationsTest {
    /// The number of simulated participants per step, at most 100. The figure in the manual is measured with
    /// `-Dcapacitylab.lessonDraws=100`.
    private static final int DRAW_COUNT = Integer.getInteger("capacitylab.lessonDraws", 2);

    /// With only 60 training and 10 test trials, the noiseless network scores 70 % for this draw.
    private static final int FIRST_DRAW = 25;

    /// Whether to check the steps that need more runs than those of the classroom experiment, which takes minutes.
    private static final boolean CHECKS_ALL_STEPS = Boolean.getBoolean("capacitylab.allLessonSteps");

    @TempDir
    static Path sharedDirectory;

    /// Returns the output of the classroom experiment, which the first call trains. The lessons reuse its six runs.
    private static Path getClassroomOutput() {
        Path outputDirectory = sharedDirectory.resolve("classroom");
        if (Files.notExists(outputDirectory)) {
            ClassroomEffect.runClassroom("builtin", sharedDirectory, outputDirectory);
        }
        return outputDirectory;
    }

    @Tag("slow")
    @Test
    void builtInDataShowsPublishedEffectAndIsNotTrivial() {
        ClassroomEffect.assertNoisePreventsMemorisation(getClassroomOutput());
        Map<String, String> naturalRow =
                ClassroomEffect.readResults(getClassroomOutput()).getFirst();
        assertThat(naturalRow).containsEntry("data", "Built-in objects");
        assertThat(Double.parseDouble(naturalRow.get("test_accuracy"))).isBetween(0.6, 0.9);
    }

    @Tag("slow")
    @Test
    void trainingMeetsTheStepsExpectations(@TempDir Path directory) {
        var dataSet = new SyntheticDataSet();
        var earlierDirectories = new ArrayList<>(List.of(new ExperimentDirectory(getClassroomOutput())));
        var softly = new SoftAssertions();
        Lesson.PRESETS.presetNames().stream()
                .flatMap(name -> Lesson.PRESETS.load(name).steps().stream())
                .filter(step -> step.getTargetView() != LessonStep.TargetView.HUMAN)
                .filter(step -> CHECKS_ALL_STEPS
                        || (step.createExperiment().study().isEmpty()
                                && Experiment.load("classroom")
                                        .expandRuns()
                                        .containsAll(step.createExperiment().expandRuns())))
                .forEach(step -> {
                    var outputDirectory =
                            new ExperimentDirectory(directory.resolve("step-" + earlierDirectories.size()));
                    // Runs that several steps share are trained once.
                    new ExperimentRunner(
                                    EngineBackend.createCpuBackend(),
                                    new TrainingControl(),
                                    (_, _) -> {},
                                    List.copyOf(earlierDirectories))
                            .runExperiment(step.createExperiment(), dataSet, outputDirectory);
                    earlierDirectories.add(outputDirectory);
                    StepResult result = StepResult.summariseRuns(outputDirectory.readResults(), true, false);
                    softly.assertThat(step.expect()).isNotEmpty();
                    softly.assertThat(result.state()).isEqualTo(StepResult.State.COMPLETE);
                    softly.assertThat(result.describeVerdict(step, step.answer()))
                            .as("%s", result.measurements())
                            .isEqualTo("As you predicted. " + step.why());
                });
        assertThat(earlierDirectories)
                .as("the classroom experiment and the steps")
                .hasSize(CHECKS_ALL_STEPS ? 12 : 5);
        softly.assertAll();
    }

    @Test
    void yokedNetworkMeetsExpectationsForSimulatedParticipants() {
        List<LessonStep> steps = Lesson.PRESETS.load("you").steps();
        Protocol protocol = steps.getFirst().createProtocol().orElseThrow();
        IntStream.range(0, DRAW_COUNT).forEach(index -> {
            int draw = (FIRST_DRAW + index) % 100;
            var yokedNetwork = new YokedNetwork(simulateParticipant(protocol, draw), StimulusPool.ofRandomPixels());
            for (LessonStep step : steps) {
                List<AccuracyMeasurement> measurements =
                        AccuracyMeasurement.collectMeasurements(yokedNetwork.runWithNoise(
                                new YokedNoise(step.networkSigma().orElse(0.0), 0)));
                assertThat(step.areExpectationsMetBy(measurements))
                        .as("draw %d: %s", draw, measurements)
                        .isTrue();
            }
        });
    }

    /// Returns a participant with about 10 % of responses too fast, which get no feedback, and 10 % too slow.
    private static ParticipantRecord simulateParticipant(Protocol protocol, int draw) {
        ParticipantRecord template = SimulatedParticipants.simulateResponses("p-second" + draw, protocol, _ -> true);
        var random = new Random(draw * 7919L + 1);
        return new ParticipantRecord(
                template.schedule(),
                template.trials().stream()
                        .map(trial -> {
                            double quantile = random.nextDouble();
                            int reactionTimeMillis = quantile < 0.1 ? 90 : quantile < 0.2 ? 4000 : 600;
                            return new Trial(
                                    trial.index(),
                                    trial.imageIndex(),
                                    Optional.of(new Trial.Response(0, reactionTimeMillis)),
                                    trial.timings());
                        })
                        .toList());
    }
}
