package capacitylab.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import capacitylab.Fixtures;
import capacitylab.data.Condition;
import capacitylab.data.DataSubset;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.engine.verify.KernelCheckFixture;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.execution.Shard;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.OperationGraph;
import capacitylab.platform.AppDirectories;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.RunResult;
import capacitylab.training.TrainingControl;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.deeplearning4j.util.ModelSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class TrainedModelTest {
    @TempDir
    Path directory;

    @TempDir
    static Path sharedDirectory;

    private static Path runDirectory;
    private static TrainedModel model;

    @BeforeAll
    static void trainModel() {
        RunResult result = Fixtures.trainExperiment(Fixtures.createTinyExperiment(), sharedDirectory)
                .getFirst();
        runDirectory = sharedDirectory.resolve("runs").resolve(result.record().computeId());
        model = TrainedModel.read(runDirectory);
    }

    private List<RunResult> runTransfer(Experiment experiment, String name) {
        var experimentDirectory = new ExperimentDirectory(directory.resolve(name));
        new ExperimentRunner(EngineBackend.createCpuBackend(), new TrainingControl(), (_, _) -> {})
                .runExperiment(
                        experiment,
                        ExperimentDataSets.of(new SyntheticDataSet()),
                        new AppDirectories(directory),
                        experimentDirectory,
                        Shard.ALL);
        return experimentDirectory.readResults();
    }

    @Test
    void exportHasSameIdentityAsItsRun() {
        model.save(TrainedModel.Format.SAFETENSORS, directory.resolve("a.safetensors"));
        assertThat(PretrainedWeights.read(directory.resolve("a.safetensors")).identity())
                .isEqualTo(PretrainedWeights.read(runDirectory).identity());
        assertThat(TrainedModel.read(directory.resolve("a.safetensors")).record())
                .isEqualTo(model.record());
    }

    @Test
    void format1ModelIsReadCompletely() {
        Path fixture = Path.of("src/test/resources/model-format-1.safetensors");
        TrainedModel format1Model = TrainedModel.read(fixture);
        assertThat(format1Model
                        .record()
                        .outcome()
                        .orElseThrow()
                        .summary()
                        .orElseThrow()
                        .test()
                        .orElseThrow()
                        .correct())
                .isEqualTo(288);
        assertThat(format1Model.record().noiseChanges()).hasSize(1);
        format1Model.save(TrainedModel.Format.SAFETENSORS, directory.resolve("again.safetensors"));
        assertThat(PretrainedWeights.read(directory.resolve("again.safetensors"))
                        .identity())
                .isEqualTo(PretrainedWeights.read(fixture).identity());
    }

    @Test
    void errorNamesTruncatedFile() throws IOException {
        Path file = directory.resolve("a.safetensors");
        model.save(TrainedModel.Format.SAFETENSORS, file);
        byte[] bytes = Files.readAllBytes(file);
        for (int length : new int[] {0, 7, 100, bytes.length - 1}) {
            Files.write(file, Arrays.copyOf(bytes, length));
            assertThatThrownBy(() -> PretrainedWeights.read(file))
                    .isInstanceOf(UserFacingException.class)
                    .hasMessageContainingAll("a.safetensors", "damaged");
        }
    }

    @Test
    void deeplearning4jExportMatchesNoiseFreeOutput() throws IOException {
        Path file = directory.resolve("a.zip");
        model.save(TrainedModel.Format.DEEPLEARNING4J, file);
        try (var zip = new ZipFile(file.toFile())) {
            assertThat(zip.getInputStream(zip.getEntry("README.txt")))
                    .asString(StandardCharsets.UTF_8)
                    .contains("NO NOISE");
            assertThat(zip.getInputStream(zip.getEntry("configuration.json")))
                    .asString(StandardCharsets.UTF_8)
                    .doesNotContain("capacitylab");
        }
        var batch = new Batch(
                DataSubset.createPreview(new SyntheticDataSet(), 1, Condition.NATURAL, 1, new RunRandomKeys(1), 1),
                List.of(0),
                0,
                new RandomKey(1));
        OperationGraph graph = model.record().buildGraph();
        try (var engine = new PlannedEngine(graph, 1, new CpuKernels(1))) {
            engine.restoreState(model.selectNoiseFreeState().orElseThrow());
            engine.evaluateBatch(batch);
            INDArray image = Nd4j.createFromArray(engine.readActivations(-1))
                    .reshape(1, 32, 32, 3)
                    .permute(0, 3, 1, 2)
                    .dup();
            double probability = ModelSerializer.restoreComputationGraph(file.toFile())
                    .outputSingle(image)
                    .getDouble(0, batch.getLabel(0));
            assertThat(-Math.log(probability))
                    .isCloseTo(engine.readAndResetMetrics().getMeanLoss(), within(1e-4));
        }
    }

    @Test
    void onnxExportMatchesNoiseFreeOutput() throws IOException, OrtException {
        Batch batch = KernelCheckFixture.createBatch(4, Condition.NATURAL, 0, 0);
        try (OrtSession session = exportToOnnxRuntime()) {
            OnnxSessions.assertMatchesCpuEngine(
                    session,
                    model.record().buildGraph(),
                    model.selectNoiseFreeState().orElseThrow(),
                    batch);
        }
    }

    @Test
    void onnxMetadataHasClassNamesAndSettings() throws IOException, OrtException {
        try (OrtSession session = exportToOnnxRuntime()) {
            Map<String, String> metadata = session.getMetadata().getCustomMetadata();
            assertThat(JsonFiles.MAPPER.readValue(metadata.get("classes"), String[].class))
                    .containsExactlyElementsOf(new SyntheticDataSet().getClassNames());
            assertThat(JsonFiles.MAPPER
                            .readTree(metadata.get("settings"))
                            .required("sigma")
                            .doubleValue())
                    .isEqualTo(0.3);
        }
    }

    private OrtSession exportToOnnxRuntime() throws IOException, OrtException {
        Path file = directory.resolve("a.onnx");
        model.save(TrainedModel.Format.ONNX, file);
        return OnnxSessions.openSession(Files.readAllBytes(file));
    }

    @Test
    void fineTuningUpdatesBackboneButFreezingDoesNot() {
        Experiment experiment = Fixtures.createTinyExperiment()
                .withPretrainedNetwork(runDirectory.toString())
                .withAssignment("start=random,frozen,fine-tune")
                .withAssignment("seed=2")
                .withAssignment("sigma=0")
                .withAssignment("learningRate=0.001");
        List<ModelState> states = runTransfer(experiment, "second").stream()
                .map(result -> TrainedModel.read(directory.resolve(
                                "second/runs/" + result.record().computeId()))
                        .state())
                .toList();
        float[] pretrainedWeights = model.state().getTensor("layer2.weights");
        assertThat(states.get(0).getTensor("layer2.weights")[0]).isNotCloseTo(pretrainedWeights[0], within(0.02f));
        assertThat(states.get(1).getTensor("layer2.weights")).isEqualTo(pretrainedWeights);
        assertThat(states.get(1).getTensor("layer2.mean"))
                .isEqualTo(model.state().getTensor("layer2.mean"));
        assertThat(states.get(2).getTensor("layer2.weights"))
                .isNotEqualTo(pretrainedWeights)
                .containsExactly(pretrainedWeights, within(0.02f));
        assertThat(states.get(1).getTensor("layer4.bias")).hasSize(1024);
    }

    /// A σ that is too small to change a float selects the code path that computes the backbone at every step.
    @Test
    void cachedFeaturesMatchRecomputedFeatures() {
        Experiment experiment = Fixtures.createTinyExperiment()
                .withPretrainedNetwork(runDirectory.toString())
                .withAssignment("start=frozen")
                .withAssignment("sigma=0,1e-30");
        List<RunResult> results = runTransfer(experiment, "second");
        assertThat(results.getFirst().findTestMetrics().orElseThrow().getMeanLoss())
                .isCloseTo(results.getLast().findTestMetrics().orElseThrow().getMeanLoss(), within(1e-5));
    }

    @Test
    void frozenRunWithoutWeightsIsRejected() {
        Experiment frozenExperiment = Fixtures.createTinyExperiment().withAssignment("start=frozen");
        assertThatThrownBy(() -> runTransfer(frozenExperiment, "second")).hasMessageContaining("--weights");
    }

    @Test
    void weightsOfAnotherNetworkAreRejected() {
        Experiment frozenExperiment = Fixtures.createTinyExperiment().withAssignment("start=frozen");
        assertThatThrownBy(() -> runTransfer(
                        frozenExperiment.withWeights(runDirectory.toString()).withAssignment("network=classroom"),
                        "second"))
                .hasMessageContaining("are for tiny");
    }

    @Test
    void missingImagenetWeightsNameDownloadCommand() {
        Experiment frozenExperiment = Fixtures.createTinyExperiment().withAssignment("start=frozen");
        assertThatThrownBy(() -> runTransfer(frozenExperiment.withPretrainedNetwork("imagenet"), "second"))
                .hasMessageContaining("data download imagenet");
    }
}
