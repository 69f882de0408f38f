package capacitylab.engine.cpu;

import capacitylab.engine.plan.Tensor;

/// Computes each channel's mean and variance in one pass. The first row is subtracted from every row, so that a large
/// mean does not cause catastrophic cancellation.
record MeanVarianceKernel(ChannelwisePass pass, Tensor preActivations, Tensor mean, Tensor variance)
        implements Runnable {
    @Override
    public void run() {
        int channelCount = preActivations.getChannelCount();
        long referenceAddress = pass.getConstantAddress(0);
        MemoryOps.copyFloats(SimdOps.getAddress(preActivations), referenceAddress, channelCount);
        pass.repeatConstants();
        pass.processSegments(true, (firstRow, rowCount, channelSums, workspace) -> {
            long input = ElementwiseOps.getContiguousRows(
                    preActivations, firstRow, rowCount, pass.getSegmentBuffer(0, workspace));
            ElementwiseOps.sumMomentsLoop(input, referenceAddress, pass.period, channelSums, rowCount * channelCount);
        });
        double[] channelSums = pass.reduceChannelSums();
        for (int channel = 0; channel < channelCount; channel++) {
            double offset = channelSums[channel] / preActivations.getRowCount();
            double meanSquare = channelSums[channelCount + channel] / preActivations.getRowCount();
            SimdOps.storeFloat(mean, channel, (float) (SimdOps.loadFloat(preActivations, channel) + offset));
            SimdOps.storeFloat(variance, channel, (float) Math.max(0, meanSquare - offset * offset));
        }
    }
}
