package capacitylab.worker;

import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.evaluation.InspectionResult;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunRecord;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.Optional;

/// An event that the worker process sends to the window.
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface WorkerEvent {
    /// Names the selected engine. It is sent at startup, and again for each experiment.
    ///
    /// @param warnings the reasons why any GPU was not used
    record EngineReady(String engine, List<String> warnings) implements WorkerEvent {}

    /// The current state of one run.
    ///
    /// @param metrics the records from `firstMetricsIndex` on; the earlier ones have been sent
    /// @param filters the first convolution's weights; empty if the network does not start with one
    record RunUpdated(
            RunRecord record,
            int firstMetricsIndex,
            List<MetricsRecord> metrics,
            List<Float> filters,
            ExperimentProgress progress)
            implements WorkerEvent {}

    /// The experiment has advanced by something other than training.
    record ProgressChanged(ExperimentProgress progress) implements WorkerEvent {}

    /// The result of a [WorkerRequest.RunYokedNetwork] request.
    record YokedRunSucceeded(YokedNetwork.Result result) implements WorkerEvent {}

    /// A [WorkerRequest.RunYokedNetwork] request has failed.
    record YokedRunFailed(String reason) implements WorkerEvent {}

    /// A warning or notice for the user.
    record Notification(String message) implements WorkerEvent {}

    /// The current activity while no run is training, such as importing images.
    record Preparing(String message) implements WorkerEvent {}

    /// The result of `request`, computed from the weights after `epoch` epochs.
    record InspectionSucceeded(WorkerRequest.Inspect request, RunRecord record, double epoch, InspectionResult result)
            implements WorkerEvent {}

    /// An inspection `request` has failed.
    record InspectionFailed(WorkerRequest.Inspect request, String reason) implements WorkerEvent {}

    /// The result of a throughput measurement.
    ///
    /// @param costPerSecond in units of [capacitylab.network.OperationGraph#estimateCost]
    record ThroughputMeasured(double costPerSecond) implements WorkerEvent {}

    /// The experiment has finished, stopped or failed.
    record ExperimentEnded(Optional<String> failure) implements WorkerEvent {}
}
