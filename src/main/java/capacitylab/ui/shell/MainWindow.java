package capacitylab.ui.shell;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.RunRepeater;
import capacitylab.figure.LearningCurvesFigure;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.lesson.Lesson;
import capacitylab.lesson.LessonStep;
import capacitylab.network.NetworkDefinition;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunDirectory;
import capacitylab.settings.RunSettings;
import capacitylab.ui.bench.BenchLessonAdapter;
import capacitylab.ui.bench.BenchModel;
import capacitylab.ui.bench.BenchView;
import capacitylab.ui.brain.DietModel;
import capacitylab.ui.brain.DietPane;
import capacitylab.ui.brain.SimilarityModel;
import capacitylab.ui.brain.SimilarityPane;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.ExportPreferences;
import capacitylab.ui.controls.ModeSwitcherPane;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.evaluation.EvaluationPane;
import capacitylab.ui.human.HumanExperimentModel;
import capacitylab.ui.human.HumanExperimentView;
import capacitylab.ui.images.ImagesView;
import capacitylab.ui.lessons.LessonBar;
import capacitylab.ui.lessons.LessonModel;
import capacitylab.ui.network.InspectionPane;
import capacitylab.ui.network.NetworkEditorModel;
import capacitylab.ui.network.NetworkEditorPane;
import capacitylab.ui.results.ResultsModel;
import capacitylab.ui.results.ResultsView;
import capacitylab.ui.results.RunDestination;
import capacitylab.ui.results.plot.RunExplorer;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.LessonAdapter;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.OpenedRun;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.SavedNetworksModel;
import capacitylab.ui.state.TrainingService;
import capacitylab.ui.studies.StudiesLessonAdapter;
import capacitylab.ui.studies.StudiesView;
import capacitylab.ui.studies.StudyFormModel;
import capacitylab.ui.studies.StudyQueueModel;
import java.io.File;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.MenuBar;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.stage.Stage;
import org.jspecify.annotations.Nullable;

/// The main window. It creates the models and the views, passes each its collaborators, and routes opened files and
/// lesson steps to their views.
public final class MainWindow implements AutoCloseable {
    private final ObjectProperty<ViewId> currentView = new SimpleObjectProperty<>(ViewId.BENCH);
    private final NotificationModel notifications = new NotificationModel();
    private final PresentationMode presentation = new PresentationMode();
    private final BooleanProperty trainingSuspended = new SimpleBooleanProperty();
    private final Stage stage;
    private final AppDirectories home;
    private final FilePicker picker;
    private final ExportController exporter;
    private final InputStore inputStore;
    private final DataSetSelectionModel data;
    private final SavedNetworksModel savedNetworks;
    private final TrainingService worker;
    private final RunSettingsModel runSettings;
    private final HistoryModel history;
    private final WindowState windowState;
    private final BenchModel bench;
    private final BenchLessonAdapter benchAdapter;

    /// Created before its view, so that replacing a restored network on the Bench can be undone.
    private final NetworkEditorModel editor;

    private final StudyQueueModel queue;

    private final LessonModel lessons;

    /// A view is created when it is first shown, which keeps start-up fast.
    private final Map<ViewId, Node> viewCache = new EnumMap<>(ViewId.class);

    // These models start background work, so they are created on first use.
    private @Nullable SimilarityModel similarity;
    private @Nullable ResultsModel results;
    private @Nullable RunExplorer explorer;
    private @Nullable HumanExperimentModel humanExperiment;
    private @Nullable StudyFormModel studyForm;
    private @Nullable StudiesLessonAdapter studiesAdapter;

