package capacitylab.engine.verify;

import capacitylab.data.Condition;
import capacitylab.engine.Batch;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.UpdateStep;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/// The largest relative errors between one complete step on an engine and the same step on a reference engine.
///
/// @param outputError over all layers and the loss, in training and then in a calibrated test
/// @param gradientError over all parameters, and the resulting velocities
public record StepParityCheck(double outputError, double gradientError) {

    private static final int MAX_BATCH_COUNT = 8;

    /// The result of the comparison on one batch.
    ///
    /// @param hasFlip whether the gradients exceed their tolerance, and [FlipDetector] has shown that a flip is
    ///     the cause
    private record Attempt(StepParityCheck errors, boolean hasFlip) {}

    /// Compares one step on `candidate` and `reference`. If the gradients exceed `tolerance` because rounding
    /// switched a ReLU or a max pool, the comparison is repeated on another batch. No other failure is retried,
    /// and the output error is the maximum over all compared batches.
    public static StepParityCheck compareEngines(
            OperationGraph graph,
            int batchSize,
            double sigma,
            ParityTolerance tolerance,
            TrainingEngine candidate,
            TrainingEngine reference) {
        double maxOutputError = 0;
        for (int batchIndex = 0; ; batchIndex++) {
            Attempt attempt =
                    compareOneStep(graph, batchSize, sigma, 1 + 4 * batchIndex, tolerance, candidate, reference);
            maxOutputError = Math.max(maxOutputError, attempt.errors.outputError);
            if (!attempt.hasFlip || batchIndex == MAX_BATCH_COUNT - 1) {
                return new StepParityCheck(maxOutputError, attempt.errors.gradientError);
            }
        }
    }

    /// Compares one step. Errors accumulate over steps, so both engines start each phase from the reference's
    /// state. That state has already been trained for one step, so its velocities, scales and shifts are not at
    /// their initial values.
    private static Attempt compareOneStep(
            OperationGraph graph,
            int batchSize,
            double sigma,
            int step,
            ParityTolerance tolerance,
            TrainingEngine candidate,
            TrainingEngine reference) {
        Batch batch = KernelCheckFixture.createBatch(batchSize, Condition.NATURAL, sigma, step);
        // Both engines train on the same images in reverse order first, so that a GPU's next step is a graph
        // replay with new parameters.
        var warmUpBatch = new Batch(
                batch.data(),
                batch.indices().reversed(),
                batch.sigma() / 2,
                batch.noiseKey().deriveChild(0));
        for (TrainingEngine engine : List.of(candidate, reference)) {
            engine.restoreState(ModelState.createInitial(graph, new RunRandomKeys(1)));
            engine.trainBatch(warmUpBatch, new UpdateStep(0, 0.02f, 0.9f));
            engine.readAndResetMetrics();
        }
        ModelState initialState = reference.readState();

        StepTensors actual = StepTensors.runTrainingStep(candidate, initialState, batch);
        StepTensors expected = StepTensors.runTrainingStep(reference, initialState, batch);
        ModelState finalState = reference.readState();
        double trainingOutputError = computeOutputError(graph, candidate, reference);
        double maxGradientError = actual.computeMaxError(expected);
        // Rounding is deterministic, so a result that is not reproducible is an error, even at a precision
        // where every batch has flips.
        boolean hasFlip = maxGradientError > tolerance.maxGradientError()
                && trainingOutputError <= tolerance.maxOutputError()
                && StepTensors.runTrainingStep(candidate, initialState, batch).computeMaxError(actual) == 0
                && new FlipDetector(graph, reference, initialState, batch, trainingOutputError)
                        .explainsErrors(actual, expected, tolerance.maxGradientError());

        for (TrainingEngine engine : List.of(candidate, reference)) {
            engine.restoreState(finalState);
            engine.readAndResetMetrics();
        }
        List<Batch> calibrationBatches = List.of(
                KernelCheckFixture.createBatch(batchSize, Condition.NATURAL, sigma, step + 1),
                KernelCheckFixture.createBatch(batchSize, Condition.NATURAL, sigma, step + 2));
        for (TrainingEngine engine : List.of(candidate, reference)) {
            engine.calibrateBatchNorm(calibrationBatches);
            engine.evaluateBatch(KernelCheckFixture.createBatch(batchSize - 1, Condition.NATURAL, sigma, step + 3));
        }
        return new Attempt(
                new StepParityCheck(
                        Math.max(trainingOutputError, computeOutputError(graph, candidate, reference)),
                        maxGradientError),
                hasFlip);
    }

    public boolean isWithinTolerance(ParityTolerance tolerance) {
        return outputError <= tolerance.maxOutputError() && gradientError <= tolerance.maxGradientError();
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "outputs %.0e, gradients %.0e", outputError, gradientError);
    }

    private static double computeOutputError(OperationGraph graph, TrainingEngine candidate, TrainingEngine reference) {
        double maxLayerError = IntStream.rangeClosed(-1, graph.getOutputNode().layerIndex())
                .mapToDouble(layer -> KernelParityCase.computeRelativeError(
                        candidate.readActivations(layer), reference.readActivations(layer)))
                .max()
                .orElseThrow();
        return Math.max(
                maxLayerError,
                KernelParityCase.computeRelativeError(
                        toArray(candidate.readAndResetMetrics()), toArray(reference.readAndResetMetrics())));
    }

    private static float[] toArray(BatchMetrics metrics) {
        return new float[] {(float) metrics.getMeanLoss(), (float) metrics.getAccuracy()};
    }
}
