package capacitylab.engine.dl4j;

import capacitylab.network.FeatureMapShape;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.OperationGraph.Node;
import capacitylab.network.SlidingWindow;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.deeplearning4j.nn.conf.ComputationGraphConfiguration;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.graph.ElementWiseVertex;
import org.deeplearning4j.nn.conf.graph.FrozenVertex;
import org.deeplearning4j.nn.conf.graph.GraphVertex;
import org.deeplearning4j.nn.conf.graph.MergeVertex;
import org.deeplearning4j.nn.conf.graph.ScaleVertex;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ActivationLayer;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.DepthwiseConvolution2D;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.conf.layers.LossLayer;
import org.deeplearning4j.nn.conf.layers.PoolingType;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.conf.layers.convolutional.Cropping2D;
import org.deeplearning4j.nn.conf.layers.misc.FrozenLayer;
import org.deeplearning4j.nn.weights.WeightInit;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.activations.IActivation;
import org.nd4j.linalg.activations.impl.ActivationLReLU;
import org.nd4j.linalg.activations.impl.ActivationReLU;
import org.nd4j.linalg.activations.impl.ActivationSigmoid;
import org.nd4j.linalg.activations.impl.ActivationTanH;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.learning.config.NoOp;
import org.nd4j.linalg.lossfunctions.impl.LossMCXENT;

/// Translates a graph into a Deeplearning4j configuration, with one vertex per node.
///
/// Deeplearning4j's `GaussianNoise` applies only in training and generates its samples internally. Each layer's noise
/// is therefore an additional graph input, which an element-wise vertex adds or multiplies.
final class Dl4jGraphTranslator {
    private Dl4jGraphTranslator() {}

    static String getVertexName(int nodeId) {
        return "node" + nodeId;
    }

    /// Returns the nodes that need external values, in input order: the image, and then each noise node.
    static List<Node> findInputNodes(OperationGraph graph) {
        return graph.nodes().stream()
                .filter(node ->
                        node.operation() instanceof Operation.Input || node.operation() instanceof Operation.Noise)
                .toList();
    }

    /// Returns whether `node` is at or after the first dense layer, where Deeplearning4j's arrays have no spatial
    /// axes.
    static boolean isFlat(OperationGraph graph, Node node) {
        return graph.nodes().subList(0, node.id() + 1).stream()
                .anyMatch(earlier -> earlier.operation() instanceof Operation.FullyConnected);
    }

    /// Returns the configuration for `graph`.
    ///
    /// @param includesNoise if false, noise nodes become identities and the image is the only input
    static ComputationGraphConfiguration translateGraph(
            OperationGraph graph, DataType dataType, boolean includesNoise) {
        var builder = new NeuralNetConfiguration.Builder()
                .dataType(dataType)
                .updater(new NoOp())
                .weightInit(WeightInit.ZERO)
                .activation(Activation.IDENTITY)
                .graphBuilder();
        graph.nodes().forEach(node -> addNode(builder, graph, node, includesNoise));
        // By default the loss clips probabilities, which would hide a large loss.
        var loss = new LossLayer.Builder(new LossMCXENT(0, null)).activation(Activation.SOFTMAX);
        return builder.addLayer(
                        "loss",
                        loss.build(),
                        getVertexName(graph.getOutputNode().id()))
                .setOutputs("loss")
                .setInputTypes(findInputNodes(graph).stream()
                        .limit(includesNoise ? Long.MAX_VALUE : 1)
                        .map(node -> getInputType(graph, node))
                        .toArray(InputType[]::new))
                .build();
    }

    private static InputType getInputType(OperationGraph graph, Node node) {
        FeatureMapShape shape = node.shape();
        return isFlat(graph, node)
                ? InputType.feedForward(shape.channels())
                : InputType.convolutional(shape.height(), shape.width(), shape.channels());
    }