    /// Creates the models, shows the window on `stage`, and starts loading data in the background.
    public MainWindow(Stage stage, DataSetRepository repository, FilePicker picker) {
        this.stage = stage;
        this.picker = picker;
        home = repository.directories();
        exporter = new ExportController(stage, picker, notifications, new ExportPreferences(home));
        inputStore = new InputStore(home, notifications);
        data = new DataSetSelectionModel(repository, notifications);
        savedNetworks = new SavedNetworksModel(home, notifications);
        worker = new TrainingService(home);
        windowState = new WindowState(stage, home, presentation);
        inputStore.bind(InputStore.DATA_KEY, data.source);
        runSettings = new RunSettingsModel(home, data, savedNetworks, notifications, inputStore);
        history = new HistoryModel(home, notifications);
        bench = new BenchModel(runSettings, history, data, worker, notifications, inputStore, trainingSuspended);
        benchAdapter = new BenchLessonAdapter(bench, notifications, inputStore);
        editor = new NetworkEditorModel(runSettings.network);
        queue = new StudyQueueModel(home, notifications, bench.busyProperty().or(trainingSuspended));

        lessons = new LessonModel(presentation, inputStore, this::activateLessonAdapter);

        var root = new BorderPane();
        MenuBar menuBar =
                MainMenuBar.createMenuBar(this, stage, home, picker, notifications, presentation, windowState);
        root.setTop(new VBox(
                new WindowHeader(currentView, bench.engineStatusProperty(), bench.engineDetailsProperty(), menuBar),
                new LessonBar(lessons)));

        currentView.subscribe(view -> root.setCenter(viewCache.computeIfAbsent(view, this::createView)));
        root.setOnDragOver(event -> {
            if (event.getDragboard().hasFiles()) {
                event.acceptTransferModes(TransferMode.COPY);
            }
        });
        root.setOnDragDropped(event -> {
            openFiles(event.getDragboard().getFiles().stream().map(File::toPath).toList());
            event.setDropCompleted(event.getDragboard().hasFiles());
        });
        Thread.currentThread().setUncaughtExceptionHandler((_, error) -> notifications.showError(error));
        windowState.showWindow(new NotificationOverlay(root, notifications));
        root.getCenter().requestFocus();

        data.loadSources();
        savedNetworks.loadNetworks();
        history.loadRunGroups();
        queue.loadStudies();
        RunSettings defaultSettings = runSettings.settings.get();
        Thread.ofPlatform().daemon().start(() -> LearningCurvesFigure.warmUp(defaultSettings));
    }

    /// Starts the worker process ahead of the first request, so that it selects an engine and warms up meanwhile.
    void startWorker() {
        if (!worker.isRunning()) {
            worker.start();
        }
    }

    /// Starts to read the runs in the background, so that the Results view opens without waiting for them.
    void preloadResults() {
        getResults();
    }

    /// Stops the worker processes at a checkpoint, and saves the inputs and the window's state.
    @Override
    public void close() {
        worker.shutDown();
        queue.close();
        if (results != null) {
            results.close();
        }
        inputStore.close();
        windowState.savePreferences();
    }

    /// Detects the type of each of `paths` in the background, and opens it in the matching view; see [OpenedFile].
    public void openFiles(List<Path> paths) {
        notifications.dismiss();
        boolean allowRdmTables = currentView.get() == ViewId.BRAIN;
        new BackgroundExecutor(notifications::showError)
                .runAsync(() -> OpenedFile.detectFileTypes(paths, allowRdmTables), openedFiles -> {
                    if (paths.size() == 1) {
                        windowState.addRecentFile(paths.getFirst());
                    }
                    openedFiles.forEach(this::routeOpenedFile);
                });
    }

    /// Opens one file or directory in the view that matches its type.
    public void openFiles(Path path) {
        openFiles(List.of(path));
    }

    void showView(ViewId view) {
        currentView.set(view);
    }

    void startLesson(Lesson lesson) {
        lessons.startLesson(lesson);
    }

    /// Restarts the current lesson step or, outside a lesson, resets the Bench to the classroom preset.
    void resetStepOrBench() {
        if (!lessons.resetStep()) {
            showView(ViewId.BENCH);
            bench.resetTo(Experiment.load("classroom"));
        }
    }

