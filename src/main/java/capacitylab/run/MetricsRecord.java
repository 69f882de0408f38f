package capacitylab.run;

import capacitylab.engine.BatchMetrics;
import capacitylab.io.json.JsonChecksum;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.Optional;

/// One point of a run's learning curves, stored as a line of `metrics.jsonl`.
///
/// @param step the number of completed steps
/// @param training the metrics over the steps since the previous record
/// @param seconds the total time spent on the run so far
@JsonIgnoreProperties(JsonChecksum.FIELD)
public record MetricsRecord(
        int step, double epoch, double sigma, BatchMetrics training, Optional<BatchMetrics> test, double seconds) {}
