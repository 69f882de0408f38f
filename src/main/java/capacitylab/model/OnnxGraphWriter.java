package capacitylab.model;

import capacitylab.network.FeatureMapShape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import onnx.Onnx.AttributeProto;
import onnx.Onnx.AttributeProto.AttributeType;
import onnx.Onnx.GraphProto;
import onnx.Onnx.TensorProto;
import onnx.Onnx.TensorShapeProto;
import onnx.Onnx.TypeProto;
import onnx.Onnx.ValueInfoProto;
import org.nd4j.shade.protobuf.ByteString;

/// Appends nodes and constants to an ONNX graph. Each `add` method returns the unique name of the value that it adds.
final class OnnxGraphWriter {
    private final GraphProto.Builder graph = GraphProto.newBuilder();
    private String scope = "";

    /// Sets the prefix of the names that are generated from now on.
    void setScope(String newScope) {
        scope = newScope;
    }

    /// Adds a float32 input of the shape [batch, channels, height, width].
    String addImageInput(String name, FeatureMapShape shape) {
        graph.addInput(describeBatch(name, shape.channels(), shape.height(), shape.width()));
        return name;
    }

    /// Adds a node of the standard operator `operatorType`.
    String addNode(String operatorType, List<String> inputs, AttributeProto... attributes) {
        String name = scope + "/" + operatorType + "_" + graph.getNodeCount();
        graph.addNodeBuilder()
                .setName(name)
                .setOpType(operatorType)
                .addAllInput(inputs)
                .addOutput(name)
                .addAllAttribute(List.of(attributes));
        return name;
    }

    /// Adds a float32 tensor under `name`, with `values` in row-major order.
    String addTensor(String name, List<Integer> shape, float[] values) {
        ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        graph.addInitializerBuilder()
                .setName(name)
                .setDataType(TensorProto.DataType.FLOAT_VALUE)
                .addAllDims(shape.stream().map(Integer::longValue).toList())
                .setRawData(ByteString.copyFrom(bytes));
        return name;
    }

    /// Adds a float32 tensor with a generated name. An empty `shape` denotes a scalar.
    String addConstant(List<Integer> shape, float... values) {
        return addTensor(generateConstantName(), shape, values);
    }

    /// Adds a vector of int64 values.
    String addIndices(long... values) {
        return graph.addInitializerBuilder()
                .setName(generateConstantName())
                .setDataType(TensorProto.DataType.INT64_VALUE)
                .addDims(values.length)
                .addAllInt64Data(Arrays.stream(values).boxed().toList())
                .getName();
    }

    /// Returns the graph, whose output is that of the last node, renamed to `outputName`.
    ///
    /// @param outputCount the size of the output's second dimension
    GraphProto buildGraph(String graphName, String outputName, int outputCount) {
        graph.getNodeBuilder(graph.getNodeCount() - 1).setOutput(0, outputName);
        return graph.setName(graphName)
                .addOutput(describeBatch(outputName, outputCount))
                .build();
    }

    static AttributeProto createIntAttribute(String name, long value) {
        return startAttribute(name, AttributeType.INT).setI(value).build();
    }

    static AttributeProto createIntsAttribute(String name, long... values) {
        return startAttribute(name, AttributeType.INTS)
                .addAllInts(Arrays.stream(values).boxed().toList())
                .build();
    }

    static AttributeProto createFloatAttribute(String name, float value) {
        return startAttribute(name, AttributeType.FLOAT).setF(value).build();
    }

    private static AttributeProto.Builder startAttribute(String name, AttributeType type) {
        return AttributeProto.newBuilder().setName(name).setType(type);
    }

    private String generateConstantName() {
        return scope + "/constant_" + graph.getInitializerCount();
    }

    /// Describes a float32 tensor with a dynamic batch dimension, followed by dimensions of `sizes`.
    private static ValueInfoProto describeBatch(String name, int... sizes) {
        TensorShapeProto.Builder shape = TensorShapeProto.newBuilder();
        shape.addDimBuilder().setDimParam("batch");
        Arrays.stream(sizes).forEach(size -> shape.addDimBuilder().setDimValue(size));
        return ValueInfoProto.newBuilder()
                .setName(name)
                .setType(TypeProto.newBuilder()
                        .setTensorType(TypeProto.Tensor.newBuilder()
                                .setElemType(TensorProto.DataType.FLOAT_VALUE)
                                .setShape(shape)))
                .build();
    }
}
