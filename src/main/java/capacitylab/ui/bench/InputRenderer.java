package capacitylab.ui.bench;

import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.LabelledImages;
import capacitylab.data.transform.ImageStandardiser;
import capacitylab.engine.Batch;
import capacitylab.network.GraphOptions.InputStage;
import capacitylab.network.Operation;
import capacitylab.random.GaussianGenerator;
import capacitylab.random.RandomKey;
import capacitylab.settings.RunSettings;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.DoubleStatistics;
import org.apache.commons.statistics.descriptive.Statistic;
import org.apache.commons.statistics.descriptive.StatisticsConfiguration;

/// Renders images as a network's first layer receives them in training: standardised, augmented, blurred and with the
/// input noise. The standardisation is then inverted, so that the images keep their colours.
///
/// @param imageSize the width of the network's input, in which the blur is measured
record InputRenderer(int imageSize, boolean imagenetScaling, InputStage stage) {
    static InputRenderer of(RunSettings run) {
        return new InputRenderer(
                run.getNetwork().getImageSize(),
                run.getNetwork().imagenetScaling(),
                run.createGraphOptions().inputStage());
    }

    /// Returns the image at `index`, labelled with its class name.
    ///
    /// @param key determines the noise and the augmentation
    LabelledThumbnail renderImage(LabelledImages images, int index, List<String> classNames, RandomKey key) {
        if (stage.equals(InputStage.NONE)) {
            return LabelledThumbnail.readImage(images, index, classNames);
        }
        var generator = new GaussianGenerator();
        float[] original = new float[3 * imageSize * imageSize];
        images.getImages().readUpscaled(index, original, generator);
        float[] values = new float[original.length];
        new Batch(images, List.of(index), 0, key)
                .readImage(
                        0, values, new Operation.Input(imagenetScaling, stage.augmentation(), stage.blur()), generator);
        float[] samples = generator.generateSamples(key, Operation.Noise.INPUT_STREAM, 0, values.length);
        for (int i = 0; i < values.length; i++) {
            values[i] += (float) stage.noise() * samples[i];
        }
        invertStandardisation(values, original);
        return new LabelledThumbnail(classNames.get(images.getLabel(index)), values);
    }

    /// Maps `values` in place from the standardised scale to that of `original`.
    private void invertStandardisation(float[] values, float[] original) {
        DoubleStatistics statistics = DoubleStatistics.builder(Statistic.MEAN, Statistic.STANDARD_DEVIATION)
                .setConfiguration(StatisticsConfiguration.withDefaults().withBiased(true))
                .build(IntStream.range(0, original.length)
                        .mapToDouble(i -> original[i])
                        .toArray());
        for (int channel = 0; channel < 3; channel++) {
            double mean = imagenetScaling
                    ? ImageStandardiser.IMAGENET_MEANS.get(channel)
                    : statistics.getAsDouble(Statistic.MEAN);
            double standardDeviation = imagenetScaling
                    ? ImageStandardiser.IMAGENET_STANDARD_DEVIATIONS.get(channel)
                    : statistics.getAsDouble(Statistic.STANDARD_DEVIATION);
            for (int i = channel; i < values.length; i += 3) {
                values[i] = (float) (mean + standardDeviation * values[i]);
            }
        }
    }
}
