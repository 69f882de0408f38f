package capacitylab.engine.gpu.cuda;

import capacitylab.engine.gpu.ConvolutionProvider.Pass;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.SlidingWindow;

/// One pass of a convolution in the libraries' layout: channels-last feature maps, and filters indexed by filter, tap
/// and channel.
///
/// @param accumulate whether the result is added to the tensor's existing values
record ConvolutionProblem(
        Pass pass,
        int imageCount,
        FeatureMapShape input,
        FeatureMapShape output,
        SlidingWindow window,
        boolean accumulate) {
    /// Device addresses, each aligned to [#ALIGNMENT_BYTES] bytes.
    record Operands(long input, long filters, long output, long workspace) {}

    /// One implementation of a problem.
    interface Algorithm {
        /// Returns a name that is unique among the problem's algorithms and is the same in every process.
        String getName();

        long getWorkspaceBytes();

        /// Returns a task that launches this algorithm on `operands`. Its native resources belong to `scope`.
        Runnable bindOperands(Operands operands, ResourceScope scope);
    }

    static final int ALIGNMENT_BYTES = 128;

    /// Returns whether each output pixel reads only the input pixel at its own position.
    boolean isMatrixProduct() {
        return window.equals(SlidingWindow.ofUnpadded(1, 1));
    }

    int countFilterValues() {
        return window.size() * window.size() * input.channels() * output.channels();
    }

    long countMultiplications() {
        return (long) imageCount * output.getPixelCount() * countFilterValues();
    }

    /// Returns the cache key for this problem's algorithm. Batch sizes that round up to the same power of two
    /// share a key, so that an epoch's last batch needs no separate autotuning.
    String toKey() {
        return "%s%s n%s i%sx%s o%sx%s k%s s%s p%s,%s"
                .formatted(
                        pass,
                        accumulate ? "+" : "",
                        Integer.highestOneBit(2 * imageCount - 1),
                        input.width(),
                        input.channels(),
                        output.width(),
                        output.channels(),
                        window.size(),
                        window.stride(),
                        window.paddingBefore(),
                        window.paddingAfter());
    }
}
