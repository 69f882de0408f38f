package capacitylab.api;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.select.BackendSelector;
import capacitylab.evaluation.EvaluationResult;
import capacitylab.task.TaskMonitor;

/// Evaluates finished models for the command line, the window and [CapacityLab]. It is thread-safe.
public record EvaluationService(DataSetRepository repository, BackendSelector backendSelector) {
    /// Implements [CapacityLab#evaluateModel(EvaluationRequest, TaskMonitor)].
    public EvaluationResult evaluateModel(EvaluationRequest request, TaskMonitor monitor) {
        return new EvaluationJob(request, repository, monitor).computeResult(backendSelector);
    }
}
