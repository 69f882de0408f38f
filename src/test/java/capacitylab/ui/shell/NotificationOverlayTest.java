package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import javafx.geometry.Bounds;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class NotificationOverlayTest extends WindowTest {
    @Test
    void errorMovesNoControlAndEscapeDismissesIt() {
        Node slider = lookup("#noise").query();
        Bounds expectedBounds = slider.localToScene(slider.getLayoutBounds());
        interact(() -> mainWindow.openFiles(home.resolve("missing.json")));
        waitUntil(() -> getNotificationText().contains("missing.json"));
        interact(() -> slider.getScene().getRoot().layout());
        assertThat(slider.localToScene(slider.getLayoutBounds()).getMinY()).isEqualTo(expectedBounds.getMinY());
        push(KeyCode.ESCAPE);
        waitUntil(() -> getNotificationText().isEmpty());
    }
}
