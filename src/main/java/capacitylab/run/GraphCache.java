package capacitylab.run;

import capacitylab.network.OperationGraph;
import capacitylab.settings.RunSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Builds each distinct graph once, because the thousands of runs of a study share a few architectures. This class is
/// not thread-safe.
public final class GraphCache {
    private record Key(List<Object> architecture, int classCount) {}

    private final Map<Key, OperationGraph> graphs = new HashMap<>();

    /// Returns [RunSettings#buildGraph] of `settings`, as the same instance for equal architectures.
    public OperationGraph getGraph(RunSettings settings, int classCount) {
        return graphs.computeIfAbsent(
                new Key(settings.getArchitectureKey(), classCount), _ -> settings.buildGraph(classCount));
    }
}
