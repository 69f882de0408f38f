package capacitylab.training;

import capacitylab.data.DataSubset;
import capacitylab.data.LabelledImages;
import capacitylab.engine.Batch;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.UpdateStep;
import capacitylab.model.NoiseFreeStatistics;
import capacitylab.model.PretrainedWeights;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.Checkpoint;
import capacitylab.run.DivergenceDetector;
import capacitylab.run.LearningHistory;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunProvenance;
import capacitylab.run.RunRecord;
import capacitylab.run.RunRecord.NoiseChange;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.run.TrainingSchedule;
import capacitylab.settings.RunSettings;
import capacitylab.settings.WeightInitialisation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/// The training loop of one network on one condition. It advances by one metrics record at a time and saves its state
/// between records, so several runs can be interleaved on one engine.
public final class TrainingRun {
    /// The time between checkpoints. Tests set the property so that short runs can be killed between checkpoints.
    private static final double CHECKPOINT_SECONDS =
            Integer.getInteger("capacitylab.checkpointMillis", 30_000) / 1000.0;

    private final RunDirectory directory;
    private final RunSettings settings;
    private final DataSubset sample;
    private final Optional<PretrainedWeights> weights;
    private final OperationGraph graph;
    private final TrainingSchedule schedule;
    private final RunRandomKeys randomKeys;
    private final LabelledImages trainingImages;
    private final Evaluator evaluator;
    private final TrainingControl trainingControl;
    private final List<MetricsRecord> metricsRecords = new ArrayList<>();
    private RunRecord record;
    private final RunState state;

    /// The history up to the last metrics record. It is empty if the run resumed from a checkpoint without one.
    private final Optional<LearningHistory> history;
    private boolean hasUnsavedSteps;
    private double lastCheckpointSeconds;
    private int shuffledEpoch = -1;
    private int[] imageOrder = new int[0];

    /// Starts the run, or resumes it from the checkpoint in `directory`. Steps after the checkpoint are repeated.
    public TrainingRun(
            RunDirectory directory,
            RunSettings settings,
            DataSubset sample,
            Optional<PretrainedWeights> weights,
            RunProvenance provenance,
            TrainingControl trainingControl) {
        this.directory = directory;
        this.settings = settings;
        this.sample = sample;
        this.weights = weights;
        this.trainingControl = trainingControl;
        graph = settings.buildGraph(sample.getIdentity().classes());
        schedule = new TrainingSchedule(settings, graph);
        randomKeys = new RunRandomKeys(settings.getSeed());
        trainingImages = sample.createTrainingSet(settings.getCondition(), settings.getShuffledFraction(), randomKeys);
        evaluator = new Evaluator(
                trainingImages,
                sample.createTestSet(settings.getCondition(), randomKeys),
                randomKeys,
                settings.getBatchSize());
        Checkpoint checkpoint = directory.readCheckpoint(graph).orElseGet(() -> {
            ModelState initialState = ModelState.createInitial(graph, randomKeys);
            return new Checkpoint(
                    0,
                    weights.map(pretrained -> pretrained.adaptStatistics(
                                    pretrained.applyTo(initialState), settings, graph, settings.getSigma(), sample))
                            .orElse(initialState));
        });
        state = new RunState(checkpoint);
        RunResult storedResult = directory
                .readResult()
                .orElseGet(() -> new RunResult(
                        RunRecord.createInitial(
                                settings, sample.getIdentity(), weights.map(PretrainedWeights::identity)),
                        List.of()));
        storedResult.metricsRecords().stream()
                .filter(metricsRecord -> metricsRecord.step() <= checkpoint.step())
                .forEach(metricsRecords::add);
        directory.requireMetricsReach(checkpoint, metricsRecords);
        record = storedResult.record().markRunning(provenance);
        history = checkpoint.step() == 0
                ? Optional.of(new LearningHistory(schedule.getImageCount()))
                : directory.readLearningHistory(record);
        directory.saveMetrics(metricsRecords);
        discardUnrecordedNoiseChanges();
        lastCheckpointSeconds = trainingControl.getActiveSeconds();
    }

