package capacitylab.ui.shell;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.platform.AppDirectories;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.Slider;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.stage.Stage;
import javafx.stage.Window;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.ThreadUtils;
import org.jfree.chart.entity.XYItemEntity;
import org.jfree.chart.fx.ChartViewer;

/// Measures the window's response times on a real display. It is a program, not a test; see docs/measurements.md.
public final class WindowBenchmark {
    private static final long IDLE_THRESHOLD_NANOS = 600_000_000;
    private static final double FRAME_MILLIS = 17;

    private final Stage stage;

    private WindowBenchmark(Stage stage) {
        this.stage = stage;
    }

    public static void main(String[] arguments) throws Exception {
        Path home = Files.createTempDirectory("capacity-lab");
        var selectedPath = new AtomicReference<Path>();
        Platform.startup(() -> {});
        Stage stage = callOnFxThread(Stage::new);
        MainWindow mainWindow = callOnFxThread(() -> new MainWindow(
                stage, new DataSetRepository(new AppDirectories(home)), new FakeFilePicker(selectedPath::get, home)));
        Platform.runLater(mainWindow::startWorker);
        try {
            // The delay simulates the time that a user takes to read the window.
            Thread.sleep(8000);
            if (arguments.length == 0) {
                new WindowBenchmark(stage).measureBenchView();
            }
            for (String step : arguments) {
                new WindowBenchmark(stage).measureStep(step, mainWindow, selectedPath);
            }
        } finally {
            mainWindow.close();
            Platform.exit();
            FileUtils.deleteQuietly(home.toFile());
        }
    }

    /// Performs `step`, and prints the time until the last redraw, the time until idle and the JavaFX thread's
    /// longest stall.
    ///
    /// @param step a path to open, `DIRECTORY/*` to drop a directory's files, `pick=PATH` for the next file
    ///     dialog, the text or `#id` of a button, or `#id>text` for a menu item
    private void measureStep(String step, MainWindow mainWindow, AtomicReference<Path> selectedPath) throws Exception {
        if (step.startsWith("pick=")) {
            selectedPath.set(Path.of(step.substring("pick=".length())));
            return;
        }
        Optional<Image> lastImage = callOnFxThread(this::findFigureImage);
        long startNanos = System.nanoTime();
        long lastDrawNanos = startNanos;
        double maxBlockedMillis = measureMillis(() -> performStep(step, mainWindow));
        long lastBusyNanos = System.nanoTime();
        while (System.nanoTime() - lastBusyNanos < IDLE_THRESHOLD_NANOS) {
            Thread.sleep(20);
            long requestNanos = System.nanoTime();
            Optional<Image> currentImage = callOnFxThread(this::findFigureImage);
            double latencyMillis = (System.nanoTime() - requestNanos) / 1e6;
            lastDrawNanos = currentImage.equals(lastImage) ? lastDrawNanos : System.nanoTime();
            lastImage = currentImage;
            maxBlockedMillis = Math.max(maxBlockedMillis, latencyMillis);
            lastBusyNanos = latencyMillis > FRAME_MILLIS || isBackgroundBusy() ? System.nanoTime() : lastBusyNanos;
        }
        String notification = callOnFxThread(() -> ((Label) findInAnyWindow("#error-notice")).getText());
        System.out.printf(
                Locale.ROOT,
                "%s: figure at %.0f ms, idle at %.0f ms, JavaFX thread blocked for %.0f ms at most. %s%n",
                step,
                (lastDrawNanos - startNanos) / 1e6,
                (lastBusyNanos - startNanos) / 1e6,
                maxBlockedMillis,
                notification);
    }

    private Optional<Image> findFigureImage() {
        return Optional.ofNullable((ImageView) findNode("#figure")).map(ImageView::getImage);
    }

    private static void performStep(String step, MainWindow mainWindow) {
        if (step.endsWith("/*")) {
            mainWindow.openFiles(Stream.of(new File(step).getParentFile().listFiles())
                    .map(File::toPath)
                    .toList());
        } else if (new File(step).isAbsolute()) {
            mainWindow.openFiles(Path.of(step));
        } else if (findInAnyWindow(StringUtils.substringBefore(step, ">")) instanceof MenuButton menu) {
            menu.getItems().stream()
                    .filter(item -> String.valueOf(item.getText()).startsWith(StringUtils.substringAfter(step, ">")))
                    .findFirst()
                    .orElseThrow()
                    .fire();
        } else {
            ((ButtonBase) findInAnyWindow(step)).fire();
        }
    }

