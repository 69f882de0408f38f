package capacitylab.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.gpu.GpuKernels;
import capacitylab.engine.gpu.cuda.CudaFunction;
import capacitylab.engine.gpu.cuda.SimulatedCuda;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.select.BackendSelector;
import capacitylab.engine.select.GpuSelfTest;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.training.RunBenchmark;
import capacitylab.training.TrainingControl;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the `cuda` engine's host code and backend selection on [SimulatedCuda].
@Tag("slow")
class SimulatedCudaTest {
    private static final Set<Precision> DEFAULT_PRECISIONS = Set.of(Precision.TF32);

    @TempDir
    Path homeDirectory;

    /// Returns a selector whose only OpenCL device is a CPU, which `auto` must never select.
    private BackendSelector createSelector(SimulatedCuda cuda) {
        return new BackendSelector(
                new GpuSelfTest(new AppDirectories(homeDirectory)),
                () -> cuda.findDevices(homeDirectory),
                () -> Stream.of(Fixtures.getOpenClDevice())
                        .filter(gpu -> !gpu.isGraphicsProcessor())
                        .toList(),
                (_, _) -> true);
    }

    @Test
    void eachKernelMatchesItsFloat64Definition() {
        try (var cuda = new SimulatedCuda(1, 90)) {
            try (Kernels candidate =
                    new GpuKernels(cuda.findDevices(homeDirectory).getFirst(), Precision.FLOAT32)) {
                assertThat(ParityContract.createParityCases())
                        .allSatisfy(parityCase -> assertThat(parityCase.measureError(candidate, new ReferenceKernels()))
                                .isLessThan(1e-4));
            }
            assertThat(cuda.callCounts).containsKeys(CudaFunction.cudnnBackendExecute, CudaFunction.cublasGemmEx);
            assertThat(cuda.countLiveHandles()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(Precision.class)
    void graphReplayPassesSelfTestAtRequestedPrecision(Precision precision) {
        try (var cuda = new SimulatedCuda(1, 90)) {
            GpuSelfTest.MaxErrors errors =
                    GpuSelfTest.measureErrors(cuda.findDevices(homeDirectory).getFirst(), precision);
            assertThat(errors.isWithinTolerance(ParityTolerance.of(precision)))
                    .as(errors.toString())
                    .isTrue();
            assertThat(errors.isWithinTolerance(ParityTolerance.of(Precision.FLOAT32)))
                    .isEqualTo(precision == Precision.FLOAT32);
            assertThat(cuda.callCounts).containsKey(CudaFunction.cuGraphLaunch);
            assertThat(cuda.hasReorderedNodes).isTrue();
        }
    }

    @Test
    void multiGpuRunMatchesSingleRun() {
        try (var cuda = new SimulatedCuda(2, 90)) {
            EngineBackend backend =
                    EngineBackend.createGpuBackend(EngineType.CUDA, List.copyOf(cuda.findDevices(homeDirectory)));
            List<RunResult> concurrentRuns = trainRuns(backend, "seed=1,2,3");
            RunResult singleRun = trainRuns(backend, "seed=3").getFirst();
            assertThat(cuda.contextsUsed).hasSize(2);
            assertThat(concurrentRuns)
                    .extracting(run -> run.record().provenance().getFirst().precision())
                    .containsOnly(Precision.TF32);
            assertThat(List.of(
                            concurrentRuns.getLast().computeTrainingMetrics(),
                            concurrentRuns.getLast().findTestMetrics()))
                    .containsExactly(singleRun.computeTrainingMetrics(), singleRun.findTestMetrics());
            assertThat(cuda.countLiveHandles()).isZero();
        }
    }

    @Test
    void autoReusesCachedSelfTestResult() {
        try (var cuda = new SimulatedCuda(1, 75)) {
            assertThat(createSelector(cuda)
                            .selectBackend(EngineType.AUTO, DEFAULT_PRECISIONS)
                            .name())
                    .isEqualTo("cuda");
            cuda.callCounts.clear();
            EngineBackend cachedBackend = createSelector(cuda).selectBackend(EngineType.AUTO, DEFAULT_PRECISIONS);
            assertThat(cuda.callCounts).doesNotContainKey(CudaFunction.cuLaunchKernel);
            assertThat(cachedBackend.name()).isEqualTo("cuda");
        }
    }

    @Test
    void gpuBeforeAmpereTrainsInFloat32InsteadOfTf32() {
        try (var cuda = new SimulatedCuda(1, 75)) {
            EngineBackend backend =
                    EngineBackend.createGpuBackend(EngineType.CUDA, List.copyOf(cuda.findDevices(homeDirectory)));
            RunResult run = trainRuns(backend, "epochs=1").getFirst();
            assertThat(run.record().provenance().getFirst().precision()).isEqualTo(Precision.FLOAT32);
        }
    }

    @Test
    void gpuBeforeAmpereRejectsBf16() {
        try (var cuda = new SimulatedCuda(1, 75)) {
            assertThatThrownBy(() -> createSelector(cuda).selectBackend(EngineType.CUDA, Set.of(Precision.BF16)))
                    .hasMessageContaining("does not support bf16");
        }
    }

    @Test
    void gpuThatFailsSelfTestIsRejected() {
        try (var cuda = new SimulatedCuda(1, 90)) {
            cuda.cudnnGain = 1.01f;
            EngineBackend backend = createSelector(cuda).selectBackend(EngineType.AUTO, DEFAULT_PRECISIONS);
            assertThat(backend.name()).isEqualTo("cpu");
            assertThat(backend.warnings())
                    .singleElement()
                    .asString()
                    .contains("Simulated GPU 0", "self-check", "filters");
            assertThatThrownBy(() -> createSelector(cuda).selectBackend(EngineType.CUDA, DEFAULT_PRECISIONS))
                    .hasMessageContaining("self-check");
        }
    }

    @Test
    void outOfMemoryFailsWithoutLeaks() {
        try (var cuda = new SimulatedCuda(1, 90)) {
            cuda.memoryBytes = 40 << 20;
            EngineBackend backend =
                    EngineBackend.createGpuBackend(EngineType.CUDA, List.copyOf(cuda.findDevices(homeDirectory)));
            RunSettings largeRun =
                    Experiment.load("small-inception").expandRuns().getFirst();
            assertThat(backend.slotProvider().createSlots(largeRun.buildGraph(10), 128, Precision.TF32))
                    .hasSize(1);
            assertThatThrownBy(() -> new RunBenchmark(largeRun, backend).measureTraining(1, 0))
                    .hasMessageContainingAll("out of memory", "smaller batch");
            assertThat(cuda.countLiveHandles()).isZero();
        }
    }

    @Test
    void autoNeverLoadsADriverThatCrashedItsProbe() {
        try (var cuda = new SimulatedCuda(1, 90)) {
            var selector = new BackendSelector(
                    new GpuSelfTest(new AppDirectories(homeDirectory)),
                    () -> cuda.findDevices(homeDirectory),
                    List::of,
                    (runtime, _) -> {
                        throw new UserFacingException(runtime.getKeyword() + " crashed");
                    });
            EngineBackend backend = selector.selectBackend(EngineType.AUTO, DEFAULT_PRECISIONS);
            assertThat(backend.name()).isEqualTo("cpu");
            assertThat(backend.warnings()).contains("cuda is not used: cuda crashed");
            assertThat(cuda.callCounts).isEmpty();
        }
    }

    /// The run has 3 epochs, at least 12 metrics records and one test. Each reads the metrics accumulator: 16
    /// sums of losses, and a flag for each of the 4, 16 or 32 images since the previous record.
    @ParameterizedTest
    @ValueSource(strings = {"seed=1", "seed=1,2"})
    void onlyMetricsReachTheHostBetweenCheckpoints(String seeds) {
        try (var cuda = new SimulatedCuda(1, 90)) {
            // With one engine slot, two runs are interleaved on one engine.
            cuda.memoryBytes = 1L << 30;
            var transfers = new ArrayList<List<Long>>();
            ExperimentRunner.Listener transferRecorder = (run, _) -> {
                if (run.isRunning() && run.getResult().metricsRecords().size() > 1) {
                    long synchronisationCount = cuda.callCounts.get(CudaFunction.cuStreamSynchronize);
                    transfers.add(List.of(cuda.bytesToHost, synchronisationCount));
                }
                cuda.bytesToHost = 0;
                cuda.callCounts.remove(CudaFunction.cuStreamSynchronize);
            };
            new ExperimentRunner(
                            EngineBackend.createGpuBackend(
                                    EngineType.CUDA, List.copyOf(cuda.findDevices(homeDirectory))),
                            new TrainingControl(),
                            transferRecorder)
                    .runExperiment(
                            Fixtures.createTinyExperiment().withAssignment(seeds),
                            new SyntheticDataSet(),
                            new ExperimentDirectory(homeDirectory.resolve("runs")));
            assertThat(transfers)
                    .hasSizeGreaterThan(10)
                    .isSubsetOf(Stream.of(4L, 16L, 32L)
                            .map(flagCount -> List.of((16 + flagCount) * Float.BYTES, 1L))
                            .toList());
        }
    }

    private List<RunResult> trainRuns(EngineBackend backend, String assignment) {
        var directory = new ExperimentDirectory(homeDirectory.resolve(assignment));
        new ExperimentRunner(backend, new TrainingControl(), (_, _) -> {})
                .runExperiment(
                        Fixtures.createTinyExperiment()
                                .withAssignment("batch=50")
                                .withAssignment(assignment),
                        new SyntheticDataSet(),
                        directory);
        return directory.readResults();
    }

    @Test
    void randomNetworksMatchTheCpu() {
        try (var cuda = new SimulatedCuda(1, 90)) {
            assertThat(ParityContract.listSeeds().limit(8)).allSatisfy(seed -> {
                StepParityCheck check = GpuSelfTest.compareStepWithCpu(
                        cuda.findDevices(homeDirectory).getFirst(),
                        Precision.FLOAT32,
                        RandomNetworks.generateSmallGraph(seed),
                        5);
                assertThat(check.isWithinTolerance(ParityTolerance.of(Precision.FLOAT32)))
                        .as(check.toString())
                        .isTrue();
            });
        }
    }
}
