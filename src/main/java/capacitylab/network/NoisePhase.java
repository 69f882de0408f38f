package capacitylab.network;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;

/// When noise is applied.
public enum NoisePhase implements KeywordEnum {
    ALWAYS("In training and testing"),
    TRAINING("In training only"),
    TEST("In testing only");

    private final String title;

    NoisePhase(String title) {
        this.title = title;
    }

    /// Returns the constant whose keyword is `text`.
    @JsonCreator
    public static NoisePhase parse(String text) {
        return KeywordEnum.parse(NoisePhase.class, "noisePhase", text);
    }

    @Override
    public String getTitle() {
        return title;
    }

    public boolean appliesInTraining() {
        return this != TEST;
    }

    public boolean appliesInTest() {
        return this != TRAINING;
    }
}
