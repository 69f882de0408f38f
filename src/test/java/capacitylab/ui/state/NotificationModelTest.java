package capacitylab.ui.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NotificationModelTest extends ModelTest {
    @Test
    void messageDoesNotReplaceError() {
        notifications.showError("The disk is full");
        notifications.showMessage("Saved");
        assertThat(notifications.errorsProperty().getValue()).containsExactly("The disk is full");
    }

    @Test
    void dismissingErrorRevealsPreviousOne() {
        notifications.showError("First");
        notifications.showError("Second");
        notifications.showError("Second");
        notifications.dismissNewestError();
        assertThat(notifications.errorsProperty().getValue()).containsExactly("First");
    }
}
