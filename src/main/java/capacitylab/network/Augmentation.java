package capacitylab.network;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;

/// The random changes that are made to an image each time that it is trained on.
public enum Augmentation implements KeywordEnum {
    NONE("None"),
    SHIFT("Shift"),
    /// A shift, and a left-right flip with probability 0.5.
    SHIFT_FLIP("Shift and flip");

    private final String title;

    Augmentation(String title) {
        this.title = title;
    }

    /// Returns the constant whose keyword is `text`.
    @JsonCreator
    public static Augmentation parse(String text) {
        return KeywordEnum.parse(Augmentation.class, "augmentation", text);
    }

    @Override
    public String getTitle() {
        return title;
    }

    /// Returns the largest shift in each direction, in pixels. It is 2 for an `imageSize` of 32, and proportional
    /// otherwise.
    public int getMaxShift(int imageSize) {
        return this == NONE ? 0 : Math.round(imageSize / 16f);
    }
}