    public RunResult getResult() {
        return new RunResult(record, metricsRecords);
    }

    /// Returns the current weights of [OperationGraph#findFirstFilters], or an empty list if there are none.
    public List<Float> readFirstFilters() {
        return graph.findFirstFilters()
                .map(filters -> List.of(ArrayUtils.toObject(state.readParameter(filters.name()))))
                .orElse(List.of());
    }

    /// Returns the state at the last metrics record, copying it from the device if the run is training. This
    /// method is thread-safe.
    public Checkpoint readCheckpoint() {
        return state.readCheckpoint();
    }

    public boolean isRunning() {
        return record.status() == RunStatus.RUNNING;
    }

    /// Trains up to the next metrics record and returns the result so far. If training is stopped before that, the
    /// run stays at the previous record.
    ///
    /// @param engine must be the same in every call until [#detachFromEngine]
    public RunResult trainInterval(TrainingEngine engine) {
        trainToNextRecord(engine);
        if (!isRunning()) {
            detachFromEngine();
        }
        return getResult();
    }

    /// Moves the run's state from its engine to the host. This must be called before the engine is closed.
    public void detachFromEngine() {
        state.detachFromEngine();
    }

    private void trainToNextRecord(TrainingEngine engine) {
        if (getCompletedStepCount() == schedule.getStepCount()) {
            completeInterval(engine);
            return;
        }
        double startSeconds = trainingControl.getActiveSeconds();
        int endStep = schedule.computeNextRecordStep(getCompletedStepCount());
        state.restoreInto(engine);
        var batches = new ArrayList<Batch>();
        for (int step = getCompletedStepCount(); step < endStep; step++) {
            if (!trainingControl.awaitResumeOrStop()) {
                markStopped(engine);
                return;
            }
            applyNoiseChange(engine, step);
            batches.add(createBatch(step));
            engine.trainBatch(batches.getLast(), new UpdateStep(step, schedule.computeLearningRate(step), (float)
                    settings.getMomentum()));
        }
        BatchMetrics trainingMetrics = engine.readAndResetMetrics();
        BitSet correctImages = engine.getLastCorrectImages();
        boolean isLastInterval = endStep == schedule.getStepCount();
        Optional<BatchMetrics> testMetrics = Optional.empty();
        if (Double.isFinite(trainingMetrics.getMeanLoss())
                && (isLastInterval || schedule.isTestDue(getCompletedStepCount(), endStep))) {
            testMetrics = evaluator.calibrateAndEvaluate(
                    engine, endStep, record.getCurrentSigma(), isLastInterval, trainingControl::awaitResumeOrStop);
            if (testMetrics.isEmpty()) {
                markStopped(engine);
                return;
            }
        }
        if (!Double.isFinite(testMetrics.orElse(trainingMetrics).getMeanLoss())) {
            markDiverged(engine);
            return;
        }
        state.saveFrom(engine, endStep);
        history.ifPresent(runHistory -> recordAnswers(runHistory, batches, correctImages));
        hasUnsavedSteps = true;
        double seconds = getResult().getElapsedSeconds() + trainingControl.getActiveSeconds() - startSeconds;
        metricsRecords.add(new MetricsRecord(
                endStep, computeEpoch(endStep), record.getCurrentSigma(), trainingMetrics, testMetrics, seconds));
        directory.appendMetrics(metricsRecords.getLast());
        completeInterval(engine);
    }

    /// Adds the answers to `batches`, which follow the last metrics record, to `runHistory`.
    private void recordAnswers(LearningHistory runHistory, List<Batch> batches, BitSet correctImages) {
        int step = getCompletedStepCount();
        int flagIndex = 0;
        for (Batch batch : batches) {
            int epoch = step++ / schedule.getStepsPerEpoch() + 1;
            for (int imageIndex : batch.indices()) {
                runHistory.recordAnswer(imageIndex, epoch, correctImages.get(flagIndex++));
            }
        }
    }

