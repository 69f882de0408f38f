package capacitylab.engine.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// A simulated CUDA graph. A launch always runs the latest node that is ready, which is the order furthest from the
/// capture order, so a missing dependency causes a wrong result.
final class SimulatedGraph {
    private final List<Runnable> nodes = new ArrayList<>();
    private final List<long[]> dependencies = new ArrayList<>();

    /// The indices of the nodes that the next one depends on.
    long[] frontier = {};

    void addNode(Runnable task) {
        dependencies.add(frontier);
        frontier = new long[] {nodes.size()};
        nodes.add(task);
    }

    /// Asserts that every node has a successor or is in the frontier. CUDA does not end a capture otherwise.
    void requireJoined() {
        var joined = new BitSet();
        dependencies.forEach(nodeIndices -> LongStream.of(nodeIndices).forEach(node -> joined.set((int) node)));
        LongStream.of(frontier).forEach(node -> joined.set((int) node));
        assertThat(joined.cardinality()).isEqualTo(nodes.size());
    }

    /// Runs all nodes, and returns whether any ran before one that was captured earlier.
    boolean launchGraph() {
        var completed = new BitSet();
        boolean reordered = false;
        while (completed.cardinality() < nodes.size()) {
            int nextIndex = IntStream.range(0, nodes.size())
                    .filter(i -> !completed.get(i)
                            && LongStream.of(dependencies.get(i)).allMatch(node -> completed.get((int) node)))
                    .max()
                    .orElseThrow();
            reordered |= nextIndex > completed.nextClearBit(0);
            nodes.get(nextIndex).run();
            completed.set(nextIndex);
        }
        return reordered;
    }
}
