package capacitylab.analysis.rsa;

import capacitylab.data.LabelledImages;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.model.BatchNormCalibration;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.GramMatrixAccumulator;
import capacitylab.rsa.LayerRdm;
import capacitylab.rsa.StimulusSet;
import capacitylab.task.TaskMonitor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// An RDM for each layer of a network, or the reason why a layer has none.
public record LayerRdms(List<LayerRdm> layers) {
    public static final int MAX_DRAW_COUNT = 1000;

    private static final int BATCH_SIZE = 16;

    /// The units of one layer from `fromUnit`, inclusive, to `toUnit`, exclusive.
    private record UnitRange(int layerIndex, int fromUnit, int toUnit) {}

    /// Runs `model` on `stimuli` and returns the RDM of each layer in `layerIndices`. An untrained network has no
    /// batch-norm statistics, so they are calibrated on the stimuli. A network whose activations do not fit in
    /// memory is processed in several passes over the stimuli.
    ///
    /// @param drawCount the number of draws of test-time noise over which responses are averaged; 0 disables all
    ///     noise
    /// @param monitor receives the completed fraction, from 0 to 1
    public static LayerRdms computeLayerRdms(
            RsaModel model,
            List<Integer> layerIndices,
            StimulusSet stimuli,
            DistanceMetric metric,
            int drawCount,
            TaskMonitor monitor) {
        return computeLayerRdms(
                model, layerIndices, stimuli, metric, drawCount, monitor, GramMatrixAccumulator.MAX_BUFFERED_FLOATS);
    }

    static LayerRdms computeLayerRdms(
            RsaModel model,
            List<Integer> layerIndices,
            StimulusSet stimuli,
            DistanceMetric metric,
            int drawCount,
            TaskMonitor monitor,
            long maxBufferedFloats) {
        Ranges.requireRange("draws", drawCount, 0, MAX_DRAW_COUNT);
        OperationGraph graph = drawCount == 0 ? BatchNormCalibration.disableTestNoise(model.graph()) : model.graph();
        int noisyRoundCount = model.sigma() > 0 || hasFixedTestNoise(graph) ? drawCount : 0;
        float sigma = noisyRoundCount > 0 ? (float) model.sigma() : 0;
        LabelledImages images = stimuli.loadImages(graph.getInputShape().width());
        RandomKey noiseKey = new RunRandomKeys(model.seed()).getInspectionKey();
        List<List<UnitRange>> passes =
                planPasses(graph, layerIndices, (int) Math.max(1, maxBufferedFloats / stimuli.getStimulusCount()));
        var accumulators = new HashMap<Integer, GramMatrixAccumulator>();
        var layerRdms = new ArrayList<LayerRdm>();
        try (var engine = PlannedEngine.createForInspection(
                graph, BATCH_SIZE, new CpuKernels(Runtime.getRuntime().availableProcessors()))) {
            engine.restoreState(selectState(model, drawCount));
            if (model.weights().isEmpty()) {
                int[] shuffledIndices = noiseKey.deriveChild(0)
                        .createGenerator()
                        .shuffleCopy(IntStream.range(0, images.getImageCount()).toArray());
                engine.calibrateBatchNorm(
                        Batch.createBatches(images, shuffledIndices, BATCH_SIZE, sigma, noiseKey.deriveChild(1))
                                .stream()
                                .filter(batch -> batch.getImageCount() > 1)
                                .toList());
            }
            int[] order = IntStream.range(0, images.getImageCount()).toArray();
            for (int pass = 0; pass < passes.size(); pass++) {
                var responses = new LinkedHashMap<UnitRange, float[][]>();
                passes.get(pass)
                        .forEach(unitRange -> responses.put(
                                unitRange, new float[order.length][unitRange.toUnit - unitRange.fromUnit]));
                int roundCount = Math.max(1, noisyRoundCount);
                for (int round = 0; round < roundCount; round++) {
                    for (Batch batch :
                            Batch.createBatches(images, order, BATCH_SIZE, sigma, noiseKey.deriveChild(2 + round))) {
                        monitor.reportProgress(
                                (pass + (round + (double) batch.indices().getFirst() / order.length) / roundCount)
                                        / passes.size());
                        monitor.token().throwIfCancelled();
                        if (noisyRoundCount > 0) {
                            engine.evaluateBatch(batch);
                        } else {
                            engine.runForwardPass(batch, false);
                        }
                        responses.forEach((unitRange, patterns) -> accumulateActivations(
                                engine.readActivations(unitRange.layerIndex),
                                batch,
                                unitRange,
                                1f / roundCount,
                                patterns));
                    }
                }
                responses.forEach((unitRange, patterns) -> {
                    GramMatrixAccumulator accumulator = accumulators.computeIfAbsent(
                            unitRange.layerIndex, _ -> new GramMatrixAccumulator(order.length));
                    accumulator.addPatterns(patterns);
                    if (unitRange.toUnit == countUnits(graph, unitRange.layerIndex)) {
                        accumulators.remove(unitRange.layerIndex);
                        layerRdms.add(createLayerRdm(
                                model.network().getLayerName(unitRange.layerIndex), accumulator, metric, stimuli));
                    }
                });
            }
        }
        return new LayerRdms(layerRdms);
    }

