package capacitylab.engine.dl4j;

import static capacitylab.engine.dl4j.Dl4jGraphTranslator.getVertexName;

import capacitylab.engine.Batch;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.UpdateStep;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.OperationGraph.Node;
import capacitylab.network.Optimizer;
import capacitylab.network.ParameterSpec;
import capacitylab.random.GaussianGenerator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.deeplearning4j.nn.api.Model;
import org.deeplearning4j.nn.graph.ComputationGraph;
import org.deeplearning4j.optimize.api.BaseTrainingListener;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/// The reference engine. Deeplearning4j computes the activations and gradients. It lacks classical momentum, and its
/// Adam applies ε before the bias correction, so the updates are written in ND4J.
public final class Dl4jEngine implements TrainingEngine {
    /// A view of one model tensor, with the permutation that converts it to this project's axis order.
    record TensorBinding(INDArray array, AxisPermutation permutation) {
        float[] readValues() {
            return permutation.toFloatArray(array);
        }

        void writeValues(float[] values) {
            array.assign(permutation.toDl4j(values, array.dataType()).reshape('c', array.shape()));
        }
    }

    /// A parameter that the optimiser updates.
    ///
    /// @param key the parameter's name in the Deeplearning4j model
    /// @param optimizerState the tensors of [ModelState#listOptimizerTensorNames]
    record TrainableParameter(String key, boolean isDecayed, TensorBinding weights, List<INDArray> optimizerState) {}

    private final OperationGraph graph;
    private final DataType dataType;
    private final ComputationGraph model;
    private final Map<String, TensorBinding> bindings = new HashMap<>();
    private final Map<String, TrainableParameter> trainableParameters = new LinkedHashMap<>();
    private final Map<Integer, INDArray> layerOutputs = new HashMap<>();
    private final GaussianGenerator generator = new GaussianGenerator();
    private BatchMetrics metrics = BatchMetrics.NONE;
    private BitSet correctImages = new BitSet();
    private BitSet lastCorrectImages = new BitSet();

    public Dl4jEngine(OperationGraph graph) {
        this(graph, DataType.FLOAT);
    }

    Dl4jEngine(OperationGraph graph, DataType dataType) {
        this(graph, dataType, true);
    }

    Dl4jEngine(OperationGraph graph, DataType dataType, boolean includesNoise) {
        this.graph = graph;
        this.dataType = dataType;
        model = new ComputationGraph(Dl4jGraphTranslator.translateGraph(graph, dataType, includesNoise));
        model.init();
        model.setListeners(new BaseTrainingListener() {
            @Override
            public void onForwardPass(Model source, Map<String, INDArray> activations) {
                cacheLayerOutputs(activations);
            }
        });
        graph.nodes().forEach(this::bindNode);
    }

    /// Returns the name of ND4J's backend, which loads the native library.
    public static String describeDevice() {
        return "ND4J's " + Nd4j.getBackend().getClass().getSimpleName();
    }

    @Override
    public void trainBatch(Batch batch, UpdateStep step) {
        INDArray labels = Nd4j.zeros(
                dataType, batch.getImageCount(), graph.getOutputNode().shape().channels());
        IntStream.range(0, batch.getImageCount())
                .forEach(batchIndex -> labels.putScalar(batchIndex, batch.getLabel(batchIndex), 1));
        model.setInputs(createInputs(batch, true));
        model.setLabels(labels);
        model.computeGradientAndScore();
        accumulateMetrics(batch);
        trainableParameters.values().forEach(parameter -> updateParameter(parameter, step));
    }

    @Override
    public void calibrateBatchNorm(List<Batch> batches) {
        var statisticSums = new HashMap<String, INDArray>();
        for (Batch batch : batches) {
            Map<String, INDArray> activations = runForwardPass(batch, true);
            for (Node node : graph.nodes()) {
                if (node.operation() instanceof Operation.BatchNorm norm && !norm.fixed()) {
                    INDArray preActivations = Objects.requireNonNull(activations.get(
                            getVertexName(graph.getInputNode(node).id())));
                    int[] axes = preActivations.rank() == 2 ? new int[] {0} : new int[] {0, 2, 3};
                    statisticSums.merge(norm.getMeanName(), preActivations.mean(axes), INDArray::addi);
                    statisticSums.merge(norm.getVarianceName(), preActivations.var(false, axes), INDArray::addi);
                }
            }
        }
        statisticSums.forEach((name, sum) -> Objects.requireNonNull(bindings.get(name))
                .writeValues(sum.div(batches.size()).toFloatVector()));
    }

    @Override
    public void evaluateBatch(Batch batch) {
        runForwardPass(batch, false);
        accumulateMetrics(batch);
    }

