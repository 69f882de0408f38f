package capacitylab.engine.backend;

import capacitylab.engine.Precision;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.dl4j.Dl4jEngine;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.gpu.GpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.error.UserFacingException;
import capacitylab.network.OperationGraph;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/// A backend that is usable on this machine, with the factories for its engines.
///
/// @param device a description of the hardware
/// @param warnings the reasons why any GPU in this machine is not used
public record EngineBackend(String name, String device, List<String> warnings, EngineSlotProvider slotProvider) {
    /// The capacity to run one engine concurrently with those of the other slots.
    ///
    /// @param precision the effective precision, which may differ from the requested one
    public record EngineSlot(String device, Precision precision, Supplier<TrainingEngine> engineFactory) {}

    /// Creates the engine slots on which a backend can run a graph.
    @FunctionalInterface
    public interface EngineSlotProvider {
        /// Returns at least one slot, the fastest first.
        List<EngineSlot> createSlots(OperationGraph graph, int maxBatchSize, Precision precision);
    }

    /// A step with fewer multiplications cannot saturate a large GPU, so a classroom experiment's six runs share
    /// the GPU.
    private static final long SMALL_STEP_MULTIPLICATIONS = 2_000_000_000L;

    private static final int SMALL_STEP_SLOT_COUNT = 6;
    /// Larger steps also share the GPU, so that it stays busy while a run reports metrics or swaps its state.
    private static final int LARGE_STEP_SLOT_COUNT = 3;

    /// The memory that each slot reserves for the libraries' workspaces and a copy of the images.
    private static final long SLOT_OVERHEAD_BYTES = 800 << 20;

    /// Returns the `cpu` backend, which uses all available cores.
    public static EngineBackend createCpuBackend() {
        int coreCount = Runtime.getRuntime().availableProcessors();
        String device =
                coreCount + (coreCount == 1 ? " core, " : " cores, ") + CpuKernels.getVectorBits() + "-bit vectors";
        return createHostBackend(
                EngineType.CPU,
                device,
                (graph, maxBatchSize) -> new PlannedEngine(graph, maxBatchSize, new CpuKernels(coreCount)));
    }

    /// Returns the `dl4j` backend.
    ///
    /// @throws UserFacingException if ND4J's native library cannot be loaded
    public static EngineBackend createDl4jBackend() {
        try {
            return createHostBackend(EngineType.DL4J, Dl4jEngine.describeDevice(), (graph, _) -> new Dl4jEngine(graph));
        } catch (LinkageError e) {
            throw new UserFacingException(
                    "Deeplearning4j cannot be loaded on this machine (%s). Use the cpu engine"
                            .formatted(ExceptionUtils.getRootCauseMessage(e)),
                    e);
        }
    }

    /// Returns a backend that distributes its slots over `gpus` in round-robin order.
    public static EngineBackend createGpuBackend(EngineType runtime, List<GpuDevice> gpus) {
        String device = gpus.stream().map(GpuDevice::getName).collect(Collectors.joining(" + "));
        return new EngineBackend(
                runtime.getKeyword(),
                device,
                List.of(),
                (graph, maxBatchSize, precision) -> IntStream.range(0, SMALL_STEP_SLOT_COUNT)
                        .boxed()
                        .flatMap(slotIndex ->
                                gpus.stream().filter(gpu -> slotIndex < countSlots(gpu, graph, maxBatchSize)))
                        .map(gpu -> new EngineSlot(
                                gpu.getName(),
                                gpu.resolvePrecision(precision),
                                () -> new PlannedEngine(graph, maxBatchSize, new GpuKernels(gpu, precision))))
                        .toList());
    }

    /// Returns whether the engines run on the CPU.
    public boolean isOnHost() {
        return name.equals(EngineType.CPU.getKeyword()) || name.equals(EngineType.DL4J.getKeyword());
    }

    public String getDescription() {
        return name + ", " + device;
    }

    public EngineBackend withWarnings(List<String> newWarnings) {
        return new EngineBackend(name, device, List.copyOf(newWarnings), slotProvider);
    }

    private static EngineBackend createHostBackend(
            EngineType engineType, String device, BiFunction<OperationGraph, Integer, TrainingEngine> engineFactory) {
        return new EngineBackend(engineType.getKeyword(), device, List.of(), (graph, maxBatchSize, precision) -> {
            if (precision == Precision.BF16) {
                throw new UserFacingException("The " + engineType.getKeyword()
                        + " engine does not support bf16. Use a GPU, or set precision to float32");
            }
            CpuKernels.requireMemory(PlannedEngine.estimateMemoryBytes(graph, maxBatchSize));
            return List.of(new EngineSlot(device, Precision.FLOAT32, () -> engineFactory.apply(graph, maxBatchSize)));
        });
    }

    /// Returns the number of slots for `gpu`. Together they use at most half of its memory.
    private static int countSlots(GpuDevice gpu, OperationGraph graph, int maxBatchSize) {
        long slotBytes = PlannedEngine.estimateMemoryBytes(graph, maxBatchSize) + SLOT_OVERHEAD_BYTES;
        int maxSlotCount = graph.countMultiplications() * maxBatchSize < SMALL_STEP_MULTIPLICATIONS
                ? SMALL_STEP_SLOT_COUNT
                : LARGE_STEP_SLOT_COUNT;
        return Math.clamp(gpu.getMemoryBytes() / 2 / slotBytes, 1, gpu.isGraphicsProcessor() ? maxSlotCount : 1);
    }
}
