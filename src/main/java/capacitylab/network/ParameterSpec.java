package capacitylab.network;

import java.util.List;

/// The name, shape and initialiser of a weight tensor.
///
/// @param shape rows, columns, inputs and outputs (1 if depthwise) for a convolution; inputs and outputs for a dense
///     layer
/// @param frozen whether training leaves it unchanged
public record ParameterSpec(String name, List<Integer> shape, Initialiser initialiser, boolean frozen) {
    /// The distribution or constant from which a tensor's initial values are taken.
    public enum Initialiser {
        GLOROT_UNIFORM,
        ONE,
        ZERO
    }

    /// Returns whether weight decay applies. It does to convolution and dense weights, and not to biases or a
    /// batch norm's terms, which are vectors.
    public boolean isDecayed() {
        return shape.size() > 1;
    }

    public long getElementCount() {
        return shape.stream().mapToLong(Integer::longValue).reduce(1, Math::multiplyExact);
    }
}