    private Node createView(ViewId view) {
        Region viewNode = switch (view) {
            case BENCH ->
                new BenchView(
                        bench,
                        data,
                        picker,
                        exporter,
                        presentation,
                        inputStore,
                        windowState.theme,
                        () -> showView(ViewId.NETWORK));
            case NETWORK ->
                new ModeSwitcherPane(List.of(
                        Map.entry("Compose", this::createNetworkEditorPane),
                        Map.entry("Inside", this::createInspectionPane),
                        Map.entry("Evaluate", () -> new EvaluationPane(history, data, exporter))));
            case IMAGES ->
                new ImagesView(data, picker, exporter, notifications, inputStore, runSettings, bench.busyProperty());
            case STUDIES ->
                new StudiesView(
                        data,
                        picker,
                        exporter,
                        notifications,
                        presentation,
                        queue,
                        getStudyForm(),
                        this::openFiles,
                        this::openRun);
            case RESULTS -> createResultsView();
            case HUMAN ->
                new HumanExperimentView(stage, picker, exporter, notifications, presentation, getHumanExperiment());
            case BRAIN ->
                new ModeSwitcherPane(List.of(
                        Map.entry(
                                "Similarity",
                                () -> new SimilarityPane(picker, exporter, notifications, getSimilarity())),
                        Map.entry("Diets", this::createDietPane)));
        };
        viewNode.setMinHeight(0);
        return viewNode;
    }

    private Region createResultsView() {
        return new ResultsView(
                getResults(),
                windowState.theme,
                exporter,
                this::routeRun,
                getExplorer().getPaneFactories());
    }

    private RunExplorer getExplorer() {
        if (explorer == null) {
            explorer = new RunExplorer(getResults(), home, inputStore, exporter, windowState.theme);
        }
        return explorer;
    }

    private ResultsModel getResults() {
        if (results == null) {
            results = new ResultsModel(home, notifications, inputStore);
        }
        return results;
    }

    private Node createNetworkEditorPane() {
        return new NetworkEditorPane(
                editor,
                runSettings,
                savedNetworks,
                worker,
                exporter,
                bench.busyProperty(),
                bench.trainDisabledProperty(),
                () -> showViewAndRun(ViewId.BENCH, bench::startTraining));
    }

    private Node createInspectionPane() {
        return new InspectionPane(
                history,
                data.getRepository(),
                worker,
                exporter,
                notifications,
                inputStore,
                runDirectory -> showViewAndRun(
                        ViewId.BENCH, () -> runSettings.pretraining.selectSource(runDirectory.toString())));
    }

    private Node createDietPane() {
        var model = new DietModel(data.source.get(), data.getRepository(), notifications, inputStore);
        return new DietPane(data, picker, model, this::openStudyForm);
    }

    private SimilarityModel getSimilarity() {
        if (similarity == null) {
            similarity = new SimilarityModel(home, data.getRepository(), worker, notifications, inputStore);
        }
        return similarity;
    }

    private HumanExperimentModel getHumanExperiment() {
        if (humanExperiment == null) {
            humanExperiment = new HumanExperimentModel(
                    home, worker, notifications, inputStore, trainingSuspended, stage::getOutputScaleX);
        }
        return humanExperiment;
    }

    private StudyFormModel getStudyForm() {
        if (studyForm == null) {
            studyForm = new StudyFormModel(data, savedNetworks, worker, notifications, inputStore, queue);
        }
        return studyForm;
    }

    private StudiesLessonAdapter getStudiesAdapter() {
        if (studiesAdapter == null) {
            studiesAdapter = new StudiesLessonAdapter(data, notifications, inputStore, getStudyForm(), queue);
        }
        return studiesAdapter;
    }

