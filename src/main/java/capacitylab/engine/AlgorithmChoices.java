package capacitylab.engine;

import capacitylab.io.json.JsonFiles;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/// The convolution algorithms that autotuning selected on one GPU model. They determine the low-order bits of a run's
/// results.
///
/// @param device the GPU's name, with the versions of its driver and libraries
/// @param algorithms the selected algorithm for each convolution, keyed by its description
public record AlgorithmChoices(int format, String device, Map<String, String> algorithms) {
    public AlgorithmChoices {
        JsonFiles.requireField("device", device);
        algorithms = Collections.unmodifiableMap(new TreeMap<>(JsonFiles.requireField("algorithms", algorithms)));
    }
}
