package capacitylab.engine.plan;

import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.OperationGraph.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The nodes that one kernel operation computes. Consecutive element-wise nodes are fused: batch norm, residual
/// addition, and the activation with noise before or after it.
record FusedOperation(List<Node> nodes) {
    /// Returns the fused operations of `graph`, in execution order.
    static List<FusedOperation> fuseGraph(OperationGraph graph) {
        int[] useCounts = new int[graph.nodes().size()];
        graph.nodes().forEach(node -> node.inputs().forEach(input -> useCounts[input]++));
        var fusedOperations = new ArrayList<FusedOperation>();
        for (Node node : graph.nodes()) {
            if (!fusedOperations.isEmpty()
                    && useCounts[node.id() - 1] == 1
                    && fusedOperations.getLast().canFuse(node)) {
                fusedOperations.add(
                        new FusedOperation(Stream.concat(fusedOperations.removeLast().nodes.stream(), Stream.of(node))
                                .toList()));
            } else {
                fusedOperations.add(new FusedOperation(List.of(node)));
            }
        }
        return fusedOperations;
    }

    Operation getFirstOperation() {
        return nodes.getFirst().operation();
    }

    Node getOutputNode() {
        return nodes.getLast();
    }

    /// Returns the IDs of the nodes that this reads: its main input, followed by any other branch.
    List<Integer> getInputIds() {
        return nodes.stream()
                .flatMap(node -> node.inputs().stream())
                .filter(id -> id < nodes.getFirst().id())
                .toList();
    }

    boolean isElementWise() {
        return getFusionStage(getFirstOperation()) >= 0;
    }

    <P extends Operation> Optional<P> findOperation(Class<P> type) {
        return nodes.stream()
                .map(Node::operation)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }

    boolean hasNoiseBeforeActivation() {
        return getOutputNode().operation() instanceof Operation.ApplyActivation;
    }

    private boolean canFuse(Node next) {
        return isElementWise()
                && next.layerIndex() == getOutputNode().layerIndex()
                && next.inputs().getFirst() == getOutputNode().id()
                && getFusionStage(next.operation())
                        >= getFusionStage(getOutputNode().operation())
                && findOperation(next.operation().getClass()).isEmpty();
    }

    private static int getFusionStage(Operation operation) {
        return switch (operation) {
            case Operation.BatchNorm _ -> 0;
            case Operation.Add _ -> 1;
            case Operation.ApplyActivation _, Operation.Noise _ -> 2;
            default -> -1;
        };
    }
}
