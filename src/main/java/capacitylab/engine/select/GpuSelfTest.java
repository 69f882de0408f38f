package capacitylab.engine.select;

import capacitylab.data.Condition;
import capacitylab.engine.Precision;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.benchmark.ThroughputBenchmark;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.gpu.FileCache;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.gpu.GpuKernels;
import capacitylab.engine.gpu.KernelSource;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.engine.verify.KernelParityCase;
import capacitylab.engine.verify.ParityTolerance;
import capacitylab.engine.verify.StepParityCheck;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.BundledResources;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.platform.AppDirectories;
import java.util.List;
import java.util.function.DoubleSupplier;

/// Compares a GPU with the `cpu` engine before its first use. Passing results and throughputs are cached until the
/// release, the kernels, the driver or the libraries change. Failures are never cached.
public record GpuSelfTest(AppDirectories appDirectories) {
    /// This network has every kind of operation except max pooling, and runs with sigmoids, so rounding at a lower
    /// precision cannot cross a discontinuity.
    private static final NetworkDefinition SMOOTH_NETWORK = new NetworkDefinition(
            "check",
            List.of(
                    new Layer.Crop(28),
                    new Layer.Conv(16, 3, 2),
                    new Layer.Inception(8, 13),
                    new Layer.Depthwise(3, 2),
                    new Layer.Residual(5, 21, 1),
                    new Layer.DenseBlock(2, 3),
                    new Layer.Dropout(10),
                    new Layer.AveragePool(2, 2),
                    new Layer.Dense(24)));

    private static final int BATCH_SIZE = 16;
    private static final int BENCHMARK_BATCH_SIZE = 128;

    /// The largest relative error of each kind.
    ///
    /// @param worstKernel the name of the case that produced `kernelError`
    public record MaxErrors(String worstKernel, double kernelError, StepParityCheck step) {
        public boolean isWithinTolerance(ParityTolerance tolerance) {
            return kernelError <= tolerance.maxKernelError() && step.isWithinTolerance(tolerance);
        }
    }

    /// Compares every kernel, and one complete step, on `gpu` with the CPU.
    public static MaxErrors measureErrors(GpuDevice gpu, Precision precision) {
        String worstCaseName = "";
        double maxError = -1;
        try (Kernels candidate = new GpuKernels(gpu, precision);
                Kernels reference = new CpuKernels(1)) {
            for (KernelParityCase parityCase : KernelParityCase.createAllCases()) {
                double error = parityCase.measureError(candidate, reference);
                worstCaseName = error > maxError ? parityCase.toString() : worstCaseName;
                maxError = Math.max(maxError, error);
            }
        }
        OperationGraph graph = SMOOTH_NETWORK.buildGraph(10, Activation.SIGMOID, Bottleneck.NONE);
        return new MaxErrors(worstCaseName, maxError, compareStepWithCpu(gpu, precision, graph, BATCH_SIZE));
    }

    /// Compares one step on `gpu` with the CPU, using the default tolerance for `precision`.
    public static StepParityCheck compareStepWithCpu(
            GpuDevice gpu, Precision precision, OperationGraph graph, int batchSize) {
        return compareStepWithCpu(gpu, precision, graph, batchSize, ParityTolerance.of(precision));
    }

    /// Compares one step on `gpu` with the CPU.
    ///
    /// @param tolerance if the gradients exceed it because rounding switched a ReLU or a max pool, the comparison
    ///     is repeated on another batch
    public static StepParityCheck compareStepWithCpu(
            GpuDevice gpu, Precision precision, OperationGraph graph, int batchSize, ParityTolerance tolerance) {
        try (TrainingEngine candidate = new PlannedEngine(graph, batchSize, new GpuKernels(gpu, precision));
                TrainingEngine reference = new PlannedEngine(
                        graph, batchSize, new CpuKernels(Runtime.getRuntime().availableProcessors()))) {
            return StepParityCheck.compareEngines(graph, batchSize, 0.1, tolerance, candidate, reference);
        }
    }

    /// Runs the self-test unless a passing result is cached.
    ///
    /// @throws UserFacingException if the test fails; the message names the operation that differs
    void requirePassing(GpuDevice gpu, Precision precision) {
        getCachedOrCompute(gpu.getName() + gpu.getSoftwareVersions() + precision, () -> {
            MaxErrors errors = measureErrors(gpu, precision);
            ParityTolerance tolerance = ParityTolerance.of(precision);
            if (!errors.isWithinTolerance(tolerance)) {
                String failedCheck =
                        errors.kernelError > tolerance.maxKernelError() ? errors.worstKernel : "whole step";
                throw new UserFacingException("it failed the self-check in " + precision.getKeyword() + ": its "
                        + failedCheck + " differs from the CPU's. Update its driver");
            }
            return errors.kernelError;
        });
    }

    /// Returns the throughput on the classroom network, in images per second.
    double getGpuThroughput(GpuDevice gpu) {
        return getCachedOrCompute(
                gpu.getName() + gpu.getSoftwareVersions(),
                () -> measureThroughput(EngineBackend.createGpuBackend(EngineType.AUTO, List.of(gpu)), 0.5));
    }

    /// Returns the CPU's throughput. The measurement is longer, since JIT compilation of its kernels takes a few
    /// seconds.
    double getCpuThroughput() {
        return getCachedOrCompute(
                EngineBackend.createCpuBackend().device(),
                () -> measureThroughput(EngineBackend.createCpuBackend(), 2));
    }

    private static double measureThroughput(EngineBackend backend, double seconds) {
        OperationGraph graph =
                NetworkDefinition.PRESETS.load("classroom").buildGraph(10, Activation.RELU, Bottleneck.NONE);
        List<EngineBackend.EngineSlot> engineSlots = backend.slotProvider()
                .createSlots(graph, BENCHMARK_BATCH_SIZE, Precision.TF32)
                .subList(0, 1);
        return ThroughputBenchmark.measureThroughput(
                        engineSlots, graph, BENCHMARK_BATCH_SIZE, Condition.NATURAL, 0.5, true, seconds)
                .imagesPerSecond();
    }

    private double getCachedOrCompute(String cacheKey, DoubleSupplier computation) {
        record CachedValue(double value) {}
        return new FileCache(appDirectories.root().resolve("checks"), "json")
                .getOrCompute(
                        cacheKey + BundledResources.readVersion() + KernelSource.buildSource(1, Precision.FLOAT32),
                        () -> new CachedValue(computation.getAsDouble()),
                        file -> JsonFiles.read(file, CachedValue.class),
                        JsonFiles::write)
                .value();
    }
}
