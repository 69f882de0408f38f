package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.broadcastFloat;
import static capacitylab.engine.cpu.SimdOps.loadVector;
import static capacitylab.engine.cpu.SimdOps.maskAddress;
import static capacitylab.engine.cpu.SimdOps.maskGradient;
import static capacitylab.engine.cpu.SimdOps.storeVector;
import static capacitylab.platform.MultiplyAdd.FUSED;
import static capacitylab.platform.MultiplyAdd.multiplyAdd;

import capacitylab.engine.plan.Tensor;
import jdk.incubator.vector.FloatVector;
import org.jspecify.annotations.Nullable;

/// Element-wise arithmetic on contiguous buffers of `count` floats. Each loop may write up to one vector past the end.
/// Constants repeat every `period` floats; see [ChannelwisePass].
final class ElementwiseOps {
    private ElementwiseOps() {}

    /// Returns the address of contiguous rows of `tensor`. The rows of a slice are first copied to
    /// `scratchAddress`.
    static long getContiguousRows(Tensor tensor, int firstRow, int rowCount, long scratchAddress) {
        if (!tensor.isSlice()) {
            return SimdOps.getAddress(tensor, firstRow, 0);
        }
        MemoryOps.copyRowsLoop(
                SimdOps.getAddress(tensor, firstRow, 0),
                tensor.pitch(),
                scratchAddress,
                tensor.getChannelCount(),
                rowCount,
                tensor.getChannelCount());
        return scratchAddress;
    }

    /// Copies contiguous rows from `source` into `tensor`, or adds them if `accumulate` is set.
    static void writeRows(
            long source, Tensor tensor, int firstRow, int rowCount, boolean accumulate, long scratchAddress) {
        MemoryOps.copyOrAddLoop(
                source,
                4L * tensor.getChannelCount(),
                SimdOps.getAddress(tensor, firstRow, 0),
                4L * tensor.pitch(),
                rowCount,
                tensor.getChannelCount(),
                accumulate,
                scratchAddress);
    }

    /// Computes max((x − mean) × gain + shift, `lowerBound`), plus `noiseAmount` times any `samples`. The three
    /// constants are consecutive in memory.
    ///
    /// @param rowGapBytes bytes that are skipped in `destination` after every `width` floats
    static void normaliseLoop(
            long source,
            long constants,
            int period,
            float lowerBound,
            float @Nullable [] samples,
            int sampleOffset,
            float noiseAmount,
            long destination,
            int width,
            long rowGapBytes,
            int count) {
        FloatVector lowerBounds = broadcastFloat(lowerBound);
        FloatVector scale = broadcastFloat(noiseAmount);
        long mean = maskAddress(constants);
        long gain = maskAddress(constants + 4L * period);
        long shift = maskAddress(constants + 8L * period);
        long outputAddress = destination;
        for (int i = 0, phase = 0, column = 0;
                i < count;
                i += SimdOps.LANE_COUNT, phase = advancePhase(phase, period)) {
            long byteOffset = SimdOps.toByteOffset(phase);
            FloatVector value = multiplyAdd(
                    loadVector(maskAddress(source) + SimdOps.toByteOffset(i)).sub(loadVector(mean + byteOffset)),
                    loadVector(gain + byteOffset),
                    loadVector(shift + byteOffset));
            value = FUSED
                    ? value.blend(lowerBounds, value.lt(lowerBounds))
                    : SimdBits.applyLowerBound(value, lowerBounds);
            if (samples != null) {
                value = multiplyAdd(FloatVector.fromArray(SimdOps.SPECIES, samples, sampleOffset + i), scale, value);
            }
            storeVector(value, maskAddress(outputAddress));
            column = advancePhase(column, width);
            outputAddress += SimdOps.VECTOR_BYTES + (column == 0 ? rowGapBytes : 0);
        }
    }

