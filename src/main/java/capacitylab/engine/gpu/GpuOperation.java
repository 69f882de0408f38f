package capacitylab.engine.gpu;

import capacitylab.engine.plan.Tensor;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/// A prepared launch, with the memory regions that it accesses. Operations that do not conflict may run concurrently,
/// so `outputs` must list every region that it writes.
///
/// @param name identifies the operation in a profile
/// @param inputs the regions that it reads; may also include regions that it writes
public record GpuOperation(String name, Runnable launch, List<MemoryRegion> inputs, List<MemoryRegion> outputs) {
    public GpuOperation withName(String newName) {
        return new GpuOperation(newName, launch, inputs, outputs);
    }

    /// Returns a copy whose outputs also include the regions of `tensors`.
    public GpuOperation withOutputs(Tensor... tensors) {
        return withOutputs(Stream.of(tensors).map(MemoryRegion::of).toList());
    }

    /// Returns a copy whose outputs also include `regions`.
    public GpuOperation withOutputs(List<MemoryRegion> regions) {
        return new GpuOperation(name, launch, inputs, mergeRegions(outputs, regions));
    }

    /// Returns one operation, under this one's name, that runs this and then `next`.
    public GpuOperation andThen(GpuOperation next) {
        return new GpuOperation(
                name,
                () -> {
                    launch.run();
                    next.launch.run();
                },
                mergeRegions(inputs, next.inputs),
                mergeRegions(outputs, next.outputs));
    }

    /// Returns whether either operation writes a region that the other reads or writes.
    public boolean conflictsWith(GpuOperation other) {
        return hasOverlap(outputs, other.inputs)
                || hasOverlap(outputs, other.outputs)
                || hasOverlap(inputs, other.outputs);
    }

    private static boolean hasOverlap(List<MemoryRegion> first, List<MemoryRegion> second) {
        for (MemoryRegion region : first) {
            for (MemoryRegion other : second) {
                if (region.overlaps(other)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static List<MemoryRegion> mergeRegions(List<MemoryRegion> first, List<MemoryRegion> second) {
        return Stream.of(first, second).flatMap(Collection::stream).distinct().toList();
    }
}
