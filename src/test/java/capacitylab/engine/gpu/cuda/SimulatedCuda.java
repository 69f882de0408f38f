package capacitylab.engine.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.engine.Precision;
import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.platform.AppDirectories;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Simulates NVIDIA's driver from its documentation, for machines without one. It rejects what the real driver would:
/// calls without a context, stale handles, invalid addresses, and allocation or synchronisation during a capture.
///
/// Device memory is host memory. A launch decodes its arguments with the signature that the real NVRTC gives the
/// kernel, and runs the same source on OpenCL. This tests all of the `cuda` engine's host code, but none of NVIDIA's
/// code.
@SuppressWarnings("ThreadLocalUsage") // Each simulated machine has its own current contexts.
public final class SimulatedCuda implements AutoCloseable {
    private static final Set<CudaFunction> CONTEXT_FREE_FUNCTIONS =
            selectFunctions("cuInit|cuDevice.*|cuDriver.*|cuCtxSetCurrent|nvrtc.*|.*GetProperty");
    private static final Set<CudaFunction> SYNCHRONISING_FUNCTIONS =
            selectFunctions("cuMem(Alloc|Free).*|cuModule.*|cu(dnn|blas)(Create|Destroy)(_v2)?");

    /// The number of calls to each function.
    public final Map<CudaFunction, Integer> callCounts = new EnumMap<>(CudaFunction.class);

    public long bytesToHost;
    /// Whether a graph has run its nodes in a different order from the capture order.
    public boolean hasReorderedNodes;

    public final Set<Object> contextsUsed = new HashSet<>();
    public long memoryBytes = 40L << 30;
    /// The factor by which cuDNN's results are multiplied, to inject an error.
    public float cudnnGain = 1;

    final Map<Long, Object> handles = new HashMap<>();

    private final int gpuCount;
    private final int architecture;
    private final Map<String, List<String>> signatures = RealNvrtc.getKernelSignatures();
    private final GpuDevice openClDevice = Fixtures.getOpenClDevice();
    private final Map<Precision, GpuCommandQueue> queues = new EnumMap<>(Precision.class);
    private final Map<List<Object>, Object> openClObjects = new HashMap<>();
    private final Map<Object, SimulatedGraph> capturesByStream = new HashMap<>();
    private final ThreadLocal<Object> context = new ThreadLocal<>();
    private final ThreadLocal<Object> capturingStream = new ThreadLocal<>();
    private final ThreadLocal<String> source = new ThreadLocal<>();
    private final Arena arena = Arena.ofAuto();
    private long nextHandle = 1;

    private record KernelFunction(Precision module, String name) {}

    public SimulatedCuda(int gpuCount, int architecture) {
        this.gpuCount = gpuCount;
        this.architecture = architecture;
    }

    public List<CudaDevice> findDevices(Path homeDirectory) {
        NativeLibrary library = this::callFunction;
        return CudaDevice.findDevices(
                library,
                () -> new CudaLibraries(library, library, library, library),
                new AppDirectories(homeDirectory));
    }

    /// Returns the number of unreleased allocations, streams, graphs and library handles. Modules are excluded,
    /// since they live as long as the process.
    public synchronized long countLiveHandles() {
        return handles.values().stream()
                .filter(value -> !(value instanceof Precision || value instanceof KernelFunction))
                .count();
    }

    @Override
    public void close() {
        queues.values().forEach(GpuCommandQueue::close);
    }

