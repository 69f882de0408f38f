package capacitylab.run;

import capacitylab.data.PerturbationTest;
import capacitylab.engine.BatchMetrics;
import capacitylab.io.json.JsonFiles;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Optional;

/// The outcome of a run. It is stored in `run.json`, so that a study of thousands of runs opens without reading their
/// metrics files.
///
/// @param summary the last metrics record of a finished run, with the training metrics of the whole last epoch
/// @param failure the error message of a failed run
/// @param probes the results of the perturbation tests
public record RunOutcome(
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<MetricsRecord> summary,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<String> failure,
        List<PerturbationResult> probes) {
    /// The metrics of one perturbation test.
    public record PerturbationResult(PerturbationTest probe, BatchMetrics score) {}

    public RunOutcome {
        probes = List.copyOf(JsonFiles.requireField("probes", probes));
    }
}
