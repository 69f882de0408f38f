package capacitylab.ui.studies;

import capacitylab.ui.state.SubsetModel.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;

/// Edits a comma-separated list of names as a check list. A name that is not a known option, such as a file's path,
/// is listed after the known options while the text has it.
final class CheckListModel {
    final ObservableValue<List<String>> checkedKeys;
    final ObservableValue<List<Option>> options;
    private final StringProperty text;

    /// Creates a model of `text`.
    ///
    /// @param titleFormatter returns the title of a name that is not in `knownOptions`
    CheckListModel(
            StringProperty text, ObservableValue<List<Option>> knownOptions, UnaryOperator<String> titleFormatter) {
        this.text = text;
        checkedKeys = Bindings.createObjectBinding(
                () -> StudyFields.splitNames(text.get(), listKeys(knownOptions.getValue())), text, knownOptions);
        options = Bindings.createObjectBinding(
                () -> Stream.concat(
                                knownOptions.getValue().stream(),
                                checkedKeys.getValue().stream()
                                        .filter(key -> !listKeys(knownOptions.getValue())
                                                .contains(key))
                                        .distinct()
                                        .map(key -> new Option(key, titleFormatter.apply(key))))
                        .toList(),
                checkedKeys,
                knownOptions);
    }

    /// Removes `key` from the text, or appends it.
    void toggleOption(String key) {
        var keys = new ArrayList<>(checkedKeys.getValue());
        if (!keys.removeIf(key::equals)) {
            keys.add(key);
        }
        text.set(String.join(", ", keys));
    }

    /// Returns the titles of the checked options, or their number if several titles exceed `maxLength` characters.
    String formatSummary(int maxLength) {
        List<Option> checkedOptions = options.getValue().stream()
                .filter(option -> checkedKeys.getValue().contains(option.key()))
                .toList();
        String titles = checkedOptions.stream().map(Option::title).collect(Collectors.joining(", "));
        return checkedOptions.size() > 1 && titles.length() > maxLength
                ? checkedOptions.size() + " of " + options.getValue().size() + " selected"
                : titles;
    }

    private static List<String> listKeys(List<Option> options) {
        return options.stream().map(Option::key).toList();
    }
}
