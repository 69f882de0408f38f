package capacitylab.ui.human;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.ModelTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import javafx.application.Platform;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProtocolModelTest extends ModelTest {
    /// The background tasks that have not run yet, oldest first.
    private final List<Runnable> pendingTasks = new ArrayList<>();

    private ProtocolModel model;

    @BeforeEach
    void createModel() {
        model = new ProtocolModel(
                notifications, inputStore, new BackgroundExecutor(notifications::showError, pendingTasks::add));
    }

    @Test
    void editedParameterMakesProtocolCustom() {
        model.textProperty(ProtocolParameter.TRAINING_TRIALS).set("40");
        model.textProperty(ProtocolParameter.TEST_TRIALS).set("20");
        assertThat(model.summary.get()).startsWith("Custom protocol: 60 trials");
    }

    @Test
    void classroomVersionDiscardsInvalidEdit() {
        model.textProperty(ProtocolParameter.IMAGES).set("many");
        assertThat(model.validationError.get()).contains("many");
        model.version.set(Protocol.Version.CLASSROOM);
        assertThat(model.validationError.get()).isEmpty();
        assertThat(model.summary.get()).startsWith("Five-minute classroom version: 140 trials");
    }

    @Test
    void customParametersAreRestoredAfterRestart() {
        model.textProperty(ProtocolParameter.IMAGES).set("6");
        reopenInputStore();
        createModel();
        assertThat(model.textProperty(ProtocolParameter.IMAGES).get()).isEqualTo("6");
    }

    @Test
    void slowEarlierDirectoryDoesNotReplaceLaterOne() throws IOException {
        Path earlierDirectory = writeTwoImages("earlier");
        Path laterDirectory = writeTwoImages("later");
        model.selectObjectDirectory(Optional.of(earlierDirectory));
        model.selectObjectDirectory(Optional.of(laterDirectory));
        pendingTasks.reversed().forEach(Runnable::run);
        var resultsDelivered = new AtomicBoolean();
        Platform.runLater(() -> resultsDelivered.set(true));
        waitUntil(resultsDelivered::get);
        assertThat(notificationTexts).isEmpty();
        assertThat(model.objectDirectory.get()).contains(laterDirectory);
    }

    private Path writeTwoImages(String directoryName) throws IOException {
        Path directory = home.root().resolve(directoryName);
        Fixtures.writeSolidImage(directory.resolve("dark.png"), 0x111111);
        Fixtures.writeSolidImage(directory.resolve("light.png"), 0x999999);
        return directory;
    }
}
