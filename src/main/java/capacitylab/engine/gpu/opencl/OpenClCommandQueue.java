package capacitylab.engine.gpu.opencl;

import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuOperation;
import capacitylab.engine.gpu.OperationTimer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/// An in-order OpenCL command queue. A pointer's handle is an index into its list of buffers.
final class OpenClCommandQueue implements GpuCommandQueue {
    private static final int TIMED_REPEATS = 4;

    private final OpenClDevice gpu;
    private final OpenClDevice.CompiledProgram compiledProgram;
    private final cl_command_queue queue;
    private final List<cl_mem> buffers = new CopyOnWriteArrayList<>();
    private final List<cl_kernel> kernels = new ArrayList<>();
    private final UploadRing uploads;
    private long allocatedBytes;

    @SuppressWarnings(
            "deprecation") // The replacement for `clCreateCommandQueue` needs OpenCL 2.0, which macOS does not support.
    OpenClCommandQueue(OpenClDevice gpu, OpenClDevice.CompiledProgram compiledProgram) {
        this.gpu = gpu;
        this.compiledProgram = compiledProgram;
        queue = CL.clCreateCommandQueue(compiledProgram.context(), gpu.id, 0, null);
        uploads = new UploadRing(
                compiledProgram.context(), CL.clCreateCommandQueue(compiledProgram.context(), gpu.id, 0, null));
    }

    @Override
    public int getGroupDimension() {
        return compiledProgram.groupDimension();
    }

    @Override
    public Pointer allocateBuffer(long byteCount) {
        if (byteCount > gpu.getMaxBufferBytes() || allocatedBytes + byteCount > gpu.getMemoryBytes()) {
            throw gpu.createOutOfMemoryException();
        }
        long alignedBytes = Math.ceilDiv(byteCount, Sizeof.cl_int) * Sizeof.cl_int;
        cl_mem buffer = gpu.callChecked(
                () -> CL.clCreateBuffer(compiledProgram.context(), CL.CL_MEM_READ_WRITE, alignedBytes, null, null));
        buffers.add(buffer);
        allocatedBytes += byteCount;
        gpu.callChecked(() -> CL.clEnqueueFillBuffer(
                queue, buffer, org.jocl.Pointer.to(new int[1]), Sizeof.cl_int, 0, alignedBytes, 0, null, null));
        return new Pointer(buffers.size() - 1);
    }

    @Override
    public void writeBuffer(Pointer buffer, long offset, MemorySegment bytes) {
        if (bytes.byteSize() <= UploadRing.MAX_BYTES) {
            gpu.callChecked(() -> uploads.enqueueWrite(queue, resolveBuffer(buffer), offset, bytes));
            return;
        }
        gpu.callChecked(() -> CL.clEnqueueWriteBuffer(
                queue,
                resolveBuffer(buffer),
                true,
                offset,
                bytes.byteSize(),
                org.jocl.Pointer.to(bytes.asByteBuffer()),
                0,
                null,
                null));
    }

    @Override
    public void readBuffer(Pointer buffer, long offset, MemorySegment bytes) {
        gpu.callChecked(() -> CL.clEnqueueReadBuffer(
                queue,
                resolveBuffer(buffer),
                true,
                offset,
                bytes.byteSize(),
                org.jocl.Pointer.to(bytes.asByteBuffer()),
                0,
                null,
                null));
    }

    @Override
    public void copyBuffer(Pointer source, Pointer target, long byteCount) {
        gpu.callChecked(() -> CL.clEnqueueCopyBuffer(
                queue, resolveBuffer(source), resolveBuffer(target), 0, 0, byteCount, 0, null, null));
    }

    @Override
    public double measureSeconds(GpuOperation operation) {
        Runnable repeatedProgram = createProgram(Collections.nCopies(TIMED_REPEATS, operation));
        return OperationTimer.measureSeconds(repeatedProgram, () -> gpu.callChecked(() -> CL.clFinish(queue)))
                / TIMED_REPEATS;
    }

    /// Prepares a launch with a dedicated kernel object, which retains its arguments.
    @Override
    public Runnable prepareKernel(String name, int groupCount, List<Object> arguments) {
        cl_kernel kernel = gpu.callChecked(() -> CL.clCreateKernel(compiledProgram.program(), name, null));
        kernels.add(kernel);
        IntStream.range(0, arguments.size())
                .forEach(i -> gpu.callChecked(() -> switch (arguments.get(i)) {
                    case Pointer buffer ->
                        CL.clSetKernelArg(kernel, i, Sizeof.cl_mem, org.jocl.Pointer.to(resolveBuffer(buffer)));
                    case Float floatValue ->
                        CL.clSetKernelArg(kernel, i, Sizeof.cl_float, org.jocl.Pointer.to(new float[] {floatValue}));
                    case Object intValue ->
                        CL.clSetKernelArg(
                                kernel, i, Sizeof.cl_int, org.jocl.Pointer.to(new int[] {(Integer) intValue}));
                }));
        long[] localWorkSize = {(long) getGroupDimension() * getGroupDimension()};
        long[] globalWorkSize = {groupCount * localWorkSize[0]};
        return () -> gpu.callChecked(
                () -> CL.clEnqueueNDRangeKernel(queue, kernel, 1, null, globalWorkSize, localWorkSize, 0, null, null));
    }

    @Override
    public void close() {
        gpu.callChecked(() -> {
            try {
                return CL.clFinish(queue);
            } finally {
                uploads.close();
                kernels.forEach(CL::clReleaseKernel);
                buffers.forEach(CL::clReleaseMemObject);
                CL.clReleaseCommandQueue(queue);
            }
        });
    }

    private cl_mem resolveBuffer(Pointer buffer) {
        return buffers.get((int) buffer.handle());
    }
}
