package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ListCell;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StudiesViewTest extends WindowTest {
    @Test
    void exportedFigureOfFinishedStudyRefillsForm() {
        clickOn("St_udies");
        interact(() -> lookup("#study").queryComboBox().setValue(Optional.of(StudyType.NOISE_SWEEP)));
        clickOn("#study-activation").clickOn("Sigmoid").push(KeyCode.ESCAPE);
        clickOn("#study-sigma-range");
        Map.of("sigma-step", "1", "seed", "1", "imagesPerClass", "10", "epochs", "2")
                .forEach((key, text) -> setFieldText("#study-" + key, text));
        waitUntil(() -> getLabelText("#estimate").matches("6 runs, .* on disk"));
        clickOn("#start-study");
        waitUntil(() -> getStudyStatusText().endsWith("6 of 6 runs done"));

        // The design differs from the paper's, so the paper's claims are evaluated only on request.
        assertThat(lookup("#show-published").queryAs(CheckBox.class).isSelected())
                .isFalse();
        clickOn("#show-published").clickOn("Scorecard");
        waitUntil(() -> lookup(".verdict").tryQuery().isPresent());
        clickOn("Figure").clickOn("#export-study").clickOn("#export-save");
        waitUntil(() -> getNotificationText().startsWith("Saved"));

        setFieldText("#study-sigma", "0");
        interact(() -> mainWindow.openFiles(home.resolve("figure.png")));
        waitUntil(() -> getFieldText("#study-sigma").equals("0, 1"));
    }

    @Test
    void removingExternalStudyKeepsItsFiles() throws IOException {
        selectedPath = home.resolve("copied");
        String runId = Fixtures.trainExperiment(Fixtures.createTinyStudy(StudyType.NOISE_SWEEP), selectedPath)
                .getFirst()
                .record()
                .computeId();
        Path weightsFile = new ExperimentDirectory(selectedPath)
                .getRunDirectory(runId)
                .path()
                .resolve("weights.safetensors");
        Files.delete(weightsFile);
        clickOn("St_udies").clickOn("#open-study").clickOn("A study's directory…");
        waitUntil(() -> getStudyStatusText().endsWith("1 of 1 runs done"));
        assertThat(getLabelText("#resume-study")).isEqualTo("Repair");
        fireButton("#resume-study");
        waitUntil(() -> Files.exists(weightsFile));
        fireButton("#remove-study");
        waitUntil(() -> lookup("#studies").queryListView().getItems().isEmpty());
        assertThat(new ExperimentDirectory(selectedPath).readResults()).hasSize(1);
    }

    private String getStudyStatusText() {
        return lookup("#studies .list-cell").queryAllAs(ListCell.class).stream()
                .filter(cell -> !cell.isEmpty())
                .map(Node::getAccessibleText)
                .collect(Collectors.joining("\n"));
    }
}
