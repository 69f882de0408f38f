package capacitylab.engine.gpu.cuda;

import capacitylab.error.UserFacingException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.ConcurrentHashMap;

/// A shared library from NVIDIA, or a simulation of one.
@FunctionalInterface
public interface NativeLibrary {
    /// Calls a function with arguments of the types that it declares, and returns its status.
    int invokeFunction(CudaFunction function, Object... arguments);

    /// Loads a library for the lifetime of the process.
    ///
    /// @param nameOrPath a file name or path, as for `dlopen`
    /// @throws IllegalArgumentException if the library cannot be loaded
    static NativeLibrary loadLibrary(String nameOrPath) {
        SymbolLookup symbols = SymbolLookup.libraryLookup(nameOrPath, Arena.global());
        var handles = new ConcurrentHashMap<CudaFunction, MethodHandle>();
        return (function, arguments) -> {
            MethodHandle handle = handles.computeIfAbsent(function, _ -> {
                MemorySegment address = symbols.find(function.name())
                        .orElseThrow(() -> new UserFacingException(
                                nameOrPath + " does not export " + function + ". Update the library"));
                return Linker.nativeLinker()
                        .downcallHandle(address, function.toDescriptor())
                        .asSpreader(Object[].class, function.parameterTypes.length());
            });
            try {
                return (int) handle.invokeExact(arguments);
            } catch (Throwable e) {
                throw new IllegalStateException("Cannot call " + function, e);
            }
        };
    }
}
