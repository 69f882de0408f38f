package capacitylab.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.analysis.rsa.LayerwiseRsaAnalysis;
import capacitylab.analysis.rsa.LayerwiseRsaResult;
import capacitylab.analysis.rsa.RsaModel;
import capacitylab.analysis.rsa.RsaNetwork;
import capacitylab.data.Condition;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.evaluation.InspectionRequest;
import capacitylab.evaluation.InspectionResult;
import capacitylab.evaluation.NetworkInspector;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.execution.Shard;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.network.Layer;
import capacitylab.network.LayerOverrides;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.platform.AppDirectories;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.StimulusSet;
import capacitylab.run.RunRecord;
import capacitylab.run.RunStatus;
import capacitylab.settings.Settings;
import capacitylab.task.TaskMonitor;
import capacitylab.training.TrainingControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests the noise-free batch-norm statistics. The network's second convolution is 1×1, so that the expected
/// statistics can be computed directly from its input.
class NoiseFreeStatisticsTest {
    private static final int IMAGE_COUNT = 100;
    private static final int CHANNEL_COUNT = 4;
    private static final int FIRST_CONVOLUTION = 1;
    private static final String VARIANCE = "layer3.variance";

    @TempDir
    static Path directory;

    private static Path runDirectory;
    private static TrainedModel model;
    private static DataSubset subset;
    private static float[] expectedVariance;
    private static Path photoModelFile;
    private static Path movedImageDirectory;

    @BeforeAll
    static void trainNoisyNetwork() {
        runDirectory =
                trainRun(createExperiment(new Layer.Conv(CHANNEL_COUNT, 3, 1)).withAssignment("sigma=1"), "noisy");
        model = TrainedModel.read(runDirectory);
        subset = new DataSubset(new SyntheticDataSet(), IMAGE_COUNT / 10);
        expectedVariance = computeNoiseFreeVariance(model);
    }

    @Test
    void finishedRunStoresNoiseFreeVariance() {
        assertThat(model.selectNoiseFreeState().orElseThrow().getTensor(VARIANCE))
                .containsExactly(expectedVariance, within(1e-4f));
        assertThat(model.state().getTensor(VARIANCE)[0]).isGreaterThan(2 * expectedVariance[0]);
    }

    @Test
    void layerSigmaOverrideIsAlsoDisabled() {
        var noiseOverride =
                new LayerOverrides(Optional.of(1.0), false, false, false, Optional.empty(), false, false, false);
        TrainedModel trainedModel = TrainedModel.read(trainRun(
                createExperiment(new Layer.Conv(CHANNEL_COUNT, 3, 1, Optional.of(noiseOverride)))
                        .withAssignment("sigma=0"),
                "own"));
        assertThat(trainedModel.selectNoiseFreeState().orElseThrow().getTensor(VARIANCE))
                .containsExactly(computeNoiseFreeVariance(trainedModel), within(1e-4f));
    }

    @Test
    void exportPreservesNoiseFreeStatistics() {
        model.save(TrainedModel.Format.SAFETENSORS, directory.resolve("new.safetensors"));
        assertThat(TrainedModel.read(directory.resolve("new.safetensors"))
                        .selectNoiseFreeState()
                        .orElseThrow()
                        .getTensor(VARIANCE))
                .containsExactly(expectedVariance, within(1e-4f));
    }

    @Test
    void olderExportIsMeasuredOnItsTrainingImages() {
        Path file = saveInOlderFormat(model, "older.safetensors");
        assertThat(TrainedModel.read(file).selectNoiseFreeState()).isEmpty();
        assertThat(createLoader(Optional.empty())
                        .loadModel(file)
                        .selectNoiseFreeState()
                        .orElseThrow()
                        .getTensor(VARIANCE))
                .containsExactly(expectedVariance, within(1e-4f));
    }

