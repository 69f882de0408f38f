package capacitylab.data;

import capacitylab.format.TextFormats;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Collects the warnings about a data set that affect how its scores should be interpreted.
public final class DataWarnings {
    private static final int MAX_LISTED_NAMES = 5;

    private DataWarnings() {}

    /// Returns one line for each warning, without the data set's name.
    public static List<String> collectWarnings(DataSet data) {
        var warnings = new ArrayList<String>();
        data.getLayoutWarning().ifPresent(warnings::add);
        if (!data.getExcludedDuplicates().isEmpty()) {
            warnings.add("Test images left out because they duplicate training images: "
                    + TextFormats.formatCount(data.getExcludedDuplicates().size()));
        }
        int[] testCounts = data.countImagesByClass(DataSplit.TEST);
        List<String> classes = data.getClassNames();
        List<String> untestedClasses = IntStream.range(0, testCounts.length)
                .filter(label -> testCounts[label] == 0)
                .mapToObj(classes::get)
                .toList();
        if (!untestedClasses.isEmpty()) {
            warnings.add("Test accuracy covers %d of %d classes, because there is no test image of %s"
                    .formatted(
                            classes.size() - untestedClasses.size(), classes.size(), abbreviateList(untestedClasses)));
        }
        return warnings.stream().map(TextFormats::replaceControlCharacters).toList();
    }

    /// Joins `items` with commas. A long list is truncated, and ends with the number of omitted items.
    public static String abbreviateList(List<String> items) {
        return items.size() <= MAX_LISTED_NAMES
                ? String.join(", ", items)
                : String.join(", ", items.subList(0, MAX_LISTED_NAMES)) + " and "
                        + TextFormats.formatCount(items.size() - MAX_LISTED_NAMES) + " more";
    }
}
