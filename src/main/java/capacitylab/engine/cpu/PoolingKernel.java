package capacitylab.engine.cpu;

import static capacitylab.platform.MultiplyAdd.FUSED;

import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.SlidingWindow;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;

/// Max and average pooling, forward and backward, with one task per image.
///
/// A table lists the input pixels of each output pixel, excluding the padding. Max pooling records its argmax as an
/// index into that list.
final class PoolingKernel {
    private final SpinningThreadPool threadPool;
    private final Tensor input;
    private final Tensor output;
    private final boolean isMax;

    /// Whether this is a crop, which copies complete rows.
    private final boolean isCrop;

    private final Tensor argmaxIndices;
    private final float averageWeight;
    private final int[] offsets;
    /// Output pixel p uses the offsets from `offsetStarts[p]` up to `offsetStarts[p + 1]`.
    private final int[] offsetStarts;

    PoolingKernel(SpinningThreadPool threadPool, Kernels.Pooling pooling) {
        this.threadPool = threadPool;
        input = pooling.input();
        output = pooling.output();
        isMax = pooling.argmaxIndices().isPresent();
        argmaxIndices = pooling.argmaxIndices().orElse(output);
        SlidingWindow window = pooling.window();
        isCrop = !isMax && window.size() == 1 && window.stride() == 1 && !output.isSlice();
        averageWeight = 1f / (window.size() * window.size());
        offsetStarts = new int[output.shape().getPixelCount() + 1];
        IntStream.Builder offsetBuilder = IntStream.builder();
        int offsetCount = 0;
        for (int pixel = 0; pixel < output.shape().getPixelCount(); pixel++) {
            int top = pixel / output.shape().width() * window.stride() - window.paddingBefore();
            int left = pixel % output.shape().width() * window.stride() - window.paddingBefore();
            for (int y = Math.max(0, top); y < Math.min(input.shape().height(), top + window.size()); y++) {
                for (int x = Math.max(0, left); x < Math.min(input.shape().width(), left + window.size()); x++) {
                    offsetBuilder.add(Float.BYTES * (y * input.shape().width() + x) * input.pitch());
                    offsetCount++;
                }
            }
            offsetStarts[pixel + 1] = offsetCount;
        }
        offsets = offsetBuilder.build().toArray();
    }

    void runForward() {
        threadPool.runTasks(input.imageCount(), (image, workspace) -> {
            long source = getImageAddress(input, image);
            long destination = getImageAddress(output, image);
            if (isCrop) {
                copyRows(source, destination);
                return;
            }
            long argmaxAddress = getImageAddress(argmaxIndices, image);
            for (int pixel = 0; pixel + 1 < offsetStarts.length; pixel++) {
                poolPixelLoop(
                        source,
                        offsetStarts[pixel],
                        offsetStarts[pixel + 1],
                        destination + 4L * pixel * output.pitch(),
                        argmaxAddress + 4L * pixel * argmaxIndices.pitch(),
                        workspace.scratchAddress);
            }
        });
    }

    /// Computes the input gradient. It is cleared just ahead of the windows, so that it is still cached when they
    /// reach it.
    void runBackward(boolean accumulate) {
        int elementCount = input.shape().getElementCount();
        threadPool.runTasks(input.imageCount(), (image, workspace) -> {
            long destination = getImageAddress(input, image);
            long source = getImageAddress(output, image);
            long argmaxAddress = getImageAddress(argmaxIndices, image);
            int clearedCount = accumulate ? elementCount : 0;
            for (int pixel = 0; pixel + 1 < offsetStarts.length; pixel++) {
                if (offsets[offsetStarts[pixel + 1] - 1] / Float.BYTES >= clearedCount) {
                    int clearEnd = Math.min(
                            elementCount,
                            offsets[offsetStarts[pixel + 1] - 1] / Float.BYTES
                                    + input.shape().width() * input.getChannelCount());
                    MemoryOps.clearFloats(destination + 4L * clearedCount, clearEnd - clearedCount);
                    clearedCount = clearEnd;
                }
                scatterGradientLoop(
                        destination,
                        offsetStarts[pixel],
                        offsetStarts[pixel + 1],
                        source + 4L * pixel * output.pitch(),
                        argmaxAddress + 4L * pixel * argmaxIndices.pitch(),
                        workspace.scratchAddress);
            }
            MemoryOps.clearFloats(destination + 4L * clearedCount, elementCount - clearedCount);
        });
    }

