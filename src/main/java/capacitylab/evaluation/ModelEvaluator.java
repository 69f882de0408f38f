package capacitylab.evaluation;

import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.ImageSource;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.Precision;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.error.UserFacingException;
import capacitylab.model.BatchNormCalibration;
import capacitylab.model.TrainedModel;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.RunRecord;
import capacitylab.run.StoredTensors;
import capacitylab.run.TrainingSchedule;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.settings.WeightInitialisation;
import capacitylab.task.TaskMonitor;
import capacitylab.training.Evaluator;
import java.util.AbstractList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Computes a finished model's answer to every image, at its own noise or at other noise. It uses the batch size and
/// the random keys of the run's final test, so it reproduces the accuracy that the run recorded.
public final class ModelEvaluator {
    private final TrainedModel model;
    private final RunSettings settings;
    private final OperationGraph graph;
    private final Supplier<Optional<DataSubset>> subsetFinder;
    private final RunRandomKeys randomKeys;
    private final RandomKey finalTestKey;
    private final int batchSize;

    /// Creates an evaluator of `model` under `overrides`.
    ///
    /// @param subsetFinder returns the images that `model` was trained on; called only if `overrides` need new
    ///     batch-norm statistics
    public ModelEvaluator(TrainedModel model, NoiseOverrides overrides, Supplier<Optional<DataSubset>> subsetFinder) {
        this.model = model;
        this.subsetFinder = subsetFinder;
        RunRecord record = model.record();
        settings = overrides.applyTo(record);
        // An engine neither calibrates frozen layers nor keeps their activations.
        graph = (settings.getInitialisation() == WeightInitialisation.FROZEN
                        ? settings.with(Settings.START, WeightInitialisation.FINE_TUNE)
                        : settings)
                .buildGraph(record.data().classes());
        var schedule = new TrainingSchedule(record.settings(), record.buildGraph());
        randomKeys = new RunRandomKeys(settings.getSeed());
        finalTestKey = randomKeys.getEvaluationKey(schedule.getStepCount());
        batchSize = computeBatchSize(record);
    }

    /// Returns the size of the batches that the run of `record` is tested in. An image's noise depends on it.
    static int computeBatchSize(RunRecord record) {
        return (int) Math.min(
                record.settings().getBatchSize(), record.computeStepCounts().epochImageCount());
    }

    /// Returns the logits for `images`, and writes `archive` if it is present.
    ///
    /// @throws UserFacingException if new batch-norm statistics are needed and the training images were not found
    /// @throws java.util.concurrent.CancellationException if the token of `monitor` is cancelled; no file is
    ///     written
    public Predictions evaluateImages(
            EvaluationImages images, EngineBackend backend, Optional<ActivationArchive> archive, TaskMonitor monitor) {
        Optional<ModelState> storedState = selectStoredState();
        List<Batch> calibrationBatches = storedState.isPresent() ? List.of() : createCalibrationBatches();
        List<Batch> batches = Batch.createBatches(
                images.images(),
                IntStream.range(0, images.entries().size()).toArray(),
                batchSize,
                settings.getSigma(),
                images.images().getImages() instanceof ImageSource.Perturbed
                        ? randomKeys.getPerturbationKey()
                        : Evaluator.deriveTestNoiseKey(finalTestKey));
        double calibrationFraction = (double) calibrationBatches.size() / (calibrationBatches.size() + batches.size());
        Optional<ActivationWriter> writer = archive.map(target -> new ActivationWriter(target, graph, images));
        try (TrainingEngine engine = createEngine(backend)) {
            engine.restoreState(storedState.orElse(model.state()).withMissingTensorsZeroed(graph));
            if (storedState.isEmpty()) {
                engine.calibrateBatchNorm(monitorBatches(
                        calibrationBatches, monitor.createSubtask(fraction -> fraction * calibrationFraction)));
            }
            Predictions predictions = Predictions.compute(
                    engine,
                    graph,
                    monitorBatches(
                            batches,
                            monitor.createSubtask(
                                    fraction -> calibrationFraction + fraction * (1 - calibrationFraction))),
                    () -> writer.ifPresent(target -> target.appendActivations(engine)));
            monitor.reportProgress(1);
            writer.ifPresent(target -> target.writeArchive(predictions, monitor.token()));
            return predictions;
        } finally {
            writer.ifPresent(ActivationWriter::close);
        }
    }

    /// Returns the stored state whose batch-norm statistics were measured under this evaluation's noise, if there is
    /// one.
    private Optional<ModelState> selectStoredState() {
        if (StoredTensors.listStatisticNames(graph).isEmpty()) {
            return Optional.of(model.state());
        }
        OperationGraph trainedGraph = model.record().buildGraph();
        if (!graph.getInputOperation().equals(trainedGraph.getInputOperation())) {
            return Optional.empty();
        }
        List<Operation.Noise> noise = BatchNormCalibration.listNoiseBeforeNorms(graph, settings.getSigma());
        if (noise.equals(BatchNormCalibration.listNoiseBeforeNorms(
                trainedGraph, model.record().getCurrentSigma()))) {
            return Optional.of(model.state());
        }
        return noise.isEmpty() ? model.selectNoiseFreeState() : Optional.empty();
    }

    private List<Batch> createCalibrationBatches() {
        DataSubset subset = subsetFinder
                .get()
                .orElseThrow(() -> new UserFacingException(
                        "At other noise settings, the batch-norm statistics must be measured again on the training images (%s), which were not found. Import them, or pass their path to --training-data"
                                .formatted(model.record().data().name())));
        return BatchNormCalibration.createBatches(
                EvaluationImages.loadRunImages(settings, subset, DataSplit.TRAINING),
                BatchNormCalibration.FULL_IMAGE_COUNT,
                batchSize,
                settings.getSigma(),
                finalTestKey);
    }

    private TrainingEngine createEngine(EngineBackend backend) {
        return backend.slotProvider()
                .createSlots(graph, batchSize, backend.isOnHost() ? Precision.FLOAT32 : settings.getPrecision())
                .getFirst()
                .engineFactory()
                .get();
    }

    /// Returns a view of `batches` that reports progress and checks for cancellation whenever a batch is fetched.
    private static List<Batch> monitorBatches(List<Batch> batches, TaskMonitor monitor) {
        return new AbstractList<>() {
            @Override
            public Batch get(int index) {
                monitor.token().throwIfCancelled();
                monitor.reportProgress((double) index / batches.size());
                return batches.get(index);
            }

            @Override
            public int size() {
                return batches.size();
            }
        };
    }
}
