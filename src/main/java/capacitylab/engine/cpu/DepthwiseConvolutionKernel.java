package capacitylab.engine.cpu;

import static capacitylab.platform.MultiplyAdd.multiplyAdd;

import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.SlidingWindow;
import java.util.Arrays;
import java.util.function.Consumer;
import jdk.incubator.vector.FloatVector;

/// The three passes of a depthwise convolution. Each pass multiplies two of input, weights and output channel by
/// channel, and accumulates into the third, using a precomputed table of operand offsets.
final class DepthwiseConvolutionKernel {
    private static final int INPUT = 0;
    private static final int WEIGHTS = 1;
    private static final int OUTPUT = 2;
    private static final int MAX_GROUP_COUNT = 64;

    private final SpinningThreadPool threadPool;
    private final Kernels.Convolution convolution;
    private final int channelCount;

    /// Pairs of operand offsets in bytes. Result p uses those from `pairStarts[p]` up to `pairStarts[p + 1]`.
    private final int[] offsetPairs;

    private final int[] pairStarts;

    private DepthwiseConvolutionKernel(
            SpinningThreadPool threadPool,
            Kernels.Convolution convolution,
            int left,
            int right,
            int result,
            int resultCount) {
        this.threadPool = threadPool;
        this.convolution = convolution;
        channelCount = convolution.input().getChannelCount();
        pairStarts = new int[resultCount + 1];
        forEachIndexTriple(triple -> pairStarts[triple[result] + 1] += 2);
        Arrays.parallelPrefix(pairStarts, Integer::sum);
        offsetPairs = new int[pairStarts[resultCount]];
        int[] nextPair = pairStarts.clone();
        forEachIndexTriple(triple -> {
            offsetPairs[nextPair[triple[result]]++] = Float.BYTES * channelCount * triple[left];
            offsetPairs[nextPair[triple[result]]++] = Float.BYTES * channelCount * triple[right];
        });
    }

    static Runnable prepareForward(SpinningThreadPool threadPool, Kernels.Convolution convolution) {
        var kernel = new DepthwiseConvolutionKernel(
                threadPool,
                convolution,
                INPUT,
                WEIGHTS,
                OUTPUT,
                convolution.output().shape().getPixelCount());
        return () -> kernel.processImages(convolution.input(), convolution.output(), false);
    }

    static Runnable prepareInputGradient(
            SpinningThreadPool threadPool, Kernels.Convolution convolution, boolean accumulate) {
        var kernel = new DepthwiseConvolutionKernel(
                threadPool,
                convolution,
                OUTPUT,
                WEIGHTS,
                INPUT,
                convolution.input().shape().getPixelCount());
        return () -> kernel.processImages(convolution.output(), convolution.input(), accumulate);
    }

    /// Prepares the weight gradient. Groups of images are summed separately and then reduced in order, so the
    /// result does not depend on the thread count.
    static Runnable prepareWeightGradient(
            SpinningThreadPool threadPool,
            OffHeapAllocator.ScratchBuffer sharedScratch,
            Kernels.Convolution convolution) {
        int weightCount = convolution.weights().getElementCount();
        var kernel = new DepthwiseConvolutionKernel(
                threadPool,
                convolution,
                INPUT,
                OUTPUT,
                WEIGHTS,
                weightCount / convolution.input().getChannelCount());
        int imageCount = convolution.input().imageCount();
        int groupCount = Math.clamp(imageCount / 4, 1, MAX_GROUP_COUNT);
        int pitch = SimdOps.roundUpToVectors(weightCount);
        return () -> {
            long partialSums = sharedScratch.ensureCapacity((long) groupCount * pitch);
            threadPool.runTasks(groupCount, (group, workspace) -> {
                for (int image = group; image < imageCount; image += groupCount) {
                    long input = getImageAddress(convolution.input(), image);
                    long output = getImageAddress(convolution.output(), image);
                    kernel.multiplyImage(
                            input, output, partialSums + 4L * group * pitch, image > group, workspace.scratchAddress);
                }
            });
            for (int group = 1; group < groupCount; group++) {
                ElementwiseOps.addLoop(partialSums + 4L * group * pitch, partialSums, weightCount);
            }
            MemoryOps.copyFloats(partialSums, SimdOps.getAddress(convolution.weights()), weightCount);
        };
    }

    private void processImages(Tensor source, Tensor destination, boolean accumulate) {
        long weights = SimdOps.getAddress(convolution.weights());
        threadPool.runTasks(
                source.imageCount(),
                (image, workspace) -> multiplyImage(
                        getImageAddress(source, image),
                        weights,
                        getImageAddress(destination, image),
                        accumulate,
                        workspace.scratchAddress));
    }

    private void multiplyImage(long left, long right, long result, boolean accumulate, long scratchAddress) {
        for (int resultIndex = 0; resultIndex + 1 < pairStarts.length; resultIndex++) {
            sumProductsLoop(
                    left,
                    right,
                    pairStarts[resultIndex],
                    pairStarts[resultIndex + 1],
                    result + 4L * resultIndex * channelCount,
                    accumulate,
                    scratchAddress);
        }
    }

    private void sumProductsLoop(
            long left, long right, int firstPair, int endPair, long result, boolean accumulate, long scratchAddress) {
        for (int channel = 0; channel < channelCount; channel += SimdOps.LANE_COUNT) {
            long a = SimdOps.maskAddress(left + 4L * channel);
            long b = SimdOps.maskAddress(right + 4L * channel);
            FloatVector sum = SimdOps.broadcastFloat(0);
            for (int i = firstPair; i < endPair; i += 2) {
                sum = multiplyAdd(
                        SimdOps.loadVector(a + Integer.toUnsignedLong(offsetPairs[i])),
                        SimdOps.loadVector(b + Integer.toUnsignedLong(offsetPairs[i + 1])),
                        sum);
            }
            long address = result + 4L * channel;
            SimdOps.storeVector(
                    accumulate ? sum.add(SimdOps.loadVector(address)) : sum,
                    address,
                    channelCount - channel,
                    scratchAddress);
        }
    }

    /// Passes each {input pixel, tap, output pixel} triple of the convolution to `visitor`.
    private void forEachIndexTriple(Consumer<int[]> visitor) {
        SlidingWindow window = convolution.window();
        int inputSize = convolution.input().shape().width();
        int outputSize = convolution.output().shape().width();
        for (int pixel = 0; pixel < outputSize * outputSize; pixel++) {
            for (int tap = 0; tap < window.size() * window.size(); tap++) {
                int y = pixel / outputSize * window.stride() - window.paddingBefore() + tap / window.size();
                int x = pixel % outputSize * window.stride() - window.paddingBefore() + tap % window.size();
                if (y >= 0 && y < inputSize && x >= 0 && x < inputSize) {
                    visitor.accept(new int[] {y * inputSize + x, tap, pixel});
                }
            }
        }
    }

    private static long getImageAddress(Tensor tensor, int image) {
        return SimdOps.getAddress(tensor.toFlat(), image, 0);
    }
}
