package capacitylab.engine.benchmark;

import capacitylab.data.Condition;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.verify.KernelCheckFixture;
import capacitylab.network.OperationGraph;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;

/// The measured throughput of complete steps: from stored bytes to updated weights, or to test metrics.
///
/// @param imagesPerSecond computed from the median sample, and summed over the engine slots
/// @param allocatedBytesPerImage Java heap allocation; more than a few hundred means that a kernel's vectors are being
///     boxed
public record ThroughputBenchmark(double imagesPerSecond, long allocatedBytesPerImage) {
    /// This minimum also applies to the warm-up, since a GPU captures its graph on the second step.
    private static final int MIN_SAMPLE_COUNT = 3;

    /// After this time, sampling may stop with fewer than the minimum number of samples.
    private static final double SAMPLING_TIMEOUT_SECONDS = 3;

    /// The rate is low, so that the network does not diverge and get timed on infinite values.
    private static final float LEARNING_RATE = 0.001f;
    /// Short steps are timed in groups of about this duration, since synchronising with a GPU after each step
    /// would slow it.
    private static final double SAMPLE_SECONDS = 0.05;

    /// Measures the throughput of training or evaluation on `graph`.
    ///
    /// @param engineSlots the slots to run concurrently
    /// @param seconds the duration of the warm-up, and again of the measurement
    public static ThroughputBenchmark measureThroughput(
            List<EngineBackend.EngineSlot> engineSlots,
            OperationGraph graph,
            int batchSize,
            Condition condition,
            double sigma,
            boolean isTraining,
            double seconds) {
        Batch batch = KernelCheckFixture.createBatch(batchSize, condition, sigma, 0);
        var threadBean = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        var engines = new ArrayList<TrainingEngine>();
        try {
            engineSlots.forEach(
                    engineSlot -> engines.add(engineSlot.engineFactory().get()));
            double stepSeconds = runOnEachEngine(engines, engine -> {
                        engine.restoreState(ModelState.createInitial(graph, new RunRandomKeys(1)));
                        if (!isTraining) {
                            engine.calibrateBatchNorm(List.of(batch));
                        }
                        return collectSamples(engine, batch, isTraining, 1, seconds)
                                .getLast();
                    })
                    .getFirst();
            int stepsPerSample = Math.clamp(Math.round(Math.min(seconds, SAMPLE_SECONDS) / stepSeconds), 1, 1000);
            long initialAllocatedBytes = threadBean.getTotalThreadAllocatedBytes();
            List<List<Double>> samples = runOnEachEngine(
                    engines, engine -> collectSamples(engine, batch, isTraining, stepsPerSample, seconds));
            long allocatedBytes = threadBean.getTotalThreadAllocatedBytes() - initialAllocatedBytes;
            double throughput = samples.stream()
                    .mapToDouble(durations -> stepsPerSample
                            * batchSize
                            / durations.stream().sorted().toList().get(durations.size() / 2))
                    .sum();
            return new ThroughputBenchmark(
                    Math.round(100 * throughput) / 100.0,
                    allocatedBytes / samples.stream().mapToInt(List::size).sum() / stepsPerSample / batchSize);
        } finally {
            engines.forEach(TrainingEngine::close);
        }
    }

    private static List<Double> collectSamples(
            TrainingEngine engine, Batch batch, boolean isTraining, int stepsPerSample, double seconds) {
        var durations = new ArrayList<Double>();
        RandomKey noiseKey = batch.noiseKey();
        for (double totalSeconds = 0;
                totalSeconds < seconds
                        || (durations.size() < MIN_SAMPLE_COUNT && totalSeconds < SAMPLING_TIMEOUT_SECONDS);
                totalSeconds += durations.getLast()) {
            long startNanos = System.nanoTime();
            for (int step = 0; step < stepsPerSample; step++) {
                noiseKey = noiseKey.deriveChild(0);
                var nextBatch = new Batch(batch.data(), batch.indices(), batch.sigma(), noiseKey);
                if (isTraining) {
                    engine.trainBatch(
                            nextBatch, new UpdateStep(durations.size() * stepsPerSample + step, LEARNING_RATE, 0.9f));
                } else {
                    engine.evaluateBatch(nextBatch);
                }
            }
            engine.readAndResetMetrics();
            durations.add((System.nanoTime() - startNanos) / 1e9);
        }
        return durations;
    }

    /// Runs `task` on all engines concurrently, each on a platform thread, and returns the results in order. A task's
    /// exception is rethrown unwrapped, after all tasks have ended.
    private static <R> List<R> runOnEachEngine(List<TrainingEngine> engines, Function<TrainingEngine, R> task) {
        try (var executor = Executors.newFixedThreadPool(engines.size())) {
            List<CompletableFuture<R>> futures = engines.stream()
                    .map(engine -> CompletableFuture.supplyAsync(() -> task.apply(engine), executor))
                    .toList();
            return futures.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(Objects.requireNonNull(e.getCause()));
        }
    }
}
