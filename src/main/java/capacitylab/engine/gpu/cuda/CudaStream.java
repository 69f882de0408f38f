package capacitylab.engine.gpu.cuda;

import static capacitylab.engine.gpu.cuda.CheckedNativeLibrary.OUT;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import capacitylab.engine.Precision;
import capacitylab.engine.gpu.ConvolutionProvider;
import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuOperation;
import capacitylab.engine.gpu.KernelLauncher;
import capacitylab.engine.gpu.KernelSource;
import capacitylab.engine.gpu.OperationTimer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;

/// A CUDA stream. A pointer's handle is a device address.
///
/// Synchronising a context invalidates any graph capture in it, and creating handles, loading code or freeing memory
/// may synchronise. Those calls therefore hold the GPU's lock, as capture does. Other runs' launches and copies
/// continue.
final class CudaStream implements GpuCommandQueue {
    /// Short operations are timed as a graph of about this duration, since a launch from the host takes longer
    /// than they do.
    private static final double TIMED_GRAPH_SECONDS = 400e-6;

    final CudaDevice gpu;
    final Precision precision;
    final long handle;
    /// Holds the host values that launches point to.
    final Arena arena = Arena.ofAuto();

    final ResourceScope resources = new ResourceScope();

    private final CheckedNativeLibrary driver;
    private final long context;
    private final long module;

    CudaStream(CudaDevice gpu, long context, long module, Precision precision) {
        this.gpu = gpu;
        this.context = context;
        this.module = module;
        this.precision = precision;
        driver = gpu.driver;
        // A non-blocking stream does not wait for the default stream, and therefore does not wait for other
        // runs.
        handle = resources.registerHandle(
                driver,
                driver.callForResult(CudaFunction.cuStreamCreate, OUT, CudaConstant.CU_STREAM_NON_BLOCKING),
                CudaFunction.cuStreamDestroy_v2);
    }

    int getValueBytes() {
        return precision == Precision.BF16 ? Short.BYTES : Float.BYTES;
    }

    @Override
    public int getGroupDimension() {
        return KernelSource.MAX_GROUP_DIMENSION;
    }

    @Override
    public Pointer allocateBuffer(long byteCount) {
        return new Pointer(allocateInScope(byteCount, resources));
    }

    /// Allocates zero-filled memory that `scope` frees, and returns its address.
    long allocateInScope(long byteCount, ResourceScope scope) {
        makeContextCurrent();
        long wordCount = Math.ceilDiv(byteCount, Integer.BYTES);
        synchronized (gpu) {
            long address = scope.registerHandle(
                    driver,
                    driver.callForResult(CudaFunction.cuMemAlloc_v2, OUT, wordCount * Integer.BYTES),
                    CudaFunction.cuMemFree_v2);
            driver.callFunction(CudaFunction.cuMemsetD32Async, address, 0, wordCount, handle);
            return address;
        }
    }

    /// Enqueues the copy. The driver has staged pageable memory when the call returns, and does not wait for the
    /// stream for copies of up to 64 KB.
    @Override
    public void writeBuffer(Pointer buffer, long offset, MemorySegment bytes) {
        makeContextCurrent();
        driver.callFunction(
                CudaFunction.cuMemcpyHtoDAsync_v2, buffer.handle() + offset, bytes, bytes.byteSize(), handle);
    }

    /// Reads under the same lock as [#captureGraph], since a copy from another thread would be recorded in the
    /// graph.
    @Override
    public synchronized void readBuffer(Pointer buffer, long offset, MemorySegment bytes) {
        makeContextCurrent();
        driver.callFunction(
                CudaFunction.cuMemcpyDtoHAsync_v2, bytes, buffer.handle() + offset, bytes.byteSize(), handle);
        synchronize();
    }

    @Override
    public void copyBuffer(Pointer source, Pointer target, long byteCount) {
        makeContextCurrent();
        driver.callFunction(CudaFunction.cuMemcpyDtoDAsync_v2, target.handle(), source.handle(), byteCount, handle);
    }

    @Override
    public Runnable prepareKernel(String name, int groupCount, List<Object> arguments) {
        makeContextCurrent();
        long function;
        synchronized (gpu) {
            function = driver.callForResult(CudaFunction.cuModuleGetFunction, OUT, module, arena.allocateFrom(name));
        }
        MemorySegment parameters = arena.allocate(ADDRESS, arguments.size());
        for (int i = 0; i < arguments.size(); i++) {
            parameters.setAtIndex(
                    ADDRESS,
                    i,
                    switch (arguments.get(i)) {
                        case Pointer(long address) -> arena.allocateFrom(JAVA_LONG, address);
                        case Float floatValue -> arena.allocateFrom(JAVA_FLOAT, floatValue);
                        case Object intValue -> arena.allocateFrom(JAVA_INT, (Integer) intValue);
                    });
        }
        return () -> driver.callFunction(
                CudaFunction.cuLaunchKernel,
                function,
                groupCount,
                1,
                1,
                getGroupDimension() * getGroupDimension(),
                1,
                1,
                0,
                handle,
                parameters,
                MemorySegment.NULL);
    }

    /// Returns a task whose first run launches each operation directly, since the libraries load code and allocate
    /// on first use, which capture forbids. The second run is captured as a graph, and from then on each run is
    /// one launch.
    @Override
    public Runnable createProgram(List<GpuOperation> operations) {
        Runnable directProgram = GpuCommandQueue.super.createProgram(operations);
        return new Runnable() {
            private boolean isWarmedUp;
            private long graph;

            @Override
            public void run() {
                if (graph == 0) {
                    synchronized (gpu) {
                        if (!isWarmedUp) {
                            directProgram.run();
                            isWarmedUp = true;
                            return;
                        }
                        graph = captureGraph(operations, resources);
                    }
                }
                driver.callFunction(CudaFunction.cuGraphLaunch, graph, handle);
            }
        };
    }

    @Override
    public double measureSeconds(GpuOperation operation) {
        makeContextCurrent();
        synchronized (gpu) {
            double singleRunSeconds = OperationTimer.measureSeconds(operation.launch(), this::synchronize);
            int repeatCount = (int) (TIMED_GRAPH_SECONDS / singleRunSeconds);
            if (repeatCount < 2) {
                return singleRunSeconds;
            }
            try (var scope = new ResourceScope()) {
                long graph = captureGraph(Collections.nCopies(repeatCount, operation), scope);
                Runnable launch = () -> driver.callFunction(CudaFunction.cuGraphLaunch, graph, handle);
                return OperationTimer.measureSeconds(launch, this::synchronize) / repeatCount;
            }
        }
    }

    @Override
    public ConvolutionProvider createConvolutionProvider(KernelLauncher launcher, ConvolutionProvider fallback) {
        synchronized (gpu) {
            return new CudaLibraryConvolutionProvider(this, launcher, fallback);
        }
    }

    @Override
    public void close() {
        makeContextCurrent();
        synchronized (gpu) {
            synchronize();
            resources.close();
        }
    }

    private synchronized long captureGraph(List<GpuOperation> operations, ResourceScope scope) {
        return new GraphCapture(driver, handle).captureGraph(operations, scope);
    }

    private void synchronize() {
        driver.callFunction(CudaFunction.cuStreamSynchronize, handle);
    }

    /// Makes this stream's context current. The current context is per thread, and a thread may use several GPUs.
    /// Every step starts with a write, which calls this method.
    private void makeContextCurrent() {
        driver.callFunction(CudaFunction.cuCtxSetCurrent, context);
    }
}
