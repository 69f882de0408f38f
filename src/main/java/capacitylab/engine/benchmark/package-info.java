/// Measures an engine's throughput, and profiles a training step. Start at [ThroughputBenchmark].
@NullMarked
package capacitylab.engine.benchmark;

import org.jspecify.annotations.NullMarked;
