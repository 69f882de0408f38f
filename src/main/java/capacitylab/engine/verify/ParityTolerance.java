package capacitylab.engine.verify;

import capacitylab.engine.Precision;

/// The largest relative errors that a precision may have against float32 on the CPU.
///
/// @param maxGradientError for a complete step; it is larger, since rounding may switch a ReLU or a max pool
public record ParityTolerance(double maxKernelError, double maxOutputError, double maxGradientError) {
    /// Returns the default tolerance for `precision`.
    public static ParityTolerance of(Precision precision) {
        return switch (precision) {
            case FLOAT32 -> new ParityTolerance(1e-4, 1e-4, 5e-3);
            case TF32 -> new ParityTolerance(3e-3, 1e-2, 3e-2);
            case BF16 -> new ParityTolerance(2e-2, 6e-2, 0.2);
        };
    }
}
