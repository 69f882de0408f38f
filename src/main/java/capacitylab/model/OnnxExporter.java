package capacitylab.model;

import static capacitylab.model.OnnxGraphWriter.createFloatAttribute;
import static capacitylab.model.OnnxGraphWriter.createIntAttribute;
import static capacitylab.model.OnnxGraphWriter.createIntsAttribute;

import capacitylab.data.transform.ImageStandardiser;
import capacitylab.engine.ModelState;
import capacitylab.io.file.BundledResources;
import capacitylab.network.Activation;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.OperationGraph.Node;
import capacitylab.network.SlidingWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.GraphProto;
import onnx.Onnx.ModelProto;

/// Translates a graph and its weights into an ONNX model that computes the logits without noise, dropout or
/// augmentation. The model's input is RGB in 0 to 1, as [batch, 3, height, width].
final class OnnxExporter {
    /// Operator set 17 has every operator that is needed, and older runtimes read it too. It belongs to IR version 8.
    private static final int OPERATOR_SET_VERSION = 17;

    private static final int IR_VERSION = 8;

    private final OperationGraph graph;
    private final ModelState state;
    private final OnnxGraphWriter writer = new OnnxGraphWriter();

    /// Whether a dense layer has been added, after which values have the shape [batch, units].
    private boolean isFlattened;

    private OnnxExporter(OperationGraph graph, ModelState state) {
        this.graph = graph;
        this.state = state;
    }

    /// Returns the model, with the input `images` and the output `logits`.
    ///
    /// @param state must have the batch-norm statistics that apply without noise
    static ModelProto createModel(String name, OperationGraph graph, ModelState state, Map<String, String> metadata) {
        ModelProto.Builder model = ModelProto.newBuilder()
                .setIrVersion(IR_VERSION)
                .setProducerName("Capacity Lab")
                .setProducerVersion(BundledResources.readVersion())
                .setGraph(new OnnxExporter(graph, state).translateGraph(name));
        model.addOpsetImportBuilder().setVersion(OPERATOR_SET_VERSION);
        new TreeMap<>(metadata)
                .forEach((key, value) ->
                        model.addMetadataPropsBuilder().setKey(key).setValue(value));
        return model.build();
    }

    private GraphProto translateGraph(String name) {
        var valueNames = new ArrayList<String>();
        for (Node node : graph.nodes()) {
            writer.setScope(getScope(node));
            valueNames.add(addOperation(
                    node, node.inputs().stream().map(valueNames::get).toList()));
        }
        return writer.buildGraph(name, "logits", graph.getOutputNode().shape().channels());
    }

    private String getScope(Node node) {
        if (node.layerIndex() < 0) {
            return "preprocessing";
        }
        return node.layerIndex() == graph.getOutputNode().layerIndex() ? "output" : "layer" + (node.layerIndex() + 1);
    }

    private String addOperation(Node node, List<String> inputs) {
        return switch (node.operation()) {
            case Operation.Input input -> addPreprocessing(input);
            case Operation.Convolution convolution -> addConvolution(convolution, inputs.getFirst());
            case Operation.FullyConnected dense -> addDense(dense, inputs.getFirst());
            case Operation.BatchNorm norm -> addBatchNorm(norm, inputs.getFirst());
            case Operation.ApplyActivation activation -> addActivation(activation, inputs.getFirst());
            case Operation.Noise _ -> inputs.getFirst();
            case Operation.Pool(boolean isMax, SlidingWindow window) ->
                writer.addNode(isMax ? "MaxPool" : "AveragePool", inputs, createWindowAttributes(window));
            case Operation.Crop(SlidingWindow window) ->
                addCrop(inputs.getFirst(), -window.paddingBefore(), node.shape().height());
            case Operation.Concatenate _ -> writer.addNode("Concat", inputs, createIntAttribute("axis", 1));
            case Operation.Add _ -> writer.addNode("Add", inputs);
        };
    }

    private String addPreprocessing(Operation.Input input) {
        String images = writer.addImageInput("images", graph.getInputShape());
        String standardised = input.imagenetScaling() ? addImagenetScaling(images) : addStandardisation(images);
        return input.blur() > 0 ? addBlur(standardised, input.computeBlurWeights()) : standardised;
    }

    private String addImagenetScaling(String images) {
        String centred = writer.addNode("Sub", List.of(images, addChannelConstant(ImageStandardiser.IMAGENET_MEANS)));
        return writer.addNode(
                "Div", List.of(centred, addChannelConstant(ImageStandardiser.IMAGENET_STANDARD_DEVIATIONS)));
    }

    private String addChannelConstant(List<Float> values) {
        return writer.addConstant(List.of(3, 1, 1), values.get(0), values.get(1), values.get(2));
    }

    /// Adds [ImageStandardiser#standardiseImage]. The second centring removes the rounding error of the first float32
    /// mean, which would be magnified in an image of low contrast.
    private String addStandardisation(String images) {
        String centred = addCentring(addCentring(images));
        String variance = addImageMean(writer.addNode("Mul", List.of(centred, centred)));
        String isConstant =
                writer.addNode("Less", List.of(variance, addScalar((float) ImageStandardiser.MIN_VARIANCE)));
        String scale = writer.addNode("Reciprocal", List.of(writer.addNode("Sqrt", List.of(variance))));
        return writer.addNode(
                "Mul", List.of(centred, writer.addNode("Where", List.of(isConstant, addScalar(0), scale))));
    }

