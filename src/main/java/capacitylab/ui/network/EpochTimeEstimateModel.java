package capacitylab.ui.network;

import capacitylab.format.TextFormats;
import capacitylab.network.OperationGraph;
import capacitylab.network.PartialGraph;
import capacitylab.run.RunCost;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.TrainingService;
import capacitylab.worker.WorkerRequest;
import java.util.function.BooleanSupplier;
import javafx.animation.PauseTransition;
import javafx.beans.binding.Bindings;
import javafx.beans.property.DoubleProperty;
import javafx.beans.value.ObservableValue;
import javafx.util.Duration;

/// Estimates the time per epoch of the edited network. Each edit updates the estimate immediately from the last
/// throughput, which the worker measures again when editing pauses.
final class EpochTimeEstimateModel {
    final ObservableValue<String> summary;
    private final DoubleProperty costPerSecond;
    private final PauseTransition debounceTimer = new PauseTransition(Duration.millis(700));

    /// Creates the model, and schedules the first measurement.
    ///
    /// @param shouldMeasure returns whether the editor is visible and the worker is idle
    EpochTimeEstimateModel(RunSettingsModel settingsModel, TrainingService worker, BooleanSupplier shouldMeasure) {
        costPerSecond = worker.costPerSecond;
        debounceTimer.setOnFinished(_ -> {
            if (shouldMeasure.getAsBoolean()
                    && settingsModel.partialGraph.get().error().isEmpty()) {
                worker.sendRequest(new WorkerRequest.MeasureThroughput(
                        settingsModel.settings.get(), settingsModel.engine.get(), 0.1));
            }
        });
        settingsModel.partialGraph.subscribe(_ -> scheduleMeasurement());
        summary = Bindings.createStringBinding(
                () -> formatSummary(settingsModel), settingsModel.partialGraph, settingsModel.settings, costPerSecond);
    }

    void scheduleMeasurement() {
        debounceTimer.playFromStart();
    }

    private String formatSummary(RunSettingsModel settingsModel) {
        PartialGraph partialGraph = settingsModel.partialGraph.get();
        if (!partialGraph.error().isEmpty()) {
            return partialGraph.error();
        }
        OperationGraph graph = partialGraph.graph();
        long imageCount = (long) settingsModel.settings.get().getImagesPerClass()
                * graph.getOutputNode().shape().channels();
        double seconds = RunCost.computeEpochCost(settingsModel.settings.get(), graph) / costPerSecond.get();
        String timeText = costPerSecond.get() == 0
                ? ""
                : "  ·  about %s for an epoch of %s images"
                        .formatted(
                                seconds < 10
                                        ? TextFormats.formatFixed(Math.max(0.1, seconds), 1) + " s"
                                        : TextFormats.formatDuration(seconds),
                                TextFormats.formatCount(imageCount));
        return TextFormats.formatCount(graph.countParameters()) + " parameters  ·  "
                + TextFormats.formatCount(graph.countMultiplications()) + " multiplications" + timeText;
    }
}
