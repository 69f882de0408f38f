package capacitylab.settings;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;

/// How a run's weights are initialised. Dense layers are always initialised randomly.
public enum WeightInitialisation implements KeywordEnum {
    RANDOM("Random start"),
    /// The pre-trained layers are not updated by training.
    FROZEN("Frozen transfer"),
    FINE_TUNE("Fine-tuning");

    private final String title;

    WeightInitialisation(String title) {
        this.title = title;
    }

    @JsonCreator
    public static WeightInitialisation parse(String text) {
        return KeywordEnum.parse(WeightInitialisation.class, "start", text);
    }

    @Override
    public String getTitle() {
        return title;
    }
}
