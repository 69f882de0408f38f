package capacitylab.engine.cpu;

import static capacitylab.platform.MultiplyAdd.FUSED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import capacitylab.engine.plan.Tensor;
import capacitylab.platform.SimdConfig;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/// Loads and stores floats and vectors at raw addresses. Every allocation is padded by more than one vector, so a loop
/// may load full vectors and discard the unused lanes.
///
/// HotSpot stops inlining these helpers after a few dozen vector operations in one method, and vectors are then boxed.
/// Kernels are therefore kept short, and `bench` reports the bytes allocated per image. `jvm.options` matches this
/// class by name.
final class SimdOps {
    static final VectorSpecies<Float> SPECIES = SimdConfig.FLOAT_SPECIES;
    static final int LANE_COUNT = SPECIES.length();
    static final int VECTOR_BYTES = LANE_COUNT * Float.BYTES;

    /// A constant segment lets the compiler drop its checks of liveness and ownership.
    static final MemorySegment ADDRESS_SPACE = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    static final ByteOrder BYTE_ORDER = ByteOrder.nativeOrder();

    private static final FloatVector LANE_INDICES = FloatVector.zero(SPECIES).addIndex(1);

    private SimdOps() {}

    /// Returns `address` unchanged. The mask proves to the JIT compiler that adding an offset stays within
    /// [#ADDRESS_SPACE], so it removes the bounds checks.
    static long maskAddress(long address) {
        return address & (1L << 60) - 1;
    }

    /// Returns the byte offset of the float at `index`, in a form that the JIT compiler knows to be non-negative.
    static long toByteOffset(int index) {
        return Integer.toUnsignedLong(index) << 2;
    }

    static long getAddress(Tensor tensor) {
        return tensor.buffer().handle() + tensor.offset() * Float.BYTES;
    }

    static long getAddress(Tensor tensor, long row, int channel) {
        return getAddress(tensor) + (row * tensor.pitch() + channel) * Float.BYTES;
    }

    static float loadFloat(long address) {
        return ADDRESS_SPACE.get(JAVA_FLOAT_UNALIGNED, address);
    }

    static void storeFloat(long address, float value) {
        ADDRESS_SPACE.set(JAVA_FLOAT_UNALIGNED, address, value);
    }

    static float loadFloat(Tensor vector, int index) {
        return loadFloat(getAddress(vector, 0, index));
    }

    static void storeFloat(Tensor vector, int index, float value) {
        storeFloat(getAddress(vector, 0, index), value);
    }

    static FloatVector broadcastFloat(float value) {
        return FloatVector.broadcast(SPECIES, value);
    }

    static FloatVector loadVector(long address) {
        return FloatVector.fromMemorySegment(SPECIES, ADDRESS_SPACE, address, BYTE_ORDER);
    }

    static void storeVector(FloatVector vector, long address) {
        vector.intoMemorySegment(ADDRESS_SPACE, address, BYTE_ORDER);
    }

    /// Stores at most `laneCount` lanes. A partial vector is copied through `scratchAddress`, because NEON has no
    /// masked stores.
    static void storeVector(FloatVector vector, long address, int laneCount, long scratchAddress) {
        storeVector(vector, laneCount >= LANE_COUNT ? address : scratchAddress);
        if (laneCount < LANE_COUNT) {
            MemoryOps.copyTail(scratchAddress, address, laneCount);
        }
    }

    /// Returns `floatCount` rounded up to a multiple of the lane count.
    static int roundUpToVectors(int floatCount) {
        return Math.ceilDiv(floatCount, LANE_COUNT) * LANE_COUNT;
    }

    /// Returns `vector` with zeros from lane `laneCount` on.
    static FloatVector keepFirstLanes(int laneCount, FloatVector vector) {
        return laneCount >= LANE_COUNT
                ? vector
                : FUSED
                        ? vector.blend(0, LANE_INDICES.compare(VectorOperators.GE, laneCount))
                        : SimdBits.keepFirstLanes(laneCount, vector);
    }

    /// Returns `gradient` where `value` exceeds `lowerBound`, and 0 elsewhere.
    static FloatVector maskGradient(FloatVector gradient, FloatVector value, FloatVector lowerBound) {
        return FUSED
                ? gradient.blend(0, value.compare(VectorOperators.LE, lowerBound))
                : SimdBits.keepIfNegative(gradient, lowerBound.sub(value));
    }

    /// Returns `ifNegative` where `condition` is negative, and `otherwise` elsewhere. −0 may select either.
    static FloatVector selectBySign(FloatVector condition, FloatVector ifNegative, FloatVector otherwise) {
        return FUSED
                ? otherwise.blend(ifNegative, condition.lt(0))
                : SimdBits.selectBySign(condition, ifNegative, otherwise);
    }

    /// Returns 1 / (1 + e⁻ˣ). It uses a Taylor series, because the low-order bits of the Vector API's `EXP` change
    /// after JIT compilation.
    static FloatVector computeSigmoid(FloatVector x) {
        // Past ±30 the result is 0 or 1 to float precision. NaN fails both comparisons and is kept.
        FloatVector clamped = FUSED
                ? x.blend(30, x.compare(VectorOperators.GT, 30)).blend(-30, x.lt(-30))
                : SimdBits.clampMagnitude(x, 30);
        FloatVector power = clamped.mul(-1.442695f);
        // Adding 1.5·2²³ rounds to an integer, which is left in the low mantissa bits.
        FloatVector rounded = power.add(12582912f);
        FloatVector r = power.sub(rounded.sub(12582912f)).mul(0.6931472f);
        // Inlined manually, because the inlining budget may be exhausted here.
        FloatVector series;
        if (FUSED) {
            FloatVector low = r.fma(1f / 6, 0.5f).fma(r.mul(r), r.add(1));
            FloatVector high = r.fma(1f / 720, 1f / 120).mul(r).add(1f / 24);
            series = high.fma(r.mul(r).mul(r.mul(r)), low);
        } else {
            FloatVector high = r.mul(1f / 720).add(1f / 120).mul(r).add(1f / 24);
            series = high.mul(r)
                    .add(1f / 6)
                    .mul(r)
                    .add(0.5f)
                    .mul(r)
                    .add(1)
                    .mul(r)
                    .add(1);
        }
        IntVector exponent = rounded.reinterpretAsInts().lanewise(VectorOperators.LSHL, 23);
        FloatVector sum =
                series.reinterpretAsInts().add(exponent).reinterpretAsFloats().add(1);
        return sum.broadcast(1f).div(sum);
    }
}
