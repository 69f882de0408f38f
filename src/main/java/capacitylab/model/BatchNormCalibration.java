package capacitylab.model;

import capacitylab.data.LabelledImages;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.network.NoisePhase;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.random.RandomKey;
import capacitylab.run.StoredTensors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Measures batch-norm statistics. Noise increases the input variance of later layers, so statistics are valid only at
/// the noise level at which they were measured.
public final class BatchNormCalibration {
    /// The number of training images that a finished run's statistics are averaged over.
    public static final int FULL_IMAGE_COUNT = 2000;

    private BatchNormCalibration() {}

    /// Returns full batches of about `imageCount` images of `images`, in an order that `key` determines.
    public static List<Batch> createBatches(
            LabelledImages images, int imageCount, int batchSize, double sigma, RandomKey key) {
        int actualBatchSize = Math.min(batchSize, images.getImageCount());
        int[] order = key.deriveChild(0)
                .createGenerator()
                .shuffleCopy(IntStream.range(0, images.getImageCount()).toArray());
        return IntStream.range(0, Math.min(Math.ceilDiv(imageCount, actualBatchSize), order.length / actualBatchSize))
                .mapToObj(i -> new Batch(
                        images,
                        order,
                        i * actualBatchSize,
                        (i + 1) * actualBatchSize,
                        sigma,
                        key.deriveChild(1).deriveChild(i)))
                .toList();
    }

    /// Returns the statistics of every batch norm of `graph`, fixed ones included, measured on the CPU.
    ///
    /// @param state the weights; velocities may be absent
    public static Map<String, float[]> measureStatistics(
            OperationGraph graph, ModelState state, List<Batch> batches, int threadCount) {
        OperationGraph unfixedGraph = unfixStatistics(graph);
        try (TrainingEngine engine = createCpuEngine(unfixedGraph, batches, threadCount)) {
            return measureStatistics(engine, unfixedGraph, state, batches);
        }
    }

    /// Returns the statistics of `graph` after calibrating `engine` from `state`. Those of fixed batch norms are
    /// unchanged.
    public static Map<String, float[]> measureStatistics(
            TrainingEngine engine, OperationGraph graph, ModelState state, List<Batch> batches) {
        engine.restoreState(state.withMissingTensorsZeroed(graph));
        engine.calibrateBatchNorm(batches);
        ModelState calibratedState = engine.readState();
        var statistics = new HashMap<String, float[]>();
        StoredTensors.listStatisticNames(graph).forEach(name -> statistics.put(name, calibratedState.getTensor(name)));
        return statistics;
    }

    static TrainingEngine createCpuEngine(OperationGraph graph, List<Batch> batches, int threadCount) {
        return new PlannedEngine(
                graph, batches.stream().mapToInt(Batch::getImageCount).max().orElse(1), new CpuKernels(threadCount));
    }

    /// Returns `state` with `tensors` added, replacing any tensors of the same names.
    public static ModelState replaceTensors(ModelState state, Map<String, float[]> tensors) {
        var mergedTensors = new HashMap<>(state.tensors());
        mergedTensors.putAll(tensors);
        return new ModelState(mergedTensors);
    }

    /// Returns the test-time noise at `sigma` that precedes a batch norm of `graph`, each with its amount
    /// resolved. Two noise levels have the same statistics if and only if these lists are equal.
    public static List<Operation.Noise> listNoiseBeforeNorms(OperationGraph graph, double sigma) {
        return graph.nodes().reversed().stream()
                .map(OperationGraph.Node::operation)
                .dropWhile(operation -> !(operation instanceof Operation.BatchNorm))
                .flatMap(operation -> operation instanceof Operation.Noise noise
                                && noise.phase().appliesInTest()
                        ? Stream.of(new Operation.Noise(
                                noise.stream(),
                                noise.kind(),
                                noise.amount().or(() -> Optional.of(sigma)),
                                NoisePhase.ALWAYS))
                        : Stream.empty())
                .filter(noise -> noise.amount().orElseThrow() > 0)
                .toList();
    }

    /// Returns `graph` with no fixed batch norm, so that calibration also updates its pre-trained layers.
    public static OperationGraph unfixStatistics(OperationGraph graph) {
        return mapOperations(
                graph,
                operation -> operation instanceof Operation.BatchNorm norm
                        ? new Operation.BatchNorm(
                                norm.epsilon(), norm.scale(), norm.shift(), norm.statisticsName(), false)
                        : operation);
    }

    /// Returns `graph` with all noise disabled at test time, including that of layers that override σ.
    public static OperationGraph disableTestNoise(OperationGraph graph) {
        return setNoisePhase(graph, NoisePhase.TRAINING);
    }

    /// Returns `graph` with its training-only noise and dropout also active at test time.
    public static OperationGraph enableTrainingNoise(OperationGraph graph) {
        return setNoisePhase(graph, NoisePhase.ALWAYS);
    }

    private static OperationGraph setNoisePhase(OperationGraph graph, NoisePhase phase) {
        return mapOperations(
                graph,
                operation -> operation instanceof Operation.Noise noise
                        ? new Operation.Noise(noise.stream(), noise.kind(), noise.amount(), phase)
                        : operation);
    }

    private static OperationGraph mapOperations(OperationGraph graph, UnaryOperator<Operation> mapper) {
        return new OperationGraph(
                graph.nodes().stream()
                        .map(node -> new OperationGraph.Node(
                                node.id(),
                                node.layerIndex(),
                                mapper.apply(node.operation()),
                                node.inputs(),
                                node.shape()))
                        .toList(),
                graph.updateRule());
    }
}