    @Override
    public BatchMetrics readAndResetMetrics() {
        BatchMetrics result = metrics;
        metrics = BatchMetrics.NONE;
        lastCorrectImages = correctImages;
        correctImages = new BitSet();
        return result;
    }

    @Override
    public BitSet getLastCorrectImages() {
        return lastCorrectImages;
    }

    @Override
    public float[] readActivations(int layerIndex) {
        INDArray array = getLayerOutput(layerIndex);
        return AxisPermutation.ofImages(
                        (int) array.size(0),
                        graph.getLayerNodes(layerIndex).getLast().shape())
                .toFloatArray(array);
    }

    @Override
    public Map<String, float[]> readGradients() {
        var gradients = new HashMap<String, float[]>();
        trainableParameters.forEach((name, parameter) ->
                gradients.put(name, parameter.weights.permutation.toFloatArray(getMeanGradient(parameter))));
        return gradients;
    }

    @Override
    public ModelState readState() {
        var tensors = new HashMap<String, float[]>();
        bindings.forEach((name, binding) -> tensors.put(name, binding.readValues()));
        return new ModelState(tensors);
    }

    @Override
    public void restoreState(ModelState savedState) {
        bindings.forEach((name, binding) -> binding.writeValues(savedState.getTensor(name)));
    }

    @Override
    public void close() {
        model.close();
    }

    /// Copies `savedState` into the model, and returns the model.
    ///
    /// @param savedState may lack the velocities; tensors that are not in the graph are ignored
    ComputationGraph loadModel(ModelState savedState) {
        bindings.forEach((name, binding) -> {
            if (savedState.tensors().containsKey(name)) {
                binding.writeValues(savedState.getTensor(name));
            }
        });
        return model;
    }

    Map<String, TrainableParameter> getTrainableParameters() {
        return trainableParameters;
    }

    /// Returns the gradient averaged over the batch. Deeplearning4j sums over the batch and leaves the division to
    /// its updaters.
    INDArray getMeanGradient(TrainableParameter parameter) {
        INDArray gradientSum = model.gradient().getGradientFor(parameter.key);
        return gradientSum.div(getLayerOutput(-1).size(0)).reshape('c', parameter.weights.array.shape());
    }

    private void updateParameter(TrainableParameter parameter, UpdateStep step) {
        INDArray weights = parameter.weights.array;
        INDArray gradient = getMeanGradient(parameter);
        if (parameter.isDecayed && graph.updateRule().weightDecay() > 0) {
            gradient.addi(weights.mul(graph.updateRule().weightDecay()));
        }
        INDArray velocity = parameter.optimizerState.getFirst();
        switch (graph.updateRule().optimizer()) {
            case SGD -> weights.addi(velocity.muli(step.momentum()).subi(gradient.mul(step.learningRate())));
            case ADAM -> {
                INDArray mean = updateMoment(velocity, gradient, Optimizer.ADAM_FIRST_DECAY, step);
                INDArray meanSquare = updateMoment(
                        parameter.optimizerState.getLast(), gradient.mul(gradient), Optimizer.ADAM_SECOND_DECAY, step);
                weights.subi(mean.muli(step.learningRate())
                        .divi(Transforms.sqrt(meanSquare, false).addi(Optimizer.ADAM_EPSILON)));
            }
        }
    }

    /// Adds `value` to the exponential average `moment`, and returns a bias-corrected copy.
    private static INDArray updateMoment(INDArray moment, INDArray value, double decay, UpdateStep step) {
        return moment.muli(decay).addi(value.mul(1 - decay)).div(1 - Math.pow(decay, step.stepIndex() + 1.0));
    }

    private void bindNode(Node node) {
        AxisPermutation vector = AxisPermutation.ofVector(node.shape().channels());
        switch (node.operation()) {
            case Operation.Convolution convolution -> {
                // Deeplearning4j's depthwise filters have the same layout as this project's.
                bindParameter(
                        node,
                        "W",
                        convolution.weights(),
                        convolution.depthwise()
                                ? AxisPermutation.ofVector(
                                        (int) convolution.weights().getElementCount())
                                : AxisPermutation.ofFilters(convolution.weights()));
                convolution.bias().ifPresent(parameter -> bindParameter(node, "b", parameter, vector));
            }
            case Operation.FullyConnected(var weights, var bias) -> {
                bindParameter(
                        node,
                        "W",
                        weights,
                        AxisPermutation.ofDense(
                                graph.getInputNode(node).shape(), node.shape().channels()));
                bias.ifPresent(parameter -> bindParameter(node, "b", parameter, vector));
            }
            case Operation.BatchNorm norm -> {
                bindParameter(node, "gamma", norm.scale(), vector);
                bindParameter(node, "beta", norm.shift(), vector);
                bindings.put(
                        norm.getMeanName(),
                        new TensorBinding(model.getParam(getVertexName(node.id()) + "_mean"), vector));
                bindings.put(
                        norm.getVarianceName(),
                        new TensorBinding(model.getParam(getVertexName(node.id()) + "_var"), vector));
            }
            default -> {}
        }
    }

