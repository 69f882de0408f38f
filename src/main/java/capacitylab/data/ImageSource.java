package capacitylab.data;

import capacitylab.data.transform.ImageUpscaler;
import capacitylab.random.GaussianGenerator;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/// Square colour images that an engine reads by index.
public sealed interface ImageSource {
    /// Returns the native width and height of the images, in pixels.
    int getImageSize();

    /// Writes one image to `out` at its native size, on the scale 0 to 1, before standardisation.
    ///
    /// @param gaussian a generator that is confined to the calling thread
    void readImage(int index, float[] out, GaussianGenerator gaussian);

    /// Writes one image at the size of `out`. Natural images are upscaled bilinearly, and random pixels by nearest
    /// neighbour.
    default void readUpscaled(int index, float[] out, GaussianGenerator gaussian) {
        if (out.length == 3 * getImageSize() * getImageSize()) {
            readImage(index, out, gaussian);
        } else {
            float[] original = new float[3 * getImageSize() * getImageSize()];
            readImage(index, original, gaussian);
            ImageUpscaler.upscaleImage(
                    out,
                    original,
                    !((this instanceof Perturbed perturbed ? perturbed.source : this) instanceof RandomPixels));
        }
    }

    /// Images that are degraded or perturbed when they are read. Their values are not rounded to bytes.
    record Perturbed(ImageSource source, PerturbationTest perturbation, RunRandomKeys randomKeys)
            implements ImageSource {
        @Override
        public int getImageSize() {
            return source.getImageSize();
        }

        @Override
        public void readImage(int index, float[] out, GaussianGenerator gaussian) {
            source.readImage(index, out, gaussian);
            perturbation.perturbImage(out, randomKeys.getDegradationKey(index));
        }
    }

    /// Images that are held in memory as bytes.
    final class InMemory implements ImageSource {
        private final byte[] bytes;
        private final int imageSize;

        private InMemory(byte[] bytes, int imageSize) {
            this.bytes = bytes;
            this.imageSize = imageSize;
        }

        /// Copies the images at `indices` in `split` of `data` into memory.
        public static InMemory copyOf(DataSet data, DataSplit split, int[] indices) {
            int imageBytes = data.getImageShape().getElementCount();
            byte[] bytes = new byte[indices.length * imageBytes];
            IntStream.range(0, indices.length)
                    .parallel()
                    .forEach(i -> data.copyImage(split, indices[i], bytes, i * imageBytes));
            return new InMemory(bytes, data.getImageShape().width());
        }

        /// Concatenates `images`, which all have the same size and are ordered by row, column and channel.
        public static InMemory fromImages(List<byte[]> images) {
            ByteBuffer buffer = ByteBuffer.allocate(Math.multiplyExact(images.size(), images.getFirst().length));
            images.forEach(buffer::put);
            return new InMemory(buffer.array(), (int) Math.sqrt(images.getFirst().length / 3.0));
        }

        /// Returns a read-only view of the pixels, ordered by image, row, column and channel.
        public ByteBuffer getBytes() {
            return ByteBuffer.wrap(bytes).asReadOnlyBuffer();
        }

        @Override
        public int getImageSize() {
            return imageSize;
        }

        @Override
        public void readImage(int index, float[] out, GaussianGenerator gaussian) {
            int offset = index * out.length;
            for (int i = 0; i < out.length; i++) {
                out[i] = Byte.toUnsignedInt(bytes[offset + i]) * (1f / 255);
            }
        }
    }

    /// Images that are read from their data set on demand.
    final class Streamed implements ImageSource {
        private final DataSet data;
        private final DataSplit split;
        private final int[] indices;

        public Streamed(DataSet data, DataSplit split, int[] indices) {
            this.data = data;
            this.split = split;
            this.indices = indices.clone();
        }

        /// Loads the images at `imageIndices`, which are indices into this source.
        public InMemory loadImages(List<Integer> imageIndices) {
            return InMemory.copyOf(
                    data,
                    split,
                    imageIndices.stream().mapToInt(index -> indices[index]).toArray());
        }

        @Override
        public int getImageSize() {
            return data.getImageShape().width();
        }

        @Override
        public void readImage(int index, float[] out, GaussianGenerator gaussian) {
            loadImages(List.of(index)).readImage(0, out, gaussian);
        }
    }

    /// Gaussian values with CIFAR-10's channel means and standard deviations. They are not clipped, and are
    /// regenerated on every read.
    record RandomPixels(RandomKey key) implements ImageSource {
        public static final List<Float> MEANS = List.of(125.3f / 255, 123.0f / 255, 113.9f / 255);
        public static final List<Float> STANDARD_DEVIATIONS = List.of(63.0f / 255, 62.1f / 255, 66.7f / 255);

        @Override
        public int getImageSize() {
            return DataSet.DEFAULT_SHAPE.width();
        }

        @Override
        public void readImage(int index, float[] out, GaussianGenerator gaussian) {
            float[] normalSamples = gaussian.generateSamples(key, index, 0, out.length);
            for (int channel = 0; channel < 3; channel++) {
                float mean = MEANS.get(channel);
                float standardDeviation = STANDARD_DEVIATIONS.get(channel);
                for (int i = channel; i < out.length; i += 3) {
                    out[i] = mean + standardDeviation * normalSamples[i];
                }
            }
        }
    }
}
