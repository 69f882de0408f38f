package capacitylab.run;

import capacitylab.data.DataSplit;
import capacitylab.data.PerturbationTest;
import capacitylab.network.OperationGraph;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.util.List;

/// Estimates the computational cost of one run, for every duration that is shown before or during training. All costs
/// are in units of [OperationGraph#estimateCost], in which throughput is measured.
public final class RunCost {
    /// Accounts for quick tests, checkpoints and reports, which the measured training throughput excludes.
    private static final double OVERHEAD_FACTOR = 1.15;

    /// The cost of degrading one value of an image, measured relative to the classroom network on a CPU.
    private static final int PERTURBATION_COST = 700;

    private final TrainingSchedule schedule;
    private final int testImageCount;
    private final double costPerMultiplication;
    private final double perturbationCostPerImage;

    /// Creates the estimate for a run of `graph` that follows `schedule` and is tested on `testImageCount` images.
    public RunCost(TrainingSchedule schedule, OperationGraph graph, int testImageCount) {
        this.schedule = schedule;
        this.testImageCount = testImageCount;
        costPerMultiplication = OVERHEAD_FACTOR
                * graph.estimateCost()
                / TrainingSchedule.PASSES_PER_STEP
                / graph.countMultiplications();
        perturbationCostPerImage =
                (double) PERTURBATION_COST * graph.getInputShape().getElementCount();
    }

    /// Returns the cost of the first epoch of a run with `settings` and `graph`.
    public static double computeEpochCost(RunSettings settings, OperationGraph graph) {
        return new RunCost(new TrainingSchedule(settings.with(Settings.EPOCHS, 1), graph), graph, 0)
                .computeTrainingCost(1);
    }

    /// Returns the cost of the first `epochs` of training.
    public double computeTrainingCost(double epochs) {
        return costPerMultiplication * schedule.countMultiplications(epochs, 0);
    }

    /// Returns the cost of degrading and evaluating the images of `test`.
    public double computeTestCost(PerturbationTest test) {
        int imageCount = test.getSplit() == DataSplit.TEST ? testImageCount : schedule.getImageCount();
        return costPerMultiplication * schedule.countMultiplications(0, imageCount)
                + perturbationCostPerImage * imageCount;
    }

    /// Returns the cost of all epochs, the final test, and `tests`.
    public double computeTotalCost(List<PerturbationTest> tests) {
        int epochs = schedule.getStepCount() / schedule.getStepsPerEpoch();
        return costPerMultiplication * schedule.countMultiplications(epochs, testImageCount)
                + tests.stream().mapToDouble(this::computeTestCost).sum();
    }
}
