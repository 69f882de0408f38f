package capacitylab.engine.plan;

import capacitylab.data.ImageSource;
import capacitylab.engine.AlgorithmChoices;
import capacitylab.engine.Batch;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.ModelState;
import capacitylab.engine.StateSlot;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.plan.ExecutionPlanner.PassType;
import capacitylab.engine.plan.Kernels.StepParameters;
import capacitylab.network.OperationGraph;
import capacitylab.network.Optimizer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// An engine that runs on any device's [Kernels]. It plans a step once for each batch size, and replays that plan
/// afterwards.
public final class PlannedEngine implements TrainingEngine {
    /// Identifies a cached program.
    ///
    /// @param firstNodeId the node at which the program starts
    private record ProgramKey(PassType passType, int batchSize, int firstNodeId) {}

    private final OperationGraph graph;
    private final Kernels kernels;
    private final MemoryPlan memoryPlan;
    private final ParameterStore parameterStore;
    private final MetricsAccumulator metrics;
    private final Map<ProgramKey, Runnable> programs = new HashMap<>();
    private final int constantNodeCount;
    private final Optional<FrozenFeatureCache> featureCache;

    private final Deque<TrainedState> freeStates = new ArrayDeque<>();

    /// The slot whose state the engine currently holds, so that a run that trains alone is never copied back.
    private @Nullable StateSlot currentSlot;

    private int lastBatchSize;

    /// Takes ownership of `kernels`, and closes them when it is closed.
    ///
    /// @param capacity the maximum batch size
    public PlannedEngine(OperationGraph graph, int capacity, Kernels kernels) {
        this(graph, capacity, kernels, false);
    }

    private PlannedEngine(OperationGraph graph, int capacity, Kernels kernels, boolean forInspection) {
        this.graph = graph;
        this.kernels = kernels;
        constantNodeCount = forInspection ? 0 : graph.findConstantPrefix().size();
        try {
            memoryPlan = new MemoryPlan(graph, capacity, kernels::allocateFeatureMaps, forInspection);
            parameterStore = new ParameterStore(graph, kernels);
            metrics = new MetricsAccumulator(kernels, capacity);
            featureCache = constantNodeCount == 0 ? Optional.empty() : Optional.of(createFeatureCache(capacity));
        } catch (RuntimeException | OutOfMemoryError e) {
            kernels.close();
            throw e;
        }
    }

    /// Returns a lower bound on the memory for float32 training: the feature maps and their gradients, and the
    /// weights with their gradients and the optimiser's state.
    public static long estimateMemoryBytes(OperationGraph graph, int capacity) {
        var floatCount =
                new AtomicLong((graph.updateRule().optimizer() == Optimizer.ADAM ? 4 : 3) * graph.countParameters());
        var _ = new MemoryPlan(graph, capacity, count -> new Tensor.Buffer(floatCount.getAndAdd(count), count), false);
        return Float.BYTES * floatCount.get();
    }

    /// Creates an engine that also allocates the buffers for [#computeImageGradient].
    public static PlannedEngine createForInspection(OperationGraph graph, int capacity, Kernels kernels) {
        return new PlannedEngine(graph, capacity, kernels, true);
    }

    @Override
    public void trainBatch(Batch batch, UpdateStep step) {
        runPass(PassType.TRAIN, new StepParameters(batch, step, 0, metrics.reserveFlags(batch.getImageCount())));
    }

    @Override
    public void calibrateBatchNorm(List<Batch> batches) {
        for (int i = 0; i < batches.size(); i++) {
            runPass(PassType.CALIBRATE, new StepParameters(batches.get(i), UpdateStep.NONE, 1f / (i + 1), 0));
        }
    }

    @Override
    public void evaluateBatch(Batch batch) {
        runPass(
                PassType.EVALUATE,
                new StepParameters(batch, UpdateStep.NONE, 0, metrics.reserveFlags(batch.getImageCount())));
    }

    /// Computes the activations with the stored statistics, and with either all noise or none.
    /// [#readActivations] returns them.
    public void runForwardPass(Batch batch, boolean includesNoise) {
        lastBatchSize = batch.getImageCount();
        kernels.setStepParameters(new StepParameters(batch));
        createPlanner(includesNoise ? PassType.NOISY : PassType.NOISELESS, lastBatchSize)
                .planForwardTo(graph.getOutputNode().id())
                .run();
        // In other passes the loss kernel adds the output layer's bias.
        Tensor logits = memoryPlan.getValue(graph.getOutputNode().id()).withImageCount(lastBatchSize);
        float[] values = kernels.readTensor(logits);
        float[] bias = kernels.readTensor(parameterStore.getParameter(
                graph.getOutputNode().getParameters().getLast()));
        for (int i = 0; i < values.length; i++) {
            values[i] += bias[i % bias.length];
        }
        kernels.writeTensor(logits, values);
    }

