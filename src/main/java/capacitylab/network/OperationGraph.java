package capacitylab.network;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A network's operations in topological order. The first node is the image, and the last computes the logits.
///
/// @param updateRule how training changes the parameters
public record OperationGraph(List<Node> nodes, UpdateRule updateRule) {
    /// The cost of normalising, activating and storing one value, in multiplications.
    private static final int ACTIVATION_COST = 60;

    /// One operation, with the IDs of its input nodes and the shape of its output.
    ///
    /// @param layerIndex the index of the layer that produced this node: −1 for the image and its noise, and the
    ///     layer count for the output
    public record Node(int id, int layerIndex, Operation operation, List<Integer> inputs, FeatureMapShape shape) {
        public List<ParameterSpec> getParameters() {
            return switch (operation) {
                case Operation.Weighted weighted ->
                    Stream.concat(Stream.of(weighted.weights()), weighted.bias().stream())
                            .toList();
                case Operation.BatchNorm norm -> List.of(norm.scale(), norm.shift());
                default -> List.of();
            };
        }

        public long countParameters() {
            return getParameters().stream()
                    .mapToLong(ParameterSpec::getElementCount)
                    .sum();
        }

        /// Returns the number of multiplications in the forward pass of one image.
        public long countMultiplications() {
            return operation instanceof Operation.Weighted weighted
                    ? weighted.weights().getElementCount() * shape.getPixelCount()
                    : 0;
        }

        /// Returns whether, at σ = 0, this node computes the same function at every step.
        private boolean isConstant() {
            return switch (operation) {
                case Operation.Input input -> input.augmentation() == Augmentation.NONE;
                case Operation.BatchNorm norm -> norm.fixed();
                case Operation.Noise noise -> noise.amount().isEmpty();
                default -> getParameters().stream().allMatch(ParameterSpec::frozen);
            };
        }
    }

    public OperationGraph {
        nodes = List.copyOf(nodes);
    }

    /// Creates a graph that is trained by plain SGD, or not at all.
    public OperationGraph(List<Node> nodes) {
        this(nodes, UpdateRule.PLAIN_SGD);
    }

    public FeatureMapShape getInputShape() {
        return nodes.getFirst().shape();
    }

    public Operation.Input getInputOperation() {
        return (Operation.Input) nodes.getFirst().operation();
    }

    public Node getOutputNode() {
        return nodes.getLast();
    }

    /// Returns the first input of `node`.
    public Node getInputNode(Node node) {
        return nodes.get(node.inputs().getFirst());
    }

    /// Returns the nodes of one layer. The last is the layer's output.
    public List<Node> getLayerNodes(int layerIndex) {
        return nodes.stream().filter(node -> node.layerIndex() == layerIndex).toList();
    }

    public List<ParameterSpec> getParameters() {
        return nodes.stream().flatMap(node -> node.getParameters().stream()).toList();
    }

    public long countParameters() {
        return nodes.stream().mapToLong(Node::countParameters).sum();
    }

    /// Returns the number of multiplications in the forward pass of one image.
    public long countMultiplications() {
        return nodes.stream().mapToLong(Node::countMultiplications).sum();
    }

    /// Returns the cost of training on one image, in units that are roughly proportional to time.
    public long estimateCost() {
        return countMultiplications()
                + nodes.stream()
                        .filter(node -> node.operation() instanceof Operation.ApplyActivation)
                        .mapToLong(node -> (long) ACTIVATION_COST * node.shape().getElementCount())
                        .sum();
    }

    /// Returns the nodes of the leading layers whose output at σ = 0 can be computed once per image. The list is
    /// empty if those layers have no weights.
    public List<Node> findConstantPrefix() {
        int firstVariableLayer = nodes.stream()
                .filter(node -> !node.isConstant())
                .findFirst()
                .orElseThrow()
                .layerIndex();
        List<Node> prefix = nodes.stream()
                .takeWhile(node -> node.layerIndex() < firstVariableLayer)
                .toList();
        return prefix.stream().anyMatch(node -> node.countParameters() > 0) ? prefix : List.of();
    }

    /// Returns the filters that are applied to the image, or empty unless the first layer with weights is a
    /// standard convolution.
    public Optional<ParameterSpec> findFirstFilters() {
        return nodes.stream()
                .filter(node -> node.countParameters() > 0)
                .findFirst()
                .filter(node ->
                        node.operation() instanceof Operation.Convolution convolution && !convolution.depthwise())
                .map(node -> node.getParameters().getFirst());
    }
}
