package capacitylab.data.download;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Environment variables, of which a blank one counts as unset.
record Environment(Map<String, String> variables) {
    /// Returns the value of the first of `names` that is set.
    Optional<String> findFirst(String... names) {
        return Stream.of(names)
                .map(name -> variables.getOrDefault(name, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }
}
