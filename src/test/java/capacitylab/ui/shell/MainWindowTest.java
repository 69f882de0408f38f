package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.settings.RunSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Slider;
import javafx.scene.image.ImageView;
import javafx.scene.input.KeyCode;
import org.jfree.chart.entity.XYItemEntity;
import org.jfree.chart.fx.ChartViewer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.util.SetSystemProperty;

@Tag("slow")
class MainWindowTest extends WindowTest {

    /// The only test whose worker warms up, as it does for users.
    @SetSystemProperty(key = "capacitylab.skipWarmUp", value = "false")
    @Test
    void editedNetworkTrainsWithSliderSettings() {
        interact(mainWindow::startWorker);
        clickOn("#edit-layers").clickOn("#add-dense").clickOn("_Bench");
        moveSlider("#bottleneck", KeyCode.HOME, KeyCode.RIGHT);
        moveSlider("#noise", KeyCode.HOME, KeyCode.RIGHT, KeyCode.RIGHT);
        startTraining("10", "1");
        waitUntil(() -> countFinishedRuns() == 6);
        RunSettings settings = ExperimentDirectory.listIn(home.resolve("bench"))
                .getFirst()
                .readExperiment()
                .expandRuns()
                .getLast();
        assertThat(settings.getNetwork().layers()).hasSize(8).contains(new Layer.Dense(64));
        assertThat(settings.getBottleneck()).isEqualTo(Bottleneck.of(2));
        assertThat(settings.getSigma()).isEqualTo(0.1);
    }

    @Test
    void noiseSliderRangeFollowsActivation() {
        moveSlider("#activation", KeyCode.END);
        assertThat(lookup("#noise").queryAs(Slider.class).getMax()).isEqualTo(0.2);
    }

    @Test
    void controlsActOnRunningTraining() {
        startTraining("10", "100000");
        waitUntil(() -> countDrawnPoints() > 6);
        moveSlider("#noise", KeyCode.END);
        waitUntil(() -> getColumnTexts("σ").equals(List.of("0", "0", "0", "varied", "varied", "varied")));
        clickOn("#pause");
        assertThat(getLabelText("#progress")).isEqualTo("Paused");
        clickOn("#pause").clickOn("#stop");
        waitUntil(() -> getColumnTexts("Progress").stream().allMatch(cell -> cell.startsWith("stopped")));
    }

    @Test
    void trainingResumesAfterWorkerIsKilled() {
        startTraining("10", "100000");
        waitUntil(() -> countDrawnPoints() > 6);
        listWorkerProcesses().forEach(ProcessHandle::destroyForcibly);
        waitUntil(() -> getNotificationText().contains("ended unexpectedly"));
        assertThat(getColumnTexts("Progress")).allMatch(cell -> cell.startsWith("interrupted"));
        List<String> accuracies = getColumnTexts("Training");
        assertThat(accuracies).allMatch(cell -> cell.endsWith("%"));

        restartWindow();
        interact(mainWindow::startWorker);
        waitUntil(() ->
                listWorkerProcesses().count() == 1 && getLabelText("#engine").contains("CPU"));
        waitUntil(() -> countDrawnPoints() > 6);
        assertThat(getColumnTexts("Progress")).hasSize(6).allMatch(cell -> cell.startsWith("interrupted"));
        listWorkerProcesses().forEach(ProcessHandle::destroyForcibly);
        waitUntil(() -> getNotificationText().contains("ended unexpectedly"));
        clickOn("#pause");
        waitUntil(() -> getColumnTexts("Progress").stream().allMatch(cell -> cell.startsWith("epoch")));
    }

    @Test
    void divergedRunIsMarkedAndDeletable() {
        setFieldText("#learningRate", "10000");
        startTraining("20", "5");
        waitUntil(() -> getColumnTexts("Progress").equals(Collections.nCopies(6, "diverged"))
                && !lookup("#delete").query().isDisabled());
        assertThat(getColumnTexts("Training")).containsOnly("–");
        assertThat(getNotificationText()).contains("diverged");
        waitUntil(() -> countDrawnPoints() == 0);
        clickOn("#delete").clickOn("#confirm-delete");
        waitUntil(() -> getColumnTexts("Progress").isEmpty());
        assertThat(home.resolve("bench")).isEmptyDirectory();
    }

    @Test
    void invalidNetworkShowsErrorUntilCorrected() {
        clickOn("#edit-layers").clickOn("Dense 128").push(KeyCode.ALT, KeyCode.UP);
        assertThat(getLabelText("#summary")).contains("Layer 7");
        clickOn("_Bench");
        assertThat(getLabelText("#validation-error")).contains("Layer 7");
        assertThat(lookup("#train").query().isDisabled()).isTrue();
        clickOn("#edit-layers").clickOn("#remove-layer").clickOn("Conv 32, 3×3");
        typeIntoField("#field-filters", "8");
        type(KeyCode.ENTER);
        assertThat(lookup("Conv 8, 3×3").tryQuery()).isPresent();
        clickOn("#undo").clickOn("#undo").clickOn("#undo").clickOn("_Bench");
        assertThat(getLabelText("#parameter-count")).isEqualTo("156,314 parameters");
    }

