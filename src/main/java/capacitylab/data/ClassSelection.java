package capacitylab.data;

import capacitylab.error.InvalidValueException;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/// The classes of a data set that a run trains and tests on. Its text form joins their names with `+`, because commas
/// separate the values of a sweep.
///
/// @param names in lower case, sorted and distinct, so that equal selections give equal run IDs; empty for all classes
public record ClassSelection(List<String> names) {
    public static final ClassSelection ALL = new ClassSelection(List.of());

    private static final String ALL_KEYWORD = "all";
    private static final int MAX_LISTED_CLASSES = 20;

    /// Creates a selection of `names`, in any letter case and order.
    ///
    /// @throws UserFacingException if `names` has exactly one distinct name, or a blank one
    public ClassSelection {
        names = names.stream()
                .map(ClassSelection::normaliseName)
                .distinct()
                .sorted()
                .toList();
        if (names.size() == 1 || names.contains("")) {
            throw new InvalidValueException(
                    "classes",
                    "must be all, or two or more class names joined by +, as in cat+dog, but is '"
                            + TextFormats.replaceControlCharacters(String.join("+", names)) + "'");
        }
    }

    /// Parses `all`, or class names that are joined by `+`.
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static ClassSelection parse(String text) {
        return normaliseName(text).equals(ALL_KEYWORD) ? ALL : new ClassSelection(List.of(text.split("\\+", -1)));
    }

    public boolean includesAllClasses() {
        return names.isEmpty();
    }

    /// Returns the number of selected classes of a data set that has `totalClassCount` classes.
    public int countClasses(int totalClassCount) {
        return includesAllClasses() ? totalClassCount : names.size();
    }

    /// Returns a view of `data` with only the selected classes. They keep their order and are labelled from 0.
    ///
    /// @throws UserFacingException if a name matches no class of `data`, or several
    public DataSet applyTo(DataSet data) {
        return includesAllClasses()
                ? data
                : new ClassFilteredDataSet(
                        data, names.stream().map(name -> findClass(data, name)).toList());
    }

    @JsonValue
    @Override
    public String toString() {
        return includesAllClasses() ? ALL_KEYWORD : String.join("+", names);
    }

    private static String findClass(DataSet data, String name) {
        List<String> matches = data.getClassNames().stream()
                .filter(className -> normaliseName(className).equals(name))
                .toList();
        if (matches.size() == 1) {
            return matches.getFirst();
        }
        throw new UserFacingException(TextFormats.replaceControlCharacters(
                matches.isEmpty()
                        ? "%s has no class '%s'. Its classes are %s"
                                .formatted(data.getName(), name, listClassNames(data))
                        : "The classes %s of %s differ only in letter case. Rename one"
                                .formatted(String.join(" and ", matches), data.getName())));
    }

    private static String listClassNames(DataSet data) {
        List<String> classNames = data.getClassNames();
        return classNames.size() <= MAX_LISTED_CLASSES
                ? String.join(", ", classNames)
                : DataWarnings.abbreviateList(classNames) + "; 'data inspect' lists them";
    }

    /// Returns the form of the class name `name` that a selection holds.
    public static String normaliseName(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
