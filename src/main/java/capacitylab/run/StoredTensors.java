package capacitylab.run;

import capacitylab.engine.ModelState;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The names and shapes of the tensors that are stored for a finished run.
public final class StoredTensors {
    private static final String NOISE_FREE_SUFFIX = ".noise_free";

    private StoredTensors() {}

    /// Returns [#listWeightShapes], followed by those noise-free statistics whose names satisfy `isPresent`.
    public static SequencedMap<String, List<Integer>> listShapes(OperationGraph graph, Predicate<String> isPresent) {
        SequencedMap<String, List<Integer>> shapes = listWeightShapes(graph);
        for (String name : listStatisticNames(graph)) {
            String noiseFreeName = getNoiseFreeName(name);
            if (isPresent.test(noiseFreeName)) {
                shapes.put(noiseFreeName, Objects.requireNonNull(shapes.get(name)));
            }
        }
        return shapes;
    }

    /// Returns the shapes of the weights and statistics of `graph`, without the velocities, which only resuming
    /// needs.
    public static SequencedMap<String, List<Integer>> listWeightShapes(OperationGraph graph) {
        SequencedMap<String, List<Integer>> shapes = ModelState.computeShapes(graph);
        graph.getParameters()
                .forEach(parameter ->
                        ModelState.listOptimizerTensorNames(graph, parameter).forEach(shapes::remove));
        return shapes;
    }

    /// Returns the tensor names of the means and variances of `graph`.
    public static List<String> listStatisticNames(OperationGraph graph) {
        return graph.nodes().stream()
                .flatMap(node -> node.operation() instanceof Operation.BatchNorm norm
                        ? Stream.of(norm.getMeanName(), norm.getVarianceName())
                        : Stream.empty())
                .toList();
    }

    /// Returns the name of the noise-free counterpart of the mean or variance `statisticName`.
    public static String getNoiseFreeName(String statisticName) {
        return statisticName + NOISE_FREE_SUFFIX;
    }
}