    @Test
    void missingCifarBlocksTrainingUntilDownloaded() {

        waitUntil(() -> getLabelText("#preview-source").equals("Built-in objects"));
        clickOn("#data").clickOn("CIFAR-10");
        waitUntil(() -> getLabelText("#validation-error").contains("not on this computer")
                && getLabelText("#preview-source").equals("No images"));
        selectedPath = Path.of("pom.xml");
        clickOn("#import-archive");
        waitUntil(() -> getNotificationText().contains("pom.xml"));
        clickOn("#download");
        waitUntil(() -> getLabelText("#preview-source").equals("CIFAR-10"));
        assertThat(getLabelText("#validation-error")).contains("enough for 10 images per class");
    }

    @Test
    void degradedPreviewUpdatesDuringDrag() {
        waitUntil(() -> getLabelText("#preview-source").equals("Built-in objects"));
        moveSlider("#degradation", KeyCode.HOME);
        int initialPixel = getDegradedPixel();
        drag("#degradation .thumb").moveBy(120, 0);
        assertThat(getDegradedPixel()).isNotEqualTo(initialPixel);
        drop();
    }

    @Test
    void savedBranchingNetworkReopensAfterRestart() {

        setFieldText("#imagesPerClass", "10");
        setFieldText("#epochs", "2");
        clickOn("#edit-layers").clickOn("#open-network").clickOn("New, empty");
        clickOn("#add-downsample")
                .clickOn("#add-inception")
                .clickOn("#field-frozen")
                .clickOn("#add-global_pool");
        drag("#add-residual")
                .moveBy(30, 0)
                .moveTo(point(lookup("#diagram").lookup("Global pool").<Node>query())
                        .atOffset(0, -6))
                .drop();
        clickOn("#save-network");
        typeIntoField("#preset-name", "Branches");
        clickOn("#confirm-save");
        waitUntil(() -> getNotificationText().startsWith("Saved")
                && !lookup("#train-network").query().isDisabled());
        clickOn("#train-network");
        waitUntil(() -> countFinishedRuns() == 6);

        clickOn("#edit-layers").clickOn("Inside").clickOn("Confusion");
        waitUntil(() -> lookup("#figure").queryAs(ImageView.class).getImage() != null);

        restartWindow();
        clickOn("#edit-layers").clickOn("#open-network").clickOn("New, empty");
        clickOn("#open-network").clickOn("Branches");
        assertThat(lookup("#diagram .meeting").queryAllAs(Label.class))
                .filteredOn(label -> label.getScene() != null)
                .extracting(Label::getText)
                .contains("join", "add");
        NetworkDefinition savedNetwork =
                JsonFiles.read(home.resolve("networks/branches.json"), NetworkDefinition.class);
        assertThat(savedNetwork.layers())
                .extracting(Layer::getTitle)
                .containsExactly("Downsample 32", "Inception 16+16", "Residual 16→64", "Global pool");
        assertThat(savedNetwork.layers().get(1).getEffectiveOverrides().frozen())
                .isTrue();
        assertThat(getLabelText("#summary"))
                .startsWith(TextFormats.formatCount(savedNetwork
                        .buildGraph(10, Activation.RELU, Bottleneck.NONE)
                        .countParameters()));
        assertThat(new ExperimentDirectory(
                                home.resolve("bench").toFile().listFiles()[0].toPath())
                        .readResults())
                .extracting(run -> run.getSettings().getNetwork())
                .containsOnly(savedNetwork);
    }

    @Test
    void importedDirectoryShowsCountsAndRejectedFiles() throws IOException {
        for (int i = 0; i < 10; i++) {
            Fixtures.writeSolidImage(home.resolve("pets/" + (i % 2 == 0 ? "cat/" : "dog/") + i + ".png"), 0x111111 * i);
        }
        Files.writeString(home.resolve("pets/cat/notes.txt"), "a cat");
        selectedPath = home.resolve("pets");
        clickOn("_Images").clickOn("#import-photos");
        waitUntil(() -> getLabelText("#shown-images").equals("8 images"));
        assertThat(lookup("#rejected").queryListView().getItems())
                .singleElement()
                .asString()
                .startsWith("cat/notes.txt: it is not a JPEG");
        clickOn("_Bench");
        waitUntil(() -> getLabelText("#preview-source").equals("pets"));
    }

    private void startTraining(String imagesPerClass, String epochs) {

        setFieldText("#imagesPerClass", imagesPerClass);
        setFieldText("#epochs", epochs);
        fireButton("#train");
    }

    private long countFinishedRuns() {
        return getColumnTexts("Progress").stream()
                .filter(cell -> cell.startsWith("finished"))
                .count();
    }

    private void moveSlider(String selector, KeyCode... keys) {
        interact(lookup(selector).query()::requestFocus).type(keys);
    }

    private int getDegradedPixel() {
        return lookup("#degraded .image-view")
                .queryAs(ImageView.class)
                .getImage()
                .getPixelReader()
                .getArgb(60, 60);
    }

    private long countDrawnPoints() {
        var renderingInfo = lookup("#curves").queryAs(ChartViewer.class).getRenderingInfo();
        Collection<?> entities = renderingInfo == null
                ? List.of()
                : renderingInfo.getEntityCollection().getEntities();
        return entities.stream().filter(XYItemEntity.class::isInstance).count();
    }
}