    private static Node findInAnyWindow(String selectorOrLabel) {
        return Window.getWindows().stream()
                .flatMap(window -> window.getScene().getRoot().lookupAll("*").stream())
                .filter(node -> selectorOrLabel.equals("#" + node.getId())
                        || (node instanceof ButtonBase button
                                && button.getText().replace("_", "").equals(selectorOrLabel)))
                .findFirst()
                .orElseThrow(() -> new NoSuchElementException(selectorOrLabel));
    }

    /// Returns whether a background thread is running a task. An idle pool thread is in the state `TIMED_WAITING`.
    private static boolean isBackgroundBusy() {
        return ThreadUtils.getAllThreads().stream()
                .anyMatch(thread -> thread.getName().startsWith("background-")
                        ? thread.getState() != Thread.State.TIMED_WAITING
                        : thread.getName().startsWith("serial-") && thread.getState() == Thread.State.RUNNABLE);
    }

    private void measureBenchView() throws Exception {
        var sliderMillis = new ArrayList<Double>();
        for (int i = 0; i < 100; i++) {
            double level = i % 50 / 100.0;
            sliderMillis.add(measureMillis(() -> {
                ((Slider) findNode("#degradation")).setValue(level);
                stage.getScene().getRoot().applyCss();
                stage.getScene().getRoot().layout();
            }));
            Thread.sleep(16);
        }
        printTimings("a preview follows its slider", sliderMillis);

        long startNanos = System.nanoTime();
        pressButton("#train");
        while (!callOnFxThread(this::hasCurve)) {
            Thread.sleep(10);
        }
        printTimings("from Train to the first point", List.of((System.nanoTime() - startNanos) / 1e6));

        // Each press adds six curves, so the fourth has 24.
        for (int pressCount = 1; pressCount <= 4; pressCount++) {
            var latenciesMillis = new ArrayList<Double>();
            for (long endNanos = System.nanoTime() + 10_000_000_000L; System.nanoTime() < endNanos; Thread.sleep(5)) {
                latenciesMillis.add(measureMillis(() -> {}));
            }
            printTimings("JavaFX thread latency with " + 6 * pressCount + " curves", latenciesMillis);
            pressButton("#stop");
            if (pressCount < 4) {
                pressButton("#train");
            }
        }
    }

    private boolean hasCurve() {
        var renderingInfo = ((ChartViewer) findNode("#curves")).getRenderingInfo();
        Collection<?> entities = renderingInfo == null
                ? List.of()
                : renderingInfo.getEntityCollection().getEntities();
        return entities.stream().anyMatch(XYItemEntity.class::isInstance);
    }

    private void pressButton(String selector) throws Exception {
        while (callOnFxThread(() -> findNode(selector).isDisabled())) {
            Thread.sleep(10);
        }
        measureMillis(() -> ((Button) findNode(selector)).fire());
    }

    private Node findNode(String selector) {
        return stage.getScene().lookup(selector);
    }

    /// Returns the milliseconds that `task` takes on the JavaFX thread, including the wait for that thread.
    private static double measureMillis(Runnable task) throws Exception {
        long startNanos = System.nanoTime();
        CompletableFuture.runAsync(task, Platform::runLater).get();
        return (System.nanoTime() - startNanos) / 1e6;
    }

    private static <T> T callOnFxThread(Supplier<T> task) throws Exception {
        return CompletableFuture.supplyAsync(task, Platform::runLater).get();
    }

    private static void printTimings(String label, List<Double> timesMillis) {
        List<Double> sorted = timesMillis.stream().sorted().toList();
        System.out.printf(
                Locale.ROOT,
                "%s: median %.1f ms, longest %.1f ms%n",
                label,
                sorted.get(sorted.size() / 2),
                sorted.getLast());
    }
}
