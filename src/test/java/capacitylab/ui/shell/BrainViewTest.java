package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class BrainViewTest extends WindowTest {
    @Test
    void trainedDietStudyIsComparedWithCategoryModel() throws IOException {
        selectedPath = Files.writeString(home.resolve("list.txt"), "bird\ncar\ntree\n");
        clickOn("Br_ain").clickOn("Diets").clickOn("#diet-list").clickOn("Choose…");
        typeIntoField("#diet-least", "10");
        typeIntoField("#diet-most", "10");
        waitUntil(() -> getLabelText("#estimate").equals("30 training images in 3 categories"));
        selectedPath = home.resolve("diets");
        clickOn("#save-diet");
        waitUntil(() -> getNotificationText().startsWith("Saved")
                && getLabelText("#estimate").startsWith("8 runs"));
        setFieldText("#study-seed", "1");
        setFieldText("#study-epochs", "2");
        waitUntil(() -> getLabelText("#estimate").startsWith("2 runs"));
        clickOn("#start-study");
        waitUntil(() -> lookup("Built-in objects").tryQuery().isPresent()
                && !lookup("#remove-study").query().isDisabled());

        clickOn("Br_ain").clickOn("Similarity").clickOn("#first-network").clickOn("diets-quick on Built-in objects");
        assertThat(getLabelText("#estimate")).contains("a model, not brain data");
        clickOn("#compare").clickOn("RDMs");
        waitUntil(() -> getLabelText("#rdm-cell").startsWith("1. boat and 2. boat"));
        assertThat(lookup("#rdm-network").queryComboBox().getItems())
                .containsExactly("1. diet", "2. control", "3. Untrained classroom");
        moveTo("#heat-map-1");
        assertThat(getLabelText("#rdm-cell")).containsPattern("\\d\\d\\. (house|mug) and \\d\\d\\. (house|mug)");
    }
}
