package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.experiment.StudyType;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SettingsFormTest extends WindowTest {
    /// The selectors of the figure options, whose controls are next to the figure instead of in the form.
    private static final Map<Setting<?>, String> FIGURE_CONTROLS = Map.of(
            Settings.INTERVAL, "#interval",
            Settings.SHOW_SEEDS, "#show-seeds",
            Settings.PUBLISHED, "#show-published",
            Settings.PEOPLE, "#show-people");

    @Test
    void everySettingHasControlInStudiesView() {
        clickOn("St_udies");
        List<Setting<?>> settingsWithoutControl = new ArrayList<>(Settings.ALL);
        for (StudyType study : StudyType.values()) {
            interact(() -> lookup("#study").queryComboBox().setValue(Optional.of(study)));
            settingsWithoutControl.removeIf(
                    setting -> lookup(FIGURE_CONTROLS.getOrDefault(setting, "#study-" + setting.getKey()))
                            .tryQuery()
                            .isPresent());
        }
        assertThat(settingsWithoutControl).isEmpty();
    }
}
