package capacitylab.worker;

import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.api.ExperimentService;
import capacitylab.api.RunContext;
import capacitylab.api.RunRequest;
import capacitylab.data.Condition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.select.BackendSelector;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.human.StimulusPool;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.training.RunBenchmark;
import capacitylab.training.TrainingControl;
import capacitylab.training.TrainingRun;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.FileUtils;

/// The worker process's entry point. It exits when its standard input closes, so a window that closes or crashes
/// leaves no orphan.
public final class WorkerMain {
    private static final double WARM_UP_SECONDS = 4;

    private final BackendSelector backendSelector;
    private final ExperimentService experimentService;
    private final PrintStream eventStream;
    private final ExecutorService trainingExecutor = Executors.newSingleThreadExecutor();
    private final ExecutorService inspectionExecutor =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());
    private final InspectionService inspectionService;
    private final AtomicReference<Optional<WorkerRequest.MeasureThroughput>> pendingMeasurement =
            new AtomicReference<>(Optional.empty());
    private TrainingControl trainingControl = new TrainingControl();
    private volatile boolean warmUpEnabled = !Boolean.getBoolean(WorkerClient.SKIP_WARM_UP_PROPERTY);

    private WorkerMain(DataSetRepository repository, PrintStream eventStream) {
        backendSelector = new BackendSelector(repository.directories());
        experimentService = new ExperimentService(repository, backendSelector);
        this.eventStream = eventStream;
        inspectionService = new InspectionService(repository);
    }

    /// Serves requests from standard input until it closes.
    ///
    /// @param arguments one element: the application's home directory
    public static void main(String[] arguments) {
        var eventStream = new PrintStream(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8);
        System.setOut(System.err);
        new WorkerMain(new DataSetRepository(new AppDirectories(Path.of(arguments[0]))), eventStream).serveRequests();
        System.exit(0);
    }

    private void serveRequests() {

        trainingExecutor.execute(this::warmUp);
        try {
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                    .lines()
                    .forEach(line -> handleRequest(JsonFiles.MAPPER.readValue(line, WorkerRequest.class)));
        } finally {
            warmUpEnabled = false;
            trainingControl.requestStop();
            trainingExecutor.close();
        }
    }

    private void handleRequest(WorkerRequest request) {
        switch (request) {
            case WorkerRequest.Train trainRequest -> {
                warmUpEnabled = false;
                pendingMeasurement.set(Optional.empty());
                var newControl = new TrainingControl();
                trainingControl = newControl;
                trainingExecutor.execute(() -> runExperiment(trainRequest, newControl));
            }
            case WorkerRequest.Pause(boolean paused) -> trainingControl.setPaused(paused);
            case WorkerRequest.SetNoise(var runs, double sigma) ->
                runs.forEach(run -> trainingControl.setSigma(run, sigma));
            case WorkerRequest.Inspect inspectRequest ->
                inspectionExecutor.execute(() -> sendEvent(inspectionService.handleRequest(inspectRequest)));
            case WorkerRequest.MeasureThroughput measureRequest -> {
                pendingMeasurement.set(Optional.of(measureRequest));
                trainingExecutor.execute(
                        () -> pendingMeasurement.getAndSet(Optional.empty()).ifPresent(this::measureThroughput));
            }
            case WorkerRequest.RunYokedNetwork yokedRequest ->
                inspectionExecutor.execute(() -> sendEvent(runYokedNetwork(yokedRequest)));
            case WorkerRequest.Stop _ -> trainingControl.requestStop();
        }
    }

    /// Checks any GPU, renders the built-in images and JIT-compiles the kernels before the first request arrives.
    private void warmUp() {
        RunSettings settings = Experiment.load("classroom").expandRuns().getLast();
        EngineBackend backend = backendSelector.selectBackend(EngineType.AUTO, Set.of(settings.getPrecision()));
        reportBackend(backend);
        if (warmUpEnabled) {
            warmUpTraining();
        }
        long start = System.nanoTime();
        double maxImagesPerSecond = 0;
        while (warmUpEnabled && System.nanoTime() - start < WARM_UP_SECONDS * 1e9) {
            maxImagesPerSecond = Math.max(
                    maxImagesPerSecond,
                    new RunBenchmark(settings, backend).measureTraining(1, 0).imagesPerSecond());
        }
        // Kernels are ten times slower before they are compiled, so an interrupted warm-up would distort every
        // estimate.
        if (warmUpEnabled) {
            sendEvent(new WorkerEvent.ThroughputMeasured(
                    maxImagesPerSecond * settings.buildGraph(10).estimateCost()));
        }
    }

    /// Runs a training request up to its first metrics record, because each stage of that is slow the first time.
    private void warmUpTraining() {
        Path directory = AtomicFiles.generateTemporaryPath();
        WorkerRequest request = new WorkerRequest.Train(
                Experiment.load("classroom")
                        .withSetting(Settings.CONDITION, Condition.NATURAL)
                        .withSetting(Settings.SIGMA, 0.7),
                directory,
                EngineType.AUTO,
                false,
                false);
        var deserialised = (WorkerRequest.Train)
                JsonFiles.MAPPER.readValue(JsonFiles.MAPPER.writeValueAsString(request), WorkerRequest.class);
        var control = new TrainingControl();
        try {
            trainExperiment(deserialised, control, (run, progress) -> {
                JsonFiles.MAPPER.writeValueAsString(new WorkerEvent.RunUpdated(
                        run.getResult().record(),
                        0,
                        run.getResult().metricsRecords(),
                        run.readFirstFilters(),
                        progress));
                if (!warmUpEnabled || !run.getResult().metricsRecords().isEmpty()) {
                    control.requestStop();
                }
            });
        } catch (UserFacingException _) {
            // A failed warm-up only makes the first run start more slowly.
        } finally {
            FileUtils.deleteQuietly(directory.toFile());
        }
    }

    private static WorkerEvent runYokedNetwork(WorkerRequest.RunYokedNetwork request) {
        try {
            var yokedNetwork = new YokedNetwork(
                    request.participant(),
                    StimulusPool.resolveForProtocol(request.participant().getProtocol(), request.stimulusDirectory()));
            return new WorkerEvent.YokedRunSucceeded(request.matchedSource()
                    .map(source -> yokedNetwork.matchParticipantAccuracy(request.noise(), source))
                    .orElseGet(() -> yokedNetwork.runWithNoise(request.noise())));
        } catch (RuntimeException | Error e) {
            return new WorkerEvent.YokedRunFailed(UserFacingException.describeError(e));
        }
    }

    private void measureThroughput(WorkerRequest.MeasureThroughput request) {
        try {
            RunSettings settings = request.settings();
            sendEvent(new WorkerEvent.ThroughputMeasured(new RunBenchmark(
                            settings, backendSelector.selectBackend(request.engine(), Set.of(settings.getPrecision())))
                    .measureCostPerSecond(request.seconds())));
        } catch (UserFacingException | OutOfMemoryError _) {
            // The previous estimate stays, and a training request will report the error.
        }
    }

    private void runExperiment(WorkerRequest.Train request, TrainingControl control) {
        try {
            trainExperiment(
                    request, control, new EventForwarder(new ExperimentDirectory(request.experimentDirectory())));
            sendEvent(new WorkerEvent.ExperimentEnded(Optional.empty()));
        } catch (RuntimeException | Error e) {
            sendEvent(new WorkerEvent.ExperimentEnded(Optional.of(UserFacingException.describeError(e))));
        } finally {
            inspectionService.clearLiveRuns();
        }
    }

    private void trainExperiment(
            WorkerRequest.Train request, TrainingControl control, ExperimentService.Listener listener) {
        experimentService.runExperiment(
                RunRequest.of(request.experiment(), request.experimentDirectory())
                        .withEngine(request.engine())
                        .withRetrainDamaged(request.retrainDamaged()),
                new RunContext.Window(request.isQueuedStudy()),
                control,
                listener);
    }

    private final class EventForwarder implements ExperimentService.Listener {
        private final ExperimentDirectory directory;
        private final Map<RunSettings, Integer> sentMetricsCounts = new HashMap<>();

        EventForwarder(ExperimentDirectory directory) {
            this.directory = directory;
        }

        @Override
        public void onBackendSelected(EngineBackend backend) {
            reportBackend(backend);
        }

        @Override
        public void onReportWritten(ExperimentService.WrittenReport report) {
            report.listWarnings().forEach(this::onMessage);
        }

        @Override
        public void onRunChanged(TrainingRun run, ExperimentProgress progress) {
            inspectionService.updateLiveRun(directory, run);
            RunResult result = run.getResult();
            int metricsCount = result.metricsRecords().size();
            int firstIndex = Objects.requireNonNullElse(sentMetricsCounts.put(result.getSettings(), metricsCount), 0);
            sendEvent(new WorkerEvent.RunUpdated(
                    result.record(),
                    firstIndex,
                    result.metricsRecords().subList(firstIndex, metricsCount),
                    run.readFirstFilters(),
                    progress));
        }

        @Override
        public void onPreparing(String message) {
            sendEvent(new WorkerEvent.Preparing(message));
        }

        @Override
        public void onProgress(ExperimentProgress progress) {
            sendEvent(new WorkerEvent.ProgressChanged(progress));
        }

        @Override
        public void onMessage(String message) {
            sendEvent(new WorkerEvent.Notification(message));
        }
    }

    private void reportBackend(EngineBackend backend) {
        sendEvent(new WorkerEvent.EngineReady(backend.getDescription(), backend.warnings()));
    }

    /// Writes `event` as one line of JSON. A PrintStream ignores a closed pipe, so runs still reach their
    /// checkpoints after the window has exited.
    private void sendEvent(WorkerEvent event) {
        eventStream.println(JsonFiles.MAPPER.writeValueAsString(event));
        eventStream.flush();
    }
}
