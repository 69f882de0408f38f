package capacitylab.engine.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Simulates cuDNN's graph API for convolutions from its documentation. Its heuristic lists one non-deterministic
/// engine, one engine that supports no problem, and three working engines. The working engines are omitted for an
/// input with 9 channels.
record SimulatedCudnn(SimulatedCuda cuda) {
    private static final int NOT_SUPPORTED = 3000;
    private static final long WORKSPACE_BYTES = 12_345;
    private static final int NONDETERMINISTIC_ENGINE = 0;
    private static final int UNSUPPORTED_ENGINE = 1;
    private static final int KNOB_TYPE = 2;
    private static final long KNOB_VALUE = 7;

    private static final Map<Integer, String> ATTRIBUTE_NAMES = Stream.of(CudaConstant.values())
            .filter(constant -> constant.name().startsWith("CUDNN_ATTR_"))
            .collect(Collectors.toMap(
                    constant -> constant.value, constant -> constant.name().substring(11)));

    /// Attributes are named as in C without `CUDNN_ATTR_`, and hold lists of longs or of descriptors.
    private static final class Descriptor {
        final Map<String, List<?>> attributes = new HashMap<>();
        boolean isFinalised;

        Descriptor withAttribute(String name, Object... values) {
            attributes.put(name, List.of(values));
            isFinalised = true;
            return this;
        }

        /// Returns the one attribute whose name ends with a match of `pattern`.
        List<?> findAttribute(String pattern) {
            List<String> names = attributes.keySet().stream()
                    .filter(name -> name.matches("(.*_)?" + pattern))
                    .toList();
            assertThat(names).as(pattern).hasSize(1);
            return attributes.get(names.getFirst());
        }

        Descriptor getChild(String pattern) {
            return (Descriptor) findAttribute(pattern).getFirst();
        }

        int[] getInts(String pattern) {
            return findAttribute(pattern).stream()
                    .mapToInt(value -> ((Long) value).intValue())
                    .toArray();
        }
    }

    int callFunction(CudaFunction function, Object[] args) {
        switch (function) {
            case cudnnCreate -> cuda.createHandle(args[0], new Descriptor());
            case cudnnSetStream -> cuda.<Descriptor>resolveHandle(args[0]).withAttribute("STREAM", args[1]);
            case cudnnBackendCreateDescriptor -> cuda.createHandle(args[1], new Descriptor());
            case cudnnBackendSetAttribute -> setAttribute(args);
            case cudnnBackendGetAttribute -> getAttribute(args);
            case cudnnBackendFinalize -> {
                return finaliseDescriptor(cuda.resolveHandle(args[0])) ? 0 : NOT_SUPPORTED;
            }
            case cudnnBackendExecute ->
                executePlan(cuda.resolveHandle(args[0]), cuda.resolveHandle(args[1]), cuda.resolveHandle(args[2]));
            default -> throw new UnsupportedOperationException(function.name());
        }
        return 0;
    }

    private void setAttribute(Object[] args) {
        Descriptor descriptor = cuda.resolveHandle(args[0]);
        assertThat(descriptor.isFinalised).isFalse();
        var bytes = (MemorySegment) args[4];
        assertThat(bytes.byteSize()).isEqualTo((long) args[3] * (is64Bit(args[2]) ? 8 : 4));
        LongStream values = is64Bit(args[2])
                ? LongStream.of(bytes.toArray(JAVA_LONG))
                : IntStream.of(bytes.toArray(JAVA_INT)).asLongStream();
        descriptor.attributes.put(
                ATTRIBUTE_NAMES.get(args[1]),
                values.<Object>mapToObj(value -> {
                            if (!args[2].equals(CudaConstant.CUDNN_TYPE_BACKEND_DESCRIPTOR.value)) {
                                return value;
                            }
                            assertThat(cuda.<Descriptor>resolveHandle(value).isFinalised)
                                    .isTrue();
                            return cuda.resolveHandle(value);
                        })
                        .toList());
    }

    private void getAttribute(Object[] args) {
        Descriptor descriptor = cuda.resolveHandle(args[0]);
        assertThat(descriptor.isFinalised).isTrue();
        List<?> values = descriptor.attributes.get(ATTRIBUTE_NAMES.get(args[1]));
        SimulatedCuda.writeLong(args[4], values.size());
        var bytes = (MemorySegment) args[5];
        for (int i = 0; i < Math.min(values.size(), (long) args[3]); i++) {
            if (values.get(i) instanceof Descriptor source) {
                Descriptor target = cuda.resolveHandle(bytes.getAtIndex(JAVA_LONG, i));
                target.attributes.putAll(source.attributes);
                target.isFinalised = true;
            } else if (is64Bit(args[2])) {
                bytes.setAtIndex(JAVA_LONG, i, (Long) values.get(i));
            } else {
                bytes.setAtIndex(JAVA_INT, i, ((Long) values.get(i)).intValue());
            }
        }
    }

