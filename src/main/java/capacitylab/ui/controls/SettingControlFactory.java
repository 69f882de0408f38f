package capacitylab.ui.controls;

import capacitylab.error.UserFacingException;
import capacitylab.format.KeywordEnum;
import capacitylab.settings.Setting;
import capacitylab.settings.SettingType;
import java.util.List;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Control;
import javafx.scene.layout.GridPane;

/// Creates the control for a [Setting] from its declaration. Every control edits the setting's text, as a user would
/// type it, so a form stores and validates all of its settings in the same way.
public final class SettingControlFactory {
    private SettingControlFactory() {}

    /// Creates a combo box for a choice, a check box for a flag, and a text field for any other type. The control
    /// has the setting's label as its accessible name, and its help as a tooltip.
    public static Control createControl(String id, Setting<?> setting, StringProperty text) {
        Control control = switch (setting.getType()) {
            case SettingType.Choice<?> choice -> createChoiceBox(id, choice, text);
            case SettingType.Flag _ -> createFlagBox(id, text);
            default -> ControlFactory.createTextField(id, text);
        };
        control.setAccessibleText(setting.getLabel());
        return LabelFactory.setHelpText(control, formatHelp(setting));
    }

    /// Appends a row with the label of `setting` and `control` to `form`, and returns `control`. The label is
    /// disabled whenever `control` is.
    public static <C extends Control> C addRow(GridPane form, Setting<?> setting, C control) {
        LayoutFactory.addRow(form, setting.getLabel(), control, formatHelp(setting));
        form.getChildren().get(form.getChildren().size() - 2).disableProperty().bind(control.disableProperty());
        return control;
    }

    /// Returns a property that holds the value of `text`, and formats each new value into `text`. It keeps its last
    /// value while `text` is invalid.
    ///
    /// @param setting must have a default value
    public static <T> ObjectProperty<T> createValueProperty(Setting<T> setting, StringProperty text) {
        return bindText(text, setting.getDefaultValue().orElseThrow(), setting::parseFieldText, setting::formatValue);
    }

    private static String formatHelp(Setting<?> setting) {
        return switch (setting.getType()) {
            case SettingType.Choice<?> _, SettingType.Flag _, SettingType.ListOf<?> _ -> setting.getHelp();
            default -> setting.formatTooltip();
        };
    }

    private static <E extends Enum<E> & KeywordEnum> Control createChoiceBox(
            String id, SettingType.Choice<E> choice, StringProperty text) {
        List<E> options = List.of(choice.enumClass().getEnumConstants());
        ComboBox<E> comboBox = ControlFactory.createComboBox(
                id,
                options,
                KeywordEnum::getTitle,
                bindText(
                        text,
                        options.getFirst(),
                        keyword -> KeywordEnum.parse(choice.enumClass(), id, keyword),
                        choice::formatValue));
        comboBox.setPrefWidth(0);
        return comboBox;
    }

    private static CheckBox createFlagBox(String id, StringProperty text) {
        var checkBox = new CheckBox();
        checkBox.setId(id);
        checkBox.selectedProperty().bindBidirectional(bindText(text, false, Boolean::valueOf, String::valueOf));
        return checkBox;
    }

    private static <T> ObjectProperty<T> bindText(
            StringProperty text, T initialValue, Function<String, T> parser, Function<T, String> formatter) {
        var value = new SimpleObjectProperty<>(initialValue);
        text.subscribe(newText -> {
            try {
                value.set(parser.apply(newText));
            } catch (UserFacingException _) {
                // The form's validation reports the invalid text.
            }
        });
        value.subscribe((_, newValue) -> text.set(formatter.apply(newValue)));
        return value;
    }
}
