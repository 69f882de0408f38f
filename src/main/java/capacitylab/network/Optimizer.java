package capacitylab.network;

import capacitylab.format.KeywordEnum;
import com.fasterxml.jackson.annotation.JsonCreator;

/// The algorithm that updates the weights.
public enum Optimizer implements KeywordEnum {
    /// Stochastic gradient descent with classical momentum.
    SGD("SGD"),
    /// Adam (Kingma and Ba, 2015).
    ADAM("Adam");

    public static final double ADAM_FIRST_DECAY = 0.9;
    public static final double ADAM_SECOND_DECAY = 0.999;
    public static final double ADAM_EPSILON = 1e-8;

    private final String title;

    Optimizer(String title) {
        this.title = title;
    }

    /// Returns the constant whose keyword is `text`.
    @JsonCreator
    public static Optimizer parse(String text) {
        return KeywordEnum.parse(Optimizer.class, "optimizer", text);
    }

    @Override
    public String getTitle() {
        return title;
    }
}