    private static void addNode(
            ComputationGraphConfiguration.GraphBuilder builder,
            OperationGraph graph,
            Node node,
            boolean includesNoise) {
        String name = getVertexName(node.id());
        String[] inputs =
                node.inputs().stream().map(Dl4jGraphTranslator::getVertexName).toArray(String[]::new);
        int channelCount = node.shape().channels();
        // A frozen layer always runs in inference mode. The backward pass stops at it, so all earlier layers
        // must be frozen too.
        boolean isFrozen = includesNoise
                && graph.nodes().stream()
                        .skip(node.id())
                        .anyMatch(later -> later.operation() instanceof Operation.BatchNorm norm && norm.fixed());
        BiConsumer<Layer, String[]> layerAdder =
                (layer, inputNames) -> builder.addLayer(name, isFrozen ? new FrozenLayer(layer) : layer, inputNames);
        UnaryOperator<GraphVertex> freezer = vertex -> isFrozen ? new FrozenVertex(vertex) : vertex;
        BiConsumer<GraphVertex, String[]> vertexAdder =
                (vertex, inputNames) -> builder.addVertex(name, freezer.apply(vertex), inputNames);
        switch (node.operation()) {
            case Operation.Input _ -> builder.addInputs(name);
            case Operation.Convolution convolution ->
                layerAdder.accept(
                        createConvolutionLayer(
                                convolution, graph.getInputNode(node).shape(), channelCount),
                        inputs);
            case Operation.FullyConnected dense ->
                layerAdder.accept(
                        new DenseLayer.Builder()
                                .nOut(channelCount)
                                .hasBias(dense.bias().isPresent())
                                .build(),
                        inputs);
            case Operation.BatchNorm norm ->
                layerAdder.accept(
                        new BatchNormalization.Builder()
                                .eps(norm.epsilon())
                                .useLogStd(false)
                                .build(),
                        inputs);
            case Operation.ApplyActivation activation -> {
                // In inference an activation overwrites its input, which is known to be unshared only
                // after a batch norm.
                boolean isInputShared = !(graph.getInputNode(node).operation() instanceof Operation.BatchNorm);
                if (isInputShared) {
                    builder.addVertex(name + "copy", freezer.apply(new ScaleVertex(1)), inputs);
                }
                layerAdder.accept(
                        new ActivationLayer(createActivation(activation)),
                        isInputShared ? new String[] {name + "copy"} : inputs);
            }
            case Operation.Noise _
            when !includesNoise -> layerAdder.accept(new ActivationLayer(Activation.IDENTITY), inputs);
            case Operation.Noise noise -> {
                String term = name + "draws";
                builder.addInputs(term);
                if (noise.kind() == Operation.Noise.Kind.POISSON) {
                    // The copy protects the input from the activation, which works in place.
                    builder.addVertex(name + "copy", freezer.apply(new ScaleVertex(1)), inputs);
                    var root = new ActivationLayer(new ActivationDetachedRoot());
                    builder.addLayer(name + "root", isFrozen ? new FrozenLayer(root) : root, name + "copy");
                    builder.addVertex(
                            name + "term",
                            freezer.apply(new ElementWiseVertex(ElementWiseVertex.Op.Product)),
                            name + "root",
                            term);
                    term = name + "term";
                }
                var operation = noise.kind().scalesGradient() ? ElementWiseVertex.Op.Product : ElementWiseVertex.Op.Add;
                vertexAdder.accept(new ElementWiseVertex(operation), new String[] {inputs[0], term});
            }
            case Operation.Add _ -> vertexAdder.accept(new ElementWiseVertex(ElementWiseVertex.Op.Add), inputs);
            case Operation.Pool(boolean max, SlidingWindow window) -> {
                var layer = new SubsamplingLayer.Builder(max ? PoolingType.MAX : PoolingType.AVG)
                        .kernelSize(window.size(), window.size())
                        .stride(window.stride(), window.stride());
                ConvolutionMode mode =
                        selectConvolutionMode(window, graph.getInputNode(node).shape());
                layerAdder.accept(
                        layer.convolutionMode(mode)
                                .padding(computePadding(window, mode))
                                .build(),
                        inputs);
            }
            case Operation.Crop(SlidingWindow cropWindow) ->
                layerAdder.accept(
                        new Cropping2D(
                                -cropWindow.paddingBefore(),
                                -cropWindow.paddingAfter(),
                                -cropWindow.paddingBefore(),
                                -cropWindow.paddingAfter()),
                        inputs);
            case Operation.Concatenate _ -> vertexAdder.accept(new MergeVertex(), inputs);
        }
    }

    private static IActivation createActivation(Operation.ApplyActivation activation) {
        return switch (activation.function()) {
            case RELU ->
                activation.hasCeiling()
                        ? new ActivationReLU((double) activation.ceiling(), null, null)
                        : new ActivationReLU();
            case LEAKY_RELU -> new ActivationLReLU(capacitylab.network.Activation.LEAKY_SLOPE);
            case SIGMOID -> new ActivationSigmoid();
            case TANH -> new ActivationTanH();
        };
    }

    private static ConvolutionLayer createConvolutionLayer(
            Operation.Convolution convolution, FeatureMapShape input, int filterCount) {
        SlidingWindow window = convolution.window();
        ConvolutionMode mode = selectConvolutionMode(window, input);
        ConvolutionLayer.BaseConvBuilder<?> layer = convolution.depthwise()
                ? new DepthwiseConvolution2D.Builder(window.size(), window.size()).depthMultiplier(1)
                : new ConvolutionLayer.Builder(window.size(), window.size());
        layer.stride(window.stride(), window.stride())
                .padding(computePadding(window, mode))
                .convolutionMode(mode);
        return layer.hasBias(convolution.bias().isPresent()).nOut(filterCount).build();
    }

    /// Returns `Same` if `window` has that padding, so that Deeplearning4j recomputes the amounts independently.
    /// It is not used where no padding is needed, because Deeplearning4j's amounts can then be negative.
    private static ConvolutionMode selectConvolutionMode(SlidingWindow window, FeatureMapShape input) {
        return window.paddingAfter() > 0
                        && window.equals(
                                SlidingWindow.createWithSamePadding(window.size(), window.stride(), input.height()))
                ? ConvolutionMode.Same
                : ConvolutionMode.Truncate;
    }

    private static int[] computePadding(SlidingWindow window, ConvolutionMode mode) {
        int paddingPerSide = mode == ConvolutionMode.Same ? 0 : window.paddingBefore();
        return new int[] {paddingPerSide, paddingPerSide};
    }
}
