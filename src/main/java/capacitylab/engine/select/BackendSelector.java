package capacitylab.engine.select;

import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.gpu.cuda.CudaDevice;
import capacitylab.engine.gpu.opencl.OpenClDevice;
import capacitylab.error.UserFacingException;
import capacitylab.platform.AppDirectories;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;

/// Resolves an engine type to a backend that works on this machine. An explicitly requested type fails instead of
/// falling back to another.
///
/// @param cudaDevices returns an empty list if there is no NVIDIA GPU, and throws if there is one that cannot be used
/// @param openClDevices throws if there is no device
/// @param driverProbe returns whether `auto` may load a runtime, or throws with the reason; see [DriverProbe]
public record BackendSelector(
        GpuSelfTest selfTest,
        Supplier<List<? extends GpuDevice>> cudaDevices,
        Supplier<List<? extends GpuDevice>> openClDevices,
        BiPredicate<EngineType, Set<Precision>> driverProbe) {
    /// A GPU below this fraction of the fastest one's throughput would finish its runs long after the others.
    private static final double MIN_RELATIVE_THROUGHPUT = 0.25;

    /// Creates a selector for this machine's devices, which caches its self-test results in `appDirectories`.
    public BackendSelector(AppDirectories appDirectories) {
        this(
                new GpuSelfTest(appDirectories),
                () -> CudaDevice.findDevices(appDirectories),
                OpenClDevice::findDevices,
                (runtime, precisions) -> DriverProbe.isSafeToLoad(appDirectories, runtime, precisions));
    }

    /// Returns the backend for `engineType`.
    ///
    /// @param precisions the precisions that runs will request; a GPU is tested at each
    /// @throws UserFacingException if an explicitly requested engine is unusable
    public EngineBackend selectBackend(EngineType engineType, Set<Precision> precisions) {
        return switch (engineType) {
            case AUTO -> selectFastestBackend(precisions);
            case CPU -> EngineBackend.createCpuBackend();
            case DL4J -> EngineBackend.createDl4jBackend();
            case CUDA, OPENCL -> {
                var warnings = new ArrayList<String>();
                List<GpuDevice> verifiedGpus =
                        filterVerifiedGpus(engineType, listDevices(engineType), precisions, warnings);
                if (verifiedGpus.isEmpty()) {
                    throw new UserFacingException(String.join(". ", warnings));
                }
                yield EngineBackend.createGpuBackend(engineType, verifiedGpus).withWarnings(warnings);
            }
        };
    }

    /// Returns the devices of `runtime`, without testing them. OpenCL's CPU devices are included only if it has no
    /// GPU.
    ///
    /// @throws UserFacingException if there is no device
    public List<GpuDevice> listDevices(EngineType runtime) {
        List<GpuDevice> allDevices = List.copyOf((runtime == EngineType.CUDA ? cudaDevices : openClDevices).get());
        if (allDevices.isEmpty()) {
            throw new UserFacingException(
                    "No NVIDIA GPU or driver was found. Install the driver from nvidia.com/drivers, or use another engine");
        }
        List<GpuDevice> gpus =
                allDevices.stream().filter(GpuDevice::isGraphicsProcessor).toList();
        return gpus.isEmpty() ? allDevices : gpus;
    }

    /// Loads and tests a runtime as `auto` does, and ignores the errors from which `auto` recovers.
    void exerciseRuntime(EngineType runtime, Set<Precision> precisions) {
        try {
            findGpuBackend(runtime, precisions, new ArrayList<>());
        } catch (RuntimeException | LinkageError _) {
            // The parent process gets the same error, and reports it.
        }
    }

    private EngineBackend selectFastestBackend(Set<Precision> precisions) {
        var warnings = new ArrayList<String>();
        for (EngineType runtime : List.of(EngineType.CUDA, EngineType.OPENCL)) {
            try {
                Optional<EngineBackend> backend = driverProbe.test(runtime, precisions)
                        ? findGpuBackend(runtime, precisions, warnings)
                        : Optional.empty();
                if (backend.isPresent()) {
                    return backend.get().withWarnings(warnings);
                }
            } catch (RuntimeException | LinkageError e) {
                warnings.add(runtime.getKeyword() + " is not used: " + UserFacingException.describeError(e));
            }
        }
        return EngineBackend.createCpuBackend().withWarnings(warnings);
    }

    /// Returns a backend for `runtime` if it is preferable to the CPU. CUDA is assumed to be fastest. An
    /// integrated GPU may be slower than the CPU, so OpenCL is benchmarked unless bf16 is required.
    private Optional<EngineBackend> findGpuBackend(
            EngineType runtime, Set<Precision> precisions, List<String> warnings) {
        boolean isCuda = runtime == EngineType.CUDA;
        List<GpuDevice> gpus = filterVerifiedGpus(
                runtime, isCuda ? List.copyOf(cudaDevices.get()) : listOpenClGpus(), precisions, warnings);
        boolean skipsBenchmark = isCuda || precisions.contains(Precision.BF16);
        return !gpus.isEmpty()
                        && (skipsBenchmark || selfTest.getGpuThroughput(gpus.getFirst()) > selfTest.getCpuThroughput())
                ? Optional.of(EngineBackend.createGpuBackend(runtime, gpus))
                : Optional.empty();
    }

    private List<GpuDevice> listOpenClGpus() {
        try {
            return openClDevices.get().stream()
                    .<GpuDevice>map(gpu -> gpu)
                    .filter(GpuDevice::isGraphicsProcessor)
                    .toList();
        } catch (UserFacingException _) {
            // The absence of a GPU needs no warning.
            return List.of();
        }
    }

    /// Returns the GPUs that pass the self-test, the fastest first.
    private List<GpuDevice> filterVerifiedGpus(
            EngineType runtime, List<GpuDevice> gpus, Set<Precision> precisions, List<String> warnings) {
        var verifiedGpus = new ArrayList<GpuDevice>();
        for (GpuDevice gpu : gpus) {
            try {
                // An unsupported precision is rejected here, before any self-test runs.
                Set<Precision> testedPrecisions = EnumSet.of(Precision.FLOAT32);
                precisions.forEach(precision -> testedPrecisions.add(gpu.resolvePrecision(precision)));
                testedPrecisions.forEach(precision -> selfTest.requirePassing(gpu, precision));
                verifiedGpus.add(gpu);
            } catch (RuntimeException e) {
                warnings.add(runtime.getKeyword() + " is not used on " + gpu.getName() + ": "
                        + UserFacingException.describeError(e));
            }
        }
        if (verifiedGpus.size() > 1) {
            verifiedGpus.sort(
                    Comparator.comparingDouble(selfTest::getGpuThroughput).reversed());
            double maxThroughput = selfTest.getGpuThroughput(verifiedGpus.getFirst());
            verifiedGpus.removeIf(gpu -> selfTest.getGpuThroughput(gpu) < MIN_RELATIVE_THROUGHPUT * maxThroughput);
        }
        return verifiedGpus;
    }
}
