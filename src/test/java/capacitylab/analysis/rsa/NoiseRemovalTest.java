package capacitylab.analysis.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.data.Condition;
import capacitylab.data.DataSet;
import capacitylab.data.DataSubset;
import capacitylab.data.LabelledImages;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.Batch;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.model.TrainedModel;
import capacitylab.platform.AppDirectories;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.RdmScorer;
import capacitylab.rsa.StimulusSet;
import capacitylab.rsa.io.RdmFile;
import capacitylab.run.RunResult;
import capacitylab.task.TaskMonitor;
import capacitylab.training.TrainingControl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.deeplearning4j.util.ModelSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.factory.Nd4j;

/// Trains the classroom network with σ = 0.7 on CIFAR-10, and evaluates it with noise disabled. The tests are skipped
/// if the real data is not available.
@Tag("slow")
class NoiseRemovalTest {
    private static final int TEST_IMAGE_COUNT = 500;

    @TempDir
    static Path directory;

    private static DataSet cifar;
    private static RunResult result;
    private static TrainedModel model;

    @BeforeAll
    static void trainNoisyNetwork() {
        cifar = new DataSetRepository(new AppDirectories(directory))
                .openDataSet(Fixtures.assumeRealCifar().toString());
        var experimentDirectory = new ExperimentDirectory(directory.resolve("run"));
        new ExperimentRunner(EngineBackend.createCpuBackend(), new TrainingControl(), (_, _) -> {})
                .runExperiment(
                        Experiment.load("classroom")
                                .withAssignment("condition=natural")
                                .withAssignment("sigma=0.7")
                                .withAssignment("imagesPerClass=30")
                                .withAssignment("epochs=12"),
                        cifar,
                        experimentDirectory);
        result = experimentDirectory.readResults().getFirst();
        model = TrainedModel.read(
                experimentDirectory.getRunDirectory(result.record().computeId()).path());
    }

    @Test
    void noiseFreeScoresMatchNoiseAveragedScores() {
        StimulusSet stimuli =
                RdmFile.readStimuli(Fixtures.assumeRealRdmFile("Kriegeskorte_Neuron2008_supplementalData.mat"));
        var scorer = new RdmScorer(
                new RdmFile(Fixtures.assumeRealRdmFile("target_fmri.mat"))
                        .readReference(Optional.of("IT_RDMs"))
                        .subjects(),
                CorrelationMethod.TAU_A);
        assertThat(scoreMiddleLayers(stimuli, scorer, 0))
                .containsExactly(scoreMiddleLayers(stimuli, scorer, 100), within(0.01));
    }

    @Test
    void dl4jExportIsAtLeastAsAccurateAsNoisyNetwork() throws IOException {
        Path file = directory.resolve("model.zip");
        model.save(TrainedModel.Format.DEEPLEARNING4J, file);
        LabelledImages testImages = new DataSubset(cifar, 30).createTestSet(Condition.NATURAL, new RunRandomKeys(1));
        var batch = new Batch(
                testImages, IntStream.range(0, TEST_IMAGE_COUNT).boxed().toList(), 0, new RandomKey(0));
        int[] predictions = ModelSerializer.restoreComputationGraph(file.toFile())
                .outputSingle(
                        Nd4j.createFromArray(batch.readAllImages(model.record().buildGraph()))
                                .reshape(TEST_IMAGE_COUNT, 32, 32, 3)
                                .permute(0, 3, 1, 2)
                                .dup())
                .argMax(1)
                .toIntVector();
        double correctCount = IntStream.range(0, TEST_IMAGE_COUNT)
                .filter(index -> predictions[index] == batch.getLabel(index))
                .count();
        assertThat(correctCount / TEST_IMAGE_COUNT)
                .isGreaterThanOrEqualTo(result.findTestMetrics().orElseThrow().getAccuracy());
    }

    private static double[] scoreMiddleLayers(StimulusSet stimuli, RdmScorer scorer, int drawCount) {
        return LayerRdms.computeLayerRdms(
                        RsaModel.fromTrainedModel("", model),
                        List.of(2, 3, 4),
                        stimuli,
                        DistanceMetric.CORRELATION,
                        drawCount,
                        TaskMonitor.createSilent())
                .layers()
                .stream()
                .mapToDouble(layerRdm -> Arrays.stream(
                                scorer.computeScores(layerRdm.rdm().orElseThrow()))
                        .average()
                        .orElseThrow())
                .toArray();
    }
}
