package capacitylab.experiment.execution;

import capacitylab.data.DataSubset;
import capacitylab.data.PerturbationTest;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.model.PretrainedWeights;
import capacitylab.network.OperationGraph;
import capacitylab.run.RunCost;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.TrainingSchedule;
import capacitylab.settings.RunSettings;
import java.util.List;
import java.util.Optional;

/// A run together with the resolved inputs that are needed to train it.
record TrainingJob(
        RunRecord initialRecord,
        String id,
        DataSubset sample,
        Optional<PretrainedWeights> weights,
        TrainingSchedule schedule,
        RunCost cost,
        EngineSpec engineSpec,
        List<PerturbationTest> perturbationTests) {
    /// The properties that runs must have in common to share an engine.
    record EngineSpec(OperationGraph graph, int maxBatchSize, Precision precision) {

        EngineSpec(RunSettings settings, OperationGraph graph) {
            this(graph, new TrainingSchedule(settings, graph).getMaxBatchSize(), settings.getPrecision());
        }

        List<EngineBackend.EngineSlot> createEngineSlots(EngineBackend backend) {
            return backend.slotProvider().createSlots(graph, maxBatchSize, precision);
        }
    }

    RunSettings getSettings() {
        return initialRecord.settings();
    }

    /// Returns the cost of training and of all tests, in the units of [RunCost].
    double computeTotalCost() {
        return cost.computeTotalCost(perturbationTests);
    }

    /// Returns the cost of the part of this job that `run` has completed.
    double computeCompletedCost(RunResult run) {
        return run.record().status().isFinal()
                ? computeTotalCost()
                        - run.record().findPendingTests(perturbationTests).stream()
                                .mapToDouble(cost::computeTestCost)
                                .sum()
                : cost.computeTrainingCost(run.getCompletedEpochs());
    }
}
