package capacitylab.network;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;

/// The activation function of the hidden units.
public enum Activation implements KeywordEnum {
    RELU("ReLU", 1.2),
    SIGMOID("Sigmoid", 0.2),
    TANH("Tanh", 0.8),
    LEAKY_RELU("Leaky ReLU", 1.2);

    /// The slope of [#LEAKY_RELU] below 0.
    public static final float LEAKY_SLOPE = 0.01f;

    private final String title;
    private final double maxSweepSigma;

    Activation(String title, double maxSweepSigma) {
        this.title = title;
        this.maxSweepSigma = maxSweepSigma;
    }

    /// Returns the activation whose keyword is `text`.
    @JsonCreator
    public static Activation parse(String text) {
        return KeywordEnum.parse(Activation.class, "activation", text);
    }

    @Override
    public String getTitle() {
        return title;
    }

    /// Returns the largest σ that Tsvetkov et al. used with this activation, or a comparable one if they used none.
    public double getMaxSweepSigma() {
        return maxSweepSigma;
    }
}
