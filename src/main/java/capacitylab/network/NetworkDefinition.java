package capacitylab.network;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;

import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.io.json.PresetLoader;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// A named list of hidden layers. The output layer, with one unit per class, follows them.
///
/// @param input the image size in pixels
/// @param epsilon the epsilon of its batch norms
/// @param evenPadding whether padding is symmetric, as in PyTorch, instead of TensorFlow's "same"
/// @param imagenetScaling whether images are standardised with ImageNet's channel statistics instead of per-image
///     statistics
@JsonIgnoreProperties("format")
public record NetworkDefinition(
        String name,
        List<Layer> layers,
        @JsonInclude(NON_DEFAULT) Optional<Integer> input,
        @JsonInclude(NON_DEFAULT) Optional<Double> epsilon,
        @JsonInclude(NON_DEFAULT) boolean evenPadding,
        @JsonInclude(NON_DEFAULT) boolean imagenetScaling) {
    public static final PresetLoader<NetworkDefinition> PRESETS = new PresetLoader<>(
            "network",
            NetworkDefinition.class,
            List.of(
                    "classroom",
                    "small-alexnet",
                    "small-inception",
                    "densenet-121",
                    "mobilenet",
                    "resnet-18",
                    "resnet-50",
                    "vgg-8"));
    public static final int MAX_LAYER_COUNT = 200;
    public static final int MIN_IMAGE_SIZE = 32;
    public static final int MAX_IMAGE_SIZE = 256;

    /// The hidden layer that Tsvetkov et al. added to a pre-trained network.
    private static final Layer TRANSFER_HEAD = new Layer.Dense(1024, Optional.of(LayerOverrides.NO_BATCH_NORM));

    public NetworkDefinition {
        Ranges.requireRange(
                "the name's length", JsonFiles.requireField("name", name).length(), 1, 100);
        Ranges.requireRange(
                "the number of layers", JsonFiles.requireField("layers", layers).size(), 0, MAX_LAYER_COUNT);
        if (name.chars().anyMatch(Character::isISOControl)) {
            throw new UserFacingException("the name must be one line, without control characters");
        }
        layers = List.copyOf(layers);
        input.ifPresent(imageSize -> Ranges.requireRange("input", imageSize, MIN_IMAGE_SIZE, MAX_IMAGE_SIZE));
        epsilon.ifPresent(value -> Ranges.requireRange("epsilon", value, 1e-9, 1));
        input = input.filter(imageSize -> imageSize != MIN_IMAGE_SIZE);
    }

    public NetworkDefinition(String name, List<Layer> layers) {
        this(name, layers, Optional.empty(), Optional.empty(), false, false);
    }

    public NetworkDefinition withNameAndLayers(String newName, List<Layer> newLayers) {
        return new NetworkDefinition(newName, newLayers, input, epsilon, evenPadding, imagenetScaling);
    }

    public int getImageSize() {
        return input.orElse(MIN_IMAGE_SIZE);
    }

    /// Returns a layer's number and title.
    ///
    /// @param layerIndex zero-based; the layer count denotes the output layer
    public String getLayerName(int layerIndex) {
        return layerIndex == layers.size()
                ? "Output"
                : (layerIndex + 1) + ". " + layers.get(layerIndex).getTitle();
    }

    /// Returns the layers before the first dense layer, whose weights are transferred from pre-training.
    public List<Layer> getBackbone() {
        return layers.stream()
                .takeWhile(layer -> !(layer instanceof Layer.Dense))
                .toList();
    }

    /// Returns a copy in which [#TRANSFER_HEAD] replaces every layer after the backbone.
    public NetworkDefinition withTransferHead() {
        List<Layer> newLayers =
                Stream.concat(getBackbone().stream(), Stream.of(TRANSFER_HEAD)).toList();
        return newLayers.equals(layers) ? this : withNameAndLayers(StringUtils.left(name, 80) + " + 1,024", newLayers);
    }

    /// Returns whether any layer has noise that remains when the run's σ is 0.
    public boolean hasLayerNoise() {
        return layers.stream()
                .anyMatch(layer -> layer.getEffectiveOverrides().sigma().orElse(0.0) > 0);
    }

    /// Returns the index of the layer that a bottleneck reduces: the marked layer, or otherwise the first layer
    /// with weights if it is a standard convolution.
    public OptionalInt findBottleneckLayer() {
        for (int i = 0; i < layers.size(); i++) {
            if (layers.get(i).getEffectiveOverrides().bottleneck()) {
                return OptionalInt.of(i);
            }
        }
        for (int i = 0; i < layers.size(); i++) {
            switch (layers.get(i)) {
                case Layer.Conv _ -> {
                    return OptionalInt.of(i);
                }
                case Layer.Crop _, Layer.MaxPool _, Layer.AveragePool _, Layer.Noise _, Layer.Dropout _ -> {}
                default -> {
                    return OptionalInt.empty();
                }
            }
        }
        return OptionalInt.empty();
    }

    /// Returns the bottleneck layer's width without a bottleneck, or 0 if there is no such layer.
    public int getFullWidth() {
        return findBottleneckLayer().stream()
                .map(index -> layers.get(index).getNarrowableWidth())
                .sum();
    }

    /// Expands the layers into a graph of operations.
    ///
    /// @throws UserFacingException if a layer is invalid; the message names it
    public OperationGraph buildGraph(int classCount, Activation activation, Bottleneck bottleneck) {
        return buildGraph(classCount, GraphOptions.of(activation, bottleneck));
    }

    /// Expands the layers up to the first invalid one.
    ///
    /// @param options its bottleneck must not exceed [#getFullWidth]
    public PartialGraph buildPartialGraph(int classCount, GraphOptions options) {
        return new GraphBuilder(this, options).buildPartialGraph(classCount);
    }

    /// Expands the layers into a graph of operations.
    ///
    /// @throws UserFacingException if a layer is invalid, or `options` do not fit this network
    public OperationGraph buildGraph(int classCount, GraphOptions options) {
        Bottleneck bottleneck = options.bottleneck();
        if (bottleneck.isEnabled()) {
            if (findBottleneckLayer().isEmpty()) {
                throw new UserFacingException(
                        "A bottleneck needs a network that starts with a convolution, or a layer marked as the bottleneck");
            }
            Ranges.requireRange(
                    "the bottleneck of " + name, bottleneck.width().getAsInt(), 1, Math.max(1, getFullWidth()));
        }
        requireNoiseLayers(options.hiddenNoise().layers());
        return new GraphBuilder(this, options).buildGraph(classCount);
    }

    /// Returns the one-based numbers of the layers that a run's σ applies to. It stops at the first invalid layer.
    public List<Integer> listNoiseLayerNumbers() {
        return buildPartialGraph(2, GraphOptions.of(Activation.RELU, Bottleneck.NONE)).graph().nodes().stream()
                .filter(node -> node.operation() instanceof Operation.Noise noise
                        && noise.amount().isEmpty())
                .map(node -> node.layerIndex() + 1)
                .distinct()
                .toList();
    }

    private void requireNoiseLayers(LayerSelection selection) {
        if (selection.equals(LayerSelection.ALL)) {
            return;
        }
        List<Integer> noiseLayerNumbers = listNoiseLayerNumbers();
        if (selection.numbers().getLast() > layers.size()
                || Collections.disjoint(selection.numbers(), noiseLayerNumbers)) {
            throw new UserFacingException("noiseLayers is %s, but %s has %s, and σ applies to %s"
                    .formatted(
                            selection,
                            name,
                            TextFormats.formatQuantity(layers.size(), "layer"),
                            noiseLayerNumbers.isEmpty()
                                    ? "none of them"
                                    : "these only: " + StringUtils.join(noiseLayerNumbers, ", ")));
        }
    }
}
