package capacitylab.rsa;

import capacitylab.format.KeywordEnum;

/// The coefficient with which two RDMs are correlated.
public enum CorrelationMethod implements KeywordEnum {
    /// Unlike the other coefficients, tau-a does not favour a model that predicts ties.
    TAU_A("Kendall's tau-a"),
    SPEARMAN("Spearman's rho"),
    PEARSON("Pearson's r");

    private final String title;

    CorrelationMethod(String title) {
        this.title = title;
    }

    public static CorrelationMethod parseKeyword(String text) {
        return KeywordEnum.parse(CorrelationMethod.class, "method", text);
    }

    @Override
    public String getTitle() {
        return title;
    }
}
