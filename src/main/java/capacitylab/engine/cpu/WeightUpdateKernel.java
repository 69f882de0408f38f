package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.loadVector;
import static capacitylab.engine.cpu.SimdOps.storeVector;
import static capacitylab.platform.MultiplyAdd.FUSED;

import capacitylab.engine.UpdateStep;
import capacitylab.engine.plan.Kernels;
import capacitylab.network.Optimizer;
import jdk.incubator.vector.FloatVector;

/// Applies weight decay and the optimiser's update to all parameters in one pass.
record WeightUpdateKernel(SpinningThreadPool threadPool, Kernels.WeightUpdate update) {
    private static final int FLOATS_PER_TASK = 1 << 14;
    private static final float FIRST_DECAY = (float) Optimizer.ADAM_FIRST_DECAY;
    private static final float SECOND_DECAY = (float) Optimizer.ADAM_SECOND_DECAY;
    private static final float FIRST_WEIGHT = (float) (1 - Optimizer.ADAM_FIRST_DECAY);
    private static final float SECOND_WEIGHT = (float) (1 - Optimizer.ADAM_SECOND_DECAY);

    void applyUpdate(UpdateStep step) {
        int totalCount = update.weights().getElementCount();
        threadPool.runTasks(Math.ceilDiv(totalCount, FLOATS_PER_TASK), (task, workspace) -> {
            int firstIndex = task * FLOATS_PER_TASK;
            int endIndex = Math.min(totalCount, firstIndex + FLOATS_PER_TASK);
            int decayEndIndex = Math.clamp(update.decayedCount(), firstIndex, endIndex);
            updateRange(
                    firstIndex,
                    decayEndIndex - firstIndex,
                    (float) update.rule().weightDecay(),
                    step,
                    workspace);
            updateRange(decayEndIndex, endIndex - decayEndIndex, 0, step, workspace);
        });
    }

    private void updateRange(int firstIndex, int count, float weightDecay, UpdateStep step, ThreadWorkspace workspace) {
        switch (update.rule().optimizer()) {
            case SGD ->
                updateSgdLoop(
                        firstIndex, count, weightDecay, step.learningRate(), step.momentum(), workspace.scratchAddress);
            case ADAM -> {
                long roots = workspace.tileBuffer.ensureCapacity(FLOATS_PER_TASK + SimdOps.LANE_COUNT);
                updateMomentsLoop(firstIndex, count, weightDecay, roots, workspace.scratchAddress);
                for (int i = 0; !FUSED && i < count; i++) {
                    SimdOps.storeFloat(roots + 4L * i, (float) Math.sqrt(SimdOps.loadFloat(roots + 4L * i)));
                }
                updateAdamLoop(
                        firstIndex,
                        count,
                        step.computeAdamStepSize(),
                        step.computeAdamEpsilon(),
                        roots,
                        workspace.scratchAddress);
            }
        }
    }

    private void updateSgdLoop(
            int firstIndex, int count, float weightDecay, float learningRate, float momentum, long scratchAddress) {
        long weightAddress = SimdOps.getAddress(update.weights(), 0, firstIndex);
        long gradientAddress = SimdOps.getAddress(update.gradient(), 0, firstIndex);
        long velocityAddress = SimdOps.getAddress(update.velocity(), 0, firstIndex);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            FloatVector weights = loadVector(weightAddress + 4L * i);
            FloatVector gradient = loadVector(gradientAddress + 4L * i).add(weights.mul(weightDecay));
            FloatVector velocity =
                    loadVector(velocityAddress + 4L * i).mul(momentum).sub(gradient.mul(learningRate));
            storeVector(velocity, velocityAddress + 4L * i, count - i, scratchAddress);
            storeVector(weights.add(velocity), weightAddress + 4L * i, count - i, scratchAddress);
        }
    }

    /// Updates Adam's two moments, and writes the second to `roots`: as its square root where vectors have one.
    private void updateMomentsLoop(int firstIndex, int count, float weightDecay, long roots, long scratchAddress) {
        long weightAddress = SimdOps.getAddress(update.weights(), 0, firstIndex);
        long gradientAddress = SimdOps.getAddress(update.gradient(), 0, firstIndex);
        long firstAddress = SimdOps.getAddress(update.velocity(), 0, firstIndex);
        long secondAddress = SimdOps.getAddress(update.secondMoment().orElseThrow(), 0, firstIndex);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            FloatVector gradient = loadVector(gradientAddress + 4L * i)
                    .add(loadVector(weightAddress + 4L * i).mul(weightDecay));
            storeVector(
                    loadVector(firstAddress + 4L * i).mul(FIRST_DECAY).add(gradient.mul(FIRST_WEIGHT)),
                    firstAddress + 4L * i,
                    count - i,
                    scratchAddress);
            FloatVector second = loadVector(secondAddress + 4L * i)
                    .mul(SECOND_DECAY)
                    .add(gradient.mul(gradient).mul(SECOND_WEIGHT));
            storeVector(second, secondAddress + 4L * i, count - i, scratchAddress);
            storeVector(FUSED ? second.sqrt() : second, roots + 4L * i);
        }
    }

    private void updateAdamLoop(
            int firstIndex, int count, float stepSize, float epsilon, long roots, long scratchAddress) {
        long weightAddress = SimdOps.getAddress(update.weights(), 0, firstIndex);
        long firstAddress = SimdOps.getAddress(update.velocity(), 0, firstIndex);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            FloatVector change = loadVector(firstAddress + 4L * i)
                    .mul(stepSize)
                    .div(loadVector(roots + 4L * i).add(epsilon));
            storeVector(
                    loadVector(weightAddress + 4L * i).sub(change), weightAddress + 4L * i, count - i, scratchAddress);
        }
    }
}
