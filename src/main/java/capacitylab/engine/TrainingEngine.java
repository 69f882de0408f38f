package capacitylab.engine;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Trains and evaluates one graph, on one thread at a time. It holds no seed and no schedule, so after [#restoreState]
/// it can continue any run of that graph.
public interface TrainingEngine extends AutoCloseable {
    /// Performs one step of the graph's update rule on the mean cross-entropy. For SGD, velocity = momentum ×
    /// velocity − learningRate × gradient, and then weights += velocity.
    void trainBatch(Batch batch, UpdateStep step);

    /// Sets the batch-norm means and variances that evaluation uses to their averages over `batches`.
    void calibrateBatchNorm(List<Batch> batches);

    /// Runs a forward pass with the stored batch-norm statistics, and accumulates its metrics.
    void evaluateBatch(Batch batch);

    /// Returns the metrics of all batches trained or evaluated since the previous call.
    BatchMetrics readAndResetMetrics();

    /// Returns which images were classified correctly, among those that the last [#readAndResetMetrics] covered.
    /// They are indexed in the order of their presentation.
    BitSet getLastCorrectImages();

    /// Returns a layer's output for the last batch, ordered by image, row, column and channel. At σ = 0 an engine
    /// may skip the layers within [capacitylab.network.OperationGraph#findConstantPrefix].
    ///
    /// @param layerIndex the layer index, as in [capacitylab.network.OperationGraph.Node#layerIndex]
    float[] readActivations(int layerIndex);

    /// Returns the last training step's gradient of each trainable parameter, keyed by name.
    Map<String, float[]> readGradients();

    /// Returns a copy of the weights, velocities and batch-norm statistics in host memory.
    ModelState readState();

    /// Replaces the weights, velocities and batch-norm statistics with those in `state`.
    void restoreState(ModelState state);

    /// Returns storage for a copy of the state, on the engine's device.
    default StateSlot createStateSlot() {
        return new HostStateSlot(this);
    }

    /// Returns the algorithms that autotuning has selected so far, or empty if this engine does not autotune.
    default Optional<AlgorithmChoices> getAlgorithmChoices() {
        return Optional.empty();
    }

    @Override
    void close();
}
