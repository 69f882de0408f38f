package capacitylab.ui.network;

import capacitylab.network.Layer;
import java.util.Optional;
import java.util.stream.Stream;

/// The types of layer in the editor's palette, each with its default values.
@SuppressWarnings("ImmutableEnumChecker") // Layers are immutable records.
enum LayerTemplate {
    CONVOLUTION("Convolution", new Layer.Conv(32, 3, 1)),
    DEPTHWISE("Depthwise", new Layer.Depthwise(3, 1)),
    DENSE("Dense", new Layer.Dense(64)),
    MAX_POOL("Max pool", new Layer.MaxPool(2, 2)),
    AVERAGE_POOL("Average pool", new Layer.AveragePool(2, 2)),
    GLOBAL_POOL("Global pool", new Layer.GlobalPool()),
    INCEPTION("Inception", new Layer.Inception(16, 16)),
    DOWNSAMPLE("Downsample", new Layer.Downsample(32)),
    RESIDUAL("Residual block", new Layer.Residual(16, 64, 1)),
    BASIC_RESIDUAL("Basic residual", new Layer.BasicResidual(32, 1)),
    DENSE_BLOCK("Dense block", new Layer.DenseBlock(3, 12)),
    TRANSITION("Transition", new Layer.Transition(32, Optional.empty())),
    NORMALISE("Normalise", new Layer.Normalise(Optional.empty())),
    DROPOUT("Dropout", new Layer.Dropout(25)),
    NOISE("Noise", new Layer.Noise(Optional.empty())),
    CROP("Crop", new Layer.Crop(28));

    final String title;
    final Layer defaultLayer;

    LayerTemplate(String title, Layer defaultLayer) {
        this.title = title;
        this.defaultLayer = defaultLayer;
    }

    static LayerTemplate findByLayer(Layer layer) {
        return Stream.of(values())
                .filter(template -> template.defaultLayer.getClass().isInstance(layer))
                .findFirst()
                .orElseThrow();
    }

    String getDescription() {
        return switch (this) {
            case CONVOLUTION -> "Filters that slide over the map, then batch norm, the activation and noise.";
            case DEPTHWISE -> "One filter for each channel, as in MobileNet. A 1×1 convolution usually follows.";
            case DENSE -> "Every unit sees the whole input. No layer that needs a map may follow.";
            case MAX_POOL -> "Keeps the largest value in each window.";
            case AVERAGE_POOL -> "Keeps the mean of each window.";
            case GLOBAL_POOL -> "Keeps each channel's mean.";
            case INCEPTION -> "A 1×1 and a 3×3 convolution side by side.";
            case DOWNSAMPLE -> "Halves the map, with a convolution and a max pool side by side.";
            case RESIDUAL -> "Three convolutions whose result is added to their input, as in ResNet-50.";
            case BASIC_RESIDUAL -> "Two 3×3 convolutions whose result is added to their input, as in ResNet-18.";
            case DENSE_BLOCK -> "Each repeat sees all the channels before it and adds some more, as in DenseNet.";
            case TRANSITION ->
                "Normalises and activates a dense block's channels, and reduces them with a 1×1 convolution.";
            case NORMALISE -> "Batch norm, the activation and noise alone, as after the last dense block.";
            case DROPOUT -> "In training, zeroes a fraction of the units at random.";
            case NOISE -> "Noise alone, for the image or after a pool.";
            case CROP -> "Keeps the central square.";
        };
    }
}
