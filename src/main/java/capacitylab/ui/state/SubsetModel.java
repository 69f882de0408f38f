package capacitylab.ui.state;

import capacitylab.data.ClassSelection;
import capacitylab.data.DataSet;
import capacitylab.network.NetworkDefinition;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/// Edits the text of a setting that selects some of a list of options, such as `cat+dog`. The text `all` selects every
/// option.
public final class SubsetModel {
    private static final String ALL_KEYWORD = "all";
    private static final String SEPARATOR = "+";

    /// One option.
    ///
    /// @param key its name in the text
    /// @param title its name in a list
    public record Option(String key, String title) {}

    private final StringProperty text;
    private final ObjectProperty<List<Option>> options = new SimpleObjectProperty<>(List.of());

    public SubsetModel(StringProperty text) {
        this.text = text;
    }

    /// Returns an option for each layer of `network` that can have noise.
    public static List<Option> listNoiseLayers(NetworkDefinition network) {
        return network.listNoiseLayerNumbers().stream()
                .map(number -> new Option(number.toString(), network.getLayerName(number - 1)))
                .toList();
    }

    /// Returns an option for each class of `dataSet`.
    public static List<Option> listClasses(DataSet dataSet) {
        return dataSet.getClassNames().stream()
                .map(name -> new Option(ClassSelection.normaliseName(name), name))
                .toList();
    }

    public ObservableValue<List<Option>> optionsProperty() {
        return options;
    }

    /// Returns the keys of the selected options, or an empty list if all are selected.
    public ObservableValue<List<String>> selectedKeysProperty() {
        return text.map(value -> value.isBlank() || value.equals(ALL_KEYWORD)
                ? List.of()
                : List.of(value.split(Pattern.quote(SEPARATOR))));
    }

    /// Returns the name that is shown for the option `key`.
    public String getTitle(String key) {
        return options.get().stream()
                .filter(option -> option.key.equals(key))
                .map(Option::title)
                .findFirst()
                .orElse(key);
    }

    /// Adds the option `key` to the selection, or removes it. While all options are selected, it selects `key` alone.
    /// Removing the last option selects all.
    public void toggleOption(String key) {
        List<String> selectedKeys = selectedKeysProperty().getValue();
        selectKeys(candidate -> selectedKeys.contains(candidate) != candidate.equals(key));
    }

    public void selectAll() {
        text.set(ALL_KEYWORD);
    }

    /// Replaces the options, and removes any other key from the selection. If none remains, all are selected. An
    /// option whose key contains the separator is omitted, because the text cannot name it.
    public void setOptions(List<Option> newOptions) {
        options.set(newOptions.stream()
                .filter(option -> !option.key.contains(SEPARATOR))
                .toList());
        List<String> selectedKeys = selectedKeysProperty().getValue();
        if (!listKeys().containsAll(selectedKeys)) {
            selectKeys(selectedKeys::contains);
        }
    }

    private void selectKeys(Predicate<String> isSelected) {
        List<String> newKeys = listKeys().stream().filter(isSelected).toList();
        text.set(newKeys.isEmpty() || newKeys.equals(listKeys()) ? ALL_KEYWORD : String.join(SEPARATOR, newKeys));
    }

    private List<String> listKeys() {
        return options.get().stream().map(Option::key).toList();
    }
}
