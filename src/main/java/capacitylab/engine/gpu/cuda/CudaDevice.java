package capacitylab.engine.gpu.cuda;

import static capacitylab.engine.gpu.cuda.CheckedNativeLibrary.OUT;

import capacitylab.engine.Precision;
import capacitylab.engine.gpu.FileCache;
import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.gpu.KernelSource;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.platform.AppDirectories;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// An NVIDIA GPU. Its primary context, which cuDNN and cuBLAS also use, and its compiled kernels live as long as the
/// process.
public final class CudaDevice implements GpuDevice {
    /// The first compute capability that supports TF32 and bf16.
    private static final int AMPERE_ARCHITECTURE = 80;

    final CheckedNativeLibrary driver;
    final CheckedNativeLibrary cudnn;
    final CheckedNativeLibrary cublas;

    private final NvrtcCompiler nvrtc;
    private final int deviceHandle;
    private final int architecture;
    private final Map<Boolean, Long> modulesByBf16 = new HashMap<>();
    private final AlgorithmCache algorithmCache;
    private final FileCache cubinCache;
    private long context;

    private CudaDevice(CudaLibraries libraries, int ordinal, AppDirectories appDirectories) {
        driver = wrapLibrary(libraries.driver(), CudaConstant.CUDA_ERROR_OUT_OF_MEMORY);
        cudnn = wrapLibrary(libraries.cudnn(), CudaConstant.CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED);
        cublas = wrapLibrary(libraries.cublas(), CudaConstant.CUBLAS_STATUS_ALLOC_FAILED);
        nvrtc = new NvrtcCompiler(libraries.nvrtc());
        deviceHandle = (int) driver.callForResult(CudaFunction.cuDeviceGet, OUT, ordinal);
        architecture = (int) (10
                        * driver.callForResult(
                                CudaFunction.cuDeviceGetAttribute,
                                OUT,
                                CudaConstant.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                                deviceHandle)
                + driver.callForResult(
                        CudaFunction.cuDeviceGetAttribute,
                        OUT,
                        CudaConstant.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                        deviceHandle));
        cubinCache = new FileCache(appDirectories.root().resolve("kernels"), "cubin");
        algorithmCache = new AlgorithmCache(
                appDirectories.root().resolve("algorithms"), getName() + " (" + getSoftwareVersions() + ")");
    }

    /// Returns all NVIDIA GPUs, or an empty list if there is no driver or GPU.
    ///
    /// @param appDirectories locates the caches of compiled kernels and autotuned algorithms
    /// @throws UserFacingException if there is a GPU but a required library is missing
    public static List<CudaDevice> findDevices(AppDirectories appDirectories) {
        return CudaLibraries.findDriver()
                .map(driver -> findDevices(
                        driver,
                        () -> CudaLibraries.loadLibraries(driver, new CudaLibraryLocator(System.getenv())),
                        appDirectories))
                .orElse(List.of());
    }

    /// Returns the GPUs that `driver` reports. Calls `libraryLoader` only if the driver finds a device.
    public static List<CudaDevice> findDevices(
            NativeLibrary driver, Supplier<CudaLibraries> libraryLoader, AppDirectories appDirectories) {
        var api = new CheckedNativeLibrary(driver, _ -> Optional.empty());
        int status = driver.invokeFunction(CudaFunction.cuInit, 0);
        if (status == CudaConstant.CUDA_ERROR_NO_DEVICE.value) {
            return List.of();
        }
        api.checkStatus(CudaFunction.cuInit, status);
        CudaLibraries libraries = libraryLoader.get();
        return IntStream.range(0, (int) api.callForResult(CudaFunction.cuDeviceGetCount, OUT))
                .mapToObj(ordinal -> new CudaDevice(libraries, ordinal, appDirectories))
                .toList();
    }

    @Override
    public String getName() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(256);
            driver.callFunction(CudaFunction.cuDeviceGetName, name, (int) name.byteSize(), deviceHandle);
            return name.getString(0);
        }
    }

    @Override
    public String getSoftwareVersions() {
        long driverVersion = driver.callForResult(CudaFunction.cuDriverGetVersion, OUT);
        return "sm_" + architecture + ", driver for CUDA " + driverVersion / 1000 + "." + driverVersion % 1000 / 10
                + ", cuDNN "
                + readVersion(cudnn, CudaFunction.cudnnGetProperty) + ", cuBLAS "
                + readVersion(cublas, CudaFunction.cublasGetProperty);
    }

    @Override
    public long getMemoryBytes() {
        return driver.callForResult(CudaFunction.cuDeviceTotalMem_v2, OUT, deviceHandle);
    }

    @Override
    public boolean isGraphicsProcessor() {
        return true;
    }

    @Override
    public Precision resolvePrecision(Precision requested) {
        if (architecture < AMPERE_ARCHITECTURE && requested == Precision.BF16) {
            throw new UserFacingException(getName()
                    + " does not support bf16, which requires the Ampere architecture or later. Set precision to tf32");
        }
        return architecture < AMPERE_ARCHITECTURE ? Precision.FLOAT32 : requested;
    }

    /// Opens a stream while holding this GPU's lock; see [CudaStream] for the reason.
    @Override
    public synchronized GpuCommandQueue openQueue(Precision precision) {
        if (context == 0) {
            context = driver.callForResult(CudaFunction.cuDevicePrimaryCtxRetain, OUT, deviceHandle);
        }
        driver.callFunction(CudaFunction.cuCtxSetCurrent, context);
        long module = modulesByBf16.computeIfAbsent(
                precision == Precision.BF16,
                _ -> driver.callForResult(CudaFunction.cuModuleLoadData, OUT, getOrCompileCubin(precision)));
        return new CudaStream(this, context, module, precision);
    }

    AlgorithmCache getAlgorithmCache() {
        return algorithmCache;
    }

    /// Returns the kernels' machine code, which is cached on disk since compiling it takes seconds.
    private MemorySegment getOrCompileCubin(Precision precision) {
        String source = KernelSource.buildSource(KernelSource.MAX_GROUP_DIMENSION, precision);
        byte[] cubin = cubinCache.getOrCompute(
                getSoftwareVersions() + source,
                () -> nvrtc.compileToCubin(source, architecture).toArray(ValueLayout.JAVA_BYTE),
                AtomicFiles::readBytes,
                (file, bytes) -> AtomicFiles.replace(file, out -> out.write(bytes)));
        return Arena.ofAuto()
                .allocate(cubin.length, NvrtcCompiler.OUTPUT_ALIGNMENT)
                .copyFrom(MemorySegment.ofArray(cubin));
    }

    private CheckedNativeLibrary wrapLibrary(NativeLibrary library, CudaConstant outOfMemoryStatus) {
        return new CheckedNativeLibrary(
                library,
                status -> status == outOfMemoryStatus.value
                        ? Optional.of(createOutOfMemoryException())
                        : Optional.empty());
    }

    private static String readVersion(CheckedNativeLibrary api, CudaFunction function) {
        return Stream.of(CudaConstant.MAJOR_VERSION, CudaConstant.MINOR_VERSION, CudaConstant.PATCH_LEVEL)
                .map(property -> String.valueOf(api.callForResult(function, property, OUT)))
                .collect(Collectors.joining("."));
    }
}
