package capacitylab.rsa.io;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/// Selects the axes of a list of RDMs from its descriptors, such as subject, session and region.
final class FactorSelector {
    private FactorSelector() {}

    /// Returns the `descriptors` that distinguish more RDMs than the preceding ones do, with subjects first. A
    /// descriptor is omitted if it is constant or is determined by another, as age is by subject.
    ///
    /// @param descriptors each has one level for each RDM
    static List<RdmArrayLayout.AxisLabels> selectIndependentFactors(List<RdmArrayLayout.AxisLabels> descriptors) {
        var selected = new ArrayList<RdmArrayLayout.AxisLabels>();
        int combinationCount = 1;
        for (RdmArrayLayout.AxisLabels descriptor : descriptors.stream()
                .sorted(Comparator.comparingInt(FactorSelector::rankDescriptor))
                .toList()) {
            selected.add(descriptor);
            int count =
                    new HashSet<>(listCombinations(selected, descriptor.levels().size())).size();
            if (count == combinationCount) {
                selected.removeLast();
            }
            combinationCount = count;
        }
        return selected;
    }

    /// Returns, for each of `count` RDMs, its level of each of `factors`.
    static List<List<String>> listCombinations(List<RdmArrayLayout.AxisLabels> factors, int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> factors.stream()
                        .map(factor -> factor.levels().get(index))
                        .toList())
                .toList();
    }

    private static int rankDescriptor(RdmArrayLayout.AxisLabels descriptor) {
        List<NamePattern> order =
                List.of(NamePattern.SUBJECT, NamePattern.SESSION, NamePattern.NOT_SUBJECT, NamePattern.LABEL);
        return IntStream.range(0, order.size())
                .filter(index -> order.get(index).matches(descriptor.name()))
                .findFirst()
                .orElse(order.size() + (NamePattern.ROW_INDEX.matches(descriptor.name()) ? 1 : 0));
    }
}