    /// Returns whether `graph` has noise at test time whose amount does not depend on σ, such as input noise.
    private static boolean hasFixedTestNoise(OperationGraph graph) {
        return graph.nodes().stream()
                .anyMatch(node -> node.operation() instanceof Operation.Noise noise
                        && noise.phase().appliesInTest()
                        && noise.amount().orElse(0.0) > 0);
    }

    private static ModelState selectState(RsaModel model, int drawCount) {
        if (model.weights().isEmpty()) {
            return ModelState.createInitial(model.graph(), new RunRandomKeys(model.seed()));
        }
        return (drawCount == 0 ? model.selectNoiseFreeState() : model.weights())
                .orElseThrow(() -> new UserFacingException(model.name()
                        + " has no noise-free batch-norm statistics. Average over noise with --draws 100"));
    }

    private static LayerRdm createLayerRdm(
            String layerName, GramMatrixAccumulator accumulator, DistanceMetric metric, StimulusSet stimuli) {
        try {
            return new LayerRdm(layerName, Optional.of(accumulator.computeRdm(layerName, metric, stimuli.names())), "");
        } catch (UserFacingException e) {
            return new LayerRdm(layerName, Optional.empty(), UserFacingException.describeError(e));
        }
    }

    private static void accumulateActivations(
            float[] activations, Batch batch, UnitRange unitRange, float weight, float[][] patterns) {
        int unitCount = activations.length / batch.getImageCount();
        IntStream.range(0, batch.getImageCount()).parallel().forEach(batchIndex -> {
            float[] pattern = patterns[batch.indices().get(batchIndex)];
            for (int i = 0; i < pattern.length; i++) {
                pattern[i] += weight * activations[batchIndex * unitCount + unitRange.fromUnit + i];
            }
        });
    }

    private static List<List<UnitRange>> planPasses(
            OperationGraph graph, List<Integer> layerIndices, int unitsPerPass) {
        var passes = new ArrayList<List<UnitRange>>();
        int remainingCapacity = 0;
        for (int layerIndex : layerIndices) {
            for (int firstUnit = 0; firstUnit < countUnits(graph, layerIndex); ) {
                if (remainingCapacity == 0) {
                    passes.add(new ArrayList<>());
                    remainingCapacity = unitsPerPass;
                }
                int unitCount = Math.min(remainingCapacity, countUnits(graph, layerIndex) - firstUnit);
                passes.getLast().add(new UnitRange(layerIndex, firstUnit, firstUnit + unitCount));
                firstUnit += unitCount;
                remainingCapacity -= unitCount;
            }
        }
        return passes;
    }

    private static int countUnits(OperationGraph graph, int layerIndex) {
        return graph.getLayerNodes(layerIndex).getLast().shape().getElementCount();
    }
}
