package capacitylab.rsa;

import capacitylab.format.KeywordEnum;

/// A measure of the dissimilarity between two activation patterns.
public enum DistanceMetric implements KeywordEnum {
    /// 1 − Pearson's r.
    CORRELATION,
    EUCLIDEAN,
    /// 1 − the cosine of the angle between the patterns.
    COSINE;

    public static DistanceMetric parseKeyword(String text) {
        return KeywordEnum.parse(DistanceMetric.class, "distance", text);
    }

    @Override
    public String getTitle() {
        return (this == EUCLIDEAN ? "Euclidean" : getKeyword()) + " distance";
    }
}
