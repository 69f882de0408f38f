package capacitylab.engine.cpu;

import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.SlidingWindow;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/// A first layer with too few filters to fill a GEMM tile, such as a bottleneck. Several adjacent output pixels are
/// treated as one pixel with proportionally more filters, under a wider window whose weights are mostly zero.
final class PixelPackedConvolution {
    private static final int MAX_CHANNEL_COUNT = 8;

    final ImplicitIm2col im2col;
    final Tensor weights;
    final Tensor output;
    private final Tensor originalWeights;

    /// For each original weight and each packed pixel, the index of that weight in the wider window.
    private final int[] packedIndices;

    private final int packFactor;

    private PixelPackedConvolution(Kernels.Convolution convolution, int packFactor, OffHeapAllocator allocator) {
        this.packFactor = packFactor;
        SlidingWindow window = convolution.window();
        Tensor originalOutput = convolution.output();
        int channelCount = convolution.input().getChannelCount();
        int filterCount = originalOutput.getChannelCount();
        int tapCount = window.size() + (packFactor - 1) * window.stride();
        var shape = new FeatureMapShape(
                originalOutput.shape().height(), originalOutput.shape().width() / packFactor, packFactor * filterCount);
        im2col = new ImplicitIm2col(
                convolution.input(),
                ImplicitIm2col.Axis.of(window, shape.height()),
                new ImplicitIm2col.Axis(tapCount, packFactor * window.stride(), window.paddingBefore(), shape.width()));
        output = new Tensor(
                originalOutput.buffer(), originalOutput.offset(), originalOutput.imageCount(), shape, shape.channels());
        int weightCount = im2col.tapCount * shape.channels();
        weights =
                Tensor.ofVector(new Tensor.Buffer(allocator.allocateFloats(weightCount), weightCount), 0, weightCount);
        originalWeights = convolution.weights();
        packedIndices = IntStream.range(0, originalWeights.getElementCount() * packFactor)
                .map(i -> {
                    int row = i / packFactor / filterCount;
                    int tap = row / channelCount / window.size() * tapCount
                            + row / channelCount % window.size()
                            + i % packFactor * window.stride();
                    return ((tap * channelCount + row % channelCount) * packFactor + i % packFactor) * filterCount
                            + i / packFactor % filterCount;
                })
                .toArray();
    }

    /// Returns the packed form of `convolution`, or empty if packing would not be faster.
    static Optional<PixelPackedConvolution> createIfFaster(
            Kernels.Convolution convolution, OffHeapAllocator allocator) {
        FeatureMapShape output = convolution.output().shape();
        boolean isPackable = convolution.input().getChannelCount() <= MAX_CHANNEL_COUNT
                && convolution.window().stride() < convolution.window().size();
        return IntStream.rangeClosed(2, isPackable ? GemmMicroKernel.WIDTH / output.channels() : 0)
                .filter(packFactor -> output.width() % packFactor == 0)
                .boxed()
                .max(Comparator.naturalOrder())
                .map(packFactor -> new PixelPackedConvolution(convolution, packFactor, allocator));
    }

    void scatterWeights() {
        for (int i = 0; i < packedIndices.length; i++) {
            SimdOps.storeFloat(weights, packedIndices[i], SimdOps.loadFloat(originalWeights, i / packFactor));
        }
    }

    void gatherGradient() {
        for (int weight = 0; weight < originalWeights.getElementCount(); weight++) {
            float sum = 0;
            for (int pixel = 0; pixel < packFactor; pixel++) {
                sum += SimdOps.loadFloat(weights, packedIndices[weight * packFactor + pixel]);
            }
            SimdOps.storeFloat(originalWeights, weight, sum);
        }
    }
}
