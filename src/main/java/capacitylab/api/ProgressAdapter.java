package capacitylab.api;

import capacitylab.engine.backend.EngineBackend;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.training.TrainingRun;

/// Reduces the events of [ExperimentService] to those of the public [ProgressListener].
record ProgressAdapter(ProgressListener listener) implements ExperimentService.Listener {
    @Override
    public void onBackendSelected(EngineBackend backend) {
        backend.warnings().forEach(listener::onMessage);
    }

    @Override
    public void onRunChanged(TrainingRun run, ExperimentProgress progress) {
        listener.onProgress(progress);
    }

    @Override
    public void onProgress(ExperimentProgress progress) {
        listener.onProgress(progress);
    }

    @Override
    public void onPreparing(String message) {
        listener.onPreparing(message);
    }

    @Override
    public void onMessage(String message) {
        listener.onMessage(message);
    }

    @Override
    public void onReportWritten(ExperimentService.WrittenReport report) {
        report.listWarnings().forEach(listener::onMessage);
    }
}
