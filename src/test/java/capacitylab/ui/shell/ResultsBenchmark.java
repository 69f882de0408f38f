package capacitylab.ui.shell;

import capacitylab.analysis.query.FakeRunTables;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.platform.AppDirectories;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javafx.animation.AnimationTimer;
import javafx.application.Platform;
import javafx.event.ActionEvent;
import javafx.scene.control.Button;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.stage.Stage;

/// Measures the Results view with 10,000 runs, from each action until its result has been drawn. It is a program, not a
/// test; see docs/measurements.md.
///
/// The first call writes the runs under `target` and exits, so that each later call measures a process that has not
/// yet loaded or compiled the code that handles runs.
///
/// With `--no-preload`, the time to open the view includes reading the runs, which otherwise follows the launch.
public final class ResultsBenchmark {
    private static final int STUDY_COUNT = 10;
    private static final int SEED_COUNT = 20;
    private static final int RUN_COUNT = 10_000;
    private static final int REPEAT_COUNT = 3;

    private final Stage stage;

    private ResultsBenchmark(Stage stage) {
        this.stage = stage;
    }

    public static void main(String[] arguments) throws Exception {
        var home = new AppDirectories(Path.of("target", "results-benchmark").toAbsolutePath());
        if (Files.notExists(home.root())) {
            IntStream.range(0, STUDY_COUNT).parallel().forEach(index -> writeStudy(home, index));
            System.out.println("The runs are written. Repeat the command to measure.");
            return;
        }
        // Each call starts without the filters and the axes of the previous one.
        Files.deleteIfExists(home.root().resolve("inputs.json"));
        Platform.startup(() -> {});
        Stage stage = callOnFxThread(Stage::new);

        MainWindow mainWindow = callOnFxThread(
                () -> new MainWindow(stage, new DataSetRepository(home), new FakeFilePicker(home::root, home.root())));
        if (!List.of(arguments).contains("--no-preload")) {
            Platform.runLater(mainWindow::preloadResults);
        }
        try {
            long startNanos = System.nanoTime();
            waitUntilIdle();
            System.out.printf(
                    Locale.ROOT, "idle after the window appears: %.1f s%n", (System.nanoTime() - startNanos) / 1e9);

            var benchmark = new ResultsBenchmark(stage);
            benchmark.measureTable(mainWindow);
            benchmark.measurePlot();
        } finally {
            Platform.exit();
        }
    }

    /// Writes 1,000 runs: two networks, five noise levels and five fractions of shuffled labels, with 20 seeds.
    private static void writeStudy(AppDirectories home, int index) {
        String seeds = IntStream.rangeClosed(1, SEED_COUNT)
                .mapToObj(seed -> String.valueOf(index * SEED_COUNT + seed))
                .collect(Collectors.joining(","));
        var random = new SplittableRandom(index);
        FakeRunTables.writeExperiment(
                home.getStudiesDirectory().resolve("study-" + index),
                FakeRunTables.createExperiment(
                                "network=classroom,small-inception",
                                "condition=shuffled-labels",
                                "sigma=0,0.1,0.2,0.4,0.8",
                                "shuffledShare=0.2,0.4,0.6,0.8,1",
                                "seed=" + seeds)
                        .withName("Study " + (index + 1)),
                run -> 0.9 - 0.4 * run.getShuffledFraction() - 0.3 * run.getSigma() + 0.05 * random.nextDouble());
    }

    private void measureTable(MainWindow mainWindow) throws Exception {
        measureAction("opening the view", () -> mainWindow.showView(ViewId.RESULTS), () -> countRows() == RUN_COUNT);
        for (int i = 0; i < REPEAT_COUNT; i++) {
            measureAction("adding a filter", () -> enterFilter("sigma<0.3"), () -> countRows() == 6_000);
            measureAction("removing it", this::removeFilter, () -> countRows() == RUN_COUNT);
        }
        measureAction("searching", () -> getSearchField().setText("inception"), () -> countRows() == 5_000);
        measureAction("clearing the search", () -> getSearchField().clear(), () -> countRows() == RUN_COUNT);
        measureChange(
                "sorting by accuracy",
                () -> sortByColumn(getTable(), "Test accuracy"),
                () -> getTable().getItems().getFirst());
        measureChange(
                "selecting every run",
                () -> pressButton("Select all"),
                () -> getTable().getSelectionModel().isEmpty());
        measureAction("filtering the selection", () -> enterFilter("sigma<0.3"), () -> countRows() == 6_000);
        measureChange(
                "deselecting",
                () -> pressButton("Deselect"),
                () -> getTable().getSelectionModel().isEmpty());
        measureAction("removing the filter", this::removeFilter, () -> countRows() == RUN_COUNT);
    }

