package capacitylab.engine.gpu;

import java.util.List;

/// A kernel argument that `DIVIDE` in `common.h` divides by with one multiplication and one shift. The quotient is
/// exact for every non-negative `int` (Granlund and Montgomery, 1994).
public record Divisor(int value) {
    /// Returns the value, the multiplier as an unsigned `int`, and the shift.
    List<Integer> toArguments() {
        int shift = Integer.SIZE - Integer.numberOfLeadingZeros(value - 1);
        return List.of(value, (int) Math.ceilDiv(1L << (31 + shift), value), shift);
    }
}