    private void completeInterval(TrainingEngine engine) {
        boolean complete = getCompletedStepCount() == schedule.getStepCount();
        if (DivergenceDetector.hasDiverged(getResult(), complete)) {
            markDiverged(engine);
        } else if (complete) {
            markFinished(engine);
        } else if (trainingControl.getActiveSeconds() - lastCheckpointSeconds > CHECKPOINT_SECONDS) {
            saveCheckpoint(engine);
        }
    }

    private void markStopped(TrainingEngine engine) {
        discardUnrecordedNoiseChanges();
        saveCheckpoint(engine);
        saveRecord(record.withStatus(RunStatus.STOPPED));
    }

    /// Marks the run as diverged and deletes its weights.
    private void markDiverged(TrainingEngine engine) {
        saveProgress(engine);
        saveRecord(record.withStatus(RunStatus.DIVERGED));
        directory.deleteWeights();
    }

    /// Saves the final weights without their velocities, and marks the run as finished.
    private void markFinished(TrainingEngine engine) {
        ModelState finalState =
                NoiseFreeStatistics.addToFinalState(engine, readCheckpoint().state(), record, sample, weights);
        saveProgress(engine);
        directory.saveCheckpoint(graph, new Checkpoint(getCompletedStepCount(), finalState), false, history);
        saveRecord(record.withStatus(RunStatus.FINISHED)
                .withOutcome(new RunOutcome(getResult().computeSummary(), Optional.empty(), List.of())));
    }

    private void saveCheckpoint(TrainingEngine engine) {
        saveProgress(engine);
        directory.saveCheckpoint(graph, readCheckpoint(), true, history);
        lastCheckpointSeconds = trainingControl.getActiveSeconds();
    }

    private void saveProgress(TrainingEngine engine) {
        directory.saveMetrics(metricsRecords);
        if (hasUnsavedSteps) {
            engine.getAlgorithmChoices().ifPresent(directory::addAlgorithmChoices);
            hasUnsavedSteps = false;
        }
    }

    private void discardUnrecordedNoiseChanges() {
        saveRecord(record.withNoiseChanges(
                record.noiseChanges().stream().filter(change -> change.step() < getCompletedStepCount())));
    }

    private void applyNoiseChange(TrainingEngine engine, int step) {
        double sigma = trainingControl.getSigma(settings, record.getCurrentSigma());
        if (sigma != record.getCurrentSigma()) {
            var change = new NoiseChange(step, computeEpoch(step), sigma);
            saveRecord(record.withNoiseChanges(Stream.concat(record.noiseChanges().stream(), Stream.of(change))));
            if (settings.getInitialisation() == WeightInitialisation.FROZEN) {
                engine.restoreState(
                        weights.orElseThrow().adaptStatistics(engine.readState(), settings, graph, sigma, sample));
            }
        }
    }

    private Batch createBatch(int step) {
        int epoch = step / schedule.getStepsPerEpoch();
        if (epoch != shuffledEpoch) {
            imageOrder = randomKeys
                    .getBatchOrderKey(epoch)
                    .createGenerator()
                    .shuffleCopy(IntStream.range(0, schedule.getImageCount()).toArray());
            shuffledEpoch = epoch;
        }
        return new Batch(
                trainingImages,
                imageOrder,
                schedule.getBatchStart(step),
                schedule.getBatchEnd(step),
                record.getCurrentSigma(),
                randomKeys.getTrainingNoiseKey(step));
    }

    private void saveRecord(RunRecord newRecord) {
        record = newRecord;
        directory.saveRecord(newRecord);
    }

    private int getCompletedStepCount() {
        return metricsRecords.isEmpty() ? 0 : metricsRecords.getLast().step();
    }

    private double computeEpoch(int step) {
        return (double) step / schedule.getStepsPerEpoch();
    }
}
