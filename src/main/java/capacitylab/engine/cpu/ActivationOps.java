package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.broadcastFloat;
import static capacitylab.engine.cpu.SimdOps.loadVector;
import static capacitylab.engine.cpu.SimdOps.maskAddress;
import static capacitylab.engine.cpu.SimdOps.selectBySign;
import static capacitylab.engine.cpu.SimdOps.storeVector;

import capacitylab.network.Activation;
import capacitylab.network.Operation;
import jdk.incubator.vector.FloatVector;

/// The activation functions and their derivatives, in place on `count` contiguous floats. Each loop may write up to one
/// vector past the end.
final class ActivationOps {
    private ActivationOps() {}

    /// Replaces the pre-activations in `values` with their activations.
    static void applyActivation(Operation.ApplyActivation activation, long values, int count) {
        switch (activation.function()) {
            case RELU -> rectifyLoop(0, activation.ceiling(), values, count);
            case LEAKY_RELU -> rectifyLoop(Activation.LEAKY_SLOPE, activation.ceiling(), values, count);
            case SIGMOID -> applySigmoidLoop(values, count);
            case TANH -> applyTanhLoop(values, count);
        }
    }

    /// Replaces the pre-activations in `values` with `gradients` times the derivative.
    static void backpropagateActivation(Operation.ApplyActivation activation, long gradients, long values, int count) {
        switch (activation.function()) {
            case RELU -> backpropagateRectifierLoop(gradients, 0, activation.ceiling(), values, count);
            case LEAKY_RELU ->
                backpropagateRectifierLoop(gradients, Activation.LEAKY_SLOPE, activation.ceiling(), values, count);
            case SIGMOID -> {
                applySigmoidLoop(values, count);
                backpropagateLogisticLoop(gradients, 0, values, count);
            }
            case TANH -> {
                applyTanhLoop(values, count);
                backpropagateLogisticLoop(gradients, -1, values, count);
            }
        }
    }

    /// Replaces each pre-activation x of a ReLU with its gradient, through noise that multiplied the activation. Where
    /// the ReLU is linear the noise's factor is output / x, so it need not be generated again.
    static void backpropagateScaledReluLoop(long gradients, long outputs, float ceiling, long values, int count) {
        FloatVector ceilings = broadcastFloat(ceiling);
        FloatVector zeros = broadcastFloat(0);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            long address = maskAddress(values) + SimdOps.toByteOffset(i);
            FloatVector x = loadVector(address);
            FloatVector gradient = loadVector(maskAddress(outputs) + SimdOps.toByteOffset(i))
                    .div(x)
                    .mul(loadVector(maskAddress(gradients) + SimdOps.toByteOffset(i)));
            storeVector(selectBySign(zeros.sub(x), selectBySign(x.sub(ceilings), gradient, zeros), zeros), address);
        }
    }

    /// Computes `negativeSlope` × x below 0, `ceiling` above `ceiling`, and x between them.
    private static void rectifyLoop(float negativeSlope, float ceiling, long values, int count) {
        FloatVector slopes = broadcastFloat(negativeSlope);
        FloatVector ceilings = broadcastFloat(ceiling);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            long address = maskAddress(values) + SimdOps.toByteOffset(i);
            FloatVector x = loadVector(address);
            storeVector(selectBySign(x, x.mul(slopes), selectBySign(ceilings.sub(x), ceilings, x)), address);
        }
    }

    private static void backpropagateRectifierLoop(
            long gradients, float negativeSlope, float ceiling, long values, int count) {
        FloatVector slopes = broadcastFloat(negativeSlope);
        FloatVector ceilings = broadcastFloat(ceiling);
        FloatVector zeros = broadcastFloat(0);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            long address = maskAddress(values) + SimdOps.toByteOffset(i);
            FloatVector x = loadVector(address);
            FloatVector gradient = loadVector(maskAddress(gradients) + SimdOps.toByteOffset(i));
            storeVector(
                    selectBySign(zeros.sub(x), selectBySign(x.sub(ceilings), gradient, zeros), gradient.mul(slopes)),
                    address);
        }
    }

    private static void applySigmoidLoop(long values, int count) {
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            long address = maskAddress(values) + SimdOps.toByteOffset(i);
            SimdOps.computeSigmoid(loadVector(address))
                    .intoMemorySegment(SimdOps.ADDRESS_SPACE, address, SimdOps.BYTE_ORDER);
        }
    }

    /// Computes tanh x as 2 sigmoid(2x) − 1.
    private static void applyTanhLoop(long values, int count) {
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            long address = maskAddress(values) + SimdOps.toByteOffset(i);
            FloatVector x = loadVector(address);
            FloatVector sigmoid = SimdOps.computeSigmoid(x.add(x));
            sigmoid.add(sigmoid).sub(1).intoMemorySegment(SimdOps.ADDRESS_SPACE, address, SimdOps.BYTE_ORDER);
        }
    }

    /// Replaces each activation y with its gradient times (y − `lowerBound`) (1 − y), which is the derivative of
    /// the sigmoid for a bound of 0, and of tanh for −1.
    private static void backpropagateLogisticLoop(long gradients, float lowerBound, long values, int count) {
        FloatVector lowerBounds = broadcastFloat(lowerBound);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            long address = maskAddress(values) + SimdOps.toByteOffset(i);
            FloatVector y = loadVector(address);
            storeVector(
                    loadVector(maskAddress(gradients) + SimdOps.toByteOffset(i))
                            .mul(y.sub(lowerBounds))
                            .mul(broadcastFloat(1).sub(y)),
                    address);
        }
    }
}
