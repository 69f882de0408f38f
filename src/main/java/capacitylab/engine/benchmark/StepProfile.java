package capacitylab.engine.benchmark;

import capacitylab.data.Condition;
import capacitylab.engine.ModelState;
import capacitylab.engine.Precision;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.gpu.GpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.engine.verify.KernelCheckFixture;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// The duration of each GPU operation in one training step with noise. Each operation is repeated in isolation, so it
/// may hit the cache more often than in a real step, and nothing runs concurrently with it.
///
/// @param operations each operation's name and duration in seconds, in execution order
public record StepProfile(List<Map.Entry<String, Double>> operations) {
    /// Runs one training step of `graph` on `gpu`, and then times each of its operations.
    public static StepProfile profileStep(GpuDevice gpu, Precision precision, OperationGraph graph, int batchSize) {
        var kernels = new GpuKernels(gpu, precision);
        try (var engine = new PlannedEngine(graph, batchSize, kernels)) {
            engine.restoreState(ModelState.createInitial(graph, new RunRandomKeys(1)));
            engine.trainBatch(KernelCheckFixture.createBatch(batchSize, Condition.NATURAL, 0.5, 0), UpdateStep.NONE);
            return new StepProfile(kernels.profileLatestProgram());
        }
    }

    public double sumSeconds() {
        return operations.stream().mapToDouble(Map.Entry::getValue).sum();
    }

    /// Returns the seconds of each kind of operation, the largest first.
    public List<Map.Entry<String, Double>> sumByKind() {
        Map<String, Double> secondsByKind = operations.stream()
                .collect(Collectors.toMap(
                        entry -> StringUtils.substringBefore(entry.getKey(), ':'), Map.Entry::getValue, Double::sum));
        return sortDescending(secondsByKind.entrySet().stream()).toList();
    }

    /// Returns at most `maxCount` operations with their durations in seconds, the slowest first.
    public List<Map.Entry<String, Double>> listSlowestOperations(int maxCount) {
        return sortDescending(operations.stream()).limit(maxCount).toList();
    }

    private static Stream<Map.Entry<String, Double>> sortDescending(Stream<Map.Entry<String, Double>> entries) {
        return entries.sorted(Map.Entry.<String, Double>comparingByValue().reversed());
    }
}
