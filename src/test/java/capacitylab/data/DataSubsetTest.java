package capacitylab.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.random.GaussianGenerator;
import capacitylab.random.RunRandomKeys;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DataSubsetTest {
    private static final DataSet DATA = new SyntheticDataSet();
    private static final DataSubset SUBSET = new DataSubset(DATA, 30);

    private static float[] readPixels(LabelledImages images, int index) {
        float[] values = new float[DataSet.DEFAULT_SHAPE.getElementCount()];
        images.getImages().readImage(index, values, new GaussianGenerator());
        return values;
    }

    private static List<Integer> getLabels(LabelledImages images) {
        return IntStream.range(0, images.getImageCount())
                .mapToObj(images::getLabel)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(Condition.class)
    void trainingSetIsBalanced(Condition condition) {
        LabelledImages training = SUBSET.createTrainingSet(condition, 1, new RunRandomKeys(4));
        assertThat(getLabels(training).stream()
                        .collect(Collectors.groupingBy(label -> label, Collectors.counting()))
                        .values())
                .hasSize(10)
                .containsOnly(30L);
    }

    @ParameterizedTest
    @EnumSource(Condition.class)
    void previewMatchesStartOfTrainingSet(Condition condition) {
        LabelledImages training = SUBSET.createTrainingSet(condition, 1, new RunRandomKeys(4));
        LabelledImages preview = DataSubset.createPreview(DATA, 30, condition, 1, new RunRandomKeys(4), 12);
        assertThat(getLabels(preview)).isEqualTo(getLabels(training).subList(0, 12));
        assertThat(readPixels(preview, 11)).isEqualTo(readPixels(training, 11));
    }

    @ParameterizedTest
    @EnumSource(Condition.class)
    void testSetDiffersFromTrainingSet(Condition condition) {
        LabelledImages training = SUBSET.createTrainingSet(condition, 1, new RunRandomKeys(4));
        assertThat(readPixels(SUBSET.createTestSet(condition, new RunRandomKeys(4)), 0))
                .isNotEqualTo(readPixels(training, 0));
    }

    @Test
    void shufflingChangesLabelsButNotPixels() {
        LabelledImages natural = SUBSET.createTrainingSet(Condition.NATURAL, 1, new RunRandomKeys(1));
        LabelledImages shuffled = SUBSET.createTrainingSet(Condition.SHUFFLED_LABELS, 1, new RunRandomKeys(1));
        assertThat(readPixels(shuffled, 7)).isEqualTo(readPixels(natural, 7));
        assertThat(IntStream.range(0, 300)
                        .filter(i -> natural.getLabel(i) == shuffled.getLabel(i))
                        .count())
                .isBetween(10L, 50L);
    }

    @Test
    void shuffledLabelsAreDeterminedBySeed() {
        LabelledImages shuffled = SUBSET.createTrainingSet(Condition.SHUFFLED_LABELS, 1, new RunRandomKeys(1));
        assertThat(getLabels(SUBSET.createTrainingSet(Condition.SHUFFLED_LABELS, 1, new RunRandomKeys(1))))
                .isEqualTo(getLabels(shuffled));
        assertThat(getLabels(SUBSET.createTrainingSet(Condition.SHUFFLED_LABELS, 1, new RunRandomKeys(2))))
                .isNotEqualTo(getLabels(shuffled));
    }

    @ParameterizedTest
    @CsvSource({"0, 125.3, 63.0", "1, 123.0, 62.1", "2, 113.9, 66.7"})
    void randomPixelsMatchCifarChannelStatistics(int channel, double expectedMean, double expectedDeviation) {
        LabelledImages images = SUBSET.createTrainingSet(Condition.RANDOM_PIXELS, 1, new RunRandomKeys(1));
        double[] values = IntStream.range(0, 300)
                .mapToObj(i -> readPixels(images, i))
                .flatMapToDouble(image -> IntStream.range(0, 1024).mapToDouble(p -> 255 * image[3 * p + channel]))
                .toArray();
        assertThat(Arrays.stream(values).average().orElseThrow()).isCloseTo(expectedMean, within(0.4));
        assertThat(Math.sqrt(Arrays.stream(values)
                        .map(v -> (v - expectedMean) * (v - expectedMean))
                        .average()
                        .orElseThrow()))
                .isCloseTo(expectedDeviation, within(0.3));
        assertThat(Arrays.stream(values).min().orElseThrow()).isNegative();
    }

    @Test
    void randomPixelsDependOnSeed() {
        LabelledImages images = SUBSET.createTrainingSet(Condition.RANDOM_PIXELS, 1, new RunRandomKeys(1));
        assertThat(readPixels(SUBSET.createTrainingSet(Condition.RANDOM_PIXELS, 1, new RunRandomKeys(2)), 0))
                .isNotEqualTo(readPixels(images, 0));
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 0", "0.2, 45, 60", "0.5, 120, 150"})
    void onlyRequestedFractionOfLabelsIsShuffled(double shuffledFraction, long minChangedCount, long maxChangedCount) {
        List<Integer> natural = getLabels(SUBSET.createTrainingSet(Condition.NATURAL, 1, new RunRandomKeys(1)));
        List<Integer> partlyShuffled =
                getLabels(SUBSET.createTrainingSet(Condition.SHUFFLED_LABELS, shuffledFraction, new RunRandomKeys(1)));
        assertThat(IntStream.range(0, 300)
                        .filter(i -> !natural.get(i).equals(partlyShuffled.get(i)))
                        .count())
                .isBetween(minChangedCount, maxChangedCount);
        assertThat(partlyShuffled).containsExactlyInAnyOrderElementsOf(natural);
    }

    @Test
    void streamedSubsetMatchesInMemorySubset() {
        var streamed = new DataSubset(DATA, 30, 0);
        LabelledImages images = streamed.createTrainingSet(Condition.NATURAL, 1, new RunRandomKeys(1));
        assertThat(images.getImages()).isInstanceOf(ImageSource.Streamed.class);
        assertThat(streamed.getIdentity()).isEqualTo(SUBSET.getIdentity());
        assertThat(readPixels(images, 299))
                .isEqualTo(readPixels(SUBSET.createTrainingSet(Condition.NATURAL, 1, new RunRandomKeys(1)), 299));
    }
}
