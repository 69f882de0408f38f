package capacitylab.engine.gpu.cuda;

import static capacitylab.engine.gpu.cuda.CheckedNativeLibrary.OUT;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// A descriptor of cuDNN's graph API. Its attributes are set, then it is finalised, and then they can be read.
record CudnnDescriptor(CheckedNativeLibrary api, long handle, ResourceScope scope) {
    /// An upper bound on the number of cuDNN's notes, and of any other enum that is read.
    private static final int MAX_ENUM_COUNT = 64;

    static CudnnDescriptor createDescriptor(CheckedNativeLibrary api, CudaConstant type, ResourceScope scope) {
        long handle = api.callForResult(CudaFunction.cudnnBackendCreateDescriptor, type, OUT);
        return new CudnnDescriptor(
                api, scope.registerHandle(api, handle, CudaFunction.cudnnBackendDestroyDescriptor), scope);
    }

    CudnnDescriptor setLongs(CudaConstant attribute, long... values) {
        return setWords(attribute, CudaConstant.CUDNN_TYPE_INT64, values);
    }

    /// Sets an attribute of any 64-bit type.
    CudnnDescriptor setWords(CudaConstant attribute, CudaConstant type, long... values) {
        return setAttribute(attribute, type, values.length, arena -> arena.allocateFrom(JAVA_LONG, values));
    }

    CudnnDescriptor setEnum(CudaConstant attribute, CudaConstant type, int value) {
        return setAttribute(attribute, type, 1, arena -> arena.allocateFrom(JAVA_INT, value));
    }

    CudnnDescriptor setFloat(CudaConstant attribute, float value) {
        return setAttribute(
                attribute, CudaConstant.CUDNN_TYPE_FLOAT, 1, arena -> arena.allocateFrom(JAVA_FLOAT, value));
    }

    CudnnDescriptor setDescriptors(CudaConstant attribute, CudnnDescriptor... descriptors) {
        return setWords(attribute, CudaConstant.CUDNN_TYPE_BACKEND_DESCRIPTOR, toHandles(Stream.of(descriptors)));
    }

    CudnnDescriptor finaliseDescriptor() {
        api.callFunction(CudaFunction.cudnnBackendFinalize, handle);
        return this;
    }

    /// Finalises this descriptor, or returns empty if cuDNN rejects it, which means that an engine does not
    /// support a problem.
    Optional<CudnnDescriptor> tryFinalise() {
        return Optional.of(this).filter(_ -> api.callUnchecked(CudaFunction.cudnnBackendFinalize, handle) == 0);
    }

    long getLong(CudaConstant attribute) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_LONG);
            getAttribute(attribute, CudaConstant.CUDNN_TYPE_INT64, 1, value);
            return value.get(JAVA_LONG, 0);
        }
    }

    /// Returns an attribute that holds one enum value.
    int getEnum(CudaConstant attribute, CudaConstant type) {
        return getEnums(attribute, type, 1).getFirst();
    }

    List<Integer> getEnums(CudaConstant attribute, CudaConstant type) {
        return getEnums(attribute, type, MAX_ENUM_COUNT);
    }

    /// Returns up to `maxCount` descriptors of an attribute. cuDNN fills descriptors that the caller has created.
    List<CudnnDescriptor> getDescriptors(CudaConstant attribute, CudaConstant type, int maxCount) {
        List<CudnnDescriptor> descriptors = Stream.generate(() -> createDescriptor(api, type, scope))
                .limit(maxCount)
                .toList();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment handles = arena.allocateFrom(JAVA_LONG, toHandles(descriptors.stream()));
            return descriptors.subList(
                    0, getAttribute(attribute, CudaConstant.CUDNN_TYPE_BACKEND_DESCRIPTOR, maxCount, handles));
        }
    }

    private List<Integer> getEnums(CudaConstant attribute, CudaConstant type, int maxCount) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment values = arena.allocate(JAVA_INT, maxCount);
            int count = getAttribute(attribute, type, maxCount, values);
            return Arrays.stream(values.toArray(JAVA_INT), 0, count).boxed().toList();
        }
    }

    private CudnnDescriptor setAttribute(
            CudaConstant attribute, CudaConstant type, long count, Function<Arena, MemorySegment> values) {
        try (Arena arena = Arena.ofConfined()) {
            api.callFunction(
                    CudaFunction.cudnnBackendSetAttribute, handle, attribute, type, count, values.apply(arena));
        }
        return this;
    }

    private int getAttribute(CudaConstant attribute, CudaConstant type, long maxCount, MemorySegment values) {
        long count = api.callForResult(
                CudaFunction.cudnnBackendGetAttribute, handle, attribute, type, maxCount, OUT, values);
        return (int) Math.min(count, maxCount);
    }

    private static long[] toHandles(Stream<CudnnDescriptor> descriptors) {
        return descriptors.mapToLong(CudnnDescriptor::handle).toArray();
    }
}
