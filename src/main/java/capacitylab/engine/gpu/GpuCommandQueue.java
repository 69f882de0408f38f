package capacitylab.engine.gpu;

import java.lang.foreign.MemorySegment;
import java.util.List;

/// One command queue on a GPU: the interface that each runtime implements. Commands run in the order in which they
/// were enqueued. Only one thread may enqueue commands, but any thread may call [#readBuffer].
public interface GpuCommandQueue extends AutoCloseable {
    /// A kernel argument that points to the start of a buffer.
    record Pointer(long handle) {}

    /// Returns the square root of the number of threads in a work-group.
    int getGroupDimension();

    /// Allocates a zero-filled buffer, which is freed when this queue is closed.
    Pointer allocateBuffer(long byteCount);

    /// Enqueues a copy from the host to the device. A write as small as a step's parameters does not wait for
    /// earlier commands.
    ///
    /// @param bytes off-heap memory, which the caller may reuse when this method returns
    void writeBuffer(Pointer buffer, long offset, MemorySegment bytes);

    /// Copies from the device to the host, after waiting for all enqueued commands.
    void readBuffer(Pointer buffer, long offset, MemorySegment bytes);

    /// Enqueues a copy from the start of `source` to the start of `target`.
    void copyBuffer(Pointer source, Pointer target, long byteCount);

    /// Returns a task that enqueues one launch of the kernel `name`.
    ///
    /// @param arguments pointers, integers and floats
    Runnable prepareKernel(String name, int groupCount, List<Object> arguments);

    /// Returns a task that enqueues `operations`. The results equal those of running them in order.
    default Runnable createProgram(List<GpuOperation> operations) {
        return () -> operations.forEach(operation -> operation.launch().run());
    }

    /// Runs `operation` repeatedly, which overwrites its outputs, and returns the duration of one run in seconds.
    double measureSeconds(GpuOperation operation);

    /// Returns a provider that uses the vendor's convolution library, or `fallback` if the runtime has none.
    default ConvolutionProvider createConvolutionProvider(KernelLauncher launcher, ConvolutionProvider fallback) {
        return fallback;
    }

    @Override
    void close();
}