    private void bindParameter(Node node, String suffix, ParameterSpec parameter, AxisPermutation permutation) {
        String key = getVertexName(node.id()) + "_" + suffix;
        var weights = new TensorBinding(model.getParam(key), permutation);
        bindings.put(parameter.name(), weights);
        if (!parameter.frozen()) {
            var optimizerState = new ArrayList<INDArray>();
            for (String name : ModelState.listOptimizerTensorNames(graph, parameter)) {
                optimizerState.add(Nd4j.zeros(dataType, weights.array.shape()));
                bindings.put(name, new TensorBinding(optimizerState.getLast(), permutation));
            }
            trainableParameters.put(
                    parameter.name(), new TrainableParameter(key, parameter.isDecayed(), weights, optimizerState));
        }
    }

    private Map<String, INDArray> runForwardPass(Batch batch, boolean useBatchStatistics) {
        Map<String, INDArray> activations = model.feedForward(createInputs(batch, false), useBatchStatistics);
        cacheLayerOutputs(activations);
        return activations;
    }

    private void cacheLayerOutputs(Map<String, INDArray> activations) {
        for (int layerIndex = -1; layerIndex <= graph.getOutputNode().layerIndex(); layerIndex++) {
            String lastNodeName =
                    getVertexName(graph.getLayerNodes(layerIndex).getLast().id());
            layerOutputs.put(
                    layerIndex,
                    Objects.requireNonNull(activations.get(lastNodeName)).detach());
        }
    }

    private INDArray getLayerOutput(int layerIndex) {
        return Objects.requireNonNull(layerOutputs.get(layerIndex));
    }

    private INDArray[] createInputs(Batch batch, boolean isTraining) {
        return Dl4jGraphTranslator.findInputNodes(graph).stream()
                .map(node -> createInput(node, batch, isTraining))
                .toArray(INDArray[]::new);
    }

    private INDArray createInput(Node node, Batch batch, boolean isTraining) {
        int elementCount = node.shape().getElementCount();
        float[] values = node.operation() instanceof Operation.Noise noise
                ? generateNoise(noise, node.shape(), batch, isTraining)
                : batch.readAllImages(graph, isTraining);
        INDArray array =
                AxisPermutation.ofImages(batch.getImageCount(), node.shape()).toDl4j(values, dataType);
        return Dl4jGraphTranslator.isFlat(graph, node)
                ? array.reshape('c', batch.getImageCount(), elementCount)
                : array;
    }

    private float[] generateNoise(Operation.Noise noise, FeatureMapShape shape, Batch batch, boolean isTraining) {
        int sampleCount = batch.getImageCount() * shape.getElementCount();
        boolean isEnabled =
                isTraining ? noise.phase().appliesInTraining() : noise.phase().appliesInTest();
        float amount = isEnabled ? noise.resolveAmount(batch.sigma()) : 0;
        float[] samples = noise.kind() == Operation.Noise.Kind.DROPOUT
                ? generator.generateDropoutMask(batch.noiseKey(), noise.stream(), 0, sampleCount, amount)
                : generator.generateSamples(batch.noiseKey(), noise.stream(), 0, sampleCount);
        float[] values = new float[sampleCount];
        for (int i = 0; i < sampleCount; i++) {
            values[i] = switch (noise.kind()) {
                case ADDITIVE, POISSON -> amount * samples[i];
                case CORRELATED ->
                    amount * samples[i / shape.getElementCount() * shape.channels() + i % shape.channels()];
                case MULTIPLICATIVE -> 1 + amount * samples[i];
                case DROPOUT -> samples[i] / (1 - amount);
            };
        }
        return values;
    }

    private void accumulateMetrics(Batch batch) {
        INDArray logits = getLayerOutput(graph.getOutputNode().layerIndex()).castTo(DataType.DOUBLE);
        INDArray centred = logits.sub(logits.max(true, 1));
        INDArray logSumExp = Transforms.log(Transforms.exp(centred).sum(1));
        INDArray predictions = logits.argMax(1);
        for (int batchIndex = 0; batchIndex < batch.getImageCount(); batchIndex++) {
            int label = batch.getLabel(batchIndex);
            double loss = logSumExp.getDouble(batchIndex) - centred.getDouble(batchIndex, label);
            boolean isCorrect = predictions.getInt(batchIndex) == label;
            correctImages.set(metrics.images(), isCorrect);
            metrics = metrics.plus(new BatchMetrics(1, isCorrect ? 1 : 0, loss));
        }
    }
}