    /// Returns the gradient, with respect to the standardised images, of a weighted sum of a layer's noiseless
    /// activations.
    public float[] computeImageGradient(Batch batch, int layerIndex, float[] weights) {
        int nodeId = graph.getLayerNodes(layerIndex).getLast().id();
        kernels.setStepParameters(new StepParameters(batch));
        createPlanner(PassType.NOISELESS, batch.getImageCount())
                .planForwardTo(nodeId)
                .run();
        kernels.writeTensor(memoryPlan.getGradient(nodeId).withImageCount(batch.getImageCount()), weights);
        createPlanner(PassType.NOISELESS, batch.getImageCount())
                .planBackwardFrom(nodeId)
                .run();
        return kernels.readTensor(memoryPlan.getGradient(0).withImageCount(batch.getImageCount()));
    }

    @Override
    public BatchMetrics readAndResetMetrics() {
        return metrics.readAndResetMetrics();
    }

    @Override
    public BitSet getLastCorrectImages() {
        return metrics.getLastCorrectImages();
    }

    @Override
    public float[] readActivations(int layerIndex) {
        return kernels.readTensor(memoryPlan
                .getValue(graph.getLayerNodes(layerIndex).getLast().id())
                .withImageCount(lastBatchSize));
    }

    @Override
    public Map<String, float[]> readGradients() {
        return parameterStore.gradients.readTensors();
    }

    @Override
    public ModelState readState() {
        return parameterStore.getTrainedState().readState(parameterStore.getFixedValues());
    }

    @Override
    public void restoreState(ModelState savedState) {
        parameterStore.getTrainedState().writeState(savedState);
        restoreFixedTensors(savedState.tensors());
        currentSlot = null;
    }

    @Override
    public StateSlot createStateSlot() {
        return new DeviceSlot(
                freeStates.isEmpty() ? parameterStore.getTrainedState().allocateLike() : freeStates.pop());
    }

    @Override
    public Optional<AlgorithmChoices> getAlgorithmChoices() {
        return kernels.getAlgorithmChoices();
    }

    @Override
    public void close() {
        kernels.close();
    }

    private void runPass(PassType passType, StepParameters parameters) {
        currentSlot = null;
        Batch batch = parameters.batch();
        lastBatchSize = batch.getImageCount();
        int firstNodeId = 0;
        if (batch.data().getImages() instanceof ImageSource.Perturbed) {
            // Only the host can perturb images, so it replaces the device's first operation.
            firstNodeId = 1;
            kernels.writeTensor(
                    memoryPlan.getValue(0).withImageCount(lastBatchSize),
                    batch.readAllImages(graph, passType == PassType.TRAIN));
        } else if (featureCache.isPresent() && batch.sigma() == 0) {
            firstNodeId = constantNodeCount;
            kernels.writeTensor(
                    memoryPlan.getValue(constantNodeCount - 1).withImageCount(lastBatchSize),
                    featureCache.get().getFeatures(batch));
        }
        Runnable program = programs.computeIfAbsent(
                new ProgramKey(passType, lastBatchSize, firstNodeId),
                key -> createPlanner(key.passType(), key.batchSize()).planPass(key.firstNodeId(), metrics));
        kernels.setStepParameters(parameters);
        program.run();
    }

    private FrozenFeatureCache createFeatureCache(int capacity) {
        Tensor result = memoryPlan.getValue(constantNodeCount - 1);
        Runnable program = createPlanner(PassType.NOISELESS, capacity).planForwardTo(constantNodeCount - 1);
        return new FrozenFeatureCache(result.shape().getElementCount(), capacity, batch -> {
            kernels.setStepParameters(new StepParameters(batch));
            program.run();
            return kernels.readTensor(result);
        });
    }

    private ExecutionPlanner createPlanner(PassType passType, int batchSize) {
        return new ExecutionPlanner(graph, memoryPlan, parameterStore, kernels, passType, batchSize);
    }

    private void restoreFixedTensors(Map<String, float[]> tensors) {
        if (parameterStore.restoreFixedTensors(tensors)) {
            featureCache.ifPresent(FrozenFeatureCache::invalidateAll);
        }
    }

    private final class DeviceSlot implements StateSlot {
        private final TrainedState savedState;
        private Map<String, float[]> fixedValues = Map.of();
        private boolean isClosed;

        DeviceSlot(TrainedState savedState) {
            this.savedState = savedState;
        }

        @Override
        public void saveState() {
            parameterStore.getTrainedState().copyTo(savedState);
            fixedValues = parameterStore.getFixedValues();
            currentSlot = this;
        }

        @Override
        public void restoreState() {
            if (!equals(currentSlot)) {
                savedState.copyTo(parameterStore.getTrainedState());
                restoreFixedTensors(fixedValues);
                currentSlot = this;
            }
        }

        @Override
        public ModelState readState() {
            return savedState.readState(fixedValues);
        }

        @Override
        public float[] readParameter(String name) {
            float[] frozenValues = fixedValues.get(name);
            return frozenValues == null
                    ? kernels.readTensor(savedState.weights().getTensor(name))
                    : frozenValues;
        }

        @Override
        public void close() {
            if (!isClosed) {
                isClosed = true;
                freeStates.push(savedState);
            }
        }
    }
}
