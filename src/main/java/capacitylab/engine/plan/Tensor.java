package capacitylab.engine.plan;

import capacitylab.network.FeatureMapShape;
import java.util.Objects;

/// A view of floats on a device, ordered by image, row, column and channel.
///
/// @param buffer the result of [Kernels#allocateBuffer]
/// @param offset in floats from the start of the buffer
/// @param pitch the floats from one pixel to the next; it exceeds the channel count in a slice of a concatenation
public record Tensor(Buffer buffer, long offset, int imageCount, FeatureMapShape shape, int pitch) {
    /// A device allocation.
    ///
    /// @param handle opaque, except to the kernels that allocated it
    public record Buffer(long handle, long floatCount) {}

    /// Checks that the view lies within `buffer`. Kernels use raw addresses, so this is the only bounds check.
    public Tensor {
        long extent = ((long) imageCount * shape.getPixelCount() - 1) * pitch + shape.channels();
        Objects.checkFromIndexSize(offset, extent, buffer.floatCount());
    }

    /// Returns a contiguous view that starts at the beginning of `buffer`.
    public static Tensor of(Buffer buffer, int imageCount, FeatureMapShape shape) {
        return new Tensor(buffer, 0, imageCount, shape, shape.channels());
    }

    /// Returns a view of `length` consecutive floats, as one pixel of one image.
    public static Tensor ofVector(Buffer buffer, long offset, int length) {
        return new Tensor(buffer, offset, 1, new FeatureMapShape(1, 1, length), length);
    }

    public int getChannelCount() {
        return shape.channels();
    }

    /// Returns the number of pixels in all images.
    public int getRowCount() {
        return imageCount * shape.getPixelCount();
    }

    public int getElementCount() {
        return imageCount * shape.getElementCount();
    }

    /// Returns a view of the first `count` images.
    public Tensor withImageCount(int count) {
        return new Tensor(buffer, offset, count, shape, pitch);
    }

    /// Returns a view of `count` channels, starting at `firstChannel`.
    public Tensor sliceChannels(int firstChannel, int count) {
        return new Tensor(buffer, offset + firstChannel, imageCount, shape.withChannels(count), pitch);
    }

    /// Returns a view in which each image is one pixel. This tensor must not be a slice.
    public Tensor toFlat() {
        return new Tensor(buffer, offset, imageCount, shape.toFlat(), shape.getElementCount());
    }

    /// Returns whether this view covers only some of each pixel's channels, so that its rows are not contiguous.
    public boolean isSlice() {
        return pitch != getChannelCount();
    }
}
