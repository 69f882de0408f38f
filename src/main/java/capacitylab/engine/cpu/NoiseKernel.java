package capacitylab.engine.cpu;

import static capacitylab.engine.cpu.SimdOps.broadcastFloat;
import static capacitylab.engine.cpu.SimdOps.loadVector;
import static capacitylab.engine.cpu.SimdOps.maskAddress;
import static capacitylab.engine.cpu.SimdOps.storeVector;
import static capacitylab.platform.MultiplyAdd.FUSED;
import static capacitylab.platform.MultiplyAdd.multiplyAdd;

import capacitylab.engine.Batch;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.Operation;
import capacitylab.random.GaussianGenerator;
import jdk.incubator.vector.FloatVector;

/// Generates and applies one layer's noise, for one segment of rows at a time.
record NoiseKernel(Operation.Noise noise, FeatureMapShape shape) {
    /// Returns the samples of `rowCount` rows from `firstRow`, in the layout of
    /// [GaussianGenerator#generateSamples].
    float[] generateSamples(int firstRow, int rowCount, Batch batch, ThreadWorkspace workspace) {
        int firstElement = firstRow * shape.channels();
        int floatCount = rowCount * shape.channels();
        return switch (noise.kind()) {
            case ADDITIVE, MULTIPLICATIVE, POISSON ->
                workspace.gaussian.generateSamples(batch.noiseKey(), noise.stream(), firstElement, floatCount);
            case DROPOUT ->
                workspace.gaussian.generateDropoutMask(
                        batch.noiseKey(), noise.stream(), firstElement, floatCount, noise.resolveAmount(batch.sigma()));
            case CORRELATED -> repeatChannelSamples(firstRow, rowCount, batch, workspace);
        };
    }

    /// Writes `source` with its noise to `destination`, which may be the same address.
    void applyNoise(long source, long destination, int firstRow, int rowCount, Batch batch, ThreadWorkspace workspace) {
        float[] samples = generateSamples(firstRow, rowCount, batch, workspace);
        int offset = GaussianGenerator.getSampleOffset(firstRow * shape.channels());
        int count = rowCount * shape.channels();
        float amount = noise.resolveAmount(batch.sigma());
        switch (noise.kind()) {
            case ADDITIVE, CORRELATED -> addLoop(source, samples, offset, amount, destination, count);
            case MULTIPLICATIVE -> multiplyLoop(source, samples, offset, 1, amount, destination, count);
            case DROPOUT -> multiplyLoop(source, samples, offset, 0, 1 / (1 - amount), destination, count);
            case POISSON -> addPoissonLoop(source, samples, offset, amount, destination, count);
        }
    }

    /// Returns one sample for each image and channel, repeated for each of the image's pixels.
    private float[] repeatChannelSamples(int firstRow, int rowCount, Batch batch, ThreadWorkspace workspace) {
        int channelCount = shape.channels();
        int pixelCount = shape.getPixelCount();
        int firstImage = firstRow / pixelCount;
        int imageCount = (firstRow + rowCount - 1) / pixelCount - firstImage + 1;
        float[] channelSamples = workspace.gaussian.generateSamples(
                batch.noiseKey(), noise.stream(), firstImage * channelCount, imageCount * channelCount);
        int sourceIndex = GaussianGenerator.getSampleOffset(firstImage * channelCount);
        int targetIndex = GaussianGenerator.getSampleOffset(firstRow * channelCount);
        float[] samples = workspace.getSampleBuffer(targetIndex + rowCount * channelCount + SimdOps.LANE_COUNT);
        for (int image = firstImage; image < firstImage + imageCount; image++, sourceIndex += channelCount) {
            int length = channelCount
                    * (Math.min(firstRow + rowCount, (image + 1) * pixelCount)
                            - Math.max(firstRow, image * pixelCount));
            System.arraycopy(channelSamples, sourceIndex, samples, targetIndex, channelCount);
            for (int filled = channelCount; filled < length; filled *= 2) {
                System.arraycopy(
                        samples, targetIndex, samples, targetIndex + filled, Math.min(filled, length - filled));
            }
            targetIndex += length;
        }
        return samples;
    }

    private static void addLoop(long source, float[] samples, int offset, float amount, long destination, int count) {
        FloatVector scale = broadcastFloat(amount);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            storeVector(
                    multiplyAdd(
                            FloatVector.fromArray(SimdOps.SPECIES, samples, offset + i),
                            scale,
                            loadVector(maskAddress(source) + SimdOps.toByteOffset(i))),
                    maskAddress(destination) + SimdOps.toByteOffset(i));
        }
    }

    /// Computes x × (`base` + `amount` × sample).
    private static void multiplyLoop(
            long source, float[] samples, int offset, float base, float amount, long destination, int count) {
        FloatVector scale = broadcastFloat(amount);
        FloatVector centre = broadcastFloat(base);
        for (int i = 0; i < count; i += SimdOps.LANE_COUNT) {
            storeVector(
                    multiplyAdd(FloatVector.fromArray(SimdOps.SPECIES, samples, offset + i), scale, centre)
                            .mul(loadVector(maskAddress(source) + SimdOps.toByteOffset(i))),
                    maskAddress(destination) + SimdOps.toByteOffset(i));
        }
    }

    /// Computes x + `amount` × sample × √|x|.
    private static void addPoissonLoop(
            long source, float[] samples, int offset, float amount, long destination, int count) {
        for (int i = 0; FUSED && i < count; i += SimdOps.LANE_COUNT) {
            FloatVector x = loadVector(maskAddress(source) + SimdOps.toByteOffset(i));
            storeVector(
                    multiplyAdd(
                            FloatVector.fromArray(SimdOps.SPECIES, samples, offset + i)
                                    .mul(amount),
                            x.abs().sqrt(),
                            x),
                    maskAddress(destination) + SimdOps.toByteOffset(i));
        }
        for (int i = 0; !FUSED && i < count; i++) {
            float x = SimdOps.loadFloat(source + 4L * i);
            SimdOps.storeFloat(destination + 4L * i, x + amount * samples[offset + i] * (float) Math.sqrt(Math.abs(x)));
        }
    }
}