    /// Trains a noisy network on an image directory, exports it in the older format, and moves the directory.
    @BeforeAll
    static void exportModelAndMoveItsImages() throws IOException {
        Path images = Fixtures.writePhotoDataSet(directory.resolve("images"));
        var experimentDirectory = new ExperimentDirectory(directory.resolve("photos"));
        new ExperimentRunner(EngineBackend.createCpuBackend(), new TrainingControl(), (_, _) -> {})
                .runExperiment(
                        Fixtures.createTinyExperiment().withAssignment("imagesPerClass=8"),
                        new DataSetRepository(new AppDirectories(directory)).openDataSet(images.toString()),
                        experimentDirectory);
        photoModelFile = saveInOlderFormat(
                TrainedModel.read(experimentDirectory
                        .getRunDirectory(experimentDirectory
                                .readResults()
                                .getFirst()
                                .record()
                                .computeId())
                        .path()),
                "photos.safetensors");
        movedImageDirectory = Files.move(images, directory.resolve("moved"));
    }

    @Test
    void olderExportWithoutImagesIsAveragedOverNoise() {
        LayerwiseRsaResult averagedResult = runRsaWithoutNoise(photoModelFile, Optional.empty());
        assertThat(averagedResult.config().drawCount()).isEqualTo(100);
        assertThat(averagedResult.notes().getFirst()).contains("training images were not found");
    }

    @Test
    void deeplearning4jExportRequiresTrainingImages() {
        assertThatThrownBy(() -> createLoader(Optional.empty())
                        .loadModel(photoModelFile)
                        .save(TrainedModel.Format.DEEPLEARNING4J, directory.resolve("photos.zip")))
                .hasMessageContaining("--data");
    }

    @Test
    void olderExportIsMeasuredOnMovedImages() {
        assertThat(runRsaWithoutNoise(photoModelFile, Optional.of(movedImageDirectory.toString()))
                        .config()
                        .drawCount())
                .isZero();
    }

    @Test
    void otherImagesAreRejectedAsTrainingData() {
        assertThatThrownBy(() -> runRsaWithoutNoise(photoModelFile, Optional.of("builtin")))
                .hasMessageContaining("does not contain the images");
    }

