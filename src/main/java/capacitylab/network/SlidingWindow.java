package capacitylab.network;

/// The square window of a convolution or a pooling operation. Padding is explicit, and negative padding crops.
///
/// @param paddingBefore pixels above and to the left
/// @param paddingAfter pixels below and to the right
public record SlidingWindow(int size, int stride, int paddingBefore, int paddingAfter) {
    public static SlidingWindow ofUnpadded(int size, int stride) {
        return new SlidingWindow(size, stride, 0, 0);
    }

    /// Returns a window with TensorFlow's `same` padding, which puts an odd pixel on the right and at the bottom.
    public static SlidingWindow createWithSamePadding(int size, int stride, int inputSize) {
        int totalPadding = Math.max(0, (Math.ceilDiv(inputSize, stride) - 1) * stride + size - inputSize);
        return new SlidingWindow(size, stride, totalPadding / 2, totalPadding - totalPadding / 2);
    }

    public FeatureMapShape computeOutputShape(FeatureMapShape input, int channelCount) {
        return new FeatureMapShape(computeOutputSize(input.height()), computeOutputSize(input.width()), channelCount);
    }

    private int computeOutputSize(int inputSize) {
        return (inputSize + paddingBefore + paddingAfter - size) / stride + 1;
    }
}
