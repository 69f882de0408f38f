package capacitylab.engine.plan;

import capacitylab.engine.ModelState;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.ParameterSpec;
import capacitylab.network.UpdateRule;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A graph's weights and statistics on a device.
final class ParameterStore {
    final FlatTensorBuffer weights;
    final FlatTensorBuffer gradients;
    final FlatTensorBuffer batchStatistics;
    final FlatTensorBuffer testStatistics;
    private final FlatTensorBuffer velocities;
    private final Optional<FlatTensorBuffer> secondMoments;
    private final UpdateRule updateRule;

    /// The number of leading floats in [#weights] that weight decay applies to.
    private final int decayedCount;

    /// Frozen weights, and statistics that never change.
    private final FlatTensorBuffer fixedTensors;

    /// Constant vectors for a layer without batch norm, and destinations for unused gradients.
    private final FlatTensorBuffer placeholders;

    /// The host copy of [#fixedTensors]. States share these arrays, so switching between runs does not copy them.
    private Map<String, float[]> fixedValues = Map.of();

    ParameterStore(OperationGraph graph, Kernels kernels) {
        var trainableLengths = new LinkedHashMap<String, Integer>();
        var statisticLengths = new LinkedHashMap<String, Integer>();
        var fixedLengths = new LinkedHashMap<String, Integer>();
        graph.getParameters().stream()
                .sorted(Comparator.comparing(ParameterSpec::isDecayed).reversed())
                .forEachOrdered(parameter -> (parameter.frozen() ? fixedLengths : trainableLengths)
                        .put(parameter.name(), (int) parameter.getElementCount()));
        for (OperationGraph.Node node : graph.nodes()) {
            if (node.operation() instanceof Operation.BatchNorm norm) {
                Stream.of(norm.getMeanName(), norm.getVarianceName())
                        .forEach(name -> (norm.fixed() ? fixedLengths : statisticLengths)
                                .put(name, node.shape().channels()));
            }
        }
        weights = new FlatTensorBuffer(kernels, trainableLengths);
        gradients = new FlatTensorBuffer(kernels, trainableLengths);
        velocities = new FlatTensorBuffer(kernels, trainableLengths);
        updateRule = graph.updateRule();
        secondMoments = switch (updateRule.optimizer()) {
            case SGD -> Optional.empty();
            case ADAM -> Optional.of(velocities.allocateLike());
        };
        decayedCount = graph.getParameters().stream()
                .filter(parameter -> parameter.isDecayed() && !parameter.frozen())
                .mapToInt(parameter -> FlatTensorBuffer.alignLength((int) parameter.getElementCount()))
                .sum();
        batchStatistics = new FlatTensorBuffer(kernels, statisticLengths);
        testStatistics = new FlatTensorBuffer(kernels, statisticLengths);
        fixedTensors = new FlatTensorBuffer(kernels, fixedLengths);

        int maxChannelCount = graph.nodes().stream()
                .mapToInt(node -> node.shape().channels())
                .max()
                .orElseThrow();
        var placeholderLengths = new LinkedHashMap<String, Integer>();
        Stream.of("zeros", "ones", "scale", "shift").forEach(name -> placeholderLengths.put(name, maxChannelCount));
        placeholders = new FlatTensorBuffer(kernels, placeholderLengths);
        float[] ones = new float[maxChannelCount];
        Arrays.fill(ones, 1);
        kernels.writeTensor(placeholders.getTensor("ones"), ones);
    }

    Tensor getParameter(ParameterSpec parameter) {
        return (parameter.frozen() ? fixedTensors : weights).getTensor(parameter.name());
    }

    /// Returns the operands of `norm`.
    ///
    /// @param useBatchStatistics whether to use the current batch's statistics; ignored if the norm's statistics
    ///     are fixed
    Kernels.Norm createNorm(Operation.BatchNorm norm, boolean useBatchStatistics) {
        FlatTensorBuffer statistics =
                norm.fixed() ? fixedTensors : useBatchStatistics ? batchStatistics : testStatistics;
        return new Kernels.Norm(
                statistics.getTensor(norm.getMeanName()),
                statistics.getTensor(norm.getVarianceName()),
                (float) norm.epsilon(),
                getParameter(norm.scale()),
                getParameter(norm.shift()));
    }

    /// Returns a norm that only adds `bias`.
    Kernels.Norm createBiasOnlyNorm(Optional<ParameterSpec> bias, int channelCount) {
        Tensor zeros = placeholders.getTensor("zeros").sliceChannels(0, channelCount);
        Tensor ones = placeholders.getTensor("ones").sliceChannels(0, channelCount);
        return new Kernels.Norm(
                zeros, ones, 0, ones, bias.map(this::getParameter).orElse(zeros));
    }

    Kernels.NormGradients getNormGradients(
            Optional<ParameterSpec> scale, Optional<ParameterSpec> shift, int channelCount) {
        return new Kernels.NormGradients(
                getGradientOrPlaceholder(scale, "scale", channelCount),
                getGradientOrPlaceholder(shift, "shift", channelCount));
    }

    Kernels.WeightUpdate createWeightUpdate() {
        return new Kernels.WeightUpdate(
                updateRule,
                decayedCount,
                weights.getFlatTensor(),
                gradients.getFlatTensor(),
                velocities.getFlatTensor(),
                secondMoments.map(FlatTensorBuffer::getFlatTensor));
    }

    TrainedState getTrainedState() {
        return new TrainedState(weights, velocities, secondMoments, testStatistics);
    }

    Map<String, float[]> getFixedValues() {
        return fixedValues;
    }

    /// Restores the frozen weights and fixed statistics from `tensors`.
    ///
    /// @return whether any of them changed
    boolean restoreFixedTensors(Map<String, float[]> tensors) {
        var savedState = new ModelState(tensors);
        Map<String, float[]> previousValues = fixedValues;
        fixedValues = fixedTensors.getNames().stream().collect(Collectors.toMap(name -> name, savedState::getTensor));
        boolean hasChanged = fixedTensors.getNames().stream()
                .anyMatch(name -> !Arrays.equals(previousValues.get(name), savedState.getTensor(name)));
        if (hasChanged) {
            fixedTensors.writeTensors(savedState::getTensor);
        }
        return hasChanged;
    }

    private Tensor getGradientOrPlaceholder(
            Optional<ParameterSpec> parameter, String placeholderName, int channelCount) {
        return parameter
                .filter(spec -> !spec.frozen())
                .map(spec -> gradients.getTensor(spec.name()))
                .orElse(placeholders.getTensor(placeholderName).sliceChannels(0, channelCount));
    }
}
