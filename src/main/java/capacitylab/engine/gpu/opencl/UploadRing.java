package capacitylab.engine.gpu.opencl;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_event;
import org.jocl.cl_mem;

/// Performs small writes without waiting for a queue's earlier commands. Each write goes through a second queue into a
/// staging buffer, and the first queue then copies it in order.
final class UploadRing implements AutoCloseable {
    static final int MAX_BYTES = 64 << 10;

    /// The host waits only when it is this many writes ahead of the device.
    private static final int SLOT_COUNT = 32;

    private record Slot(cl_mem buffer, cl_event copyEvent) {}

    private final cl_context context;
    private final cl_command_queue uploadQueue;
    private final Deque<Slot> slots = new ArrayDeque<>();

    /// Takes ownership of `uploadQueue`, and releases it on closing.
    UploadRing(cl_context context, cl_command_queue uploadQueue) {
        this.context = context;
        this.uploadQueue = uploadQueue;
    }

    /// Enqueues a write of `bytes` to `target`, and returns OpenCL's status.
    int enqueueWrite(cl_command_queue queue, cl_mem target, long offset, MemorySegment bytes) {
        cl_mem stagingBuffer = slots.size() < SLOT_COUNT
                ? CL.clCreateBuffer(context, CL.CL_MEM_READ_ONLY, MAX_BYTES, null, null)
                : reclaimBuffer(slots.removeFirst());
        CL.clEnqueueWriteBuffer(
                uploadQueue, stagingBuffer, true, 0, bytes.byteSize(), Pointer.to(bytes.asByteBuffer()), 0, null, null);
        CL.clFinish(uploadQueue);
        var copyEvent = new cl_event();
        int status =
                CL.clEnqueueCopyBuffer(queue, stagingBuffer, target, 0, offset, bytes.byteSize(), 0, null, copyEvent);
        slots.addLast(new Slot(stagingBuffer, copyEvent));
        return status;
    }

    @Override
    public void close() {
        for (Slot slot : slots) {
            CL.clReleaseEvent(slot.copyEvent);
            CL.clReleaseMemObject(slot.buffer);
        }
        CL.clReleaseCommandQueue(uploadQueue);
    }

    private static cl_mem reclaimBuffer(Slot slot) {
        CL.clWaitForEvents(1, new cl_event[] {slot.copyEvent});
        CL.clReleaseEvent(slot.copyEvent);
        return slot.buffer;
    }
}
