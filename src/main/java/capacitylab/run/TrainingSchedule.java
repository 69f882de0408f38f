package capacitylab.run;

import capacitylab.error.UserFacingException;
import capacitylab.network.OperationGraph;
import capacitylab.network.ParameterSpec;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;

/// Determines the batch, the learning rate and the evaluations of each step of a run. It depends only on the settings
/// and never on the clock, so every reported value is reproducible.
public final class TrainingSchedule {
    /// The cost of a training step, in forward passes.
    static final int PASSES_PER_STEP = 3;

    /// The target cost between two metrics records: about a tenth of a second on a laptop.
    private static final double MULTIPLICATIONS_PER_RECORD = 3e9;

    /// The minimum cost between two records for each trainable weight, so that swapping interleaved runs takes a
    /// small fraction of the time.
    private static final double SWAP_MULTIPLICATIONS = 6000;

    private static final int MAX_RECORD_COUNT = 4000;
    /// The minimum number of training images between two quick tests, which keeps the tests under a tenth of the
    /// time.
    private static final int MIN_IMAGES_BETWEEN_TESTS = 4000;

    private static final int MAX_TEST_COUNT = 100;

    private final RunSettings settings;
    private final int imageCount;
    private final int stepsPerEpoch;
    private final int stepCount;
    private final int decayPeriod;
    private final int stepsPerRecord;

    /// The multiplications per image in frozen layers whose outputs are cached.
    private final long cachedMultiplications;

    /// The multiplications per image in all other layers.
    private final long uncachedMultiplications;

    /// Creates the schedule of a run with `settings`.
    ///
    /// @throws UserFacingException if the run would have more than 1,000,000,000 steps
    public TrainingSchedule(RunSettings settings, OperationGraph graph) {
        this.settings = settings;
        var counts = StepCounts.compute(settings, graph.getOutputNode().shape().channels());
        if (counts.totalSteps() > 1e9) {
            throw new UserFacingException(
                    "A run may have 1,000,000,000 steps at most. Use fewer epochs or a larger batch");
        }
        imageCount = (int) counts.epochImageCount();
        stepsPerEpoch = (int) counts.stepsPerEpoch();
        stepCount = (int) counts.totalSteps();
        decayPeriod = (int) counts.decayPeriod();
        cachedMultiplications = settings.getSigma() > 0
                ? 0
                : graph.findConstantPrefix().stream()
                        .mapToLong(OperationGraph.Node::countMultiplications)
                        .sum();
        uncachedMultiplications = graph.countMultiplications() - cachedMultiplications;
        double swapCost = SWAP_MULTIPLICATIONS
                * graph.getParameters().stream()
                        .filter(parameter -> !parameter.frozen())
                        .mapToLong(ParameterSpec::getElementCount)
                        .sum();
        long stepsByCost = Math.round(
                Math.max(MULTIPLICATIONS_PER_RECORD, swapCost) / uncachedMultiplications / settings.getBatchSize());
        stepsPerRecord = Math.max(
                Math.clamp(stepsByCost, 1, Math.ceilDiv(stepsPerEpoch, 4)), Math.ceilDiv(stepCount, MAX_RECORD_COUNT));
    }

    /// Returns the approximate number of metrics records.
    public int estimateRecordCount() {
        return stepCount / stepsPerRecord + 2;
    }

    public int getStepCount() {
        return stepCount;
    }

    public int getStepsPerEpoch() {
        return stepsPerEpoch;
    }

    /// Returns the multiplications needed to train for `epochs` and to test `testImageCount` images.
    double countMultiplications(double epochs, long testImageCount) {
        return imageCount
                        * (cachedMultiplications * Math.min(1, epochs)
                                + PASSES_PER_STEP * uncachedMultiplications * epochs)
                + (cachedMultiplications + uncachedMultiplications) * (double) testImageCount;
    }

    /// Returns the size of the largest batch, which may exceed the `batch` setting by one merged image.
    public int getMaxBatchSize() {
        return Math.max(getBatchEnd(0), imageCount - getBatchStart(stepsPerEpoch - 1));
    }

    public int getImageCount() {
        return imageCount;
    }

    /// Returns the index of the first image of step `stepIndex` in its epoch's image order.
    public int getBatchStart(int stepIndex) {
        return stepIndex % stepsPerEpoch * settings.getBatchSize();
    }

    /// Returns the exclusive end index of the batch that starts at [#getBatchStart].
    public int getBatchEnd(int stepIndex) {
        return (stepIndex + 1) % stepsPerEpoch == 0 ? imageCount : getBatchStart(stepIndex) + settings.getBatchSize();
    }

    /// Returns the learning rate for `stepIndex`, after the stepwise and the inverse-time decay.
    public float computeLearningRate(int stepIndex) {
        int decayCount = stepIndex / decayPeriod;
        return (float) (settings.getLearningRate()
                * StrictMath.pow(settings.getDecay(), decayCount)
                / (1 + settings.get(Settings.INVERSE_TIME_DECAY) * stepIndex));
    }

    /// Returns the step count at the next metrics record. The first step has a separate record, which measures the
    /// untrained network's loss, and the last epoch always starts at a record.
    public int computeNextRecordStep(int completedStepCount) {
        if (completedStepCount == 0) {
            return 1;
        }
        int epochStart = completedStepCount - completedStepCount % stepsPerEpoch;
        if (stepsPerRecord < stepsPerEpoch) {
            return epochStart
                    + Math.min(
                            stepsPerEpoch, (completedStepCount % stepsPerEpoch / stepsPerRecord + 1) * stepsPerRecord);
        }
        int lastEpochStart = stepCount - stepsPerEpoch;
        int intervalSteps = Math.ceilDiv(stepsPerRecord, stepsPerEpoch) * stepsPerEpoch;
        return completedStepCount >= lastEpochStart ? stepCount : Math.min(lastEpochStart, epochStart + intervalSteps);
    }

    /// Returns whether a quick test is due after `fromStep` and no later than `toStep`.
    public boolean isTestDue(int fromStep, int toStep) {
        int period = Math.max(Math.ceilDiv(MIN_IMAGES_BETWEEN_TESTS, getBatchEnd(0)), stepCount / MAX_TEST_COUNT);
        return toStep / period > fromStep / period;
    }
}
