package capacitylab.engine.gpu.cuda;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;

/// The functions that this package calls in NVIDIA's libraries, under their exported names. Each returns a status,
/// which is 0 for success. `NvidiaHeadersTest` checks every signature against NVIDIA's headers.
public enum CudaFunction {
    cuInit("i"),
    cuDriverGetVersion("p"),
    cuDeviceGetCount("p"),
    cuDeviceGet("pi"),
    cuDeviceGetAttribute("pii"),
    cuDeviceGetName("pii"),
    cuDeviceTotalMem_v2("pi"),
    cuDevicePrimaryCtxRetain("pi"),
    cuCtxSetCurrent("h"),
    cuModuleLoadData("pp"),
    cuModuleGetFunction("php"),
    cuMemAlloc_v2("pl"),
    cuMemFree_v2("l"),
    cuMemsetD32Async("lilh"),
    cuMemcpyHtoDAsync_v2("lplh"),
    cuMemcpyDtoHAsync_v2("pllh"),
    cuMemcpyDtoDAsync_v2("lllh"),
    cuLaunchKernel("hiiiiiiihpp"),
    cuStreamCreate("pi"),
    cuStreamDestroy_v2("h"),
    cuStreamSynchronize("h"),
    cuStreamBeginCapture_v2("hi"),
    cuStreamEndCapture("hp"),
    cuStreamGetCaptureInfo_v2("hppppp"),
    cuStreamUpdateCaptureDependencies("hpli"),
    cuGraphInstantiateWithFlags("phl"),
    cuGraphLaunch("hh"),
    cuGraphDestroy("h"),
    cuGraphExecDestroy("h"),

    nvrtcCreateProgram("pppipp"),
    nvrtcCompileProgram("hip"),
    nvrtcDestroyProgram("p"),
    nvrtcGetProgramLogSize("hp"),
    nvrtcGetProgramLog("hp"),
    nvrtcGetCUBINSize("hp"),
    nvrtcGetCUBIN("hp"),
    nvrtcGetPTXSize("hp"),
    nvrtcGetPTX("hp"),

    cublasGetProperty("ip"),
    cublasCreate_v2("p"),
    cublasDestroy_v2("h"),
    cublasSetStream_v2("hh"),
    cublasSetWorkspace_v2("hhl"),
    cublasGemmEx("hiiiiiphiihiiphiiii"),

    cudnnGetProperty("ip"),
    cudnnCreate("p"),
    cudnnDestroy("h"),
    cudnnSetStream("hh"),
    cudnnBackendCreateDescriptor("ip"),
    cudnnBackendDestroyDescriptor("h"),
    cudnnBackendSetAttribute("hiilp"),
    cudnnBackendGetAttribute("hiilpp"),
    cudnnBackendFinalize("h"),
    cudnnBackendExecute("hhh");

    /// A letter for each parameter: `i` for a 32-bit integer or enum, passed as `int`; `l` for a 64-bit integer and `h`
    /// for a pointer that the host never reads, both passed as `long`; `p` for host memory, passed as a segment.
    final String parameterTypes;

    CudaFunction(String parameterTypes) {
        this.parameterTypes = parameterTypes;
    }

    FunctionDescriptor toDescriptor() {
        return FunctionDescriptor.of(
                ValueLayout.JAVA_INT,
                parameterTypes
                        .chars()
                        .mapToObj(letter -> switch (letter) {
                            case 'i' -> ValueLayout.JAVA_INT;
                            case 'l', 'h' -> ValueLayout.JAVA_LONG;
                            case 'p' -> ValueLayout.ADDRESS;
                            default ->
                                throw new IllegalStateException(
                                        "parameterTypes must contain only i, l, h and p, but is " + parameterTypes);
                        })
                        .toArray(MemoryLayout[]::new));
    }
}
