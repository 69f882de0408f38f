package capacitylab.rsa;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Keeps the keys of legends and result tables unique.
public final class DistinctNames {
    private DistinctNames() {}

    /// Returns `names`, with its one-based index appended to each name that occurs more than once.
    public static List<String> numberDuplicates(List<String> names) {
        Map<String, Long> counts = names.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        return IntStream.range(0, names.size())
                .mapToObj(index -> counts.getOrDefault(names.get(index), 0L) > 1
                        ? names.get(index) + " (" + (index + 1) + ")"
                        : names.get(index))
                .toList();
    }

    /// Returns `rdms` with their names made distinct as in [#numberDuplicates].
    public static List<Rdm> renameDuplicates(List<Rdm> rdms) {
        List<String> names = numberDuplicates(rdms.stream().map(Rdm::getName).toList());
        return IntStream.range(0, rdms.size())
                .mapToObj(index -> rdms.get(index).withName(names.get(index)))
                .toList();
    }
}