    /// Shows `targetView` and returns its lesson adapter.
    private LessonAdapter activateLessonAdapter(LessonStep.TargetView targetView) {
        showView(ViewId.valueOf(targetView.name()));
        return switch (targetView) {
            case BENCH -> benchAdapter;
            case STUDIES -> getStudiesAdapter();
            case HUMAN -> getHumanExperiment();
        };
    }

    private void routeOpenedFile(OpenedFile openedFile) {
        switch (openedFile) {
            case OpenedFile.OpenedRuns(Path path) ->
                showViewAndRun(ViewId.RESULTS, () -> getResults().openPath(path));
            case OpenedFile.OpenedResults(Path directory)
            when currentView.get() == ViewId.RESULTS -> getResults().openPath(directory);
            case OpenedFile.OpenedResults(Path directory) -> queue.openStudy(directory, () -> showView(ViewId.STUDIES));
            case OpenedFile.OpenedFigure(String name, SavedFigure figure, List<Path> directories) ->
                showViewAndRun(ViewId.RESULTS, () -> getExplorer().openFigure(name, figure, directories));
            case OpenedFile.OpenedLesson(Lesson lesson) -> startLesson(lesson);
            case OpenedFile.OpenedExperiment(Experiment experiment) -> openStudyForm(experiment);
            case OpenedFile.OpenedNetwork(NetworkDefinition network) ->
                showViewAndRun(ViewId.NETWORK, () -> runSettings.network.set(network));
            case OpenedFile.OpenedDataSet(Path path) -> showViewAndRun(ViewId.IMAGES, () -> data.importDataSet(path));
            case OpenedFile.OpenedWeights(Path path) ->
                showViewAndRun(ViewId.BRAIN, () -> getSimilarity().selectFirstNetwork(path));
            case OpenedFile.OpenedRdms(Path path) ->
                showViewAndRun(ViewId.BRAIN, () -> getSimilarity().openRdms(path));
            case OpenedFile.OpenedParticipants(List<Path> paths) ->
                showViewAndRun(
                        ViewId.HUMAN, () -> getHumanExperiment().participantList.addPaths(paths));
        }
    }

    /// Shows the curves and the details of the run in `runDirectory`, in the Results view.
    private void openRun(Path runDirectory) {
        showView(ViewId.RESULTS);
        getResults().openRun(new RunDirectory(runDirectory));
    }

    private void routeRun(RunDestination destination, OpenedRun run) {
        switch (destination) {
            case INSIDE -> ((InspectionPane) showMode(ViewId.NETWORK, "Inside")).openRun(run);
            case EVALUATE -> ((EvaluationPane) showMode(ViewId.NETWORK, "Evaluate")).openRun(run);
            case BRAIN -> {
                showMode(ViewId.BRAIN, "Similarity");
                getSimilarity().openRun(run);
            }
            case RUN_AGAIN ->
                new BackgroundExecutor(notifications::showError)
                        .runAsync(
                                () -> RunRepeater.createExperiment(
                                        run.directory(), run.result().getSettings(), data.getRepository()),
                                this::loadSingleRun);
        }
    }

    /// Loads `experiment` on the Bench or, if it has a diet, for which the Bench has no control, in the study form.
    private void loadSingleRun(Experiment experiment) {
        if (experiment.listDiets().isEmpty()) {
            showViewAndRun(ViewId.BENCH, () -> bench.showSettings(experiment));
        } else {
            openStudyForm(experiment);
        }
    }

    /// Shows the sub-view `title` of `view`, which must be a [ModeSwitcherPane], and returns it.
    private Node showMode(ViewId view, String title) {
        showView(view);
        return ((ModeSwitcherPane) viewCache.computeIfAbsent(view, this::createView)).showMode(title);
    }

    private void showViewAndRun(ViewId view, Runnable action) {
        showView(view);
        action.run();
    }

    private void openStudyForm(Experiment experiment) {
        showView(ViewId.STUDIES);
        getStudyForm().loadExperiment(experiment);
    }
}
