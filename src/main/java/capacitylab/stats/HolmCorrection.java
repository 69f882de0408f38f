package capacitylab.stats;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/// Holm's step-down correction, which controls the family-wise error rate.
public final class HolmCorrection {
    private HolmCorrection() {}

    /// Returns the adjusted value of each of `pValues`, in their order.
    public static double[] adjustPValues(double... pValues) {
        List<Integer> order = IntStream.range(0, pValues.length)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> pValues[index]))
                .toList();
        double[] adjusted = new double[pValues.length];
        double maximum = 0;
        for (int rank = 0; rank < pValues.length; rank++) {
            int index = order.get(rank);
            maximum = Math.max(maximum, Math.min(1, pValues[index] * (pValues.length - rank)));
            adjusted[index] = maximum;
        }
        return adjusted;
    }
}