    @Test
    void frozenLayersAreRecalibratedForRunSigma() {
        Experiment frozenExperiment = createExperiment(new Layer.Conv(CHANNEL_COUNT, 3, 1))
                .withPretrainedNetwork(runDirectory.toString())
                .withAssignment("start=frozen");
        assertThat(TrainedModel.read(trainRun(frozenExperiment.withAssignment("sigma=0"), "frozen-0"))
                        .state()
                        .getTensor(VARIANCE))
                .containsExactly(expectedVariance, within(1e-4f));

        // Independent noise of deviation σ on each input adds σ² times the sum of the squared weights.
        TrainedModel noisierModel = TrainedModel.read(trainRun(frozenExperiment.withAssignment("sigma=2"), "frozen-2"));
        float[] weights = model.state().getTensor("layer3.weights");
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            double expected = expectedVariance[channel];
            for (int input = 0; input < CHANNEL_COUNT; input++) {
                expected += 4 * Math.pow(weights[input * CHANNEL_COUNT + channel], 2);
            }
            assertThat((double) noisierModel.state().getTensor(VARIANCE)[channel])
                    .isCloseTo(expected, within(0.1 * expected));
        }
        assertThat(noisierModel.selectNoiseFreeState().orElseThrow().getTensor(VARIANCE))
                .containsExactly(expectedVariance, within(1e-4f));
    }

    @Test
    void inspectorUsesNoiseFreeStatisticsForCleanMaps() {
        List<Float> expected = inspectCleanMap(
                RunRecord.createInitial(
                                model.record().settings().with(Settings.SIGMA, 0.0),
                                subset.getIdentity(),
                                Optional.empty())
                        .withStatus(RunStatus.FINISHED),
                model.selectNoiseFreeState().orElseThrow());
        assertThat(inspectCleanMap(model.record(), model.state())).isEqualTo(expected);
        List<Float> actual = inspectCleanMap(model.record(), removeNoiseFreeStatistics(model.state()));
        IntStream.range(0, expected.size())
                .forEach(index -> assertThat(actual.get(index)).isCloseTo(expected.get(index), within(0.1f)));
    }

    private static List<Float> inspectCleanMap(RunRecord record, ModelState state) {
        try (var inspector = new NetworkInspector(record, state, subset, 1)) {
            var maps = (InspectionResult.FeatureMaps) inspector.runInspection(
                    new InspectionRequest(InspectionRequest.InspectionType.FEATURE_MAPS, 2, 0, 0, DataSplit.TEST));
            return maps.clean().stream().flatMap(tile -> tile.values().stream()).toList();
        }
    }

    private static Experiment createExperiment(Layer firstConvolution) {
        var network = new NetworkDefinition(
                "two convolutions",
                List.of(new Layer.AveragePool(4, 4), firstConvolution, new Layer.Conv(CHANNEL_COUNT, 1, 1)));
        return Fixtures.createTinyExperiment()
                .withSetting(Settings.NETWORK, network)
                .withAssignment("batch=" + IMAGE_COUNT);
    }

    private static Path trainRun(Experiment experiment, String name) {
        var experimentDirectory = new ExperimentDirectory(directory.resolve(name));
        new ExperimentRunner(EngineBackend.createCpuBackend(), new TrainingControl(), (_, _) -> {})
                .runExperiment(
                        experiment,
                        ExperimentDataSets.of(new SyntheticDataSet()),
                        new AppDirectories(directory),
                        experimentDirectory,
                        Shard.ALL);
        return experimentDirectory
                .getRunDirectory(
                        experimentDirectory.readResults().getFirst().record().computeId())
                .path();
    }

    /// Computes the expected variances directly. The first convolution's statistics precede all noise, so its
    /// responses do not depend on the code under test.
    private static float[] computeNoiseFreeVariance(TrainedModel trainedModel) {
        OperationGraph graph = trainedModel.record().buildGraph();
        float[] inputs;
        try (var engine = PlannedEngine.createForInspection(graph, IMAGE_COUNT, new CpuKernels(1))) {
            engine.restoreState(trainedModel.state());
            engine.runForwardPass(
                    new Batch(
                            subset.createTrainingSet(Condition.NATURAL, 1, new RunRandomKeys(1)),
                            IntStream.range(0, IMAGE_COUNT).boxed().toList(),
                            0,
                            new RandomKey(0)),
                    false);
            inputs = engine.readActivations(FIRST_CONVOLUTION);
        }
        float[] weights = trainedModel.state().getTensor("layer3.weights");
        float[] variances = new float[CHANNEL_COUNT];
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            double[] preActivations = new double[inputs.length / CHANNEL_COUNT];
            for (int index = 0; index < inputs.length; index++) {
                preActivations[index / CHANNEL_COUNT] +=
                        inputs[index] * weights[index % CHANNEL_COUNT * CHANNEL_COUNT + channel];
            }
            double mean = Arrays.stream(preActivations).average().orElseThrow();
            variances[channel] = (float) Arrays.stream(preActivations)
                    .map(sum -> (sum - mean) * (sum - mean))
                    .average()
                    .orElseThrow();
        }
        return variances;
    }

    private static ModelState removeNoiseFreeStatistics(ModelState state) {
        var tensors = new HashMap<>(state.tensors());
        tensors.keySet().removeIf(name -> name.endsWith(".noise_free"));
        return new ModelState(tensors);
    }

    private static Path saveInOlderFormat(TrainedModel trainedModel, String fileName) {
        Path file = directory.resolve(fileName);
        new TrainedModel(trainedModel.record(), removeNoiseFreeStatistics(trainedModel.state()))
                .save(TrainedModel.Format.SAFETENSORS, file);
        return file;
    }

    private static ModelLoader createLoader(Optional<String> data) {
        return new ModelLoader(new DataSetRepository(new AppDirectories(directory)), data, TaskMonitor.createSilent());
    }

    private static LayerwiseRsaResult runRsaWithoutNoise(Path file, Optional<String> data) {
        StimulusSet stimuli = StimulusSet.createBuiltIn();
        return LayerwiseRsaAnalysis.runAnalysis(
                new RsaConfig(
                        stimuli, stimuli.createCategoryModel(), DistanceMetric.CORRELATION, CorrelationMethod.TAU_A, 0),
                List.of(new RsaNetwork.Seeds(List.of(
                        RsaModel.fromTrainedModel("model", createLoader(data).loadModel(file))))),
                TaskMonitor.createSilent());
    }
}
