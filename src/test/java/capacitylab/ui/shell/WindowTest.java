package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThatCode;

import capacitylab.Fixtures;
import capacitylab.data.cifar.FakeCifar;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import javafx.stage.Stage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.testfx.framework.junit5.ApplicationTest;
import org.testfx.util.WaitForAsyncUtils;

/// The base class of window tests. It opens the main window on an empty home directory, with fake file dialogs.
/// The worker process starts with the first request, unless a test calls [MainWindow#startWorker].
abstract class WindowTest extends ApplicationTest {
    @TempDir
    Path home;

    /// The result of the next dialog that opens a file or directory.
    volatile Path selectedPath;

    MainWindow mainWindow;
    private FakeCifar cifar;
    private Stage stage;

    @Override
    public void start(Stage primaryStage) throws IOException {
        stage = primaryStage;
        cifar = new FakeCifar();
        mainWindow = new MainWindow(stage, cifar.createRepository(home), new FakeFilePicker(() -> selectedPath, home));
    }

    @AfterEach
    void closeWindowAndWaitForWorkers() {
        interact(mainWindow::close);
        cifar.close();
        waitUntil(() -> listWorkerProcesses().findAny().isEmpty());
    }

    void typeIntoField(String selector, String text) {
        clickOn(selector).push(KeyCode.SHORTCUT, KeyCode.A).write(text);
    }

    /// Sets a field without the robot, which takes 25 ms a character.
    void setFieldText(String selector, String text) {
        interact(() -> lookup(selector).queryTextInputControl().setText(text));
    }

    String getFieldText(String selector) {
        return lookup(selector).queryTextInputControl().getText();
    }

    /// Fires a button as soon as it exists and is enabled, wherever the layout has put it.
    void fireButton(String selector) {
        waitUntil(() -> {
            Optional<Button> enabledButton =
                    lookup(selector).tryQueryAs(Button.class).filter(node -> !node.isDisabled());
            enabledButton.ifPresent(Button::fire);
            return enabledButton.isPresent();
        });
    }

    /// Returns the texts in the column of the Bench's table of runs that has this `title`.
    List<String> getColumnTexts(String title) {
        TableView<Object> table = lookup("#runs").queryTableView();
        var column = table.getColumns().stream()
                .filter(candidate -> candidate.getText().equals(title))
                .findFirst()
                .orElseThrow();
        return table.getItems().stream()
                .map(row -> (String) column.getCellData(row))
                .toList();
    }

    String getLabelText(String selector) {
        return lookup(selector).queryLabeled().getText();
    }

    /// Returns the text of the message followed by that of the newest error. Either may be empty.
    String getNotificationText() {
        return getLabelText("#notice") + getLabelText("#error-notice");
    }

    static Stream<ProcessHandle> listWorkerProcesses() {
        return ProcessHandle.current().children();
    }

    /// Polls `condition` on the JavaFX thread, and fails if it is still false after 180 s.
    static void waitUntil(Callable<Boolean> condition) {
        assertThatCode(() -> Fixtures.waitUntil(
                        () -> WaitForAsyncUtils.asyncFx(condition).get(), Duration.ofMinutes(3), 20))
                .doesNotThrowAnyException();
    }

    void restartWindow() {
        interact(() -> {
            mainWindow.close();
            mainWindow =
                    new MainWindow(stage, cifar.createRepository(home), new FakeFilePicker(() -> selectedPath, home));
        });
    }
}