    private void measurePlot() throws Exception {
        measureChange("showing the first plot", () -> pressButton("Plot"), this::findPlotImage);
        for (int i = 0; i < REPEAT_COUNT; i++) {
            measureChange("changing the x-axis", () -> chooseMenuItem("plot-x", "shuffledShare"), this::findPlotImage);
            measureChange("changing it back", () -> chooseMenuItem("plot-x", "sigma"), this::findPlotImage);
        }
        measureChange("changing the y-axis", () -> chooseMenuItem("plot-y", "test_loss"), this::findPlotImage);
        measureChange("filtering the plot", () -> enterFilter("sigma<0.3"), this::findPlotImage);
        measureChange("removing that filter", this::removeFilter, this::findPlotImage);
    }

    private void measureChange(String label, Runnable action, Supplier<Object> observedValue) throws Exception {
        Object initialValue = callOnFxThread(observedValue);
        measureAction(label, action, () -> !observedValue.get().equals(initialValue));
    }

    /// Prints the time from `action` until the pulse after the first one in which `isComplete` holds, by when that
    /// frame has been rendered.
    private void measureAction(String label, Runnable action, BooleanSupplier isComplete) throws Exception {
        waitUntilIdle();
        var completion = new CompletableFuture<Long>();
        var timer = new AnimationTimer() {
            private boolean wasComplete;

            @Override
            public void handle(long now) {
                if (wasComplete) {
                    stop();
                    completion.complete(System.nanoTime());
                }
                wasComplete = isComplete.getAsBoolean();
            }
        };
        Map<Long, Long> startCpuNanos = readThreadCpuNanos();
        long startNanos = System.nanoTime();
        CompletableFuture.runAsync(
                        () -> {
                            action.run();
                            timer.start();
                        },
                        Platform::runLater)
                .get();
        long endNanos = completion.get(1, TimeUnit.MINUTES);
        System.out.printf(
                Locale.ROOT,
                "%s: %.0f ms, and %d ms of CPU time%n",
                label,
                (endNanos - startNanos) / 1e6,
                readThreadCpuNanos().entrySet().stream()
                                .mapToLong(entry -> entry.getValue() - startCpuNanos.getOrDefault(entry.getKey(), 0L))
                                .sum()
                        / 1_000_000);
    }

    /// Waits until the process uses under 50 ms of CPU time in half a second.
    private static void waitUntilIdle() throws InterruptedException {
        Duration previousCpuTime;
        do {
            previousCpuTime = readProcessCpuTime();
            Thread.sleep(500);
        } while (readProcessCpuTime().minus(previousCpuTime).toMillis() >= 50);
    }

    /// Returns the CPU time of each Java thread by its ID, which excludes the compiler and the garbage collector.
    private static Map<Long, Long> readThreadCpuNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return LongStream.of(threads.getAllThreadIds())
                .boxed()
                .collect(Collectors.toMap(id -> id, threads::getThreadCpuTime));
    }

    private static Duration readProcessCpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private TableView<?> getTable() {
        return (TableView<?>) stage.getScene().lookup("#results-table");
    }

    private int countRows() {
        return Optional.ofNullable(getTable())
                .map(table -> table.getItems().size())
                .orElse(0);
    }

    private TextField getSearchField() {
        return (TextField) stage.getScene().lookup("#results-search");
    }

    private Optional<Image> findPlotImage() {
        return Optional.ofNullable((ImageView) stage.getScene().lookup("#plot ImageView"))
                .map(ImageView::getImage);
    }

    private void enterFilter(String text) {
        getSearchField().setText(text);
        getSearchField().fireEvent(new ActionEvent());
    }

    private void removeFilter() {
        ((Button) stage.getScene().lookup("#results-filters .button")).fire();
    }

    private static <T> void sortByColumn(TableView<T> table, String heading) {
        table.getSortOrder()
                .setAll(table.getColumns().filtered(column -> column.getText().equals(heading)));
    }

    private void pressButton(String text) {
        stage.getScene().getRoot().lookupAll("*").stream()
                .flatMap(node -> node instanceof ButtonBase button ? Stream.of(button) : Stream.empty())
                .filter(button -> text.equals(button.getText()))
                .findFirst()
                .orElseThrow()
                .fire();
    }

    private void chooseMenuItem(String menuId, String columnKey) {
        ((MenuButton) stage.getScene().lookup("#" + menuId))
                .getItems()
                .filtered(item -> (menuId + "-" + columnKey).equals(item.getId()))
                .getFirst()
                .fire();
    }

    private static <T> T callOnFxThread(Supplier<T> task) throws Exception {
        return CompletableFuture.supplyAsync(task, Platform::runLater).get();
    }
}