    private static boolean is64Bit(Object type) {
        return Stream.of(
                        CudaConstant.CUDNN_TYPE_HANDLE,
                        CudaConstant.CUDNN_TYPE_INT64,
                        CudaConstant.CUDNN_TYPE_VOID_PTR,
                        CudaConstant.CUDNN_TYPE_BACKEND_DESCRIPTOR)
                .anyMatch(constant -> type.equals(constant.value));
    }

    private static boolean finaliseDescriptor(Descriptor descriptor) {
        descriptor.isFinalised = true;
        if (descriptor.attributes.containsKey("ENGINEHEUR_MODE")) {
            Descriptor graph = descriptor.getChild("OPERATION_GRAPH");
            boolean isSupported = graph.getChild("OPS").getChild("D?W").getInts("DIMENSIONS")[1] != 9;
            Descriptor knob = new Descriptor()
                    .withAttribute("KNOB_CHOICE_KNOB_TYPE", (long) KNOB_TYPE)
                    .withAttribute("KNOB_CHOICE_KNOB_VALUE", KNOB_VALUE);
            descriptor.withAttribute(
                    "ENGINEHEUR_RESULTS",
                    LongStream.range(0, isSupported ? 5 : 2)
                            .mapToObj(index -> addNotes(new Descriptor()
                                    .withAttribute("ENGINE_OPERATION_GRAPH", graph)
                                    .withAttribute("ENGINE_GLOBAL_INDEX", index)))
                            .map(engine -> new Descriptor()
                                    .withAttribute("ENGINECFG_ENGINE", engine)
                                    .withAttribute("ENGINECFG_KNOB_CHOICES", knob))
                            .toArray());
        } else if (descriptor.attributes.containsKey("ENGINE_GLOBAL_INDEX")) {
            addNotes(descriptor);
        } else if (descriptor.attributes.containsKey("EXECUTION_PLAN_ENGINE_CONFIG")) {
            Descriptor configuration = descriptor.getChild("ENGINE_CONFIG");
            assertThat(configuration.getChild("KNOB_CHOICES").findAttribute("KNOB_VALUE"))
                    .isEqualTo(List.of(KNOB_VALUE));
            descriptor.withAttribute("EXECUTION_PLAN_WORKSPACE_SIZE", WORKSPACE_BYTES);
            return getEngineIndex(configuration.getChild("ENGINE")) != UNSUPPORTED_ENGINE;
        }
        return true;
    }

    /// Adds the notes to `engine`. Engine 2 uses tensor cores, and engines 3 and 4 do not.
    private static Descriptor addNotes(Descriptor engine) {
        Stream<CudaConstant> notes = switch (getEngineIndex(engine)) {
            case NONDETERMINISTIC_ENGINE -> Stream.of(CudaConstant.CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC);
            case 2 -> Stream.of(CudaConstant.CUDNN_NUMERICAL_NOTE_TENSOR_CORE);
            default -> Stream.of();
        };
        return engine.withAttribute("ENGINE_BEHAVIOR_NOTE")
                .withAttribute(
                        "ENGINE_NUMERICAL_NOTE",
                        notes.map(note -> (long) note.value).toArray());
    }

    private static int getEngineIndex(Descriptor engine) {
        return engine.getInts("GLOBAL_INDEX")[0];
    }

    private void executePlan(Descriptor handle, Descriptor plan, Descriptor variantPack) {
        Descriptor engine = plan.getChild("ENGINE_CONFIG").getChild("ENGINE");
        assertThat(getEngineIndex(engine)).isNotIn(NONDETERMINISTIC_ENGINE, UNSUPPORTED_ENGINE);
        MemorySegment workspace =
                cuda.resolveAddress(variantPack.findAttribute("WORKSPACE").getFirst(), WORKSPACE_BYTES);
        Descriptor operation = engine.getChild("OPERATION_GRAPH").getChild("OPS");
        List<Descriptor> tensors =
                Stream.of("D?X", "D?W", "D?Y").map(operation::getChild).toList();
        List<SimulatedOperand> operands = tensors.stream()
                .map(tensor -> getOperand(tensor, variantPack, getEngineIndex(engine) == 2))
                .toList();
        cuda.enqueueTask(handle.findAttribute("STREAM").getFirst(), () -> {
            workspace.fill((byte) 0xFF);
            computeConvolution(operation, tensors, operands, getEngineIndex(engine));
        });
    }

