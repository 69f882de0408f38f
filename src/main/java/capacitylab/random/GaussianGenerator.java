package capacitylab.random;

import static capacitylab.platform.MultiplyAdd.FUSED;
import static capacitylab.platform.MultiplyAdd.multiplyAdd;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import capacitylab.platform.SimdConfig;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/// Generates standard normal values that depend only on key, stream and element index, and not on the vector width. An
/// instance is not thread-safe.
///
/// Elements are generated in blocks of 32. Elements `i` and `i + 16` of block `b` are the cosine and sine outputs of
/// the Box–Muller transform of Threefry's two words for the counter `(16 b + i, stream)`.
///
/// The logarithm, sine and cosine are evaluated as series, because the low-order bits of the Vector API's versions
/// change after JIT compilation.
public final class GaussianGenerator {
    private static final VectorSpecies<Float> FLOATS = SimdConfig.FLOAT_SPECIES;
    private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
    private static final int LANE_COUNT = FLOATS.length();
    private static final int HALF_BLOCK_SIZE = 16;
    private static final int BLOCK_SIZE = 2 * HALF_BLOCK_SIZE;
    /// The number of counters processed at a time, small enough to stay in the L1 cache between passes.
    private static final int PAIRS_PER_CHUNK = 512;

    private static final int SQRT_HALF_BITS = Float.floatToRawIntBits(0.70710677f);

    /// Adding a small integer to the bits of 1.5·2²³ adds it to the value.
    private static final float INTEGER_BIAS = 12582912f;

    private static final int INTEGER_BIAS_BITS = Float.floatToRawIntBits(INTEGER_BIAS);

    /// The random words converted to floats, for CPUs without fused multiply-add. Most of those also lack AVX, and
    /// HotSpot then compiles neither vector conversions nor vector square roots, so scalar loops compute both.
    private final float[] convertedWords = new float[PAIRS_PER_CHUNK];

    private final int[] firstWords = new int[PAIRS_PER_CHUNK];
    private final int[] secondWords = new int[PAIRS_PER_CHUNK];
    private final float[] radii = new float[PAIRS_PER_CHUNK];
    private float[] values = new float[0];

    /// Generates `count` samples, starting at `firstElement`. They begin at `getSampleOffset(firstElement)` in the
    /// returned array, which the next call overwrites and which is padded so that a full vector can be read past
    /// them.
    public float[] generateSamples(RandomKey key, int stream, int firstElement, int count) {
        int pairCount = ensureCapacity(firstElement, count);
        for (int chunkStart = 0; chunkStart < pairCount; chunkStart += PAIRS_PER_CHUNK) {
            int chunkLength = Math.min(PAIRS_PER_CHUNK, pairCount - chunkStart);
            encryptCounters(key.bits(), firstElement / BLOCK_SIZE * HALF_BLOCK_SIZE + chunkStart, stream, chunkLength);
            computeRadii(chunkLength);
            applyAngles(chunkLength, 2 * chunkStart);
        }
        return values;
    }

    /// Generates a mask in the layout of [#generateSamples], with 0 at probability `dropoutRate` and 1 otherwise.
    /// It compares the top 24 bits of each word, so it is identical on every device.
    public float[] generateDropoutMask(RandomKey key, int stream, int firstElement, int count, float dropoutRate) {
        int pairCount = ensureCapacity(firstElement, count);
        for (int chunkStart = 0; chunkStart < pairCount; chunkStart += PAIRS_PER_CHUNK) {
            int chunkLength = Math.min(PAIRS_PER_CHUNK, pairCount - chunkStart);
            encryptCounters(key.bits(), firstElement / BLOCK_SIZE * HALF_BLOCK_SIZE + chunkStart, stream, chunkLength);
            for (int i = 0; i < chunkLength; i++) {
                int index = 2 * chunkStart + i + (i & -HALF_BLOCK_SIZE);
                values[index] = (firstWords[i] >>> 8) < dropoutRate * 0x1p24f ? 0 : 1;
                values[index + HALF_BLOCK_SIZE] = (secondWords[i] >>> 8) < dropoutRate * 0x1p24f ? 0 : 1;
            }
        }
        return values;
    }

    /// Returns the index of `firstElement` in the array that a generating method returns.
    public static int getSampleOffset(int firstElement) {
        return firstElement % BLOCK_SIZE;
    }

    /// Grows the output array if necessary, and returns the number of pairs that cover the elements.
    private int ensureCapacity(int firstElement, int count) {
        int pairCount = Math.ceilDiv(getSampleOffset(firstElement) + count, BLOCK_SIZE) * HALF_BLOCK_SIZE;
        if (values.length < 2 * pairCount + BLOCK_SIZE) {
            values = new float[2 * pairCount + BLOCK_SIZE];
        }
        return pairCount;
    }

    private void encryptCounters(long key, int counter, int stream, int pairCount) {
        int start = counter + Threefry.getKeyWord(key, 0);
        for (int i = 0; i < pairCount; i += LANE_COUNT) {
            IntVector.broadcast(INTS, start + i).addIndex(1).intoArray(firstWords, i);
        }
        Arrays.fill(secondWords, 0, pairCount, stream + Threefry.getKeyWord(key, 1));
        for (int group = 0; group < Threefry.GROUP_COUNT; group++) {
            applyFourRounds(key, group, pairCount);
        }
    }