    private synchronized int callFunction(CudaFunction function, Object... args) {
        callCounts.merge(function, 1, Integer::sum);
        String name = function.name();
        assertThat(Stream.of(args).map(SimulatedCuda::toTypeLetter).collect(Collectors.joining()))
                .as(name)
                .isEqualTo(function.parameterTypes.replace('h', 'l'));
        if (!CONTEXT_FREE_FUNCTIONS.contains(function)) {
            assertThat(context.get()).as(name).isNotNull();
        }
        if (capturingStream.get() != null) {
            assertThat(name).matches("cuLaunchKernel|cudnnBackendExecute|cublas(GemmEx|SetW.*)|cuStream\\w+Capture.*");
        } else if (SYNCHRONISING_FUNCTIONS.contains(function)) {
            assertThat(capturesByStream.keySet())
                    .as("captures during " + function)
                    .noneMatch(stream -> handles.get(stream).equals(context.get()));
        }
        switch (function) {
            case cuInit, nvrtcCompileProgram, nvrtcDestroyProgram -> {}
            case cuDriverGetVersion -> writeInt(args[0], 13000);
            case cudnnGetProperty, cublasGetProperty -> writeInt(args[1], 9);
            case cuDeviceGetCount -> writeInt(args[0], gpuCount);
            case cuDeviceGet -> writeInt(args[0], (int) args[1]);
            case cuDeviceGetAttribute -> writeInt(args[0], (int) args[1] == 75 ? architecture / 10 : architecture % 10);
            case cuDeviceGetName -> ((MemorySegment) args[0]).setString(0, "Simulated GPU " + args[2]);
            case cuDeviceTotalMem_v2 -> writeLong(args[0], memoryBytes);
            case cuDevicePrimaryCtxRetain -> writeLong(args[0], 1L + (int) args[1]);
            case cuCtxSetCurrent -> context.set(args[0]);
            case nvrtcCreateProgram -> source.set(((MemorySegment) args[1]).getString(0));
            case nvrtcGetCUBINSize -> writeLong(args[1], 16);
            case nvrtcGetCUBIN ->
                ((MemorySegment) args[1]).setString(0, source.get().contains("#define BF16\n") ? "BF16" : "FLOAT32");
            case cuModuleLoadData -> createHandle(args[0], Precision.valueOf(((MemorySegment) args[1]).getString(0)));
            case cuModuleGetFunction ->
                createHandle(
                        args[0],
                        new KernelFunction(
                                this.<Precision>resolveHandle(args[1]), ((MemorySegment) args[2]).getString(0)));
            case cuStreamCreate -> createHandle(args[0], context.get());
            case cuMemAlloc_v2 -> {
                if ((long) args[1] > memoryBytes) {
                    return CudaConstant.CUDA_ERROR_OUT_OF_MEMORY.value;
                }
                createHandle(
                        args[0], Arena.ofAuto().allocate((long) args[1], 256).fill((byte) 0xFF));
            }
            case cuMemsetD32Async ->
                enqueueTask(
                        args[3],
                        () -> resolveAddress(args[0], 4 * (long) args[2]).fill((byte) (int) args[1]));
            case cuMemcpyHtoDAsync_v2 ->
                enqueueTask(
                        args[3], () -> resolveAddress(args[0], (long) args[2]).copyFrom((MemorySegment) args[1]));
            case cuMemcpyDtoHAsync_v2 -> {
                bytesToHost += (long) args[2];
                enqueueTask(args[3], () -> ((MemorySegment) args[0]).copyFrom(resolveAddress(args[1], (long) args[2])));
            }
            case cuMemcpyDtoDAsync_v2 ->
                enqueueTask(
                        args[3],
                        () -> resolveAddress(args[0], (long) args[2])
                                .copyFrom(resolveAddress(args[1], (long) args[2])));
            case cuStreamSynchronize -> enqueueTask(args[0], () -> {});
            case cuLaunchKernel -> enqueueTask(args[8], prepareLaunch(args));
            case cuStreamBeginCapture_v2 -> {
                capturesByStream.put(args[0], new SimulatedGraph());
                capturingStream.set(args[0]);
            }
            case cuStreamUpdateCaptureDependencies ->
                capturesByStream.get(args[0]).frontier =
                        ((MemorySegment) args[1]).asSlice(0, 8 * (long) args[2]).toArray(ValueLayout.JAVA_LONG);
            case cuStreamGetCaptureInfo_v2 -> {
                long[] frontier = capturesByStream.get(args[0]).frontier;
                writeLong(
                        args[4],
                        arena.allocateFrom(ValueLayout.JAVA_LONG, frontier).address());
                writeLong(args[5], frontier.length);
            }
            case cuStreamEndCapture -> {
                capturingStream.remove();
                capturesByStream.get(args[0]).requireJoined();
                createHandle(args[1], capturesByStream.remove(args[0]));
            }
            case cuGraphInstantiateWithFlags -> createHandle(args[0], resolveHandle(args[1]));
            case cuGraphLaunch ->
                enqueueTask(
                        args[1],
                        () -> hasReorderedNodes |=
                                this.<SimulatedGraph>resolveHandle(args[0]).launchGraph());
            default -> {
                if (function == CudaFunction.cuMemFree_v2 || name.contains("Destroy")) {
                    assertThat(handles.remove(args[0])).as(name).isNotNull();
                } else if (name.startsWith("cudnn")) {
                    return new SimulatedCudnn(this).callFunction(function, args);
                } else {
                    new SimulatedCublas(this).callFunction(function, args);
                }
            }
        }
        return 0;
    }

