package capacitylab.human;

import capacitylab.format.KeywordEnum;
import capacitylab.format.Ranges;

/// An integer parameter of a [Protocol]. Its keyword, with underscores for hyphens, is its column name in a
/// participant file.
public enum ProtocolParameter implements KeywordEnum {
    IMAGES("Images", 2, 1000),
    TRAINING_TRIALS("Training trials", 2, 5000),
    TEST_TRIALS("Test trials", 1, 5000),
    FIXATION_MS("Fixation (ms)", 0, 60_000),
    STIMULUS_MS("Stimulus (ms)", 1, 60_000),
    FEEDBACK_MS("Feedback (ms)", 1, 60_000),
    BLANK_MS("Blank (ms)", 0, 60_000),
    TOO_FAST_MS("Too fast (ms)", 0, 60_000),
    TOO_SLOW_MS("Too slow (ms)", 1, 600_000),
    BREAK_S("Longest break (s)", 0, 3600),
    SIZE_PX("Image size (px)", 32, 1024);

    private final String title;
    private final int minValue;
    private final int maxValue;

    ProtocolParameter(String title, int minValue, int maxValue) {
        this.title = title;
        this.minValue = minValue;
        this.maxValue = maxValue;
    }

    @Override
    public String getTitle() {
        return title;
    }

    String getColumnName() {
        return getKeyword().replace('-', '_');
    }

    void requireInRange(int value) {
        Ranges.requireRange(title, value, minValue, maxValue);
    }
}
