package capacitylab.model;

import capacitylab.data.Condition;
import capacitylab.data.DataSubset;
import capacitylab.data.LabelledImages;
import capacitylab.engine.ModelState;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.RunRecord;
import capacitylab.run.StoredTensors;
import capacitylab.settings.RunSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Provides the batch-norm statistics of pre-trained layers at the noise level that a frozen run applies to those
/// layers.
public final class BackboneStatistics {
    /// Bounds the CPU time of one measurement, in units of [OperationGraph#estimateCost].
    private static final long MAX_COST = 1_000_000_000_000L;

    private static final int MIN_IMAGE_COUNT = 200;
    private static final int BATCH_SIZE = 50;

    private final ModelState backbone;
    private final int layerCount;
    private final Optional<TrainedModel> source;
    private final Function<RunRecord, Optional<DataSubset>> subsetFinder;
    private final Map<List<Object>, ModelState> cache = new HashMap<>();

    /// Creates a provider for the layers of `backbone`.
    ///
    /// @param layerCount the number of pre-trained layers
    /// @param source the run that trained them; empty for ImageNet's weights, which were trained without noise
    /// @param subsetFinder returns the images of `source`, if they still exist
    BackboneStatistics(
            ModelState backbone,
            int layerCount,
            Optional<TrainedModel> source,
            Function<RunRecord, Optional<DataSubset>> subsetFinder) {
        this.backbone = backbone;
        this.layerCount = layerCount;
        this.source = source;
        this.subsetFinder = subsetFinder;
    }

    /// Returns the statistics of the pre-trained layers of `graph` at `sigma`. The stored statistics are used if
    /// they are valid for that noise level. Otherwise they are measured on the pre-training images or, if those
    /// are unavailable, on the natural training images of `subset`, so that all conditions and seeds share them.
    synchronized Map<String, float[]> getStatistics(OperationGraph graph, double sigma, DataSubset subset) {
        OperationGraph backboneGraph = PretrainedWeights.truncateGraph(graph, layerCount);
        List<Operation.Noise> noise = listBackboneNoise(graph, sigma);
        ModelState statistics = matchesSourceNoise(graph, sigma)
                ? backbone
                : source.filter(_ -> noise.isEmpty())
                        .flatMap(TrainedModel::selectNoiseFreeState)
                        .orElseGet(() -> cache.computeIfAbsent(
                                List.of(backboneGraph, noise, subset.getIdentity()),
                                _ -> new ModelState(measureStatistics(graph, sigma, subset))));
        return StoredTensors.listStatisticNames(backboneGraph).stream()
                .collect(Collectors.toMap(name -> name, statistics::getTensor));
    }

    /// Returns whether the pre-trained layers of `graph` have, at `sigma`, the noise that they had in pre-training.
    boolean matchesSourceNoise(OperationGraph graph, double sigma) {
        return listBackboneNoise(graph, sigma)
                .equals(source.map(TrainedModel::record)
                        .map(record -> listBackboneNoise(record.buildGraph(), record.getCurrentSigma()))
                        .orElse(List.of()));
    }

    private List<Operation.Noise> listBackboneNoise(OperationGraph graph, double sigma) {
        return BatchNormCalibration.listNoiseBeforeNorms(PretrainedWeights.truncateGraph(graph, layerCount), sigma);
    }

    private Map<String, float[]> measureStatistics(OperationGraph graph, double sigma, DataSubset subset) {
        var randomKeys = new RunRandomKeys(1);
        LabelledImages images = source.map(TrainedModel::record)
                .filter(record -> record.buildGraph().getInputShape().equals(graph.getInputShape()))
                .flatMap(record -> subsetFinder.apply(record).map(sourceSubset -> {
                    RunSettings settings = record.settings();
                    return sourceSubset.createTrainingSet(
                            settings.getCondition(),
                            settings.getShuffledFraction(),
                            new RunRandomKeys(settings.getSeed()));
                }))
                .orElseGet(() -> subset.createTrainingSet(Condition.NATURAL, 1, randomKeys));
        int imageCount =
                Math.clamp(MAX_COST / graph.estimateCost(), MIN_IMAGE_COUNT, BatchNormCalibration.FULL_IMAGE_COUNT);
        return BatchNormCalibration.measureStatistics(
                graph,
                backbone,
                BatchNormCalibration.createBatches(
                        images, imageCount, BATCH_SIZE, sigma, randomKeys.getEvaluationKey(0)),
                Runtime.getRuntime().availableProcessors());
    }
}
