package capacitylab.engine;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;

/// The numeric precision of a GPU's multiplications. Weights, accumulators and updates are always float32.
public enum Precision implements KeywordEnum {
    FLOAT32,
    /// Allows tensor cores to round operands to a 10-bit mantissa. Without tensor cores it equals float32, as in
    /// PyTorch.
    TF32,
    /// Feature maps and their gradients are stored in 16 bits.
    BF16;

    @JsonCreator
    public static Precision parse(String text) {
        return KeywordEnum.parse(Precision.class, "precision", text);
    }
}
