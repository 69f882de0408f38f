package capacitylab.engine.plan;

import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.OperationGraph.Node;
import capacitylab.network.ParameterSpec;
import capacitylab.network.SlidingWindow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/// Prepares the kernel operations of one pass through a graph, for one batch size.
final class ExecutionPlanner {
    enum PassType {
        TRAIN,
        CALIBRATE,
        EVALUATE,
        /// A forward pass with the stored statistics and all noise, whatever its phase.
        NOISY,
        /// A forward pass with the stored statistics and no noise.
        NOISELESS
    }

    private final OperationGraph graph;
    private final MemoryPlan memoryPlan;
    private final ParameterStore parameterStore;
    private final Kernels kernels;
    private final PassType passType;
    private final int batchSize;
    private final List<Runnable> commands = new ArrayList<>();

    /// The nodes whose gradient one branch has already written, so that later branches must accumulate.
    private final Set<Integer> writtenGradientIds = new HashSet<>();

    ExecutionPlanner(
            OperationGraph graph,
            MemoryPlan memoryPlan,
            ParameterStore parameterStore,
            Kernels kernels,
            PassType passType,
            int batchSize) {
        this.graph = graph;
        this.memoryPlan = memoryPlan;
        this.parameterStore = parameterStore;
        this.kernels = kernels;
        this.passType = passType;
        this.batchSize = batchSize;
    }

    /// Returns the forward pass from `firstNodeId`, followed by the statistics update, loss or backward pass that
    /// the pass type requires.
    Runnable planPass(int firstNodeId, MetricsAccumulator metrics) {
        selectOperations(firstNodeId, graph.getOutputNode().id()).forEach(this::addForward);
        if (passType == PassType.CALIBRATE) {
            commands.add(kernels.prepareRunningAverage(
                    parameterStore.testStatistics.getFlatTensor(), parameterStore.batchStatistics.getFlatTensor()));
        } else {
            String biasName = graph.getOutputNode().getParameters().getLast().name();
            int logitNodeId = graph.getOutputNode().id();
            commands.add(kernels.prepareLoss(new Kernels.Loss(
                    getValue(logitNodeId),
                    parameterStore.weights.getTensor(biasName),
                    metrics.lossSums,
                    metrics.correctFlags,
                    getGradient(logitNodeId),
                    parameterStore.gradients.getTensor(biasName))));
        }
        if (passType == PassType.TRAIN) {
            memoryPlan.operations.reversed().forEach(this::addBackward);
            commands.add(kernels.prepareWeightUpdate(parameterStore.createWeightUpdate()));
        }
        return kernels.prepareSequence(commands);
    }

    Runnable planForwardTo(int lastNodeId) {
        selectOperations(0, lastNodeId).forEach(this::addForward);
        return kernels.prepareSequence(commands);
    }

    /// Returns the backward pass from the gradient stored for `lastNodeId` to the image's gradient.
    Runnable planBackwardFrom(int lastNodeId) {
        selectOperations(0, lastNodeId).reversed().forEach(this::addBackward);
        return kernels.prepareSequence(commands);
    }

    private List<FusedOperation> selectOperations(int firstNodeId, int lastNodeId) {
        return memoryPlan.operations.stream()
                .filter(operation -> operation.getOutputNode().id() >= firstNodeId
                        && operation.getOutputNode().id() <= lastNodeId)
                .toList();
    }

    private void addForward(FusedOperation operation) {
        Node node = operation.getOutputNode();
        switch (operation.getFirstOperation()) {
            case Operation.Input input ->
                commands.add(kernels.prepareInput(
                        getValue(node.id()), passType == PassType.TRAIN ? input : input.withoutAugmentation()));
            case Operation.Weighted weighted ->
                commands.add(kernels.prepareConvolution(createConvolution(
                        weighted,
                        getValue(getInputId(operation)),
                        parameterStore.getParameter(weighted.weights()),
                        getValue(node.id()))));
            case Operation.BatchNorm _, Operation.Add _, Operation.ApplyActivation _, Operation.Noise _ -> {
                Kernels.FusedActivation fusedActivation = createFusedActivation(operation, getValue(node.id()));
                if (usesBatchStatistics(operation)) {
                    commands.add(kernels.prepareMoments(
                            fusedActivation.preActivations(),
                            fusedActivation.norm().mean(),
                            fusedActivation.norm().variance()));
                }
                commands.add(kernels.prepareActivation(fusedActivation));
            }
            case Operation.Pool _, Operation.Crop _ ->
                commands.add(kernels.preparePooling(createPooling(operation, this::getValue)));
            // The branches have already written their slices.
            case Operation.Concatenate _ -> {}
        }
    }

