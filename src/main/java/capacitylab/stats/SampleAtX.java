package capacitylab.stats;

import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/// The replicate values at one x position: one for each seed, participant or subject.
///
/// @param values must not be empty
public record SampleAtX(double x, List<Double> values) {
    public SampleAtX {
        values = List.copyOf(values);
    }

    public static SampleAtX of(double x, double... values) {
        return new SampleAtX(x, Arrays.stream(values).boxed().toList());
    }

    /// Returns one sample for each distinct x of `items`, in ascending order of x.
    public static <T> List<SampleAtX> groupByX(Stream<T> items, Function<T, Double> x, Function<T, Double> y) {
        return items
                .collect(Collectors.groupingBy(x, TreeMap::new, Collectors.mapping(y, Collectors.toList())))
                .entrySet()
                .stream()
                .map(entry -> new SampleAtX(entry.getKey(), entry.getValue()))
                .toList();
    }

    public double[] toArray() {
        return values.stream().mapToDouble(Double::doubleValue).toArray();
    }

    public double computeMean() {
        return Arrays.stream(toArray()).average().orElseThrow();
    }

    /// Returns the sample standard deviation, which divides by n − 1.
    public double computeStandardDeviation() {
        return StandardDeviation.of(toArray()).getAsDouble();
    }
}
