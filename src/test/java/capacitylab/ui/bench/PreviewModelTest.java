package capacitylab.ui.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.Condition;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.ui.state.ModelTest;
import capacitylab.ui.state.RunSettingsModel;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.StandardDeviation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PreviewModelTest extends ModelTest {
    private RunSettingsModel settingsModel;
    private PreviewModel previews;

    @BeforeEach
    void createModels() {
        settingsModel = createRunSettingsModel();
        previews = new PreviewModel(data, settingsModel, notifications);
        loadBuiltInDataSet();
        waitUntil(() -> !previews.getDataName().isEmpty());
    }

    @Test
    void inputNoiseIsRelativeToContrastOfImage() {
        double[] original = getFirstImage(Condition.NATURAL);
        changeSetting(Settings.INPUT_NOISE, "1.3");
        double[] noisy = getFirstImage(Condition.NATURAL);
        double[] noise = IntStream.range(0, original.length)
                .mapToDouble(i -> noisy[i] - original[i])
                .toArray();
        assertThat(computeDeviation(noise) / computeDeviation(original)).isCloseTo(1.3, within(0.06));
    }

    @Test
    void inputBlurAveragesRandomPixels() {
        double originalDeviation = computeDeviation(getFirstImage(Condition.RANDOM_PIXELS));
        changeSetting(Settings.INPUT_BLUR, "1");
        // A Gaussian filter of deviation s scales white noise by 1 / (2 s √π).
        assertThat(computeDeviation(getFirstImage(Condition.RANDOM_PIXELS)) / originalDeviation)
                .isCloseTo(0.282, within(0.05));
    }

    @Test
    void degradationsStartFromImagesWithoutInputNoise() {
        float[] expected = previews.createDegradedThumbnails(1).getFirst().getValues();
        changeSetting(Settings.INPUT_NOISE, "1");
        assertThat(previews.createDegradedThumbnails(1).getFirst().getValues()).isEqualTo(expected);
    }

    @Test
    void previewsShowSelectedClassesOnly() {
        changeSetting(Settings.CLASSES, "boat+duck");
        assertThat(previews.getThumbnails(Condition.SHUFFLED_LABELS, 8))
                .extracting(LabelledThumbnail::getLabel)
                .containsOnly("boat", "duck");
    }

    private void changeSetting(Setting<?> setting, String text) {
        Object oldState = previews.imageState.getValue();
        settingsModel.textProperty(setting).set(text);
        waitUntil(() -> !previews.imageState.getValue().equals(oldState));
    }

    private double[] getFirstImage(Condition condition) {
        float[] values = previews.getThumbnails(condition, 1).getFirst().getValues();
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
    }

    private static double computeDeviation(double[] values) {
        return StandardDeviation.of(values).getAsDouble();
    }
}
