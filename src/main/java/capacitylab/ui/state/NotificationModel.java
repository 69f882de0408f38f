package capacitylab.ui.state;

import capacitylab.error.UserFacingException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.util.Duration;

/// Holds the notifications that the window shows over its views: one message, which expires, and the errors that have
/// not been dismissed.
public final class NotificationModel {
    /// A message that is not an error.
    ///
    /// @param undoAction reverts what `text` reports; empty if that is not possible
    public record Message(String text, Optional<Runnable> undoAction) {}

    private static final int MAX_ERROR_COUNT = 10;
    private static final Duration MESSAGE_DURATION = Duration.seconds(6);
    private static final Duration UNDOABLE_MESSAGE_DURATION = Duration.seconds(20);

    private final ObjectProperty<Optional<Message>> message = new SimpleObjectProperty<>(Optional.empty());
    private final ObjectProperty<List<String>> errors = new SimpleObjectProperty<>(List.of());
    private final PauseTransition dismissTimer = new PauseTransition();

    public NotificationModel() {
        dismissTimer.setOnFinished(_ -> dismissMessage());
    }

    public ObservableValue<Optional<Message>> messageProperty() {
        return message;
    }

    /// Returns the latest distinct errors that have not been dismissed, at most ten and the newest first.
    public ObservableValue<List<String>> errorsProperty() {
        return errors;
    }

    /// Shows `text` for six seconds, in place of the previous message.
    public void showMessage(String text) {
        showMessage(new Message(text, Optional.empty()), MESSAGE_DURATION);
    }

    /// Shows `text` for twenty seconds, with an Undo button that runs `undoAction`.
    public void showUndoableMessage(String text, Runnable undoAction) {
        showMessage(new Message(text, Optional.of(undoAction)), UNDOABLE_MESSAGE_DURATION);
    }

    /// Shows `text` as an error until it is dismissed.
    public void showError(String text) {
        errors.set(Stream.concat(Stream.of(text), errors.get().stream())
                .distinct()
                .limit(MAX_ERROR_COUNT)
                .toList());
    }

    /// Shows the message of `error`, and logs its stack trace unless it is a [UserFacingException].
    public void showError(Throwable error) {
        if (!(error instanceof UserFacingException)) {
            System.getLogger("capacitylab").log(System.Logger.Level.ERROR, "Unexpected failure", error);
        }
        showError(UserFacingException.describeError(error));
    }

    /// Dismisses the message, and runs its undo action if it has one.
    public void undoMessage() {
        Optional<Runnable> undoAction = message.get().flatMap(Message::undoAction);
        dismissMessage();
        undoAction.ifPresent(Runnable::run);
    }

    public void dismissMessage() {
        dismissTimer.stop();
        message.set(Optional.empty());
    }

    /// Dismisses the newest error, which reveals the previous one.
    public void dismissNewestError() {
        errors.set(errors.get().stream().skip(1).toList());
    }

    /// Dismisses the message and every error.
    public void dismiss() {
        dismissMessage();
        errors.set(List.of());
    }

    private void showMessage(Message newMessage, Duration duration) {
        message.set(Optional.of(newMessage));
        dismissTimer.stop();
        dismissTimer.setDuration(duration);
        dismissTimer.playFromStart();
    }
}
