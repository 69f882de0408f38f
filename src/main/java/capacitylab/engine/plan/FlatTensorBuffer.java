package capacitylab.engine.plan;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;

/// Named vectors that are stored consecutively in one buffer, so that one operation can update all of them.
final class FlatTensorBuffer {
    private final Map<String, Tensor> tensors = new LinkedHashMap<>();
    private final Kernels kernels;
    private final Tensor flatTensor;

    FlatTensorBuffer(Kernels kernels, SequencedMap<String, Integer> lengths) {
        this.kernels = kernels;
        int totalLength = Math.max(
                1,
                lengths.values().stream()
                        .mapToInt(FlatTensorBuffer::alignLength)
                        .sum());
        flatTensor = Tensor.ofVector(kernels.allocateBuffer(totalLength), 0, totalLength);
        int offset = 0;
        for (Map.Entry<String, Integer> entry : lengths.entrySet()) {
            tensors.put(entry.getKey(), flatTensor.sliceChannels(offset, entry.getValue()));
            offset += alignLength(entry.getValue());
        }
    }

    /// Returns a new zero-initialised buffer with the same layout.
    FlatTensorBuffer allocateLike() {
        var lengths = new LinkedHashMap<String, Integer>();
        tensors.forEach((name, tensor) -> lengths.put(name, tensor.getElementCount()));
        return new FlatTensorBuffer(kernels, lengths);
    }

    /// Copies every vector to `target`, which must come from [#allocateLike].
    void copyTo(FlatTensorBuffer target) {
        kernels.copyBuffer(flatTensor.buffer(), target.flatTensor.buffer());
    }

    Tensor getFlatTensor() {
        return flatTensor;
    }

    /// Returns all vectors by name. It uses one transfer, because each transfer synchronises with the device.
    Map<String, float[]> readTensors() {
        float[] flatValues = kernels.readTensor(flatTensor);
        var values = new HashMap<String, float[]>();
        tensors.forEach((name, tensor) -> values.put(
                name,
                Arrays.copyOfRange(
                        flatValues, (int) tensor.offset(), (int) tensor.offset() + tensor.getElementCount())));
        return values;
    }

    void writeTensors(Function<String, float[]> values) {
        float[] flatValues = new float[flatTensor.getElementCount()];
        tensors.forEach((name, tensor) ->
                System.arraycopy(values.apply(name), 0, flatValues, (int) tensor.offset(), tensor.getElementCount()));
        kernels.writeTensor(flatTensor, flatValues);
    }

    Tensor getTensor(String name) {
        return Objects.requireNonNull(tensors.get(name), name);
    }

    Set<String> getNames() {
        return tensors.keySet();
    }

    /// Rounds `floatCount` up, so that each vector starts on a cache line.
    static int alignLength(int floatCount) {
        return Math.ceilDiv(floatCount, 16) * 16;
    }
}