    private void addBackward(FusedOperation operation) {
        int nodeId = operation.getOutputNode().id();
        if (!memoryPlan.needsGradient(nodeId)) {
            return;
        }
        switch (operation.getFirstOperation()) {
            case Operation.Input _ -> {}
            case Operation.Weighted weighted -> {
                if (passType == PassType.TRAIN && !weighted.weights().frozen()) {
                    Tensor weights = parameterStore.gradients.getTensor(
                            weighted.weights().name());
                    commands.add(kernels.prepareWeightGradient(createConvolution(
                            weighted, getValue(getInputId(operation)), weights, getGradient(nodeId))));
                }
                if (memoryPlan.needsGradient(getInputId(operation))) {
                    commands.add(kernels.prepareInputGradient(
                            createConvolution(
                                    weighted,
                                    getGradient(getInputId(operation)),
                                    parameterStore.getParameter(weighted.weights()),
                                    getGradient(nodeId)),
                            registerGradientWrite(getInputId(operation))));
                }
            }
            case Operation.BatchNorm _, Operation.Add _, Operation.ApplyActivation _, Operation.Noise _ ->
                commands.add(kernels.prepareActivationGradient(
                        createFusedActivation(operation, getGradient(nodeId)), createActivationGradients(operation)));
            case Operation.Pool _, Operation.Crop _ ->
                commands.add(kernels.preparePoolingGradient(
                        createPooling(operation, this::getGradient), registerGradientWrite(getInputId(operation))));
            case Operation.Concatenate _ -> writtenGradientIds.addAll(operation.getInputIds());
        }
    }

    private static Kernels.Convolution createConvolution(
            Operation.Weighted weighted, Tensor input, Tensor weights, Tensor output) {
        return weighted instanceof Operation.Convolution convolution
                ? new Kernels.Convolution(convolution.window(), convolution.depthwise(), input, weights, output)
                : new Kernels.Convolution(SlidingWindow.ofUnpadded(1, 1), false, input.toFlat(), weights, output);
    }

    private Kernels.FusedActivation createFusedActivation(FusedOperation operation, Tensor output) {
        return new Kernels.FusedActivation(
                getValue(getInputId(operation)),
                operation
                        .findOperation(Operation.BatchNorm.class)
                        .map(norm -> parameterStore.createNorm(norm, usesBatchStatistics(operation)))
                        .orElseGet(
                                () -> parameterStore.createBiasOnlyNorm(findBias(operation), output.getChannelCount())),
                findShortcutId(operation).map(this::getValue),
                operation.findOperation(Operation.ApplyActivation.class),
                operation.findOperation(Operation.Noise.class).filter(this::isNoiseEnabled),
                operation.hasNoiseBeforeActivation(),
                output);
    }

    private Kernels.FusedActivationGradients createActivationGradients(FusedOperation operation) {
        Optional<Operation.BatchNorm> norm = operation.findOperation(Operation.BatchNorm.class);
        Optional<ParameterSpec> shift = norm.map(Operation.BatchNorm::shift).or(() -> findBias(operation));
        Kernels.NormGradients normGradients = parameterStore.getNormGradients(
                norm.map(Operation.BatchNorm::scale),
                shift,
                operation.getOutputNode().shape().channels());
        // The addition is the last reader of a shortcut, so it is the first to write the shortcut's gradient.
        findShortcutId(operation).ifPresent(writtenGradientIds::add);
        return new Kernels.FusedActivationGradients(
                getValue(operation.getOutputNode().id()),
                Optional.of(normGradients).filter(_ -> passType == PassType.TRAIN && shift.isPresent()),
                usesBatchStatistics(operation),
                getGradient(getInputId(operation)),
                registerGradientWrite(getInputId(operation)),
                findShortcutId(operation).map(this::getGradient));
    }

    /// Returns the bias of the preceding convolution or dense layer, which `operation` adds.
    private Optional<ParameterSpec> findBias(FusedOperation operation) {
        return graph.nodes().get(getInputId(operation)).operation() instanceof Operation.Weighted weighted
                ? weighted.bias()
                : Optional.empty();
    }

    private boolean usesBatchStatistics(FusedOperation operation) {
        return (passType == PassType.TRAIN || passType == PassType.CALIBRATE)
                && operation
                        .findOperation(Operation.BatchNorm.class)
                        .filter(norm -> !norm.fixed())
                        .isPresent();
    }

    private boolean isNoiseEnabled(Operation.Noise noise) {
        return switch (passType) {
            case NOISY -> true;
            case TRAIN -> noise.phase().appliesInTraining();
            case CALIBRATE, EVALUATE -> noise.phase().appliesInTest();
            case NOISELESS -> false;
        };
    }

    /// Returns the operands of a pooling or a crop. A crop is average pooling with a one-pixel window.
    private Kernels.Pooling createPooling(FusedOperation operation, IntFunction<Tensor> tensorLookup) {
        SlidingWindow window = operation.getFirstOperation() instanceof Operation.Pool pool
                ? pool.window()
                : ((Operation.Crop) operation.getFirstOperation()).window();
        int nodeId = operation.getOutputNode().id();
        return new Kernels.Pooling(
                window,
                tensorLookup.apply(getInputId(operation)),
                memoryPlan.getArgmaxIndices(nodeId),
                tensorLookup.apply(nodeId));
    }

    /// Records a write to the gradient of `nodeId`, and returns whether it must accumulate onto an earlier write.
    private boolean registerGradientWrite(int nodeId) {
        return !writtenGradientIds.add(nodeId);
    }

    private static int getInputId(FusedOperation operation) {
        return operation.getInputIds().getFirst();
    }

    private static Optional<Integer> findShortcutId(FusedOperation operation) {
        return operation.getInputIds().stream().skip(1).findFirst();
    }

    private Tensor getValue(int nodeId) {
        return memoryPlan.getValue(nodeId).withImageCount(batchSize);
    }

    private Tensor getGradient(int nodeId) {
        return memoryPlan.getGradient(nodeId).withImageCount(batchSize);
    }
}
