package capacitylab.network;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;

/// How the run's noise combines with an activation y, where ε is a standard normal sample.
public enum NoiseType implements KeywordEnum {
    /// y + σε.
    ADDITIVE("Additive"),
    /// y (1 + σε).
    MULTIPLICATIVE("Multiplicative"),
    /// y + σε √|y|, with no gradient through the second term.
    POISSON("Poisson"),
    /// y + σε, with one ε for all positions of a channel in an image.
    CORRELATED("Correlated");

    private final String title;

    NoiseType(String title) {
        this.title = title;
    }

    /// Returns the constant whose keyword is `text`.
    @JsonCreator
    public static NoiseType parse(String text) {
        return KeywordEnum.parse(NoiseType.class, "noiseType", text);
    }

    @Override
    public String getTitle() {
        return title;
    }

    Operation.Noise.Kind toKind() {
        return switch (this) {
            case ADDITIVE -> Operation.Noise.Kind.ADDITIVE;
            case MULTIPLICATIVE -> Operation.Noise.Kind.MULTIPLICATIVE;
            case POISSON -> Operation.Noise.Kind.POISSON;
            case CORRELATED -> Operation.Noise.Kind.CORRELATED;
        };
    }
}
