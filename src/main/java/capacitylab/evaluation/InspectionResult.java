package capacitylab.evaluation;

import capacitylab.data.DataSplit;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.ArrayList;
import java.util.List;

/// The result of an [InspectionRequest].
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface InspectionResult {
    /// A square image whose values are indexed by row, column and channel.
    record Tile(String label, int channels, List<Float> values) {
        private static final int MAX_SIZE = 64;

        /// Copies `size` × `size` pixels from `source`, averaging blocks of pixels if `size` exceeds
        /// [#MAX_SIZE].
        static Tile extract(String label, int size, int channels, PixelSource source) {
            int blockSize = Math.ceilDiv(size, MAX_SIZE);
            int outputSize = size / blockSize;
            var values = new ArrayList<Float>();
            for (int index = 0; index < outputSize * outputSize * channels; index++) {
                float sum = 0;
                for (int blockOffset = 0; blockOffset < blockSize * blockSize; blockOffset++) {
                    sum += source.getValue(
                            index / channels / outputSize * blockSize + blockOffset / blockSize,
                            index / channels % outputSize * blockSize + blockOffset % blockSize,
                            index % channels);
                }
                values.add(sum / (blockSize * blockSize));
            }
            return new Tile(label, channels, values);
        }
    }

    /// Supplies the value of one channel of a pixel.
    @FunctionalInterface
    interface PixelSource {
        float getValue(int y, int x, int channel);
    }

    /// Filters or receptive fields, as RGB tiles.
    record ReceptiveFields(String title, List<Tile> tiles) implements InspectionResult {}

    /// A layer's responses to `image`, without and with noise.
    record FeatureMaps(String title, Tile image, List<Tile> clean, List<Tile> noisy) implements InspectionResult {}

    /// The signal and noise variance of one layer.
    ///
    /// @param signal the variance of a unit's mean response over images, averaged over the layer
    /// @param noise the variance of a unit's response to one image, averaged over the layer
    record LayerVariances(String layer, double signal, double noise) {}

    /// The variances of every layer, estimated from `images` images.
    record SignalNoiseVariances(int images, List<LayerVariances> layers) implements InspectionResult {}

    /// A confusion matrix.
    ///
    /// @param counts the image counts, indexed by true label and then by predicted label
    record ConfusionMatrix(DataSplit split, List<String> classes, List<List<Integer>> counts)
            implements InspectionResult {}
}
