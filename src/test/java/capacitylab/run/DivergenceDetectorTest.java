package capacitylab.run;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.data.DataSubset;
import capacitylab.engine.BatchMetrics;
import capacitylab.experiment.Experiment;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DivergenceDetectorTest {
    @Test
    void highLearningRateDivergesAndHighNoiseDoesNot(@TempDir Path directory) {
        var network = new NetworkDefinition(
                "tiny", List.of(new Layer.Conv(8, 3, 2), new Layer.MaxPool(2, 2), new Layer.Dense(32)));
        Experiment experiment = Experiment.load("classroom")
                .withSetting(Settings.NETWORK, network)
                .withAssignments(List.of("condition=natural", "imagesPerClass=20", "epochs=10"));
        assertThat(Fixtures.trainExperiment(
                        experiment.withAssignments(List.of("learningRate=3", "sigma=0.5")), directory.resolve("rate")))
                .map(run -> run.record().status())
                .containsExactly(RunStatus.DIVERGED);
        assertThat(Fixtures.trainExperiment(experiment.withAssignment("sigma=1.2,3"), directory.resolve("noise")))
                .map(run -> run.record().status())
                .containsExactly(RunStatus.FINISHED, RunStatus.FINISHED);
    }

    /// Each curve has three records: the first step, a peak, and the last epoch. The chance-level loss is 2.303.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            small-inception | sigma=0                                | 2.5 | 25  | 0.01 | false
            small-inception | sigma=1.2                              | 2.5 | 25  | 2.31 | false
            small-inception | sigma=0 epochs=2                       | 2.5 | 25  | 2.32 | false
            small-inception | sigma=1.2 imagesPerClass=128 epochs=3  | 2.5 | 9.1 | 3.9  | false
            small-inception | sigma=1.2                              | 2.5 | 25  | 3.9  | true
            classroom       | sigma=1                                | 3.0 | 3.2 | 2.47 | false
            classroom       | sigma=3                                | 6.5 | 8.8 | 5.5  | false
            classroom       | sigma=0.7                              | 2.8 | 5.5 | 4.5  | true
            classroom       | sigma=0.5 learningRate=2               | 2.8 | 4.3 | 3.07 | true
            classroom       | sigma=0.5 learningRate=0.5             | 2.5 | 2.9 | 2.42 | false
            classroom       | sigma=0 learningRate=4.5               | 2.6 | 3.4 | 2.34 | true
            classroom       | sigma=0 learningRate=0.2               | 2.6 | 3.4 | 2.34 | true
            classroom       | sigma=0 learningRate=0.2 inputNoise=9  | 2.6 | 3.4 | 2.34 | false
            classroom       | sigma=0 optimizer=adam                 | 2.6 | 3.4 | 2.34 | true
            classroom       | sigma=0 learningRate=1                 | 2.6 | 4.7 | 1.11 | false
            """)
    void lossCurveIsClassified(
            String preset,
            String assignments,
            double initialLoss,
            double peakLoss,
            double finalLoss,
            boolean expected) {
        RunSettings settings = Experiment.load(preset)
                .withAssignments(List.of(assignments.split(" ")))
                .expandRuns()
                .getFirst();
        int imageCount = 10 * settings.getImagesPerClass();
        int stepCount = (int) StepCounts.compute(settings, 10).totalSteps();
        var metricsRecords = new ArrayList<MetricsRecord>();
        for (double loss : new double[] {initialLoss, peakLoss, finalLoss}) {
            int step = metricsRecords.size() < 2 ? metricsRecords.size() + 1 : stepCount;
            metricsRecords.add(new MetricsRecord(
                    step,
                    0,
                    settings.getSigma(),
                    new BatchMetrics(imageCount, 0, loss * imageCount),
                    Optional.empty(),
                    0));
        }
        var record =
                RunRecord.createInitial(settings, new DataSubset.Identity("data", 10, "", List.of()), Optional.empty());
        assertThat(DivergenceDetector.hasDiverged(new RunResult(record, metricsRecords), true))
                .isEqualTo(expected);
    }
}
