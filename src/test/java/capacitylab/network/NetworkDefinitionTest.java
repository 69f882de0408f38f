package capacitylab.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.error.UserFacingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkDefinitionTest {

    private static OperationGraph buildGraph(NetworkDefinition network, Bottleneck bottleneck) {
        return network.buildGraph(10, Activation.RELU, bottleneck);
    }

    /// The expected counts are from PyTorch.
    @ParameterizedTest
    @CsvSource({"classroom, 156314, 3", "small-alexnet, 1783810, 3", "small-inception, 1661194, 2"})
    void presetParameterCountsMatchPyTorch(String name, long expectedCount, int bottleneckWidth) {
        NetworkDefinition network = NetworkDefinition.PRESETS.load(name);
        assertThat(buildGraph(network, Bottleneck.NONE).countParameters()).isEqualTo(expectedCount);
        assertThat(buildGraph(network, Bottleneck.of(bottleneckWidth))
                        .getParameters()
                        .getFirst()
                        .shape())
                .endsWith(3, bottleneckWidth);
    }

    @Test
    void smallInceptionHasNoiseOnlyInHiddenLayers() {
        OperationGraph graph = buildGraph(NetworkDefinition.PRESETS.load("small-inception"), Bottleneck.NONE);
        assertThat(graph.getInputNode(graph.getOutputNode()).shape()).isEqualTo(new FeatureMapShape(2, 2, 336));
        assertThat(graph.nodes())
                .filteredOn(node -> node.operation() instanceof Operation.Noise)
                .hasSize(1 + 8 * 2 + 2)
                .extracting(OperationGraph.Node::operation)
                .doesNotHaveDuplicates();
        assertThat(graph.getOutputNode().operation()).isInstanceOf(Operation.FullyConnected.class);
    }

    @Test
    void samePaddingAddsExtraPixelAtEnd() {
        assertThat(SlidingWindow.createWithSamePadding(3, 2, 32)).isEqualTo(new SlidingWindow(3, 2, 0, 1));
        assertThat(SlidingWindow.createWithSamePadding(3, 2, 9)).isEqualTo(new SlidingWindow(3, 2, 1, 1));
        assertThat(SlidingWindow.createWithSamePadding(4, 1, 8)).isEqualTo(new SlidingWindow(4, 1, 1, 2));
    }

    @Test
    void invalidNetworkErrorNamesLayer() {
        assertThatThrownBy(() -> buildGraph(
                        new NetworkDefinition("n", List.of(new Layer.MaxPool(8, 8), new Layer.MaxPool(5, 1))),
                        Bottleneck.NONE))
                .hasMessageContainingAll("Layer 2", "4×4");
        assertThatThrownBy(() -> buildGraph(
                        new NetworkDefinition("n", List.of(new Layer.Dense(8), new Layer.Conv(4, 3, 1))),
                        Bottleneck.NONE))
                .hasMessageContainingAll("Layer 2", "flattened");
        assertThatThrownBy(() -> buildGraph(
                        new NetworkDefinition("n", List.of(new Layer.Conv(8192, 1, 1), new Layer.Dense(8192))),
                        Bottleneck.NONE))
                .hasMessageContaining("limit");
        assertThatThrownBy(() -> buildGraph(new NetworkDefinition("n", List.of(new Layer.Dense(8))), Bottleneck.of(2)))
                .hasMessageContaining("starts with a convolution");
        assertThatThrownBy(() -> buildGraph(NetworkDefinition.PRESETS.load("classroom"), Bottleneck.of(17)))
                .hasMessageContaining("from 1 to 16");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"type": "conv", "filters": 0, "size": 3, "stride": 1}   | layers #1: filters must be from 1
            {"type": "conv", "filters": 4, "size": 3}                | stride must be given
            {"type": "conv", "filters": 4.5, "size": 3, "stride": 1} | filters must be an integer
            {"type": "dense", "units": 4, "bias": true}              | bias' is unknown
            {"type": "lstm"}                                         | unknown type 'lstm'
            {"units": 4}                                             | needs a "type"
            null                                                     | layers #1 is missing
            {"type": "dense" "units": 4}                             | not valid JSON at line 1
            """)
    void invalidFileErrorNamesCause(String layer, String expectedMessage, @TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("net.json"), "{\"name\": \"n\", \"layers\": [" + layer + "]}");
        assertThatThrownBy(() -> NetworkDefinition.PRESETS.load("net.json", directory))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContainingAll("net.json", expectedMessage);
    }

    /// The expected counts are from timm and Keras. That of VGG.8 is the sum of its weights and biases.
    @ParameterizedTest
    @CsvSource({
        "densenet-121, 10, 6964106",
        "mobilenet, 10, 3217226",
        "resnet-18, 10, 11712074",
        "resnet-50, 10, 25616458",
        "vgg-8, 578, 20436674"
    })
    void standardNetworksHaveExpectedParameterCounts(String name, int classCount, long expectedCount) {
        assertThat(NetworkDefinition.PRESETS
                        .load(name)
                        .buildGraph(classCount, Activation.RELU, Bottleneck.NONE)
                        .countParameters())
                .isEqualTo(expectedCount);
    }

    /// These are the bottlenecks of the paper's Appendix E.
    @ParameterizedTest
    @CsvSource({"densenet-121, layer3.1.1x1.weights", "mobilenet, layer3.weights"})
    void bottleneckNarrowsFirstPointwiseConvolution(String name, String expectedName) {
        assertThat(buildGraph(NetworkDefinition.PRESETS.load(name), Bottleneck.of(4))
                        .getParameters())
                .filteredOn(parameter ->
                        parameter.shape().size() == 4 && parameter.shape().getLast() == 4)
                .extracting(ParameterSpec::name)
                .containsExactly(expectedName);
    }
}
