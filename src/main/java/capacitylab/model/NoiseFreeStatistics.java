package capacitylab.model;

import capacitylab.data.DataSubset;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.RunRecord;
import capacitylab.run.StoredTensors;
import capacitylab.run.TrainingSchedule;
import capacitylab.settings.RunSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// The second set of batch-norm statistics of a noisy network, which applies when its noise is disabled. A
/// [ModelState] stores both sets, for example as `layer2.mean.noise_free` and `layer2.mean`.
public final class NoiseFreeStatistics {

    private NoiseFreeStatistics() {}

    /// Returns the state to evaluate `graph` with when its noise is off.
    ///
    /// @param sigma the run's σ, at which the ordinary statistics of `state` were measured
    /// @return empty if the noise affects the statistics and `state` has no noise-free ones
    public static Optional<ModelState> selectState(OperationGraph graph, ModelState state, double sigma) {
        if (BatchNormCalibration.listNoiseBeforeNorms(graph, sigma).isEmpty()) {
            return Optional.of(state);
        }
        List<String> names = StoredTensors.listStatisticNames(graph);
        if (!names.stream().map(StoredTensors::getNoiseFreeName).allMatch(state.tensors()::containsKey)) {
            return Optional.empty();
        }
        return Optional.of(BatchNormCalibration.replaceTensors(
                state,
                names.stream()
                        .collect(Collectors.toMap(
                                name -> name, name -> state.getTensor(StoredTensors.getNoiseFreeName(name))))));
    }

    /// Returns the final `state` of a run with its noise-free statistics added, if its noise affects them.
    ///
    /// @param engine the run's engine, whose state is overwritten
    /// @param weights the pre-trained weights that the run started from
    public static ModelState addToFinalState(
            TrainingEngine engine,
            ModelState state,
            RunRecord record,
            DataSubset subset,
            Optional<PretrainedWeights> weights) {
        OperationGraph graph = record.buildGraph();
        if (BatchNormCalibration.listNoiseBeforeNorms(graph, record.getCurrentSigma())
                .isEmpty()) {
            return state;
        }
        List<Batch> batches = createBatches(record, subset);
        OperationGraph noiseFreeGraph = BatchNormCalibration.disableTestNoise(graph);
        ModelState initialState = weights.map(
                        pretrained -> pretrained.adaptStatistics(state, record.settings(), noiseFreeGraph, 0, subset))
                .orElse(state);
        if (BatchNormCalibration.listNoiseBeforeNorms(graph, 0).isEmpty()) {
            return addStatistics(state, BatchNormCalibration.measureStatistics(engine, graph, initialState, batches));
        }
        // A per-layer σ override is part of the graph, so the run's engine cannot disable it.
        try (TrainingEngine cpuEngine = BatchNormCalibration.createCpuEngine(
                noiseFreeGraph, batches, Runtime.getRuntime().availableProcessors())) {
            return addStatistics(
                    state, BatchNormCalibration.measureStatistics(cpuEngine, noiseFreeGraph, initialState, batches));
        }
    }

    /// Returns a finished run's stored `state` with noise-free statistics measured on its training images.
    static ModelState addToStoredState(ModelState state, RunRecord record, DataSubset subset) {
        return addStatistics(
                state,
                BatchNormCalibration.measureStatistics(
                        BatchNormCalibration.disableTestNoise(record.buildGraph()),
                        state,
                        createBatches(record, subset),
                        Runtime.getRuntime().availableProcessors()));
    }

    /// Returns the batches that the run's final test was calibrated on, at σ = 0.
    private static List<Batch> createBatches(RunRecord record, DataSubset subset) {
        RunSettings settings = record.settings();
        var randomKeys = new RunRandomKeys(settings.getSeed());
        return BatchNormCalibration.createBatches(
                subset.createTrainingSet(settings.getCondition(), settings.getShuffledFraction(), randomKeys),
                BatchNormCalibration.FULL_IMAGE_COUNT,
                settings.getBatchSize(),
                0,
                randomKeys.getEvaluationKey(new TrainingSchedule(settings, record.buildGraph()).getStepCount()));
    }

    private static ModelState addStatistics(ModelState state, Map<String, float[]> statistics) {
        return BatchNormCalibration.replaceTensors(
                state,
                statistics.entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> StoredTensors.getNoiseFreeName(entry.getKey()), Map.Entry::getValue)));
    }
}