    /// Applies one group of rounds. A separate pass per group keeps dependency chains short enough for the CPU to
    /// overlap.
    private void applyFourRounds(long key, int group, int pairCount) {
        int r0 = Threefry.getRotation(group, 0);
        int r1 = Threefry.getRotation(group, 1);
        int r2 = Threefry.getRotation(group, 2);
        int r3 = Threefry.getRotation(group, 3);
        int keyX = Threefry.getKeyWord(key, group + 1);
        int keyY = Threefry.getKeyWord(key, group + 2) + group + 1;
        for (int i = 0; i < pairCount; i += LANE_COUNT) {
            IntVector y = IntVector.fromArray(INTS, secondWords, i);
            IntVector x = IntVector.fromArray(INTS, firstWords, i).add(y);
            y = y.lanewise(ROL, r0).lanewise(XOR, x);
            x = x.add(y);
            y = y.lanewise(ROL, r1).lanewise(XOR, x);
            x = x.add(y);
            y = y.lanewise(ROL, r2).lanewise(XOR, x);
            x = x.add(y);
            y = y.lanewise(ROL, r3).lanewise(XOR, x);
            x.add(keyX).intoArray(firstWords, i);
            y.add(keyY).intoArray(secondWords, i);
        }
    }

    /// Computes √(−2 ln u), for u in (0, 1] from the first word's top 31 bits. With u = m·2ᵉ and m near 1, ln m =
    /// 2 artanh((m − 1) / (m + 1)).
    private void computeRadii(int pairCount) {
        for (int i = 0; !FUSED && i < pairCount; i++) {
            convertedWords[i] = (float) (firstWords[i] >>> 1);
        }
        for (int i = 0; i < pairCount; i += LANE_COUNT) {
            var topBits = FUSED
                    ? (FloatVector) IntVector.fromArray(INTS, firstWords, i)
                            .lanewise(LSHR, 1)
                            .convert(I2F, 0)
                    : FloatVector.fromArray(FLOATS, convertedWords, i);
            IntVector bits = multiplyAdd(topBits, 0x1p-31f, 0x1p-32f).reinterpretAsInts();
            IntVector exponent = bits.sub(SQRT_HALF_BITS).lanewise(ASHR, 23);
            FloatVector m = bits.sub(exponent.lanewise(LSHL, 23)).reinterpretAsFloats();
            FloatVector s = m.sub(1).div(m.add(1));
            FloatVector s2 = s.mul(s);
            FloatVector s4 = s2.mul(s2);
            FloatVector series = multiplyAdd(
                    multiplyAdd(s4, s4.broadcast(-4f / 9), multiplyAdd(s2, -4f / 7, -4f / 5)),
                    s4,
                    multiplyAdd(s2, -4f / 3, -4f));
            FloatVector exponentValue = FUSED
                    ? (FloatVector) exponent.convert(I2F, 0)
                    : exponent.add(INTEGER_BIAS_BITS).reinterpretAsFloats().sub(INTEGER_BIAS);
            FloatVector squaredRadius = multiplyAdd(series, s, exponentValue.mul(-1.3862944f));
            (FUSED ? squaredRadius.sqrt() : squaredRadius).intoArray(radii, i);
        }
        for (int i = 0; !FUSED && i < pairCount; i++) {
            radii[i] = (float) Math.sqrt(radii[i]);
        }
    }

    /// Multiplies each radius by the cosine and sine of the second word, as an angle from −π to π. The Taylor
    /// series are evaluated at half the angle, where they are exact to float precision.
    private void applyAngles(int pairCount, int offset) {
        for (int i = 0; !FUSED && i < pairCount; i++) {
            convertedWords[i] = (float) secondWords[i];
        }
        for (int i = 0; i < pairCount; i += LANE_COUNT) {
            var word = FUSED
                    ? (FloatVector) IntVector.fromArray(INTS, secondWords, i).convert(I2F, 0)
                    : FloatVector.fromArray(FLOATS, convertedWords, i);
            FloatVector halfAngle = word.mul((float) (Math.PI * 0x1p-32));
            FloatVector h2 = halfAngle.mul(halfAngle);
            FloatVector h4 = h2.mul(h2);
            FloatVector sin = multiplyAdd(
                    multiplyAdd(h2, -1f / 39916800, 1f / 362880), h4, multiplyAdd(h2, -1f / 5040, 1f / 120));
            sin = multiplyAdd(sin, h4, multiplyAdd(h2, -1f / 6, 1)).mul(halfAngle);
            FloatVector cos = multiplyAdd(h4, h4.broadcast(1f / 479001600), multiplyAdd(h2, -1f / 3628800, 1f / 40320));
            cos = multiplyAdd(multiplyAdd(cos, h4, multiplyAdd(h2, -1f / 720, 1f / 24)), h4, multiplyAdd(h2, -0.5f, 1));
            FloatVector r = FloatVector.fromArray(FLOATS, radii, i);
            int index = offset + i + (i & -HALF_BLOCK_SIZE);
            cos.sub(sin).mul(cos.add(sin)).mul(r).intoArray(values, index);
            sin.add(sin).mul(cos).mul(r).intoArray(values, index + HALF_BLOCK_SIZE);
        }
    }
}
