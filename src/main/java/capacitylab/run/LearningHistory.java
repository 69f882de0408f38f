package capacitylab.run;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;

/// When each training image of a run was learned, and how often it was forgotten, as Toneva et al. (2019) define these
/// events. An image is learned when the training step that presents it classifies it correctly, and forgotten when a
/// later
/// step does not. Images are indexed as in the run's training set, and epochs count from 1. This class is not
/// thread-safe.
public final class LearningHistory {
    private static final String FIRST_LEARNED_NAME = "history.first_learned";
    private static final String LAST_LEARNED_NAME = "history.last_learned";
    private static final String FORGOTTEN_NAME = "history.forgotten";

    // The values are floats so that a checkpoint stores them as tensors. An epoch of 0 means none.
    private final float[] firstLearnedEpochs;
    private final float[] lastLearnedEpochs;
    private final float[] forgetCounts;

    /// Creates the history of a run that has not started.
    public LearningHistory(int imageCount) {
        this(new float[imageCount], new float[imageCount], new float[imageCount]);
    }

    private LearningHistory(float[] firstLearnedEpochs, float[] lastLearnedEpochs, float[] forgetCounts) {
        this.firstLearnedEpochs = firstLearnedEpochs;
        this.lastLearnedEpochs = lastLearnedEpochs;
        this.forgetCounts = forgetCounts;
    }

    /// Records one presentation of an image. An image's presentations must be recorded in order.
    public void recordAnswer(int imageIndex, int epoch, boolean isCorrect) {
        if (isCorrect && lastLearnedEpochs[imageIndex] == 0) {
            lastLearnedEpochs[imageIndex] = epoch;
            if (firstLearnedEpochs[imageIndex] == 0) {
                firstLearnedEpochs[imageIndex] = epoch;
            }
        } else if (!isCorrect && lastLearnedEpochs[imageIndex] != 0) {
            lastLearnedEpochs[imageIndex] = 0;
            forgetCounts[imageIndex]++;
        }
    }

    public int getImageCount() {
        return forgetCounts.length;
    }

    /// Returns the first epoch in which the image was classified correctly, which may have been by chance.
    public OptionalInt findFirstLearnedEpoch(int imageIndex) {
        return toEpoch(firstLearnedEpochs[imageIndex]);
    }

    /// Returns the epoch since which the image has always been classified correctly, or empty if its last answer
    /// was wrong.
    public OptionalInt findLastLearnedEpoch(int imageIndex) {
        return toEpoch(lastLearnedEpochs[imageIndex]);
    }

    /// Returns how often a wrong answer to the image followed a correct one.
    public int getForgetCount(int imageIndex) {
        return (int) forgetCounts[imageIndex];
    }

    /// Returns the values by tensor name, without copying them.
    Map<String, float[]> toTensors() {
        return new TreeMap<>(Map.of(
                FIRST_LEARNED_NAME,
                firstLearnedEpochs,
                LAST_LEARNED_NAME,
                lastLearnedEpochs,
                FORGOTTEN_NAME,
                forgetCounts));
    }

    /// Reads the history in a checkpoint, or returns empty if it has none.
    ///
    /// @throws UserFacingException unless the history is of `imageCount` images
    static Optional<LearningHistory> read(SafeTensorsFile file, int imageCount) {
        List<Integer> shape = List.of(imageCount);
        return file.hasTensor(FORGOTTEN_NAME)
                ? Optional.of(new LearningHistory(
                        file.readTensor(FIRST_LEARNED_NAME, shape),
                        file.readTensor(LAST_LEARNED_NAME, shape),
                        file.readTensor(FORGOTTEN_NAME, shape)))
                : Optional.empty();
    }

    private static OptionalInt toEpoch(float value) {
        return value == 0 ? OptionalInt.empty() : OptionalInt.of((int) value);
    }
}
