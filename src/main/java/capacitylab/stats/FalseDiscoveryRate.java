package capacitylab.stats;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/// Benjamini and Hochberg's correction for multiple tests.
public final class FalseDiscoveryRate {
    private FalseDiscoveryRate() {}

    /// Returns, for each of `pValues`, the false discovery rate at which that test is a discovery.
    public static double[] adjustPValues(double... pValues) {
        List<Integer> order = IntStream.range(0, pValues.length)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> pValues[index]))
                .toList();
        double[] adjusted = new double[pValues.length];
        double minimum = 1;
        for (int rank = pValues.length; rank > 0; rank--) {
            int index = order.get(rank - 1);
            minimum = Math.min(minimum, pValues[index] * pValues.length / rank);
            adjusted[index] = minimum;
        }
        return adjusted;
    }
}
