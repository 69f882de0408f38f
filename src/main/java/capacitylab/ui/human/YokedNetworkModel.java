package capacitylab.ui.human;

import capacitylab.analysis.yoked.ParticipantConsistency;
import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.human.ParticipantRecord;
import capacitylab.ui.state.TrainingService;
import capacitylab.ui.state.UpdateGuard;
import capacitylab.worker.WorkerEvent;
import capacitylab.worker.WorkerRequest;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/// Runs a network on the selected participant's trials, in the worker process.
final class YokedNetworkModel {
    record YokedRun(ParticipantRecord participant, YokedNetwork.Result result) {}

    /// The network's σ, as a fraction of [YokedNoise#MAX_SIGMA].
    final DoubleProperty sigmaFraction = new SimpleDoubleProperty();

    /// The network's input noise, as a fraction of [YokedNoise#MAX_INPUT_NOISE].
    final DoubleProperty inputNoiseFraction = new SimpleDoubleProperty();

    final ObjectProperty<Optional<YokedRun>> yokedRun = new SimpleObjectProperty<>(Optional.empty());
    final StringProperty status = new SimpleStringProperty("");
    private final TrainingService worker;
    private final ParticipantListModel participantList;
    private final ProtocolModel protocol;

    /// The request that the worker is processing. Only one is sent at a time, and only the most recent later
    /// request is kept.
    private Optional<WorkerRequest.RunYokedNetwork> activeRequest = Optional.empty();

    private Optional<WorkerRequest.RunYokedNetwork> pendingRequest = Optional.empty();
    private Optional<Consumer<Optional<YokedNetwork.Result>>> resultCallback = Optional.empty();
    private final UpdateGuard updateGuard = new UpdateGuard();

    YokedNetworkModel(TrainingService worker, ParticipantListModel participantList, ProtocolModel protocol) {
        this.worker = worker;
        this.participantList = participantList;
        this.protocol = protocol;
        worker.addEventListener(event -> {
            switch (event) {
                case WorkerEvent.YokedRunSucceeded(YokedNetwork.Result result) ->
                    handleResponse(request -> showResult(request, result));
                case WorkerEvent.YokedRunFailed(String reason) -> handleResponse(_ -> showError(reason));
                default -> {}
            }
        });
        worker.runningProperty().subscribe((_, running) -> {
            if (!running) {
                handleResponse(_ -> showError("The training process ended. Move the slider to try again"));
            }
        });
        Stream.of(sigmaFraction, inputNoiseFraction)
                .forEach(fraction -> fraction.subscribe((_, _) -> {
                    if (!updateGuard.isUpdating()) {
                        requestRun(Optional.empty());
                    }
                }));
        protocol.objectDirectory.subscribe((_, _) -> requestRun(Optional.empty()));
        participantList.selected.subscribe(_ -> {
            yokedRun.set(Optional.empty());
            setNoiseWithoutRequest(YokedNoise.NONE);
            requestRun(Optional.empty());
        });
    }

    /// Returns the levels that the sliders select.
    YokedNoise getNoise() {
        return YokedNoise.NONE
                .withLevelPercent(YokedNoise.Source.HIDDEN, Math.round(100 * sigmaFraction.get()))
                .withLevelPercent(YokedNoise.Source.INPUT, Math.round(100 * inputNoiseFraction.get()));
    }

    /// Requests a run on the selected participant's trials.
    ///
    /// @param matchedSource the source whose level is searched for, to match the participant's accuracy; empty to
    ///     use both sliders' levels
    void requestRun(Optional<YokedNoise.Source> matchedSource) {
        requestRun(getNoise(), matchedSource);
    }

    private void requestRun(YokedNoise noise, Optional<YokedNoise.Source> matchedSource) {
        pendingRequest = participantList
                .selected
                .get()
                .map(participant -> new WorkerRequest.RunYokedNetwork(
                        participant, protocol.objectDirectory.get(), noise, matchedSource));
        status.set(
                pendingRequest.isEmpty()
                        ? ""
                        : matchedSource.isPresent()
                                ? "Trying several levels of noise…"
                                : "The network is taking the trials…");
        sendPendingRequest();
    }

    /// Moves the sliders to `sigma` and no input noise, and requests a run.
    ///
    /// @param onResult receives the result, or empty if there is none
    void requestRunAtSigma(double sigma, Consumer<Optional<YokedNetwork.Result>> onResult) {
        var noise = new YokedNoise(sigma, 0);
        setNoiseWithoutRequest(noise);
        requestRun(noise, Optional.empty());
        resultCallback = Optional.of(onResult);
    }

    private void sendPendingRequest() {
        if (activeRequest.isEmpty()) {
            activeRequest = pendingRequest;
            pendingRequest = Optional.empty();
            activeRequest.ifPresent(worker::sendRequest);
        }
    }

    private void handleResponse(Consumer<WorkerRequest.RunYokedNetwork> responseHandler) {
        activeRequest
                .filter(request -> participantList.selected.get().equals(Optional.of(request.participant())))
                .ifPresent(responseHandler);
        activeRequest = Optional.empty();
        sendPendingRequest();
        if (activeRequest.isEmpty()) {
            Optional<Consumer<Optional<YokedNetwork.Result>>> callback = resultCallback;
            resultCallback = Optional.empty();
            callback.ifPresent(onResult -> onResult.accept(yokedRun.get().map(YokedRun::result)));
        }
    }

    private void showResult(WorkerRequest.RunYokedNetwork request, YokedNetwork.Result result) {
        yokedRun.set(Optional.of(new YokedRun(request.participant(), result)));
        status.set(result.describeComparison(request.participant()) + "\n"
                + ParticipantConsistency.describeConsistency(request.participant(), result.networks()));
        if (request.matchedSource().isPresent() && pendingRequest.isEmpty()) {
            setNoiseWithoutRequest(result.noise());
        }
    }

    private void showError(String reason) {
        yokedRun.set(Optional.empty());
        status.set(reason);
    }

    private void setNoiseWithoutRequest(YokedNoise noise) {
        updateGuard.runUpdate(() -> {
            sigmaFraction.set(noise.sigma() / YokedNoise.MAX_SIGMA);
            inputNoiseFraction.set(noise.inputNoise() / YokedNoise.MAX_INPUT_NOISE);
        });
    }
}
