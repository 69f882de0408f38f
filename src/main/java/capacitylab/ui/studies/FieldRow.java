package capacitylab.ui.studies;

import atlantafx.base.theme.Styles;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.function.Supplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Control;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// One field of the study form: a label, a control, optional buttons, and the field's error below them.
final class FieldRow extends VBox {
    /// The number of characters that fit into a control beside its label.
    private static final int NARROW_TEXT_LENGTH = 21;

    private static final int WIDE_TEXT_LENGTH = 41;

    /// Whether the label is above the control, which then has the row's full width.
    private final BooleanProperty wide = new SimpleBooleanProperty();

    private final Label label;
    private final Label errorLabel = LabelFactory.createParagraph("", "problem");
    private final HBox controls = LayoutFactory.createRow();
    private final String helpText;
    private Supplier<String> displayedText = () -> "";

    /// Creates a row that has no control until [#setControl] is called.
    ///
    /// @param error empty while the field is valid
    FieldRow(String labelText, String helpText, ObservableValue<String> error) {
        this.helpText = helpText;
        label = LabelFactory.setHelpText(LabelFactory.createParagraph(labelText, "field-label"), helpText);
        errorLabel.textProperty().bind(error);
        LayoutFactory.bindVisibility(errorLabel, errorLabel.textProperty().isNotEmpty());
        getStyleClass().add("field-row");
        getChildren().addAll(controls, errorLabel);
        wide.subscribe(isWide -> {
            (isWide ? this : controls).getChildren().addFirst(label);
            label.pseudoClassStateChanged(PseudoClass.getPseudoClass("beside"), !isWide);
        });
    }

    /// Sets the control that edits the field, and returns this row.
    ///
    /// @param text supplies the whole text that `control` should have room for
    FieldRow setControl(Control control, Supplier<String> text) {
        displayedText = text;
        label.setLabelFor(control);
        LabelFactory.setHelpText(control, helpText).setAccessibleText(label.getText());
        control.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(control, Priority.ALWAYS);
        controls.getChildren().add(control);
        errorLabel.setId(control.getId() + "-error");
        errorLabel.textProperty().subscribe(error -> {
            control.pseudoClassStateChanged(Styles.STATE_DANGER, !error.isEmpty());
            control.setAccessibleHelp(error.isEmpty() ? helpText : error);
        });
        return this;
    }

    /// Adds a small `button` after the control.
    ///
    /// @param description its tooltip and, after the field's label, its accessible name
    void addButton(Control button, String description) {
        LabelFactory.setHelpText(button, description).setAccessibleText(label.getText() + ": " + description);
        button.getStyleClass().add("field-button");
        controls.getChildren().add(button);
    }

    /// Adds `details` between the control and the error.
    void addDetails(Node details) {
        getChildren().add(getChildren().indexOf(errorLabel), details);
    }

    /// Returns the number of characters that fit into the control.
    ObservableValue<Integer> textCapacityProperty() {
        return wide.map(isWide -> isWide ? WIDE_TEXT_LENGTH : NARROW_TEXT_LENGTH);
    }

    /// Moves the label above the control if the current text does not fit beside it, and otherwise back.
    void fitLayoutToText() {
        wide.set(displayedText.get().length() > NARROW_TEXT_LENGTH);
    }
}
