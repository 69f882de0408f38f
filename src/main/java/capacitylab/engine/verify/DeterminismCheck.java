package capacitylab.engine.verify;

import capacitylab.data.Condition;
import capacitylab.engine.ModelState;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.exception.ExceptionUtils;

/// Checks that training with the same seed gives bit-identical results.
public final class DeterminismCheck {
    private static final NetworkDefinition NETWORK = new NetworkDefinition(
            "check",
            List.of(
                    new Layer.Conv(19, 3, 1),
                    new Layer.Downsample(21),
                    new Layer.Inception(9, 40),
                    new Layer.MaxPool(2, 2),
                    new Layer.Dense(50)));
    private static final int BATCH_SIZE = 37;
    private static final int STEP_COUNT = 6;

    private DeterminismCheck() {}

    /// Trains on `first` and `second` concurrently with two batch sizes, closes them, and returns whether their
    /// final states are identical.
    public static boolean isDeterministic(Kernels first, Kernels second) {
        return isDeterministic(NETWORK.buildGraph(10, Activation.SIGMOID, Bottleneck.NONE), BATCH_SIZE, first, second);
    }

    /// Performs the same check as [#isDeterministic(Kernels, Kernels)] for any graph and batch size.
    public static boolean isDeterministic(OperationGraph graph, int batchSize, Kernels first, Kernels second) {
        try (var executor = Executors.newSingleThreadExecutor()) {
            var secondState = CompletableFuture.supplyAsync(() -> trainModel(graph, batchSize, second), executor);
            return trainModel(graph, batchSize, first).tensors().entrySet().stream()
                    .allMatch(tensor ->
                            Arrays.equals(tensor.getValue(), secondState.join().getTensor(tensor.getKey())));
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(Objects.requireNonNull(e.getCause()));
        }
    }

    private static ModelState trainModel(OperationGraph graph, int batchSize, Kernels kernels) {
        try (var engine = new PlannedEngine(graph, batchSize, kernels)) {
            engine.restoreState(ModelState.createInitial(graph, new RunRandomKeys(3)));
            for (int step = 0; step < STEP_COUNT; step++) {
                engine.trainBatch(
                        KernelCheckFixture.createBatch(batchSize - step % 2, Condition.RANDOM_PIXELS, 0.1, step),
                        new UpdateStep(step, 0.1f, 0.9f));
            }
            return engine.readState();
        }
    }
}
