package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.run.RunResult;
import capacitylab.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javafx.scene.control.DialogPane;
import javafx.scene.control.Slider;
import javafx.scene.control.TableView;
import javafx.scene.input.Clipboard;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Tests the state that the window preserves across deletions and restarts.
@Tag("slow")
class PersistenceTest extends WindowTest {
    @Test
    void undoButtonRestoresDeletedRuns() {
        openTwoStoredRunGroups();
        deleteSelection("Delete the runs numbered 2?");
        waitUntil(() -> getColumnTexts("#").equals(List.of("1")));
        fireButton("#undo-delete");
        waitUntil(() -> getColumnTexts("#").equals(List.of("2", "1")));
    }

    @Test
    void settingsOfStoredRunCanBeReused() {
        openTwoStoredRunGroups();
        interact(() -> getTable().getSelectionModel().select(1));
        fireButton("#reuse");
        waitUntil(() -> getLabelText("#data-status").startsWith("Trains on 100 of "));
        assertThat(lookup("#noise").queryAs(Slider.class).getValue()).isEqualTo(0.3);
    }

    @Test
    void storedCurvesExportAtRequestedSize() throws IOException {
        openTwoStoredRunGroups();
        fireButton("#export-curves");
        setFieldText("#export-width", "101,6");
        setFieldText("#export-dpi", "150");
        fireButton("#export-save");
        waitUntil(() -> getNotificationText().startsWith("Saved"));
        assertThat(ImageIO.read(home.resolve("curves.png").toFile()).getWidth()).isEqualTo(600);
    }

    @Test
    void exportDialogRemembersChoicesButNotTitleAfterRestart() {
        clickOn("#edit-layers");
        fireButton("#export-diagram");
        clickOn("#export-preset-single-column").clickOn("#export-format-pdf");
        setFieldText("#export-title", "Classroom");
        fireButton("#export-save");
        waitUntil(() -> Files.exists(home.resolve("network.pdf")) && Files.exists(home.resolve("export.json")));
        restartWindow();
        clickOn("_Bench").clickOn("#edit-layers");
        fireButton("#export-diagram");
        waitUntil(() -> getLabelText("#export-status").matches(".* 85 × .*PDF.*"));
        assertThat(getFieldText("#export-title")).isEmpty();
        fireButton("#export-copy");
        waitUntil(() -> getNotificationText().startsWith("Copied"));
        interact(() ->
                assertThat(Clipboard.getSystemClipboard().getImage().getWidth()).isEqualTo(2008));
    }

    @Test
    void exportCanIncludeFadedRuns() throws IOException {
        openTwoStoredRunGroups();
        fireButton("#export-curves");
        clickOn("SVG").clickOn("#export-variant").clickOn("#export-save");
        waitUntil(() -> getNotificationText().startsWith("Saved"));
        assertThat(Files.readString(home.resolve("curves.svg"))).contains("#1: Noise", "#2: No noise");
    }

    @Test
    void restartRestoresInputsOfEveryView() {
        clickOn("#edit-layers").clickOn("#add-dense").clickOn("_Bench");
        setFieldText("#epochs", "many");
        interact(() -> lookup("#activation").queryAs(Slider.class).setValue(6));
        interact(() -> lookup("#noise").queryAs(Slider.class).setValue(0.05));
        interact(() -> mainWindow.showView(ViewId.STUDIES));
        setFieldText("#study-seed", "4, 5, 6");
        interact(() -> mainWindow.showView(ViewId.HUMAN));
        setFieldText("#protocol-images", "6");

        restartWindow();
        // A view that was not opened in between keeps its inputs too.
        restartWindow();
        assertThat(getLabelText("#parameter-count")).isEqualTo("99,098 parameters");
        assertThat(getFieldText("#epochs")).isEqualTo("many");
        assertThat(lookup("#noise").queryAs(Slider.class).getValue()).isEqualTo(0.05);
        assertThat(lookup("#activation").queryAs(Slider.class).getValue()).isEqualTo(6);
        interact(() -> mainWindow.showView(ViewId.STUDIES));
        assertThat(getFieldText("#study-seed")).isEqualTo("4, 5, 6");
        interact(() -> mainWindow.showView(ViewId.HUMAN));
        assertThat(getFieldText("#protocol-images")).isEqualTo("6");
        assertThat(getNotificationText()).isEmpty();
    }

    @Test
    void repairRetrainsDamagedRun() throws IOException {
        var directory = new ExperimentDirectory(home.resolve("bench/2026-01-01T00-00-00-000Z"));
        List<RunResult> runs = Fixtures.trainExperiment(
                Fixtures.createTinyExperiment().withAssignment("sigma=0,0.3"), directory.path());
        List<Object> expectedDigests = Fixtures.readRunDigests(directory.path());
        Path metricsFile = directory
                .getRunDirectory(runs.getLast().record().computeId())
                .path()
                .resolve("metrics.jsonl");
        Files.write(metricsFile, Files.readAllLines(metricsFile).subList(0, 1));
        restartWindow();
        waitUntil(() -> getNotificationText().contains("metrics.jsonl is damaged")
                && getLabelText("#pause").equals("_Repair"));
        assertThat(getColumnTexts("Progress").getLast()).isEqualTo("damaged");

        fireButton("#pause");

        waitUntil(() ->
                lookup("#stop").query().isDisabled() && getLabelText("#pause").equals("_Pause"));
        assertThat(getColumnTexts("Progress")).allMatch(cell -> cell.startsWith("finished"));
        assertThat(Fixtures.readRunDigests(directory.path())).isEqualTo(expectedDigests);
    }

    private void openTwoStoredRunGroups() {
        Fixtures.trainExperiment(Fixtures.createTinyExperiment(), home.resolve("bench/2026-01-01T00-00-00-000Z"));
        Fixtures.trainExperiment(
                Fixtures.createTinyExperiment().withSetting(Settings.SIGMA, 0.0),
                home.resolve("bench/2026-01-02T00-00-00-000Z"));
        restartWindow();
        waitUntil(() -> getColumnTexts("#").equals(List.of("2", "1")));
    }

    private TableView<Object> getTable() {
        return lookup("#runs").queryTableView();
    }

    private void deleteSelection(String expectedQuestion) {
        fireButton("#delete");
        assertThat(lookup(".dialog-pane").queryAs(DialogPane.class).getHeaderText())
                .isEqualTo(expectedQuestion);
        fireButton("#confirm-delete");
    }
}
