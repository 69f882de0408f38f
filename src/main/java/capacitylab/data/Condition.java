package capacitylab.data;

import capacitylab.format.KeywordEnum;
import capacitylab.random.RunRandomKeys;
import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// The training condition: which images and labels a network is trained on.
public enum Condition implements KeywordEnum {
    NATURAL("Natural"),
    SHUFFLED_LABELS("Shuffled labels"),
    RANDOM_PIXELS("Random pixels");

    private final String title;

    Condition(String title) {
        this.title = title;
    }

    /// Returns the condition whose keyword is `text`.
    @JsonCreator
    public static Condition parse(String text) {
        return KeywordEnum.parse(Condition.class, "condition", text);
    }

    @Override
    public String getTitle() {
        return title;
    }

    /// Returns the training labels. A random condition's labels are a permutation of `trueLabels`, so the classes
    /// stay balanced.
    ///
    /// @param shuffledFraction the fraction of labels that [#SHUFFLED_LABELS] permutes, 0 to 1
    int[] createTrainingLabels(int[] trueLabels, double shuffledFraction, RunRandomKeys randomKeys) {
        int shuffledCount = switch (this) {
            case NATURAL -> 0;
            case SHUFFLED_LABELS -> (int) Math.round(shuffledFraction * trueLabels.length);
            case RANDOM_PIXELS -> trueLabels.length;
        };
        int[] targetIndices = Arrays.stream(randomKeys
                        .getShuffledSubsetKey()
                        .createGenerator()
                        .shuffleCopy(IntStream.range(0, trueLabels.length).toArray()))
                .limit(shuffledCount)
                .sorted()
                .toArray();
        int[] sourceIndices = randomKeys.getLabelShuffleKey().createGenerator().shuffleCopy(targetIndices);
        int[] labels = trueLabels.clone();
        IntStream.range(0, shuffledCount).forEach(i -> labels[targetIndices[i]] = trueLabels[sourceIndices[i]]);
        return labels;
    }

    ImageSource selectImages(Supplier<ImageSource> naturalImages, DataSplit split, RunRandomKeys randomKeys) {
        return switch (this) {
            case NATURAL, SHUFFLED_LABELS -> naturalImages.get();
            case RANDOM_PIXELS ->
                new ImageSource.RandomPixels(randomKeys.getRandomPixelKey(split == DataSplit.TRAINING ? 0 : 1));
        };
    }
}
