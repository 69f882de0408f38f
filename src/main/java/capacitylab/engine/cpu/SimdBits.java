package capacitylab.engine.cpu;

import static jdk.incubator.vector.VectorOperators.ASHR;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/// Selects lanes by their sign bits, without vector masks. Kernels use it where
/// [capacitylab.platform.MultiplyAdd#FUSED] is false, because most such CPUs also lack AVX, without which HotSpot does
/// not compile vector comparisons.
final class SimdBits {
    private static final IntVector LANE_INDICES =
            IntVector.zero(SimdOps.SPECIES.withLanes(int.class)).addIndex(1);

    private SimdBits() {}

    /// Returns `value` where `condition` has its sign bit set, and 0 elsewhere.
    static FloatVector keepIfNegative(FloatVector value, FloatVector condition) {
        return condition
                .reinterpretAsInts()
                .lanewise(ASHR, 31)
                .and(value.reinterpretAsInts())
                .reinterpretAsFloats();
    }

    /// Returns `ifNegative` where `condition` has its sign bit set, and `otherwise` elsewhere.
    static FloatVector selectBySign(FloatVector condition, FloatVector ifNegative, FloatVector otherwise) {
        return otherwise
                .reinterpretAsInts()
                .bitwiseBlend(
                        ifNegative.reinterpretAsInts(),
                        condition.reinterpretAsInts().lanewise(ASHR, 31))
                .reinterpretAsFloats();
    }

    /// Returns the greater of `value` and `lowerBound`, which is 0 or −∞. NaN stays NaN.
    static FloatVector applyLowerBound(FloatVector value, FloatVector lowerBound) {
        FloatVector excess = value.sub(lowerBound);
        return value.sub(keepIfNegative(excess, excess));
    }

    /// Returns `value` limited to ±`limit`. NaN and infinities give NaN.
    static FloatVector clampMagnitude(FloatVector value, float limit) {
        IntVector bits = value.reinterpretAsInts();
        return bits.and(Integer.MAX_VALUE)
                .min(Float.floatToRawIntBits(limit))
                .or(bits.and(Integer.MIN_VALUE))
                .reinterpretAsFloats()
                .add(value.sub(value));
    }

    /// Returns `value` with zeros from lane `laneCount` on.
    static FloatVector keepFirstLanes(int laneCount, FloatVector value) {
        return LANE_INDICES
                .sub(laneCount)
                .lanewise(ASHR, 31)
                .and(value.reinterpretAsInts())
                .reinterpretAsFloats();
    }
}
