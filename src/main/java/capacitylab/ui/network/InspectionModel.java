package capacitylab.ui.network;

import capacitylab.chart.Figure;
import capacitylab.data.DataSplit;
import capacitylab.evaluation.InspectionRequest;
import capacitylab.figure.InspectionFigures;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.OpenedRun;
import capacitylab.ui.state.TrainingService;
import capacitylab.worker.WorkerEvent;
import capacitylab.worker.WorkerRequest;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.PauseTransition;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.util.Duration;

/// Requests inspections of the selected run from the worker, and repeats them during training. At most one request is
/// pending at a time.
final class InspectionModel {
    /// The delay after a response, which leaves most of the CPU time to training.
    private static final Duration REQUEST_INTERVAL = Duration.millis(1500);

    final ObjectProperty<InspectionRequest.InspectionType> inspectionType =
            new SimpleObjectProperty<>(InspectionRequest.InspectionType.FILTERS);
    final ObjectProperty<Integer> layerIndex = new SimpleObjectProperty<>(0);
    final IntegerProperty pageIndex = new SimpleIntegerProperty();
    final IntegerProperty imageIndex = new SimpleIntegerProperty();
    final ObjectProperty<DataSplit> split = new SimpleObjectProperty<>(DataSplit.TRAINING);
    final BooleanProperty visible = new SimpleBooleanProperty();
    final ObjectProperty<Optional<Figure>> figure = new SimpleObjectProperty<>(Optional.empty());

    /// The message that is shown while there is no figure.
    final StringProperty message = new SimpleStringProperty("");

    /// A run from the Results view, which is inspected instead of the Bench's selected run.
    final ObjectProperty<Optional<OpenedRun>> openedRun = new SimpleObjectProperty<>(Optional.empty());

    final ObservableValue<Optional<RunResult>> result;
    private final HistoryModel history;
    private final TrainingService worker;
    private final PauseTransition throttleTimer = new PauseTransition(REQUEST_INTERVAL);
    private Optional<WorkerRequest.Inspect> lastRequest = Optional.empty();
    private Optional<RunResult> resultAtLastRequest = Optional.empty();
    private boolean isAwaitingResponse;

    InspectionModel(HistoryModel history, TrainingService worker) {
        this.history = history;
        this.worker = worker;
        ObservableValue<Optional<RunResult>> benchResult = history.selectedResultProperty();
        result = Bindings.createObjectBinding(
                () -> openedRun.get().map(OpenedRun::result).or(benchResult::getValue), openedRun, benchResult);
        // Selecting or training a run on the Bench returns to the Bench's runs.
        history.selectedRun.subscribe((_, _) -> openedRun.set(Optional.empty()));
        worker.addEventListener(this::handleEvent);
        // A worker that has terminated sends no response.
        worker.runningProperty().subscribe((_, running) -> isAwaitingResponse &= running);
        layerIndex.subscribe((_, _) -> pageIndex.set(0));
        Stream.<ObservableValue<?>>of(inspectionType, layerIndex, pageIndex, imageIndex, split, visible, result)
                .forEach(input -> input.subscribe(_ -> sendRequestIfNeeded()));
        throttleTimer.setOnFinished(_ -> sendRequestIfNeeded());
    }

    Optional<Path> getRunDirectory() {
        return openedRun
                .get()
                .map(OpenedRun::directory)
                .or(history::getSelectedRunDirectory)
                .map(RunDirectory::path);
    }

    private Optional<WorkerRequest.Inspect> createRequest() {
        var inspection = new InspectionRequest(
                inspectionType.get(),
                Objects.requireNonNullElse(layerIndex.get(), 0),
                pageIndex.get(),
                imageIndex.get(),
                split.get());
        return getRunDirectory().map(runDirectory -> new WorkerRequest.Inspect(runDirectory, inspection));
    }

    private void sendRequestIfNeeded() {
        Optional<WorkerRequest.Inspect> request = createRequest();
        if (request.isEmpty()) {
            figure.set(Optional.empty());
            message.set("Train a network on the Bench. You can inspect it here during and after training.");
            lastRequest = request;
            return;
        }
        boolean isUnchanged = request.equals(lastRequest);
        if (!isUnchanged) {
            figure.set(Optional.empty());
            message.set("Inspecting…");
        }
        if (!visible.get()
                || isAwaitingResponse
                || (isUnchanged
                        && (resultAtLastRequest.equals(result.getValue())
                                || throttleTimer.getStatus() == Animation.Status.RUNNING))) {
            return;
        }
        lastRequest = request;
        resultAtLastRequest = result.getValue();
        worker.sendRequest(request.get());
        isAwaitingResponse = true;
    }

    private void handleEvent(WorkerEvent event) {
        switch (event) {
            case WorkerEvent.InspectionSucceeded success ->
                handleResponse(
                        success.request(),
                        Optional.of(
                                InspectionFigures.createFigure(success.result(), success.record(), success.epoch())),
                        "");
            case WorkerEvent.InspectionFailed(WorkerRequest.Inspect request, String reason) ->
                handleResponse(request, Optional.empty(), reason);
            default -> {}
        }
    }

    private void handleResponse(WorkerRequest.Inspect request, Optional<Figure> newFigure, String reason) {
        isAwaitingResponse = false;
        if (createRequest().equals(Optional.of(request))) {
            figure.set(newFigure);
            message.set(reason);
        } else {
            lastRequest = Optional.empty();
        }
        throttleTimer.playFromStart();
        sendRequestIfNeeded();
    }
}
