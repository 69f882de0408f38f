package capacitylab.engine;

import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.ParameterSpec;
import capacitylab.random.RunRandomKeys;
import capacitylab.random.UniformGenerator;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;

/// All tensors that an engine keeps between steps, keyed by name: weights, their velocities, and batch-norm
/// statistics. The arrays must not be modified after construction.
public record ModelState(Map<String, float[]> tensors) {
    /// Returns the name of the tensor that holds the SGD velocity of `parameterName`, or Adam's first moment.
    public static String getVelocityName(String parameterName) {
        return parameterName + ".velocity";
    }

    /// Returns the name of the tensor that holds Adam's second moment of `parameterName`.
    public static String getSecondMomentName(String parameterName) {
        return parameterName + ".second_moment";
    }

    /// Returns the names of the optimiser's tensors for `parameter`, which have its shape.
    public static List<String> listOptimizerTensorNames(OperationGraph graph, ParameterSpec parameter) {
        return parameter.frozen()
                ? List.of()
                : switch (graph.updateRule().optimizer()) {
                    case SGD -> List.of(getVelocityName(parameter.name()));
                    case ADAM -> List.of(getVelocityName(parameter.name()), getSecondMomentName(parameter.name()));
                };
    }

    /// Returns the name and shape of every tensor in a state of `graph`.
    public static SequencedMap<String, List<Integer>> computeShapes(OperationGraph graph) {
        var shapes = new LinkedHashMap<String, List<Integer>>();
        for (ParameterSpec parameter : graph.getParameters()) {
            shapes.put(parameter.name(), parameter.shape());
            listOptimizerTensorNames(graph, parameter).forEach(name -> shapes.put(name, parameter.shape()));
        }
        for (OperationGraph.Node node : graph.nodes()) {
            if (node.operation() instanceof Operation.BatchNorm norm) {
                shapes.put(norm.getMeanName(), norm.scale().shape());
                shapes.put(norm.getVarianceName(), norm.scale().shape());
            }
        }
        return shapes;
    }

    /// Returns the state of an untrained network. Its batch-norm statistics are zero until it is calibrated.
    public static ModelState createInitial(OperationGraph graph, RunRandomKeys randomKeys) {
        ModelState state = new ModelState(Map.of()).withMissingTensorsZeroed(graph);
        List<ParameterSpec> parameters = graph.getParameters();
        for (int i = 0; i < parameters.size(); i++) {
            ParameterSpec parameter = parameters.get(i);
            float[] values = state.getTensor(parameter.name());
            switch (parameter.initialiser()) {
                case GLOROT_UNIFORM ->
                    fillGlorotUniform(
                            values,
                            parameter.shape(),
                            randomKeys.getWeightKey(i).createGenerator());
                case ONE -> Arrays.fill(values, 1);
                case ZERO -> {}
            }
        }
        return state;
    }

    /// Returns a copy in which every tensor of `graph` that this state lacks, such as a velocity, is zero.
    public ModelState withMissingTensorsZeroed(OperationGraph graph) {
        var completed = new HashMap<>(tensors);
        computeShapes(graph)
                .forEach((name, shape) -> completed.computeIfAbsent(
                        name, _ -> new float[shape.stream().reduce(1, Math::multiplyExact)]));
        return new ModelState(completed);
    }

    /// Returns the tensor `name` without copying it.
    ///
    /// @throws NullPointerException if this state has no such tensor
    public float[] getTensor(String name) {
        return Objects.requireNonNull(tensors.get(name), name);
    }

    private static void fillGlorotUniform(float[] values, List<Integer> shape, UniformGenerator generator) {
        int fanIn = values.length / shape.getLast();
        int fanOut = values.length / shape.get(shape.size() - 2);
        double limit = Math.sqrt(6.0 / (fanIn + fanOut));
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) (limit * (2 * generator.nextDouble() - 1));
        }
    }
}