    private static String toTypeLetter(Object argument) {
        return switch (argument) {
            case Integer _ -> "i";
            case Long _ -> "l";
            case MemorySegment _ -> "p";
            default -> argument.getClass().getName();
        };
    }

    private static Set<CudaFunction> selectFunctions(String pattern) {
        return Stream.of(CudaFunction.values())
                .filter(function -> function.name().matches(pattern))
                .collect(Collectors.toSet());
    }

    void enqueueTask(Object stream, Runnable task) {
        assertThat(this.<Object>resolveHandle(stream))
                .as("the stream's context")
                .isEqualTo(context.get());
        contextsUsed.add(context.get());
        Optional.ofNullable(capturesByStream.get(stream)).ifPresentOrElse(graph -> graph.addNode(task), task);
    }

    /// Registers `value` and writes its new handle to `out`. The low 32 bits are zero, so that an address can hold
    /// an offset there.
    void createHandle(Object out, Object value) {
        handles.put(nextHandle << 32, value);
        writeLong(out, nextHandle++ << 32);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Handles are as untyped here as in C.
    <T> T resolveHandle(Object handle) {
        return (T) Objects.requireNonNull(handles.get(handle), "a live handle");
    }

    MemorySegment resolveAddress(Object address, long byteCount) {
        return this.<MemorySegment>resolveHandle((long) address & -1L << 32)
                .asSlice((long) address & 0xFFFFFFFFL, byteCount);
    }

    static void writeInt(Object out, int value) {
        ((MemorySegment) out).set(ValueLayout.JAVA_INT, 0, value);
    }

    static void writeLong(Object out, long value) {
        ((MemorySegment) out).set(ValueLayout.JAVA_LONG, 0, value);
    }

    private Runnable prepareLaunch(Object[] args) {
        KernelFunction function = resolveHandle(args[0]);
        GpuCommandQueue queue = queues.computeIfAbsent(function.module, openClDevice::openQueue);
        assertThat(Arrays.asList(args).subList(2, 8)).containsExactly(1, 1, 256, 1, 1, 0);
        List<String> types = signatures.get(function.name);
        MemorySegment parameters = (MemorySegment) args[9];
        assertThat(parameters.byteSize()).as(function.name + "'s arguments").isEqualTo(8L * types.size());
        var buffers = new HashMap<GpuCommandQueue.Pointer, MemorySegment>();
        var arguments = new ArrayList<Object>();
        for (int i = 0; i < types.size(); i++) {
            MemorySegment value = parameters.getAtIndex(ValueLayout.ADDRESS, i).reinterpret(8);
            if (types.get(i).endsWith("64")) {
                long address = value.get(ValueLayout.JAVA_LONG, 0);
                MemorySegment hostMemory = resolveHandle(address);
                var deviceCopy = (GpuCommandQueue.Pointer) openClObjects.computeIfAbsent(
                        List.of(queue, address), _ -> queue.allocateBuffer(hostMemory.byteSize()));
                buffers.put(deviceCopy, hostMemory);
                arguments.add(deviceCopy);
            } else {
                arguments.add(value.get(ValueLayout.JAVA_INT, 0));
            }
        }
        var kernel = (Runnable) openClObjects.computeIfAbsent(
                List.of(function, args[1], arguments),
                _ -> queue.prepareKernel(function.name, (int) args[1], arguments));
        return () -> {
            buffers.forEach((deviceCopy, hostMemory) -> queue.writeBuffer(deviceCopy, 0, hostMemory));
            kernel.run();
            buffers.forEach((deviceCopy, hostMemory) -> queue.readBuffer(deviceCopy, 0, hostMemory));
        };
    }
}