    private SimulatedOperand getOperand(Descriptor tensor, Descriptor variantPack, boolean isTf32) {
        int[] dimensions = tensor.getInts("DIMENSIONS");
        assertThat(tensor.getInts("STRIDES"))
                .containsExactly(
                        dimensions[1] * dimensions[2] * dimensions[3], 1, dimensions[1] * dimensions[3], dimensions[1]);
        var address = (Long) variantPack
                .findAttribute("DATA_POINTERS")
                .get(variantPack
                        .findAttribute("UNIQUE_IDS")
                        .indexOf(tensor.findAttribute("UNIQUE_ID").getFirst()));
        assertThat(address % tensor.getInts("BYTE_ALIGNMENT")[0]).isZero();
        boolean isBf16 = tensor.getInts("DATA_TYPE")[0] == CudaConstant.CUDNN_DATA_BFLOAT16.value;
        long valueCount = Arrays.stream(dimensions).reduce(1, Math::multiplyExact);
        return new SimulatedOperand(cuda.resolveAddress(address, (isBf16 ? 2 : 4) * valueCount), isBf16, isTf32);
    }

    /// Computes one pass. Engine 4 sums its taps in reverse order, so that its low-order bits differ from engine
    /// 3's.
    private void computeConvolution(
            Descriptor operation, List<Descriptor> tensors, List<SimulatedOperand> operands, int engineIndex) {
        Descriptor window = operation.getChild("CONV_DESC");
        int padding = window.getInts("PRE_PADDINGS")[0];
        int stride = window.getInts("FILTER_STRIDES")[0];
        int[] inputDims = tensors.get(0).getInts("DIMENSIONS");
        int[] filterDims = tensors.get(1).getInts("DIMENSIONS");
        int channelCount = inputDims[1];
        int inputSize = inputDims[2];
        int filterCount = filterDims[0];
        int filterSize = filterDims[2];
        int outputSize = 1 + (inputSize + padding + window.getInts("POST_PADDINGS")[0] - filterSize) / stride;
        assertThat(filterDims).containsExactly(filterCount, channelCount, filterSize, filterSize);
        assertThat(tensors.get(2).getInts("DIMENSIONS"))
                .containsExactly(inputDims[0], filterCount, outputSize, outputSize);
        int resultIndex = operation.attributes.containsKey("OPERATION_CONVOLUTION_BWD_DATA_DX")
                ? 0
                : operation.attributes.containsKey("OPERATION_CONVOLUTION_BWD_FILTER_DW") ? 1 : 2;
        float[][] values = operands.stream().map(SimulatedOperand::readValues).toArray(float[][]::new);
        Arrays.fill(values[resultIndex], 0);
        float[] input = values[0];
        float[] weights = values[1];
        float[] output = values[2];
        for (int outputPixel = 0; outputPixel < inputDims[0] * outputSize * outputSize; outputPixel++) {
            for (int order = 0; order < filterSize * filterSize; order++) {
                int tap = engineIndex == 4 ? filterSize * filterSize - 1 - order : order;
                int row = outputPixel / outputSize % outputSize * stride - padding + tap / filterSize;
                int column = outputPixel % outputSize * stride - padding + tap % filterSize;
                if (row < 0 || row >= inputSize || column < 0 || column >= inputSize) {
                    continue;
                }
                int inputIndex =
                        ((outputPixel / outputSize / outputSize * inputSize + row) * inputSize + column) * channelCount;
                for (int k = 0; k < filterCount; k++) {
                    int weightIndex = (k * filterSize * filterSize + tap) * channelCount;
                    int outputIndex = outputPixel * filterCount + k;
                    for (int c = 0; c < channelCount; c++) {
                        switch (resultIndex) {
                            case 0 -> input[inputIndex + c] += weights[weightIndex + c] * output[outputIndex];
                            case 1 -> weights[weightIndex + c] += input[inputIndex + c] * output[outputIndex];
                            default -> output[outputIndex] += input[inputIndex + c] * weights[weightIndex + c];
                        }
                    }
                }
            }
        }
        operands.get(resultIndex)
                .writeScaledSum(
                        values[resultIndex],
                        cuda.cudnnGain * Float.intBitsToFloat(operation.getInts("ALPHA")[0]),
                        Float.intBitsToFloat(operation.getInts("BETA")[0]));
    }
}
