package capacitylab.network;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.network.Operation.Noise.Kind;
import capacitylab.network.OperationGraph.Node;
import capacitylab.network.ParameterSpec.Initialiser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/// Expands a network's layers into operations, and reports the first layer that is invalid.
final class GraphBuilder {
    private static final double DEFAULT_EPSILON = 1e-3;
    private static final long MAX_PARAMETER_COUNT = 200_000_000;
    private static final int MAX_VALUES_PER_IMAGE = 1 << 27;
    private static final int MAX_NODE_COUNT = 5000;

    private final NetworkDefinition network;
    private final GraphOptions options;
    private final int frozenLayerCount;
    private final List<Node> nodes = new ArrayList<>();
    private int layerIndex = -1;
    private LayerOverrides overrides = LayerOverrides.NONE;
    private int noiseStreamCount;
    private long parameterCount;
    private boolean flattened;

    GraphBuilder(NetworkDefinition network, GraphOptions options) {
        this.network = network;
        this.options = options;
        frozenLayerCount = options.freezesBackbone() ? network.getBackbone().size() : 0;
        GraphOptions.InputStage inputStage = options.inputStage();
        Node image = addNode(
                new Operation.Input(network.imagenetScaling(), inputStage.augmentation(), inputStage.blur()),
                new FeatureMapShape(network.getImageSize(), network.getImageSize(), 3));
        if (inputStage.noise() > 0) {
            var noise = new Operation.Noise(
                    Operation.Noise.INPUT_STREAM, Kind.ADDITIVE, Optional.of(inputStage.noise()), NoisePhase.ALWAYS);
            addNode(noise, image.shape(), image);
        }
    }

    PartialGraph buildPartialGraph(int classCount) {
        try {
            return new PartialGraph(buildGraph(classCount), layerIndex + 1, "");
        } catch (UserFacingException e) {
            return new PartialGraph(
                    new OperationGraph(nodes, options.updateRule()), layerIndex, UserFacingException.describeError(e));
        }
    }

    OperationGraph buildGraph(int classCount) {
        for (layerIndex = 0; layerIndex < network.layers().size(); layerIndex++) {
            Layer layer = network.layers().get(layerIndex);
            overrides = layer.getEffectiveOverrides();
            try {
                addLayer(layer, "layer" + (layerIndex + 1), nodes.getLast());
            } catch (UserFacingException e) {
                throw new UserFacingException(
                        "Layer " + (layerIndex + 1) + " (" + layer.getTitle() + ") " + e.getMessage(), e);
            }
        }
        overrides = LayerOverrides.NONE;
        try {
            addDense("output", nodes.getLast(), classCount, true);
        } catch (UserFacingException e) {
            throw new UserFacingException("The output layer " + e.getMessage(), e);
        }
        return new OperationGraph(nodes, options.updateRule());
    }

    private void addLayer(Layer layer, String name, Node input) {
        if (flattened
                && !(layer instanceof Layer.Dense || layer instanceof Layer.Dropout || layer instanceof Layer.Noise)) {
            throw new UserFacingException(
                    "needs a feature map, but a dense layer has flattened its input. Move it before that layer");
        }
        boolean isBottleneck = network.findBottleneckLayer().equals(OptionalInt.of(layerIndex));
        if (overrides.bottleneck() && (!isBottleneck || layer.getNarrowableWidth() == 0)) {
            throw new UserFacingException(
                    isBottleneck
                            ? "cannot be the bottleneck. Mark another layer"
                            : "is a second bottleneck. Mark only one layer");
        }
        int width = isBottleneck
                ? options.bottleneck().width().orElse(layer.getNarrowableWidth())
                : layer.getNarrowableWidth();
        int inputSize = input.shape().height();
        switch (layer) {
            case Layer.Conv conv -> addHiddenConvolution(name, input, width, conv.size(), conv.stride());
            case Layer.Depthwise conv ->
                addNormAndActivation(
                        name, addDepthwise(name, input, createPaddedWindow(conv.size(), conv.stride(), input)));
            case Layer.MaxPool(int size, int stride, boolean padded) ->
                addPooling(
                        input,
                        true,
                        padded
                                ? createPaddedWindow(size, stride, input)
                                : SlidingWindow.ofUnpadded(requireSizeFits(size, inputSize), stride));
            case Layer.AveragePool(int size, int stride) ->
                addPooling(input, false, SlidingWindow.ofUnpadded(requireSizeFits(size, inputSize), stride));
            case Layer.GlobalPool _ -> addPooling(input, false, SlidingWindow.ofUnpadded(inputSize, 1));
            case Layer.Dense _ -> {
                addNormAndActivation(name, addDense(name, input, width, overrides.noBatchNorm()));
                flattened = true;
            }
            case Layer.Dropout(int percent) ->
                addNode(
                        new Operation.Noise(
                                noiseStreamCount++, Kind.DROPOUT, Optional.of(percent / 100.0), NoisePhase.TRAINING),
                        input.shape(),
                        input);
            case Layer.Noise _ -> addNoise(hasNoise() ? input : addCrop(input, 0));
            case Layer.Inception block ->
                addConcatenation(
                        addHiddenConvolution(name + ".1x1", input, block.filters1x1(), 1, 1),
                        addHiddenConvolution(name + ".3x3", input, block.filters3x3(), 3, 1));
            case Layer.Downsample block ->
                addConcatenation(
                        addHiddenConvolution(name, input, block.filters(), 3, 2),
                        addPooling(input, true, createPaddedWindow(3, 2, input)));
            case Layer.Residual block -> addResidualBlock(name, input, block, width);
            case Layer.BasicResidual block -> addBasicResidualBlock(name, input, block, width);
            case Layer.DenseBlock block -> addDenseBlock(name, input, block, width);
            case Layer.Transition _ -> addConvolution(name, addNormAndActivation(name, input), width, 1, 1, false);
            case Layer.Normalise _ -> addNormAndActivation(name, input);
            case Layer.Crop(int size) -> addCrop(input, inputSize - requireSizeFits(size, inputSize));
        }
    }

