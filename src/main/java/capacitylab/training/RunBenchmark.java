package capacitylab.training;

import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.benchmark.ThroughputBenchmark;
import capacitylab.network.OperationGraph;
import capacitylab.settings.RunSettings;
import java.util.List;

/// Measures the speed of a run's settings on a backend, with the built-in images. Each method warms up for `seconds`
/// and then measures for as long.
public final class RunBenchmark {
    /// The largest cost of a step that [#measureCostPerSecond] times on a CPU.
    private static final long MAX_TIMED_STEP_COST = 3_000_000_000L;

    private final RunSettings settings;
    private final EngineBackend backend;
    private final OperationGraph graph;

    public RunBenchmark(RunSettings settings, EngineBackend backend) {
        this.settings = settings;
        this.backend = backend;
        graph = settings.buildGraph(new SyntheticDataSet().getClassNames().size());
    }

    /// Returns the total training throughput of `runCount` concurrent runs, or of one run for each engine slot if the
    /// backend has fewer slots.
    public ThroughputBenchmark measureTraining(int runCount, double seconds) {
        return measureSteps(runCount, settings.getBatchSize(), true, seconds);
    }

    /// Returns the evaluation throughput of one run.
    public ThroughputBenchmark measureEvaluation(double seconds) {
        return measureSteps(1, settings.getBatchSize(), false, seconds);
    }

    /// Returns the training speed in units of [OperationGraph#estimateCost] per second. On a CPU, a large network is
    /// timed with a smaller batch, so that the measurement stays short.
    public double measureCostPerSecond(double seconds) {
        int batchSize = backend.isOnHost()
                ? Math.clamp(MAX_TIMED_STEP_COST / graph.estimateCost(), 2, settings.getBatchSize())
                : settings.getBatchSize();
        return graph.estimateCost() * measureSteps(1, batchSize, true, seconds).imagesPerSecond();
    }

    private ThroughputBenchmark measureSteps(int runCount, int batchSize, boolean isTraining, double seconds) {
        List<EngineBackend.EngineSlot> engineSlots =
                backend.slotProvider().createSlots(graph, batchSize, settings.getPrecision()).stream()
                        .limit(runCount)
                        .toList();
        return ThroughputBenchmark.measureThroughput(
                engineSlots, graph, batchSize, settings.getCondition(), settings.getSigma(), isTraining, seconds);
    }
}
