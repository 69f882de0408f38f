package capacitylab.network;

/// The shape of one image's feature map, which is stored by row, then column, then channel.
public record FeatureMapShape(int height, int width, int channels) {
    public int getPixelCount() {
        return height * width;
    }

    public int getElementCount() {
        return getPixelCount() * channels;
    }

    public FeatureMapShape withChannels(int channelCount) {
        return new FeatureMapShape(height, width, channelCount);
    }

    /// Returns a one-pixel shape with the same number of elements.
    public FeatureMapShape toFlat() {
        return new FeatureMapShape(1, 1, getElementCount());
    }

    @Override
    public String toString() {
        return getPixelCount() == 1 ? String.valueOf(channels) : height + "×" + width + "×" + channels;
    }
}
