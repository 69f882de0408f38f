package capacitylab.engine.gpu.cuda;

import capacitylab.error.UserFacingException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/// Calls one of NVIDIA's libraries and checks every returned status.
///
/// @param statusTranslator returns a specific exception for a status, if there is one
record CheckedNativeLibrary(NativeLibrary library, IntFunction<Optional<UserFacingException>> statusTranslator) {
    /// The placeholder for a function's output parameter.
    static final Object OUT = new Object();

    void callFunction(CudaFunction function, Object... arguments) {
        checkStatus(function, callUnchecked(function, arguments));
    }

    /// Calls `function` and returns its status without checking it.
    int callUnchecked(CudaFunction function, Object... arguments) {
        Object[] values = new Object[arguments.length];
        Arrays.setAll(values, i -> arguments[i] instanceof CudaConstant constant ? constant.value : arguments[i]);
        return library.invokeFunction(function, values);
    }

    void checkStatus(CudaFunction function, int status) {
        if (status != 0) {
            throw statusTranslator
                    .apply(status)
                    .orElseGet(() -> new UserFacingException("CUDA failed: " + function + " returned status " + status
                            + ". Run 'capacity-lab doctor', or use another engine"));
        }
    }

    /// Returns the handle, size or `int` that `function` writes to [#OUT]. CUDA runs only on little-endian hosts,
    /// where an `int` fills the low half of the result.
    long callForResult(CudaFunction function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ValueLayout.JAVA_LONG);
            callFunction(
                    function,
                    Stream.of(arguments)
                            .map(argument -> argument.equals(OUT) ? result : argument)
                            .toArray());
            return result.get(ValueLayout.JAVA_LONG, 0);
        }
    }
}
