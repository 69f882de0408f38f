package capacitylab.data;

import capacitylab.data.transform.Degradation;
import capacitylab.random.RandomKey;
import capacitylab.random.RunRandomKeys;
import capacitylab.random.UniformGenerator;
import java.util.Optional;
import java.util.stream.IntStream;

/// A test of a trained network on degraded or perturbed images.
///
/// @param degradation the degradation of the test images. If it is empty, the fraction `level` of each training
///     image's values is replaced by U(0, 1), which makes a perturbed exemplar
public record PerturbationTest(Optional<Degradation> degradation, double level) {
    /// Returns the split that this test reads: the test split for a degradation, and otherwise the training split.
    public DataSplit getSplit() {
        return degradation.isPresent() ? DataSplit.TEST : DataSplit.TRAINING;
    }

    /// Returns a view of `images` that is perturbed when it is read.
    ///
    /// @param images the images of [#getSplit]
    public LabelledImages perturbImages(LabelledImages images, RunRandomKeys randomKeys) {
        return new LabelledImages(
                new ImageSource.Perturbed(images.getImages(), this, randomKeys),
                IntStream.range(0, images.getImageCount()).map(images::getLabel).toArray());
    }

    void perturbImage(float[] image, RandomKey key) {
        if (degradation.isPresent()) {
            System.arraycopy(degradation.get().degradeImage(image, level, key), 0, image, 0, image.length);
            return;
        }
        UniformGenerator random = key.createGenerator();
        for (int i = 0; i < image.length; i++) {
            // A sample below `level` is uniform on [0, level), so rescaling it gives U(0, 1).
            double sample = random.nextDouble();
            image[i] = sample < level ? (float) (sample / level) : image[i];
        }
    }
}