    static void addLoop(long source, long destination, int count) {
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            long address = maskAddress(destination) + SimdOps.toByteOffset(i);
            storeVector(loadVector(address).add(loadVector(maskAddress(source) + SimdOps.toByteOffset(i))), address);
        }
    }

    /// Adds d and d² to the two partial sums, where d = x − mean. Lanes past `count` are ignored.
    static void sumMomentsLoop(long source, long mean, int period, long partialSums, int count) {
        long secondSums = maskAddress(partialSums + 4L * period);
        for (int i = 0, phase = 0; i < count; i += SimdOps.LANE_COUNT, phase = advancePhase(phase, period)) {
            long byteOffset = SimdOps.toByteOffset(phase);
            FloatVector centred = SimdOps.keepFirstLanes(
                    count - i,
                    loadVector(maskAddress(source) + SimdOps.toByteOffset(i))
                            .sub(loadVector(maskAddress(mean) + byteOffset)));
            storeVector(
                    loadVector(maskAddress(partialSums) + byteOffset).add(centred),
                    maskAddress(partialSums) + byteOffset);
            storeVector(multiplyAdd(centred, centred, loadVector(secondSums + byteOffset)), secondSums + byteOffset);
        }
    }

    /// Adds g and g d to the two partial sums, where g is the gradient and d = x − mean. Lanes past `count` are
    /// ignored.
    ///
    /// @param lowerBound g is 0 unless the result of [#normaliseLoop] exceeded this
    /// @param rowGapBytes bytes that are skipped in `gradients` after every `width` floats
    static void sumGradientsLoop(
            long gradients,
            int width,
            long rowGapBytes,
            long source,
            long constants,
            int period,
            float lowerBound,
            long partialSums,
            int count) {
        FloatVector lowerBounds = broadcastFloat(lowerBound);
        long mean = maskAddress(constants);
        long gain = maskAddress(constants + 4L * period);
        long shift = maskAddress(constants + 8L * period);
        long secondSums = maskAddress(partialSums + 4L * period);
        long gradientAddress = gradients;
        for (int i = 0, phase = 0, column = 0;
                i < count;
                i += SimdOps.LANE_COUNT, phase = advancePhase(phase, period)) {
            long byteOffset = SimdOps.toByteOffset(phase);
            FloatVector centred = SimdOps.keepFirstLanes(
                    count - i,
                    loadVector(maskAddress(source) + SimdOps.toByteOffset(i)).sub(loadVector(mean + byteOffset)));
            FloatVector gradient = maskGradient(
                    SimdOps.keepFirstLanes(count - i, loadVector(maskAddress(gradientAddress))),
                    multiplyAdd(centred, loadVector(gain + byteOffset), loadVector(shift + byteOffset)),
                    lowerBounds);
            loadVector(maskAddress(partialSums) + byteOffset)
                    .add(gradient)
                    .intoMemorySegment(
                            SimdOps.ADDRESS_SPACE, maskAddress(partialSums) + byteOffset, SimdOps.BYTE_ORDER);
            multiplyAdd(gradient, centred, loadVector(secondSums + byteOffset))
                    .intoMemorySegment(SimdOps.ADDRESS_SPACE, secondSums + byteOffset, SimdOps.BYTE_ORDER);
            column = advancePhase(column, width);
            gradientAddress += SimdOps.VECTOR_BYTES + (column == 0 ? rowGapBytes : 0);
        }
    }

    /// Computes (g − offset − (x − mean) × slope) × gain, with g as in [#sumGradientsLoop]. The constants are
    /// mean, gain, shift, offset and slope.
    static void backpropagateNormLoop(
            long gradients,
            int width,
            long rowGapBytes,
            long source,
            long constants,
            int period,
            float lowerBound,
            long destination,
            int count) {
        FloatVector lowerBounds = broadcastFloat(lowerBound);
        long mean = maskAddress(constants);
        long gains = maskAddress(constants + 4L * period);
        long shift = maskAddress(constants + 8L * period);
        long offset = maskAddress(constants + 12L * period);
        long slope = maskAddress(constants + 16L * period);
        long gradientAddress = gradients;
        for (int i = 0, phase = 0, column = 0;
                i < count;
                i += SimdOps.LANE_COUNT, phase = advancePhase(phase, period)) {
            long byteOffset = SimdOps.toByteOffset(phase);
            FloatVector gain = loadVector(gains + byteOffset);
            FloatVector centred =
                    loadVector(maskAddress(source) + SimdOps.toByteOffset(i)).sub(loadVector(mean + byteOffset));
            FloatVector gradient = maskGradient(
                    loadVector(maskAddress(gradientAddress)),
                    multiplyAdd(centred, gain, loadVector(shift + byteOffset)),
                    lowerBounds);
            gradient.sub(multiplyAdd(centred, loadVector(slope + byteOffset), loadVector(offset + byteOffset)))
                    .mul(gain)
                    .intoMemorySegment(
                            SimdOps.ADDRESS_SPACE,
                            maskAddress(destination) + SimdOps.toByteOffset(i),
                            SimdOps.BYTE_ORDER);
            column = advancePhase(column, width);
            gradientAddress += SimdOps.VECTOR_BYTES + (column == 0 ? rowGapBytes : 0);
        }
    }

    /// Computes the same as [#normaliseLoop], with a sigmoid instead of the lower bound.
    static void normaliseSigmoidLoop(
            long source,
            long constants,
            int period,
            float @Nullable [] samples,
            int sampleOffset,
            float noiseAmount,
            long destination,
            int width,
            long rowGapBytes,
            int count) {
        FloatVector scale = broadcastFloat(noiseAmount);
        long mean = maskAddress(constants);
        long gain = maskAddress(constants + 4L * period);
        long shift = maskAddress(constants + 8L * period);
        long outputAddress = destination;
        for (int i = 0, phase = 0, column = 0; i < count; i += SimdOps.LANE_COUNT) {
            long byteOffset = SimdOps.toByteOffset(phase);
            long result = maskAddress(outputAddress);
            phase = advancePhase(phase, period);
            column = advancePhase(column, width);
            outputAddress += SimdOps.VECTOR_BYTES + (column == 0 ? rowGapBytes : 0);
            FloatVector value = SimdOps.computeSigmoid(multiplyAdd(
                    loadVector(maskAddress(source) + SimdOps.toByteOffset(i)).sub(loadVector(mean + byteOffset)),
                    loadVector(gain + byteOffset),
                    loadVector(shift + byteOffset)));
            if (samples != null) {
                // Inlined manually, because the sigmoid exhausts the inlining budget.
                FloatVector sample = FloatVector.fromArray(SimdOps.SPECIES, samples, sampleOffset + i);
                value = FUSED ? sample.fma(scale, value) : sample.mul(scale).add(value);
            }
            value.intoMemorySegment(SimdOps.ADDRESS_SPACE, result, SimdOps.BYTE_ORDER);
        }
    }

    /// Multiplies `gradients` by the derivative of the sigmoid in [#normaliseSigmoidLoop].
    static void backpropagateSigmoidLoop(
            long gradients,
            int width,
            long rowGapBytes,
            long source,
            long constants,
            int period,
            long destination,
            int count) {
        long mean = maskAddress(constants);
        long gain = maskAddress(constants + 4L * period);
        long shift = maskAddress(constants + 8L * period);
        long gradientAddress = gradients;
        for (int i = 0, phase = 0, column = 0; i < count; i += SimdOps.LANE_COUNT) {
            long byteOffset = SimdOps.toByteOffset(phase);
            long result = maskAddress(destination) + SimdOps.toByteOffset(i);
            FloatVector gradient = loadVector(maskAddress(gradientAddress));
            phase = advancePhase(phase, period);
            column = advancePhase(column, width);
            gradientAddress += SimdOps.VECTOR_BYTES + (column == 0 ? rowGapBytes : 0);
            FloatVector value = SimdOps.computeSigmoid(multiplyAdd(
                    loadVector(maskAddress(source) + SimdOps.toByteOffset(i)).sub(loadVector(mean + byteOffset)),
                    loadVector(gain + byteOffset),
                    loadVector(shift + byteOffset)));
            gradient.mul(value)
                    .mul(value.broadcast(1f).sub(value))
                    .intoMemorySegment(SimdOps.ADDRESS_SPACE, result, SimdOps.BYTE_ORDER);
        }
    }

    private static int advancePhase(int phase, int period) {
        return phase + SimdOps.LANE_COUNT == period ? 0 : phase + SimdOps.LANE_COUNT;
    }
}
