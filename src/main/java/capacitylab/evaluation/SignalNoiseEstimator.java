package capacitylab.evaluation;

import java.util.stream.IntStream;

/// Estimates the signal and noise variance of units' responses from two presentations of each image.
final class SignalNoiseEstimator {
    private final double[] firstSums;
    private final double[] secondSums;
    private double productSum;
    private double squaredDifferenceSum;
    private int imageCount;

    SignalNoiseEstimator(int unitCount) {
        firstSums = new double[unitCount];
        secondSums = new double[unitCount];
    }

    /// Accumulates the responses to two presentations. Both arrays are indexed by image and then by unit.
    void addResponses(float[] first, float[] second) {
        for (int offset = 0; offset < first.length; offset += firstSums.length, imageCount++) {
            for (int unit = 0; unit < firstSums.length; unit++) {
                double a = first[offset + unit];
                double b = second[offset + unit];
                firstSums[unit] += a;
                secondSums[unit] += b;
                productSum += a * b;
                squaredDifferenceSum += (a - b) * (a - b);
            }
        }
    }

    /// Returns the signal variance, averaged over units. The estimate is unbiased, so it can be negative when the
    /// signal is near zero.
    double computeSignalVariance() {
        double sumProducts = IntStream.range(0, firstSums.length)
                .mapToDouble(unit -> firstSums[unit] * secondSums[unit])
                .sum();
        return (productSum - sumProducts / imageCount) / Math.max(1, imageCount - 1) / firstSums.length;
    }

    /// Returns the noise variance, averaged over units.
    double computeNoiseVariance() {
        return squaredDifferenceSum / 2 / imageCount / firstSums.length;
    }
}