    private void copyRows(long source, long destination) {
        int width = output.shape().width();
        for (int pixel = 0; pixel < output.shape().getPixelCount(); pixel += width) {
            MemoryOps.copyFloats(
                    source + offsets[pixel],
                    destination + 4L * pixel * output.pitch(),
                    width * output.getChannelCount());
        }
    }

    private void poolPixelLoop(
            long source, int firstIndex, int endIndex, long destination, long argmaxAddress, long scratchAddress) {
        int channelCount = input.getChannelCount();
        for (int channel = 0; channel < channelCount; channel += SimdOps.LANE_COUNT) {
            long byteOffset = SimdOps.toByteOffset(channel);
            long featureMap = SimdOps.maskAddress(source + byteOffset);
            FloatVector result = SimdOps.loadVector(featureMap + Integer.toUnsignedLong(offsets[firstIndex]));
            if (isMax) {
                FloatVector argmax = SimdOps.broadcastFloat(0);
                FloatVector candidateIndex = argmax;
                for (int index = firstIndex + 1; index < endIndex; index++) {
                    FloatVector value = SimdOps.loadVector(featureMap + Integer.toUnsignedLong(offsets[index]));
                    candidateIndex = candidateIndex.add(1);
                    if (FUSED) {
                        VectorMask<Float> isGreater = result.lt(value);
                        result = result.blend(value, isGreater);
                        argmax = argmax.blend(candidateIndex, isGreater);
                    } else {
                        FloatVector difference = result.sub(value);
                        result = SimdBits.selectBySign(difference, value, result);
                        argmax = SimdBits.selectBySign(difference, candidateIndex, argmax);
                    }
                }
                SimdOps.storeVector(argmax, argmaxAddress + byteOffset, channelCount - channel, scratchAddress);
            } else {
                for (int index = firstIndex + 1; index < endIndex; index++) {
                    result = result.add(SimdOps.loadVector(featureMap + Integer.toUnsignedLong(offsets[index])));
                }
                result = result.mul(averageWeight);
            }
            SimdOps.storeVector(result, destination + byteOffset, channelCount - channel, scratchAddress);
        }
    }

    private void scatterGradientLoop(
            long destination, int firstIndex, int endIndex, long source, long argmaxAddress, long scratchAddress) {
        int channelCount = input.getChannelCount();
        for (int channel = 0; channel < channelCount; channel += SimdOps.LANE_COUNT) {
            long byteOffset = SimdOps.toByteOffset(channel);
            long featureMap = SimdOps.maskAddress(destination + byteOffset);
            FloatVector gradient = SimdOps.loadVector(source + byteOffset);
            FloatVector argmax = SimdOps.loadVector(argmaxAddress + byteOffset);
            for (int index = firstIndex; index < endIndex; index++) {
                FloatVector contribution = !isMax
                        ? gradient.mul(averageWeight)
                        : FUSED
                                ? SimdOps.broadcastFloat(0).blend(gradient, argmax.eq(0))
                                : SimdBits.keepIfNegative(gradient, argmax.abs().sub(0.5f));
                long pixel = featureMap + Integer.toUnsignedLong(offsets[index]);
                SimdOps.storeVector(
                        SimdOps.loadVector(pixel).add(contribution), pixel, channelCount - channel, scratchAddress);
                argmax = argmax.sub(1);
            }
        }
    }

    private static long getImageAddress(Tensor tensor, int image) {
        return SimdOps.getAddress(tensor, (long) image * tensor.shape().getPixelCount(), 0);
    }
}
