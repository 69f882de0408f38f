package capacitylab.platform;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;

/// Computes `a × b + c` by lane: fused where the CPU can, and otherwise with two roundings. Kernels call `fma` only
/// under [#FUSED], because without the instruction Java emulates it with `BigDecimal`, thousands of times more slowly.
///
/// `jvm.options` names this class, so that its methods are inlined.
public final class MultiplyAdd {
    /// Whether HotSpot compiles `fma` to one instruction. This cannot be inferred from the vector width, because
    /// some virtual machines have AVX2 without FMA.
    public static final boolean FUSED =
            Boolean.parseBoolean(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption("UseFMA")
                    .getValue());

    private MultiplyAdd() {}

    public static FloatVector multiplyAdd(FloatVector a, FloatVector b, FloatVector c) {
        return FUSED ? a.fma(b, c) : a.mul(b).add(c);
    }

    public static FloatVector multiplyAdd(FloatVector a, float b, float c) {
        return FUSED ? a.fma(b, c) : a.mul(b).add(c);
    }

    public static DoubleVector multiplyAdd(DoubleVector a, DoubleVector b, DoubleVector c) {
        return FUSED ? a.fma(b, c) : a.mul(b).add(c);
    }
}
