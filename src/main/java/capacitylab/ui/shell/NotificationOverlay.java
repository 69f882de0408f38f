package capacitylab.ui.shell;

import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.NotificationModel;
import java.util.List;
import java.util.Optional;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextInputControl;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/// Shows notifications over the window's content, whose layout they do not affect. They are nodes of the same scene,
/// because JavaFX can crash if it exits while a pop-up notification is showing.
final class NotificationOverlay extends StackPane {
    private Optional<Node> previousFocusOwner = Optional.empty();

    NotificationOverlay(Node content, NotificationModel notifications) {
        Button undoButton = ControlFactory.createButton("undo-notice", "Undo", notifications::undoMessage);
        LayoutFactory.bindVisibility(
                undoButton,
                notifications
                        .messageProperty()
                        .map(message -> message.flatMap(NotificationModel.Message::undoAction)
                                .isPresent()));
        HBox messageBanner = createBanner(
                "notice",
                notifications
                        .messageProperty()
                        .map(message ->
                                message.map(NotificationModel.Message::text).orElse("")),
                undoButton,
                ControlFactory.createButton("dismiss", "Dismiss", notifications::dismissMessage));

        Button dismissButton = ControlFactory.createButton("dismiss-error", "", notifications::dismissNewestError);
        dismissButton
                .textProperty()
                .bind(notifications
                        .errorsProperty()
                        .map(errors -> errors.size() > 1 ? "Dismiss (" + (errors.size() - 1) + " more)" : "Dismiss"));
        HBox errorBanner = createBanner(
                "error-notice",
                notifications.errorsProperty().map(errors -> errors.isEmpty() ? "" : errors.getFirst()),
                dismissButton);
        errorBanner.getStyleClass().add("failure");

        // The error is the lower banner, so that it stays in position when the message expires.
        var banners = new VBox(messageBanner, errorBanner);
        banners.getStyleClass().addAll("banners", "compact");
        banners.setPickOnBounds(false);
        getChildren().addAll(content, banners);
        setAlignment(content, Pos.TOP_LEFT);
        addEventHandler(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                notifications.dismissMessage();
                notifications.dismissNewestError();
            }
        });
    }

    /// Creates a banner that is hidden while `text` is empty.
    private HBox createBanner(String labelId, ObservableValue<String> text, Button... buttons) {
        Label label = LabelFactory.createParagraph("", "notice");
        label.setId(labelId);
        label.textProperty().bind(text);
        label.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(label, Priority.ALWAYS);
        HBox banner = LayoutFactory.createRow(label);
        banner.getChildren().addAll(List.of(buttons));
        banner.getStyleClass().add("banner");
        banner.managedProperty().bind(banner.visibleProperty());
        label.textProperty().subscribe(newText -> {
            if (newText.isEmpty() && banner.isFocusWithin()) {
                previousFocusOwner.ifPresent(Node::requestFocus);
            }
            banner.setVisible(!newText.isEmpty());
            if (!newText.isEmpty()) {
                announceLabel(label, banner);
            }
        });
        return banner;
    }

    /// Focuses `label` while a screen reader is active, unless the user is typing. JavaFX has no live regions, so a
    /// screen reader announces only the focused node.
    private void announceLabel(Label label, Node banner) {
        if (getScene() != null && !banner.isFocusWithin()) {
            previousFocusOwner = Optional.ofNullable(getScene().getFocusOwner());
            if (Platform.isAccessibilityActive() && !(getScene().getFocusOwner() instanceof TextInputControl)) {
                label.requestFocus();
            }
        }
    }
}