    private void addResidualBlock(String name, Node input, Layer.Residual block, int width) {
        Node firstConvolution = addHiddenConvolution(name + ".conv1", input, width, 1, 1);
        Node secondConvolution =
                addHiddenConvolution(name + ".conv2", firstConvolution, block.filters(), 3, block.stride());
        Node shortcut = addShortcut(name, input, block.outputs(), block.stride());
        addResidualSum(name + ".conv3", secondConvolution, 1, shortcut);
    }

    private void addBasicResidualBlock(String name, Node input, Layer.BasicResidual block, int width) {
        Node firstConvolution = addHiddenConvolution(name + ".conv1", input, width, 3, block.stride());
        Node shortcut = addShortcut(name, input, block.filters(), block.stride());
        addResidualSum(name + ".conv2", firstConvolution, 3, shortcut);
    }

    /// Returns a residual block's `input`, or adds its projection if the block changes the shape.
    private Node addShortcut(String blockName, Node input, int channelCount, int stride) {
        String name = blockName + ".shortcut";
        return stride == 1 && input.shape().channels() == channelCount
                ? input
                : addBatchNorm(name, addConvolution(name, input, channelCount, 1, stride, false));
    }

    /// Adds a residual block's last convolution, its sum with `shortcut`, and the activation.
    private void addResidualSum(String name, Node input, int size, Node shortcut) {
        Node residual = addBatchNorm(
                name, addConvolution(name, input, shortcut.shape().channels(), size, 1, overrides.noBatchNorm()));
        addActivation(addNode(new Operation.Add(), residual.shape(), residual, shortcut));
    }

    /// Adds a DenseNet block. The operands of each concatenation are copied first, because a convolution cannot
    /// read or write a slice.
    private void addDenseBlock(String name, Node input, Layer.DenseBlock block, int firstWidth) {
        Node concatenated = addCrop(input, 0);
        for (int repeat = 1; repeat <= block.repeats(); repeat++) {
            String firstName = name + "." + repeat + ".1x1";
            String secondName = name + "." + repeat + ".3x3";
            Node pointwiseOutput = addConvolution(
                    firstName,
                    addNormAndActivation(firstName, concatenated),
                    repeat == 1 ? firstWidth : block.getNarrowableWidth(),
                    1,
                    1,
                    false);
            concatenated = addConcatenation(
                    concatenated,
                    addCrop(
                            addConvolution(
                                    secondName,
                                    addNormAndActivation(secondName, pointwiseOutput),
                                    block.growth(),
                                    3,
                                    1,
                                    false),
                            0));
        }
    }

    private static int requireSizeFits(int size, int inputSize) {
        if (size > inputSize) {
            throw new UserFacingException(
                    "is larger than its " + inputSize + "×" + inputSize + " input. Reduce its size or move it earlier");
        }
        return size;
    }

    /// Returns a padded window. A window of even size cannot be padded symmetrically, so it always gets `same`
    /// padding.
    private SlidingWindow createPaddedWindow(int size, int stride, Node input) {
        return network.evenPadding() && size % 2 == 1
                ? new SlidingWindow(size, stride, size / 2, size / 2)
                : SlidingWindow.createWithSamePadding(
                        size, stride, input.shape().height());
    }

    private Node addHiddenConvolution(String name, Node input, int filterCount, int size, int stride) {
        return addNormAndActivation(
                name, addConvolution(name, input, filterCount, size, stride, overrides.noBatchNorm()));
    }

    private Node addConvolution(String name, Node input, int filterCount, int size, int stride, boolean hasBias) {
        SlidingWindow window = createPaddedWindow(size, stride, input);
        ParameterSpec weights = createWeights(name, size, size, input.shape().channels(), filterCount);
        var convolution = new Operation.Convolution(window, false, weights, createBias(name, filterCount, hasBias));
        return addNode(convolution, window.computeOutputShape(input.shape(), filterCount), input);
    }

