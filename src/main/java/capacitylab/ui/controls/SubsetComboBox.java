package capacitylab.ui.controls;

import capacitylab.ui.state.SubsetModel;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// A drop-down check list for a [SubsetModel], whose first item selects all options.
public final class SubsetComboBox extends CheckListComboBox {
    private static final String ALL_KEY = "";

    /// Creates the check list.
    ///
    /// @param allTitle the text of the first item, such as "All layers"
    /// @param summaryFormatter returns the text of the closed box, given the selected keys unless all are selected
    public SubsetComboBox(
            String id, SubsetModel model, String allTitle, Function<List<String>, String> summaryFormatter) {
        super(
                id,
                model.optionsProperty()
                        .map(options -> Stream.concat(
                                        Stream.of(new SubsetModel.Option(ALL_KEY, allTitle)), options.stream())
                                .toList()),
                model.selectedKeysProperty().map(keys -> keys.isEmpty() ? List.of(ALL_KEY) : keys),
                model.selectedKeysProperty().map(keys -> keys.isEmpty() ? allTitle : summaryFormatter.apply(keys)),
                key -> toggleItem(model, key));
    }

    private static void toggleItem(SubsetModel model, String key) {
        if (key.equals(ALL_KEY)) {
            model.selectAll();
        } else {
            model.toggleOption(key);
        }
    }
}
