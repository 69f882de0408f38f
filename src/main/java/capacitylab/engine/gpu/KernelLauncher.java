package capacitylab.engine.gpu;

import capacitylab.engine.plan.Tensor;
import java.util.List;
import java.util.stream.Stream;

/// Prepares kernel launches from tensors and other host values. Every tensor among a launch's arguments is recorded as
/// an input, and every [ScratchPool.Buffer] as an output.
public record KernelLauncher(GpuCommandQueue queue) {
    /// The number of adjacent values that a thread of a vector kernel loads at once; see `vectors.cl`.
    static final int VECTOR_WIDTH = 4;

    /// Returns [#VECTOR_WIDTH] if every access to these maps would be aligned to it, and otherwise 1.
    static int selectVectorWidth(List<Tensor> featureMaps) {
        return featureMaps.stream()
                        .allMatch(map -> (map.offset() | map.pitch() | map.getChannelCount()) % VECTOR_WIDTH == 0)
                ? VECTOR_WIDTH
                : 1;
    }

    int getGroupSize() {
        return queue.getGroupDimension() * queue.getGroupDimension();
    }

    /// Prepares a launch of `groupCount` work-groups.
    ///
    /// @param arguments a tensor expands to its buffer and offset, a boolean to 0 or 1, and a list to its elements
    public GpuOperation prepareGroups(String kernelName, int groupCount, Object... arguments) {
        List<Object> items = flattenArgument(List.of(arguments)).toList();
        return new GpuOperation(
                kernelName,
                queue.prepareKernel(
                        kernelName,
                        groupCount,
                        items.stream().flatMap(KernelLauncher::expandArgument).toList()),
                filterByType(items, Tensor.class).map(MemoryRegion::of).toList(),
                filterByType(items, ScratchPool.Buffer.class)
                        .map(ScratchPool.Buffer::toRegion)
                        .toList());
    }

    /// Prepares a launch of at least `threadCount` threads.
    public GpuOperation prepareThreads(String kernelName, int threadCount, Object... arguments) {
        return prepareGroups(kernelName, Math.ceilDiv(threadCount, getGroupSize()), arguments);
    }

    private static <T> Stream<T> filterByType(List<Object> items, Class<T> type) {
        return items.stream().filter(type::isInstance).map(type::cast);
    }

    private static Stream<Object> flattenArgument(Object argument) {
        return argument instanceof List<?> items
                ? items.stream().flatMap(KernelLauncher::flattenArgument)
                : Stream.of(argument);
    }

    private static Stream<Object> expandArgument(Object argument) {
        return switch (argument) {
            case Tensor tensor ->
                Stream.of(new GpuCommandQueue.Pointer(tensor.buffer().handle()), Math.toIntExact(tensor.offset()));
            case ScratchPool.Buffer scratch -> Stream.of(scratch.pointer());
            case Divisor divisor -> flattenArgument(divisor.toArguments());
            case Boolean flag -> Stream.of(flag ? 1 : 0);
            default -> Stream.of(argument);
        };
    }
}
