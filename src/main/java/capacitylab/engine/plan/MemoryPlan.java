package capacitylab.engine.plan;

import capacitylab.error.UserFacingException;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.OperationGraph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;

/// Assigns a buffer to every feature map of a graph and to its gradient. All buffers are allocated once, for the
/// largest batch.
final class MemoryPlan {
    final List<FusedOperation> operations;
    private final OperationGraph graph;
    private final int capacity;
    private final Set<Integer> gradientNodeIds = new HashSet<>();

    /// For each node ID, the operations that read the node, in order.
    private final Map<Integer, List<FusedOperation>> readers = new HashMap<>();

    private final Map<Integer, Tensor> values = new HashMap<>();
    private final Map<Integer, Tensor> gradients = new HashMap<>();
    private final Map<Integer, Tensor> argmaxIndices = new HashMap<>();

    /// Computes the live ranges of `graph`'s tensors, and allocates their buffers for `capacity` images.
    ///
    /// @param includesImageGradient whether gradients propagate to the image, instead of stopping at the first
    ///     trainable parameter
    /// @throws UserFacingException if one feature map would exceed 2 GB
    MemoryPlan(
            OperationGraph graph, int capacity, LongFunction<Tensor.Buffer> allocator, boolean includesImageGradient) {
        this.graph = graph;
        this.capacity = capacity;
        operations = FusedOperation.fuseGraph(graph);
        for (Node node : graph.nodes()) {
            if ((long) capacity * node.shape().getElementCount() > 1 << 29) {
                throw new UserFacingException(
                        "A layer of %d values would hold over 2 GB for a batch of %d. Use a smaller batch or fewer filters"
                                .formatted(node.shape().getElementCount(), capacity));
            }
            if (includesImageGradient
                    || node.inputs().stream().anyMatch(gradientNodeIds::contains)
                    || node.getParameters().stream().anyMatch(parameter -> !parameter.frozen())) {
                gradientNodeIds.add(node.id());
            }
        }
        operations.forEach(operation -> operation
                .getInputIds()
                .forEach(id ->
                        readers.computeIfAbsent(id, _ -> new ArrayList<>()).add(operation)));

        var requests = new ArrayList<BufferRequest>();
        operations.forEach(operation -> requestBuffers(operation, requests));
        BufferRequest.assignBuffers(requests, capacity, allocator);
        for (Node node : graph.nodes()) {
            if (node.operation() instanceof Operation.Pool pool && pool.max()) {
                argmaxIndices.put(
                        node.id(),
                        createTensor(
                                allocator.apply((long) capacity * node.shape().getElementCount()), node.id()));
            }
        }
    }

    /// Returns whether the backward pass computes the gradient of `nodeId`.
    boolean needsGradient(int nodeId) {
        return gradientNodeIds.contains(nodeId);
    }

    Tensor getValue(int nodeId) {
        return Objects.requireNonNull(values.get(nodeId));
    }

    /// Returns the gradient's tensor. A hidden layer's pre-activations are overwritten by their gradient.
    Tensor getGradient(int nodeId) {
        return isPreActivation(nodeId) ? getValue(nodeId) : Objects.requireNonNull(gradients.get(nodeId));
    }

    Optional<Tensor> getArgmaxIndices(int nodeId) {
        return Optional.ofNullable(argmaxIndices.get(nodeId));
    }

    private void requestBuffers(FusedOperation operation, List<BufferRequest> requests) {
        int id = operation.getOutputNode().id();
        List<FusedOperation> consumers = readers.getOrDefault(id, List.of(operation));
        if (readers.containsKey(id) && consumers.getLast().getFirstOperation() instanceof Operation.Concatenate) {
            return;
        }
        FeatureMapShape shape = operation.getOutputNode().shape();
        int startTime = findFirstWriter(id);
        int lastReadTime = consumers.getLast().getOutputNode().id();
        boolean isReadInBackwardPass = consumers.stream()
                .anyMatch(consumer -> needsGradient(consumer.getOutputNode().id()));
        // A node's forward operation runs at the time of its ID, and its backward operation that long before
        // the end.
        int stepEndTime = 2 * graph.nodes().size();
        int endTime = endsLayer(id) ? stepEndTime : isReadInBackwardPass ? stepEndTime - startTime : lastReadTime;
        requests.add(new BufferRequest(
                shape, endsLayer(id) ? 0 : startTime, endTime, tensor -> assignTensor(values, id, tensor)));
        if (isReadInBackwardPass && !isPreActivation(id)) {
            requests.add(new BufferRequest(
                    shape,
                    stepEndTime - lastReadTime,
                    stepEndTime - startTime,
                    tensor -> assignTensor(gradients, id, tensor)));
        }
    }

    private int findFirstWriter(int id) {
        Node node = graph.nodes().get(id);
        return node.operation() instanceof Operation.Concatenate
                ? findFirstWriter(node.inputs().getFirst())
                : id;
    }

    private boolean endsLayer(int id) {
        return id == graph.getOutputNode().id()
                || graph.nodes().get(id + 1).layerIndex()
                        != graph.nodes().get(id).layerIndex();
    }

    private boolean isPreActivation(int id) {
        List<FusedOperation> consumers = readers.getOrDefault(id, List.of());
        return graph.nodes().get(id).operation() instanceof Operation.Weighted
                && !endsLayer(id)
                && consumers.getFirst().isElementWise()
                && consumers.getFirst().getInputIds().getFirst() == id;
    }

    /// Assigns `tensor` to node `id`. For a concatenation, it also assigns each branch a slice to write into.
    private void assignTensor(Map<Integer, Tensor> tensors, int id, Tensor tensor) {
        tensors.put(id, tensor);
        Node node = graph.nodes().get(id);
        if (node.operation() instanceof Operation.Concatenate) {
            int channel = 0;
            for (int branch : node.inputs()) {
                int channelCount = graph.nodes().get(branch).shape().channels();
                assignTensor(tensors, branch, tensor.sliceChannels(channel, channelCount));
                channel += channelCount;
            }
        }
    }

    private Tensor createTensor(Tensor.Buffer buffer, int id) {
        return Tensor.of(buffer, capacity, graph.nodes().get(id).shape());
    }
}
