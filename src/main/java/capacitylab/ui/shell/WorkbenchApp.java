package capacitylab.ui.shell;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.controls.SystemFilePicker;
import java.util.logging.Level;
import java.util.logging.Logger;
import javafx.application.Application;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/// Starts JavaFX and opens the [MainWindow].
public final class WorkbenchApp extends Application {
    /// A strong reference to the logger, whose level would be lost if it were garbage-collected.
    private static final Logger JAVAFX_LOGGER = Logger.getLogger("javafx");

    private @Nullable MainWindow mainWindow;

    /// Opens the main window, and blocks until it has closed.
    public static void launchWindow() {
        // JavaFX warns at every start that it is on the class path, where Deeplearning4j needs the program to be.
        JAVAFX_LOGGER.setLevel(Level.SEVERE);
        // The first use of the JSON reader is slow, so it is warmed up while the toolkit starts.
        Thread.ofPlatform().daemon().start(() -> Experiment.load("classroom").expandRuns());
        launch(WorkbenchApp.class);
    }

    @Override
    public void start(Stage stage) {
        mainWindow = new MainWindow(
                stage,
                new DataSetRepository(AppDirectories.findForCurrentUser()),
                new SystemFilePicker(stage, getHostServices()));
        mainWindow.startWorker();
        mainWindow.preloadResults();
    }

    @Override
    public void stop() {
        if (mainWindow != null) {
            mainWindow.close();
        }
    }
}
