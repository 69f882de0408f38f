package capacitylab.ui.studies;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.ValueRange;
import capacitylab.settings.Setting;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.state.UpdateGuard;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;

/// Edits a numeric setting's text as a [ValueRange], with a field each for its first value, last value and step.
final class RangeEditorPane extends HBox {
    private final StringProperty from = new SimpleStringProperty("");
    private final StringProperty to = new SimpleStringProperty("");
    private final StringProperty step = new SimpleStringProperty("");
    private final UpdateGuard updateGuard = new UpdateGuard();
    private final Setting<?> setting;
    private final StringProperty text;

    RangeEditorPane(Setting<?> setting, StringProperty text) {
        this.setting = setting;
        this.text = text;
        getStyleClass().addAll("row", "range");
        addField("From", "The first value.", from);
        addField("To", "The last value, if it is a whole number of steps from the first.", to);
        addField("Step", "The difference between two consecutive values.", step);
        text.subscribe(_ -> runUnlessUpdating(this::readText));
        Stream.of(from, to, step).forEach(part -> part.subscribe((_, _) -> runUnlessUpdating(this::writeText)));
    }

    private void addField(String title, String helpText, StringProperty part) {
        TextField field = ControlFactory.createTextField(
                "study-" + setting.getKey() + "-" + title.toLowerCase(Locale.ROOT), part);
        LabelFactory.setHelpText(field, helpText).setAccessibleText(setting.getLabel() + ": " + title);
        setHgrow(field, Priority.ALWAYS);
        var label = new Label(title);
        label.setMinWidth(USE_PREF_SIZE);
        getChildren().addAll(label, field);
    }

    private void runUnlessUpdating(Runnable update) {
        if (!updateGuard.isUpdating()) {
            updateGuard.runUpdate(update);
        }
    }

    /// Shows the first and last value of the text. The step is blank unless there is one value or a regular spacing.
    private void readText() {
        try {
            List<String> values = StudyFields.expandValues(setting, text.get());
            from.set(values.getFirst());
            to.set(values.getLast());
            step.set(ValueRange.findRange(values)
                    .map(range -> ValueRange.formatNumber(range.step()))
                    .orElse(values.size() == 1 ? "1" : ""));
        } catch (UserFacingException _) {
            // The form's validation reports the invalid text.
        }
    }

    private void writeText() {
        text.set(ValueRange.formatRange(
                from.get().strip(), to.get().strip(), step.get().strip()));
    }
}
