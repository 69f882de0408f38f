package capacitylab.engine.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuOperation;
import capacitylab.engine.gpu.KernelLauncher;
import capacitylab.engine.gpu.MemoryRegion;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.FeatureMapShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Keeps copies of weights and weight gradients in the libraries' layout. A program converts all weights in one launch
/// at its start, and converts all gradients back in one launch after the last is computed. See `filters.cl`.
final class FilterStaging {
    /// A layer's weights and their staged copy.
    ///
    /// @param weights indexed by tap and channel, then by filter
    /// @param staged a row for each filter, padded with zeros
    record StagedFilters(Tensor weights, Tensor staged) {}

    private final CudaStream stream;
    private final KernelLauncher launcher;
    private final Map<Tensor, StagedFilters> copies = new LinkedHashMap<>();
    /// The most recent copy for each weight buffer. The next copy is allocated after it.
    private final Map<Tensor.Buffer, Tensor> latestStaged = new HashMap<>();

    FilterStaging(CudaStream stream, KernelLauncher launcher) {
        this.stream = stream;
        this.launcher = launcher;
    }

    /// Returns the staged copy of `weights`, which has `pitch` values for each filter.
    Tensor getStagedTensor(Tensor weights, int filterCount, int pitch) {
        StagedFilters copy = copies.computeIfAbsent(weights, _ -> {
            Tensor staged = allocateStagedTensor(weights.buffer(), filterCount, pitch);
            latestStaged.put(weights.buffer(), staged);
            return new StagedFilters(weights, staged);
        });
        return copy.staged;
    }

    /// Returns `operations`, with the conversions of the weights that they read and of the gradients that they
    /// write.
    List<GpuOperation> addTransfers(List<GpuOperation> operations) {
        Set<MemoryRegion> readRegions = collectRegions(operations, GpuOperation::inputs);
        Set<MemoryRegion> writtenRegions = collectRegions(operations, GpuOperation::outputs);
        List<StagedFilters> gradients = selectCopies(writtenRegions);
        Set<MemoryRegion> gradientRegions =
                gradients.stream().map(copy -> MemoryRegion.of(copy.staged)).collect(Collectors.toSet());
        int gradientTransferIndex = IntStream.range(0, operations.size())
                .filter(i -> operations.get(i).outputs().stream().anyMatch(gradientRegions::contains))
                .map(i -> i + 1)
                .max()
                .orElse(0);
        readRegions.removeAll(writtenRegions);
        var program = new ArrayList<>(operations);
        program.addAll(gradientTransferIndex, prepareTransfers(gradients, false));
        program.addAll(0, prepareTransfers(selectCopies(readRegions), true));
        return program;
    }

    private Tensor allocateStagedTensor(Tensor.Buffer source, int filterCount, int pitch) {
        int alignment = ConvolutionProblem.ALIGNMENT_BYTES / stream.getValueBytes();
        long valueCount = (long) filterCount * pitch;
        var shape = new FeatureMapShape(1, 1, pitch);
        Tensor previous = latestStaged.get(source);
        if (previous != null) {
            long offset = Math.ceilDiv(previous.offset() + previous.getElementCount(), alignment) * alignment;
            if (offset + valueCount <= previous.buffer().floatCount()) {
                return new Tensor(previous.buffer(), offset, filterCount, shape, pitch);
            }
        }
        // A buffer one eighth larger than the source usually holds all of its layers, with their padding.
        long capacity = valueCount + source.floatCount() * 9 / 8;
        GpuCommandQueue.Pointer buffer = stream.allocateBuffer(capacity * stream.getValueBytes());
        return Tensor.of(new Tensor.Buffer(buffer.handle(), capacity), filterCount, shape);
    }

    private List<StagedFilters> selectCopies(Set<MemoryRegion> regions) {
        return copies.values().stream()
                .filter(copy -> regions.contains(MemoryRegion.of(copy.staged)))
                .toList();
    }

    private List<GpuOperation> prepareTransfers(List<StagedFilters> selected, boolean toStaged) {
        return selected.stream()
                .collect(Collectors.groupingBy(copy -> copy.staged.buffer(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(layers -> prepareTransfer(layers, toStaged))
                .toList();
    }

    /// Prepares one launch that converts all of `layers`, which must share one source buffer and one staged
    /// buffer.
    private GpuOperation prepareTransfer(List<StagedFilters> layers, boolean toStaged) {
        IntStream.Builder table = IntStream.builder();
        int groupCount = 0;
        for (StagedFilters layer : layers) {
            int filterCount = layer.staged.imageCount();
            int depth = layer.weights.getElementCount() / filterCount;
            table.add(groupCount)
                    .add(Math.toIntExact(layer.weights.offset()))
                    .add(Math.toIntExact(layer.staged.offset()))
                    .add(depth)
                    .add(layer.staged.pitch())
                    .add(filterCount);
            groupCount += Math.ceilDiv(filterCount, stream.getGroupDimension())
                    * Math.ceilDiv(depth, 4 * stream.getGroupDimension());
        }
        GpuCommandQueue.Pointer tableBuffer;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocateFrom(JAVA_INT, table.build().toArray());
            tableBuffer = stream.allocateBuffer(bytes.byteSize());
            stream.writeBuffer(tableBuffer, 0, bytes);
        }
        GpuOperation launch = launcher.prepareGroups(
                "stage_filters",
                groupCount,
                List.of(tableBuffer, layers.size(), toStaged),
                new GpuCommandQueue.Pointer(layers.getFirst().weights.buffer().handle()),
                new GpuCommandQueue.Pointer(layers.getFirst().staged.buffer().handle()));
        List<MemoryRegion> weights =
                layers.stream().map(layer -> MemoryRegion.of(layer.weights)).toList();
        List<MemoryRegion> staged =
                layers.stream().map(layer -> MemoryRegion.of(layer.staged)).toList();
        return new GpuOperation(
                "weight layout", launch.launch(), toStaged ? weights : staged, toStaged ? staged : weights);
    }

    private static Set<MemoryRegion> collectRegions(
            List<GpuOperation> operations, Function<GpuOperation, List<MemoryRegion>> regions) {
        return operations.stream().map(regions).flatMap(List::stream).collect(Collectors.toCollection(HashSet::new));
    }
}