    private Node addDepthwise(String name, Node input, SlidingWindow window) {
        int channels = input.shape().channels();
        ParameterSpec weights = createWeights(name, window.size(), window.size(), channels, 1);
        var convolution =
                new Operation.Convolution(window, true, weights, createBias(name, channels, overrides.noBatchNorm()));
        return addNode(convolution, window.computeOutputShape(input.shape(), channels), input);
    }

    private Node addDense(String name, Node input, int unitCount, boolean hasBias) {
        var dense = new Operation.FullyConnected(
                createWeights(name, input.shape().getElementCount(), unitCount), createBias(name, unitCount, hasBias));
        return addNode(dense, new FeatureMapShape(1, 1, unitCount), input);
    }

    private Node addNormAndActivation(String name, Node preActivations) {
        return addActivation(addBatchNorm(name, preActivations));
    }

    private Node addBatchNorm(String name, Node input) {
        if (overrides.noBatchNorm()) {
            return input;
        }
        int channels = input.shape().channels();
        var norm = new Operation.BatchNorm(
                network.epsilon().orElse(DEFAULT_EPSILON),
                createParameter(name + ".scale", Initialiser.ONE, channels),
                createParameter(name + ".shift", Initialiser.ZERO, channels),
                name,
                layerIndex < frozenLayerCount);
        return addNode(norm, input.shape(), input);
    }

    private Node addActivation(Node input) {
        Activation activation = overrides.activation().orElse(options.activation());
        var function = activation == Activation.RELU && options.activationCeiling() > 0
                ? new Operation.ApplyActivation(activation, (float) options.activationCeiling())
                : new Operation.ApplyActivation(activation);
        return overrides.beforeActivation()
                ? addNode(function, input.shape(), addNoise(input))
                : addNoise(addNode(function, input.shape(), input));
    }

    /// Adds the current layer's noise, if it has any. It takes a stream either way, so that selecting some layers
    /// does not change the samples of the others.
    private Node addNoise(Node input) {
        GraphOptions.HiddenNoise form =
                overrides.sigma().isPresent() ? GraphOptions.HiddenNoise.DEFAULT : options.hiddenNoise();
        var noise = new Operation.Noise(
                noiseStreamCount++,
                overrides.multiplied() ? Kind.MULTIPLICATIVE : form.type().toKind(),
                overrides.sigma(),
                overrides.trainingOnly() ? NoisePhase.TRAINING : form.phase());
        return hasNoise() ? addNode(noise, input.shape(), input) : input;
    }

    private boolean hasNoise() {
        return overrides
                .sigma()
                .map(sigma -> sigma > 0)
                .orElse(options.hiddenNoise().layers().includesLayer(layerIndex));
    }

    private Node addPooling(Node input, boolean isMax, SlidingWindow window) {
        return addNode(
                new Operation.Pool(isMax, window),
                window.computeOutputShape(input.shape(), input.shape().channels()),
                input);
    }

    private Node addCrop(Node input, int croppedPixelCount) {
        var window = new SlidingWindow(1, 1, -(croppedPixelCount / 2), -(croppedPixelCount - croppedPixelCount / 2));
        return addNode(
                new Operation.Crop(window),
                window.computeOutputShape(input.shape(), input.shape().channels()),
                input);
    }

    private Node addConcatenation(Node left, Node right) {
        int channels = left.shape().channels() + right.shape().channels();
        return addNode(new Operation.Concatenate(), left.shape().withChannels(channels), left, right);
    }

    private Node addNode(Operation operation, FeatureMapShape shape, Node... inputs) {
        var node = new Node(
                nodes.size(),
                layerIndex,
                operation,
                Stream.of(inputs).map(Node::id).toList(),
                shape);
        nodes.add(node);
        parameterCount += node.countParameters();
        if (parameterCount > MAX_PARAMETER_COUNT) {
            throw new UserFacingException(
                    "increases the parameter count to %s, and the limit is %s. Pool earlier or use fewer units"
                            .formatted(
                                    TextFormats.formatCount(parameterCount),
                                    TextFormats.formatCount(MAX_PARAMETER_COUNT)));
        }
        if ((long) shape.getPixelCount() * shape.channels() > MAX_VALUES_PER_IMAGE) {
            throw new UserFacingException("outputs more than " + TextFormats.formatCount(MAX_VALUES_PER_IMAGE)
                    + " values for one image. Pool earlier");
        }
        if (nodes.size() > MAX_NODE_COUNT) {
            throw new UserFacingException("makes the network exceed " + TextFormats.formatCount(MAX_NODE_COUNT)
                    + " operations. Use fewer layers");
        }
        return node;
    }

    private ParameterSpec createWeights(String name, Integer... shape) {
        return createParameter(name + ".weights", Initialiser.GLOROT_UNIFORM, shape);
    }

    private Optional<ParameterSpec> createBias(String name, int length, boolean hasBias) {
        return hasBias ? Optional.of(createParameter(name + ".bias", Initialiser.ZERO, length)) : Optional.empty();
    }

    private ParameterSpec createParameter(String name, Initialiser initialiser, Integer... shape) {
        return new ParameterSpec(
                name, List.of(shape), initialiser, overrides.frozen() || layerIndex < frozenLayerCount);
    }
}
