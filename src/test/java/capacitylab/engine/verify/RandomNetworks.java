package capacitylab.engine.verify;

import capacitylab.network.Activation;
import capacitylab.network.Augmentation;
import capacitylab.network.Bottleneck;
import capacitylab.network.GraphOptions;
import capacitylab.network.Layer;
import capacitylab.network.LayerOverrides;
import capacitylab.network.LayerSelection;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.NoisePhase;
import capacitylab.network.NoiseType;
import capacitylab.network.OperationGraph;
import capacitylab.network.Optimizer;
import capacitylab.network.PartialGraph;
import capacitylab.network.UpdateRule;
import capacitylab.random.RandomKey;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/// Generates seeded networks from the editor's layer types, with random sizes and overrides.
public final class RandomNetworks {
    private final int seed;
    private final Random random;

    private RandomNetworks(int seed) {
        this.seed = seed;
        random = new Random(new RandomKey(1).deriveChild(seed).bits());
    }

    /// Returns the graph of the network that `seed` determines, with ten classes.
    public static OperationGraph generateSmallGraph(int seed) {
        return new RandomNetworks(seed).generateGraph();
    }

    /// Returns a graph of seven layers. A layer that is invalid at its index is sampled again.
    private OperationGraph generateGraph() {
        var network = new NetworkDefinition(
                "random",
                List.of(new Layer.Crop(random.nextInt(9, 20))),
                Optional.of(32 + random.nextInt(2) * 9),
                Optional.empty(),
                random.nextBoolean(),
                random.nextBoolean());
        Activation activation = sampleActivation();
        while (network.layers().size() < 7) {
            NetworkDefinition extendedNetwork = network.withNameAndLayers(
                    "random",
                    Stream.concat(
                                    network.layers().stream(),
                                    Stream.of(sampleLayer(network.layers().size())))
                            .toList());
            PartialGraph partialGraph =
                    extendedNetwork.buildPartialGraph(10, GraphOptions.of(activation, Bottleneck.NONE));
            // Batch norm over five single pixels is too ill-conditioned to compare, so feature maps keep
            // more than 4 pixels until the last layers.
            if (partialGraph.error().isEmpty()
                    && (network.layers().size() > 4
                            || partialGraph
                                            .graph()
                                            .getInputNode(partialGraph.graph().getOutputNode())
                                            .shape()
                                            .getPixelCount()
                                    > 4)) {
                network = extendedNetwork;
            }
        }
        List<Integer> noiseLayers = network.listNoiseLayerNumbers().stream()
                .filter(_ -> sampleRareFlag())
                .toList();
        return network.buildGraph(
                10,
                new GraphOptions(
                        activation,
                        sampleOrZero(1.5),
                        Bottleneck.NONE,
                        new GraphOptions.HiddenNoise(
                                selectBySeed(NoiseType.values(), 1),
                                selectBySeed(NoisePhase.values(), 1),
                                new LayerSelection(sampleRareFlag() ? noiseLayers : List.of())),
                        new GraphOptions.InputStage(
                                selectBySeed(Augmentation.values(), 2), sampleOrZero(2), sampleOrZero(1)),
                        new UpdateRule(selectBySeed(Optimizer.values(), 3), sampleOrZero(0.1)),
                        false));
    }

    /// Returns each of `values` in turn for `period` consecutive seeds, so that a few seeds cover them all.
    private <T> T selectBySeed(T[] values, int period) {
        return values[seed / period % values.length];
    }

    private double sampleOrZero(double maxValue) {
        return random.nextBoolean() ? random.nextDouble(maxValue / 4, maxValue) : 0;
    }

    private Layer sampleLayer(int layerIndex) {
        int stride = random.nextInt(1, 3);
        int windowSize = random.nextInt(1, 6);
        return switch (random.nextInt(layerIndex < 5 ? 12 : 15)) {
            case 0 -> new Layer.Conv(sampleWidth(), windowSize, stride, sampleOverrides());
            case 1 -> new Layer.Depthwise(windowSize, stride, sampleOverrides());
            case 2 -> new Layer.MaxPool(windowSize, stride, random.nextBoolean());
            case 3 -> new Layer.AveragePool(windowSize, stride);
            case 4 -> new Layer.Dropout(random.nextInt(5, 60));
            case 5 -> new Layer.Noise(sampleOverrides());
            case 6 -> new Layer.Inception(sampleWidth(), sampleWidth(), sampleOverrides());
            case 7 -> new Layer.Downsample(sampleWidth(), sampleOverrides());
            case 8 ->
                windowSize % 2 == 0
                        ? new Layer.BasicResidual(sampleWidth(), stride, sampleOverrides())
                        : new Layer.Residual(sampleWidth(), 12, stride, sampleOverrides());
            case 9 -> new Layer.DenseBlock(random.nextInt(1, 4), random.nextInt(1, 7), sampleOverrides());
            case 10 -> new Layer.Transition(sampleWidth(), sampleOverrides());
            case 11 -> new Layer.Normalise(sampleOverrides());
            case 12 -> new Layer.GlobalPool();
            default -> new Layer.Dense(sampleWidth(), sampleOverrides());
        };
    }

    private Optional<LayerOverrides> sampleOverrides() {
        return Optional.of(new LayerOverrides(
                Optional.of(0.15 * random.nextInt(3)).filter(_ -> sampleRareFlag()),
                sampleRareFlag(),
                sampleRareFlag(),
                sampleRareFlag(),
                Optional.of(sampleActivation()).filter(_ -> sampleRareFlag()),
                false,
                sampleRareFlag(),
                sampleRareFlag()));
    }

    private Activation sampleActivation() {
        return random.nextBoolean()
                ? Activation.RELU
                : List.of(Activation.values()).get(random.nextInt(1, Activation.values().length));
    }

    private int sampleWidth() {
        return random.nextInt(2, 36);
    }

    private boolean sampleRareFlag() {
        return random.nextInt(4) == 0;
    }
}
