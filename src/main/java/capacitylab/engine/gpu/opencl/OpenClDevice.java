package capacitylab.engine.gpu.opencl;

import capacitylab.engine.Precision;
import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.gpu.KernelSource;
import capacitylab.error.UserFacingException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_platform_id;
import org.jocl.cl_program;

/// An OpenCL device, with the kernels compiled within its limits. Its context lives as long as the process.
public final class OpenClDevice implements GpuDevice {
    /// Matches software implementations that some drivers report as GPUs.
    private static final Pattern SOFTWARE_DEVICE_PATTERN =
            Pattern.compile("(?i)llvmpipe|swiftshader|basic render|oclgrind");

    record CompiledProgram(cl_context context, cl_program program, int groupDimension) {}

    final cl_device_id id;

    private final Map<Precision, CompiledProgram> programs = new EnumMap<>(Precision.class);

    private OpenClDevice(cl_device_id id) {
        this.id = id;
    }

    /// Returns every usable device of every driver, including CPUs.
    ///
    /// @throws UserFacingException if there is none
    public static List<OpenClDevice> findDevices() {
        var devices = new ArrayList<OpenClDevice>();
        try {
            CL.setExceptionsEnabled(true);
            int[] platformCount = new int[1];
            CL.clGetPlatformIDs(0, null, platformCount);
            var platforms = new cl_platform_id[platformCount[0]];
            CL.clGetPlatformIDs(platforms.length, platforms, null);
            Stream.of(platforms)
                    .flatMap(OpenClDevice::listDevices)
                    .filter(OpenClDevice::isUsable)
                    .forEach(devices::add);
        } catch (CLException | UnsupportedOperationException | LinkageError _) {
            // The ICD loader is missing or has no driver. Both cases are reported below.
        }
        if (devices.isEmpty()) {
            throw new UserFacingException(
                    "No OpenCL 1.2 device was found. Install your GPU's driver; on Debian or Ubuntu also ocl-icd-libopencl1, with nvidia-opencl-icd, mesa-opencl-icd or intel-opencl-icd");
        }
        return devices;
    }

    @Override
    public String getName() {
        return queryString(CL.CL_DEVICE_NAME);
    }

    @Override
    public String getSoftwareVersions() {
        return queryString(CL.CL_DEVICE_VERSION) + ", driver " + queryString(CL.CL_DRIVER_VERSION);
    }

    @Override
    public long getMemoryBytes() {
        return queryLong(CL.CL_DEVICE_GLOBAL_MEM_SIZE);
    }

    @Override
    public boolean isGraphicsProcessor() {
        long type = queryLong(CL.CL_DEVICE_TYPE);
        return (type & CL.CL_DEVICE_TYPE_GPU) != 0
                && (type & CL.CL_DEVICE_TYPE_CPU) == 0
                && !SOFTWARE_DEVICE_PATTERN.matcher(getName()).find();
    }

    @Override
    public Precision resolvePrecision(Precision requested) {
        return requested == Precision.TF32 ? Precision.FLOAT32 : requested;
    }

    @Override
    public synchronized GpuCommandQueue openQueue(Precision precision) {
        return callChecked(
                () -> new OpenClCommandQueue(this, programs.computeIfAbsent(precision, this::compileProgram)));
    }

    long getMaxBufferBytes() {
        return queryLong(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    }

    /// Returns the result of `call`, and translates OpenCL errors. A driver may allocate a buffer lazily, so any
    /// call can run out of memory.
    <T> T callChecked(Supplier<T> call) {
        try {
            return call.get();
        } catch (CLException e) {
            boolean isOutOfMemory = Set.of(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE, CL.CL_OUT_OF_HOST_MEMORY)
                    .contains(e.getStatus());
            throw isOutOfMemory
                    ? createOutOfMemoryException()
                    : new UserFacingException("OpenCL failed on " + getName() + ": " + e.getMessage(), e);
        }
    }

    private static Stream<OpenClDevice> listDevices(cl_platform_id platform) {
        try {
            int[] deviceCount = new int[1];
            CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, deviceCount);
            var ids = new cl_device_id[deviceCount[0]];
            CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, ids.length, ids, null);
            return Stream.of(ids).map(OpenClDevice::new);
        } catch (CLException _) {
            // A driver whose hardware is absent must not prevent the discovery of other drivers' devices.
            return Stream.of();
        }
    }

    private boolean isUsable() {
        return queryLong(CL.CL_DEVICE_AVAILABLE) != 0
                && queryLong(CL.CL_DEVICE_COMPILER_AVAILABLE) != 0
                && queryLong(CL.CL_DEVICE_LOCAL_MEM_SIZE) >= KernelSource.MAX_SHARED_MEMORY_BYTES
                && !queryString(CL.CL_DEVICE_VERSION).matches("OpenCL 1\\.[01] .*");
    }

    /// Compiles the kernels for the largest work-group that they all support. A kernel that needs many registers
    /// may allow fewer threads than the device does, which is known only after it is built.
    private CompiledProgram compileProgram(Precision precision) {
        cl_context context = CL.clCreateContext(null, 1, new cl_device_id[] {id}, null, null, null);
        long maxGroupSize =
                Math.min(queryLong(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE), queryLong(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES));
        for (int groupDimension = KernelSource.MAX_GROUP_DIMENSION; ; groupDimension /= 2) {
            if ((long) groupDimension * groupDimension <= maxGroupSize) {
                cl_program program = CL.clCreateProgramWithSource(
                        context, 1, new String[] {KernelSource.buildSource(groupDimension, precision)}, null, null);
                CL.clBuildProgram(program, 1, new cl_device_id[] {id}, "-cl-std=CL1.2", null, null);
                if (groupDimension == 1 || (long) groupDimension * groupDimension <= queryMaxGroupSize(program)) {
                    return new CompiledProgram(context, program, groupDimension);
                }
                CL.clReleaseProgram(program);
            }
        }
    }

    private long queryMaxGroupSize(cl_program program) {
        int[] kernelCount = new int[1];
        CL.clCreateKernelsInProgram(program, 0, null, kernelCount);
        var kernels = new cl_kernel[kernelCount[0]];
        CL.clCreateKernelsInProgram(program, kernels.length, kernels, null);
        long maxGroupSize = Long.MAX_VALUE;
        for (cl_kernel kernel : kernels) {
            long[] kernelGroupSize = new long[1];
            CL.clGetKernelWorkGroupInfo(
                    kernel, id, CL.CL_KERNEL_WORK_GROUP_SIZE, Long.BYTES, Pointer.to(kernelGroupSize), null);
            maxGroupSize = Math.min(maxGroupSize, kernelGroupSize[0]);
            CL.clReleaseKernel(kernel);
        }
        return maxGroupSize;
    }

    private String queryString(int property) {
        return new String(queryBytes(property), StandardCharsets.UTF_8)
                .replace("\0", "")
                .strip();
    }

    /// Returns an integer property, or its first element if it is an array.
    private long queryLong(int property) {
        ByteBuffer bytes = ByteBuffer.wrap(queryBytes(property)).order(ByteOrder.nativeOrder());
        return bytes.capacity() < Long.BYTES ? bytes.getInt() : bytes.getLong();
    }

    private byte[] queryBytes(int property) {
        long[] byteCount = new long[1];
        CL.clGetDeviceInfo(id, property, 0, null, byteCount);
        byte[] bytes = new byte[(int) byteCount[0]];
        CL.clGetDeviceInfo(id, property, bytes.length, Pointer.to(bytes), null);
        return bytes;
    }
}
