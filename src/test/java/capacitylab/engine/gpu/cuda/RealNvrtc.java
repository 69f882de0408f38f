package capacitylab.engine.gpu.cuda;

import capacitylab.Fixtures;
import capacitylab.engine.Precision;
import capacitylab.engine.gpu.KernelSource;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Gives tests access to NVIDIA's compiler, which needs no GPU.
final class RealNvrtc {
    private static Map<String, List<String>> signatures;

    private RealNvrtc() {}

    static NativeLibrary loadLibrary() {
        String libraryPath = System.getenv("CAPACITY_LAB_TEST_NVRTC");
        Fixtures.assumeToolAvailable(libraryPath != null, "No NVRTC: set CAPACITY_LAB_TEST_NVRTC to its library");
        return NativeLibrary.loadLibrary(libraryPath);
    }

    /// Returns each kernel's parameter types, parsed from its PTX.
    static synchronized Map<String, List<String>> getKernelSignatures() {
        if (signatures == null) {
            var api = new CheckedNativeLibrary(loadLibrary(), _ -> Optional.empty());
            Arena arena = Arena.ofAuto();
            MemorySegment source =
                    arena.allocateFrom(KernelSource.buildSource(KernelSource.MAX_GROUP_DIMENSION, Precision.FLOAT32));
            long program = api.callForResult(
                    CudaFunction.nvrtcCreateProgram,
                    CheckedNativeLibrary.OUT,
                    source,
                    MemorySegment.NULL,
                    0,
                    MemorySegment.NULL,
                    MemorySegment.NULL);
            // Optimisation does not change the signatures.
            MemorySegment options = arena.allocateFrom(ValueLayout.ADDRESS, arena.allocateFrom("--Ofast-compile=max"));
            api.callFunction(CudaFunction.nvrtcCompileProgram, program, 1, options);
            MemorySegment ptx =
                    arena.allocate(api.callForResult(CudaFunction.nvrtcGetPTXSize, program, CheckedNativeLibrary.OUT));
            api.callFunction(CudaFunction.nvrtcGetPTX, program, ptx);
            signatures = Pattern.compile("\\.entry (\\w+)\\(([^)]*)\\)")
                    .matcher(ptx.getString(0))
                    .results()
                    .collect(Collectors.toMap(
                            kernel -> kernel.group(1),
                            kernel -> Pattern.compile("\\.param \\.(\\w+)")
                                    .matcher(kernel.group(2))
                                    .results()
                                    .map(type -> type.group(1))
                                    .toList()));
        }
        return signatures;
    }
}
