package capacitylab.model;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import capacitylab.Fixtures;
import capacitylab.data.Condition;
import capacitylab.data.ImageSource;
import capacitylab.data.LabelledImages;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.verify.KernelCheckFixture;
import capacitylab.engine.verify.RandomNetworks;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.OperationGraph;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OnnxExporterTest {
    static IntStream listSeeds() {
        return IntStream.range(0, 16);
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void randomNetworkHasSameLogitsInOnnxRuntime(int seed) throws OrtException {
        assertSameLogits(
                RandomNetworks.generateSmallGraph(seed),
                KernelCheckFixture.createBatch(2, Condition.NATURAL, 0.2, seed));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "activation=tanh",
                "activation=leaky-relu",
                "activationCeiling=0.5",
                "inputBlur=1.5",
                "inputNoise=1",
                "augmentation=shift-flip"
            })
    void settingGivesSameLogitsInOnnxRuntime(String assignment) throws OrtException {
        OperationGraph graph = Fixtures.createTinyExperiment()
                .withAssignment(assignment)
                .expandRuns()
                .getFirst()
                .buildGraph(10);
        assertSameLogits(graph, KernelCheckFixture.createBatch(3, Condition.NATURAL, 0.3, 0));
    }

    @Test
    void constantAndLowContrastImagesHaveSameLogitsInOnnxRuntime() throws OrtException {
        byte[] constantImage = new byte[3 * 32 * 32];
        Arrays.fill(constantImage, (byte) 201);
        byte[] lowContrastImage = constantImage.clone();
        Arrays.fill(lowContrastImage, 0, 1000, (byte) 202);
        var images = new LabelledImages(
                ImageSource.InMemory.fromImages(List.of(constantImage, lowContrastImage)), new int[2]);
        assertSameLogits(
                Fixtures.TINY_NETWORK.buildGraph(10, Activation.RELU, Bottleneck.NONE),
                new Batch(images, List.of(0, 1), 0, new RandomKey(1)));
    }

    private static void assertSameLogits(OperationGraph graph, Batch batch) throws OrtException {
        ModelState state = createRandomState(graph);
        try (OrtSession session = OnnxSessions.openSession(
                OnnxExporter.createModel("test", graph, state, Map.of()).toByteArray())) {
            OnnxSessions.assertMatchesCpuEngine(session, graph, state, batch);
        }
    }

    /// Returns initial weights with random biases and batch-norm terms, so that no two vectors can be swapped
    /// unnoticed.
    private static ModelState createRandomState(OperationGraph graph) {
        ModelState state = ModelState.createInitial(graph, new RunRandomKeys(1));
        var random = new Random(1);
        ModelState.computeShapes(graph).forEach((name, shape) -> {
            float[] values = state.getTensor(name);
            float minValue = name.endsWith(".variance") || name.endsWith(".scale") ? 0.5f : -0.5f;
            if (shape.size() == 1) {
                IntStream.range(0, values.length).forEach(i -> values[i] = minValue + random.nextFloat());
            }
        });
        return state;
    }
}