    private String addCentring(String images) {
        return writer.addNode("Sub", List.of(images, addImageMean(images)));
    }

    private String addImageMean(String images) {
        return writer.addNode("ReduceMean", List.of(images), createIntsAttribute("axes", 1, 2, 3));
    }

    /// Convolves each channel with `weights` along its rows and then its columns, with zeros outside the image.
    private String addBlur(String images, float[] weights) {
        int length = weights.length;
        float[] filters = new float[3 * length];
        for (int channel = 0; channel < 3; channel++) {
            System.arraycopy(weights, 0, filters, channel * length, length);
        }
        return addBlurPass(addBlurPass(images, filters, 1, length), filters, length, 1);
    }

    private String addBlurPass(String images, float[] filters, int height, int width) {
        return writer.addNode(
                "Conv",
                List.of(images, writer.addConstant(List.of(3, 1, height, width), filters)),
                createIntAttribute("group", 3),
                createIntsAttribute("kernel_shape", height, width),
                createIntsAttribute("pads", height / 2, width / 2, height / 2, width / 2));
    }

    private String addConvolution(Operation.Convolution convolution, String input) {
        String name = convolution.weights().name();
        List<Integer> shape = convolution.weights().shape();
        int size = shape.get(0);
        // A depthwise filter's channel is its output, and its one input is its own group.
        int inputCount = convolution.depthwise() ? 1 : shape.get(2);
        int outputCount = convolution.depthwise() ? shape.get(2) : shape.get(3);
        float[] filters = FilterLayout.toOutputMajor(state.getTensor(name), size * size, inputCount, outputCount);
        var attributes = new ArrayList<>(List.of(createWindowAttributes(convolution.window())));
        attributes.add(createIntAttribute("group", convolution.depthwise() ? outputCount : 1));
        String weights = writer.addTensor(name, List.of(outputCount, inputCount, size, size), filters);
        return writer.addNode(
                "Conv", listOperands(convolution, input, weights), attributes.toArray(AttributeProto[]::new));
    }

    /// Adds a dense layer. Its weights expect a feature map to be flattened with the channel varying fastest.
    private String addDense(Operation.FullyConnected dense, String input) {
        String features = input;
        if (!isFlattened) {
            String transposed = writer.addNode("Transpose", List.of(input), createIntsAttribute("perm", 0, 2, 3, 1));
            features = writer.addNode("Flatten", List.of(transposed));
            isFlattened = true;
        }
        String name = dense.weights().name();
        String weights = writer.addTensor(name, dense.weights().shape(), state.getTensor(name));
        return writer.addNode("Gemm", listOperands(dense, features, weights));
    }

    private List<String> listOperands(Operation.Weighted operation, String input, String weights) {
        return operation
                .bias()
                .map(bias -> List.of(input, weights, addVector(bias.name())))
                .orElse(List.of(input, weights));
    }

    private String addBatchNorm(Operation.BatchNorm norm, String input) {
        return writer.addNode(
                "BatchNormalization",
                List.of(
                        input,
                        addVector(norm.scale().name()),
                        addVector(norm.shift().name()),
                        addVector(norm.getMeanName()),
                        addVector(norm.getVarianceName())),
                createFloatAttribute("epsilon", (float) norm.epsilon()));
    }

    private String addActivation(Operation.ApplyActivation activation, String input) {
        return switch (activation.function()) {
            case RELU ->
                activation.hasCeiling()
                        ? writer.addNode("Clip", List.of(input, addScalar(0), addScalar(activation.ceiling())))
                        : writer.addNode("Relu", List.of(input));
            case SIGMOID -> writer.addNode("Sigmoid", List.of(input));
            case TANH -> writer.addNode("Tanh", List.of(input));
            case LEAKY_RELU ->
                writer.addNode("LeakyRelu", List.of(input), createFloatAttribute("alpha", Activation.LEAKY_SLOPE));
        };
    }

    private String addCrop(String input, int offset, int size) {
        return writer.addNode(
                "Slice",
                List.of(
                        input,
                        writer.addIndices(offset, offset),
                        writer.addIndices(offset + size, offset + size),
                        writer.addIndices(2, 3)));
    }

    private String addVector(String tensorName) {
        float[] values = state.getTensor(tensorName);
        return writer.addTensor(tensorName, List.of(values.length), values);
    }

    private String addScalar(float value) {
        return writer.addConstant(List.of(), value);
    }

    private static AttributeProto[] createWindowAttributes(SlidingWindow window) {
        return new AttributeProto[] {
            createIntsAttribute("kernel_shape", window.size(), window.size()),
            createIntsAttribute("strides", window.stride(), window.stride()),
            createIntsAttribute(
                    "pads",
                    window.paddingBefore(),
                    window.paddingBefore(),
                    window.paddingAfter(),
                    window.paddingAfter())
        };
    }
}
