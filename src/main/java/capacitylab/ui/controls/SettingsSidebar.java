package capacitylab.ui.controls;

import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// The left column of a view. It contains the main choices, scrollable settings, and a footer with a cost estimate and
/// buttons.
public final class SettingsSidebar extends VBox {
    /// Creates a sidebar with `choices` at the top, `fields` in a scroll pane and `buttons` in the footer.
    ///
    /// @param validationError shown instead of `summary` unless it is empty
    public SettingsSidebar(
            Pane choices,
            Pane fields,
            ObservableValue<String> summary,
            ObservableValue<String> validationError,
            Node buttons) {
        choices.getStyleClass().addAll("section", "compact");
        fields.getStyleClass().addAll("section", "compact", "fields");
        ScrollPane scrollPane = LayoutFactory.createScrollPane(fields);
        scrollPane.getStyleClass().add("footer");
        VBox.setVgrow(scrollPane, Priority.ALWAYS);
        Label summaryLabel = LabelFactory.createParagraph(
                validationError.flatMap(text -> text.isEmpty() ? summary : validationError));
        summaryLabel.setId("estimate");
        validationError.subscribe(
                text -> summaryLabel.getStyleClass().setAll("label", text.isEmpty() ? "estimate" : "problem"));
        var footer = new VBox(summaryLabel, buttons);
        footer.getStyleClass().addAll("section", "control-bar");
        getChildren().addAll(choices, scrollPane, footer);
        getStyleClass().addAll("side", "setup");
    }
}
