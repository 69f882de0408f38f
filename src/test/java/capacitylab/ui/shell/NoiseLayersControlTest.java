package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import javafx.scene.control.ComboBox;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

class NoiseLayersControlTest extends WindowTest {
    @Test
    void spaceBarTogglesLayersWhileListStaysOpen() {
        ComboBox<?> layersBox = lookup("#noiseLayers").queryComboBox();
        clickOn(layersBox).type(KeyCode.DOWN, KeyCode.SPACE, KeyCode.DOWN, KeyCode.SPACE, KeyCode.ESCAPE);
        assertThat(layersBox.getButtonCell().getText()).isEqualTo("Layers 1, 3");
        assertThat(lookup(".sketch Pane > .noise").queryAll()).hasSize(2);
    }
}
