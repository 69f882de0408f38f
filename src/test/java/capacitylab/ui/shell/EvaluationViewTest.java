package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.api.CapacityLab;
import capacitylab.api.RunRequest;
import capacitylab.api.RunSummary;
import capacitylab.engine.backend.EngineType;
import capacitylab.format.TextFormats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.control.MenuButton;
import org.junit.jupiter.api.Test;

class EvaluationViewTest extends WindowTest {
    private void selectRunDirectory(String menuSelector) {
        interact(() -> lookup(menuSelector).queryAs(MenuButton.class).getItems().stream()
                .filter(item -> "A run's directory…".equals(item.getText()))
                .findFirst()
                .orElseThrow()
                .fire());
    }

    @Test
    void runIsEvaluatedComparedAndSaved() throws IOException {
        Path results = home.resolve("results");
        var experiment = Fixtures.createTinyExperiment()
                .withData(Fixtures.writePhotoDataSet(home.resolve("photos")).toString())
                .withAssignments(List.of("imagesPerClass=8", "batch=4", "learningRate=0.01"));
        RunSummary run = CapacityLab.open(home)
                .runExperiment(RunRequest.of(experiment, results).withEngine(EngineType.CPU))
                .listRuns()
                .getFirst();
        selectedPath = results.resolve("runs").resolve(run.getId());
        interact(() -> mainWindow.showView(ViewId.NETWORK));
        clickOn("Evaluate");
        selectRunDirectory("#evaluation-network");
        selectRunDirectory("#evaluation-second-network");

        fireButton("#evaluate");
        waitUntil(
                () -> !lookup("#evaluation-answers").queryTableView().getItems().isEmpty());
        fireButton("#save-answers");
        fireButton("#save-activations");
        waitUntil(() -> Files.exists(home.resolve("answers.csv")) && Files.exists(home.resolve("activations.npz")));

        assertThat(getLabelText("#evaluation-accuracy"))
                .contains(TextFormats.formatPercent(run.getTestAccuracy().orElseThrow()));
        assertThat(getLabelText("#evaluation-consistency")).contains("κ = 1.000");
    }
}
