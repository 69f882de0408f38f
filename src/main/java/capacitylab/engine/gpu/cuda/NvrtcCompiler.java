package capacitylab.engine.gpu.cuda;

import static capacitylab.engine.gpu.cuda.CheckedNativeLibrary.OUT;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import capacitylab.error.UserFacingException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/// Compiles CUDA C to machine code. It does not emit PTX, which a driver older than NVRTC would reject.
record NvrtcCompiler(CheckedNativeLibrary api) {
    /// The alignment of machine code in memory, in bytes.
    static final int OUTPUT_ALIGNMENT = 16;

    NvrtcCompiler(NativeLibrary library) {
        this(new CheckedNativeLibrary(library, _ -> Optional.empty()));
    }

    /// Returns the machine code for `source`.
    ///
    /// @param architecture the compute capability, such as 90 for sm_90
    /// @throws UserFacingException if compilation fails
    MemorySegment compileToCubin(String source, int architecture) {
        try (Arena arena = Arena.ofConfined()) {
            long program = api.callForResult(
                    CudaFunction.nvrtcCreateProgram,
                    OUT,
                    arena.allocateFrom(source),
                    arena.allocateFrom("kernels.cu"),
                    0,
                    MemorySegment.NULL,
                    MemorySegment.NULL);
            try {
                MemorySegment options =
                        arena.allocateFrom(ADDRESS, arena.allocateFrom("--gpu-architecture=sm_" + architecture));
                if (api.callUnchecked(CudaFunction.nvrtcCompileProgram, program, 1, options) != 0) {
                    String log = readProgramOutput(
                                    program, CudaFunction.nvrtcGetProgramLogSize, CudaFunction.nvrtcGetProgramLog)
                            .getString(0);
                    throw new UserFacingException("NVRTC cannot compile for sm_" + architecture
                            + ", so install a CUDA version that supports this GPU: " + log);
                }
                return readProgramOutput(program, CudaFunction.nvrtcGetCUBINSize, CudaFunction.nvrtcGetCUBIN);
            } finally {
                api.callFunction(CudaFunction.nvrtcDestroyProgram, arena.allocateFrom(JAVA_LONG, program));
            }
        }
    }

    private MemorySegment readProgramOutput(long program, CudaFunction getSize, CudaFunction getBytes) {
        MemorySegment bytes = Arena.ofAuto().allocate(api.callForResult(getSize, program, OUT), OUTPUT_ALIGNMENT);
        api.callFunction(getBytes, program, bytes);
        return bytes;
    }
}
