package capacitylab.ui.human;

import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.human.ParticipantRecord;
import capacitylab.lesson.LessonStep;
import capacitylab.lesson.StepResult;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.LessonAdapter;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.TrainingService;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/// The root model of the Human view. It owns the other models, and runs a participant's session, which involves all of
/// them.
public final class HumanExperimentModel implements LessonAdapter {
    public final ParticipantListModel participantList;
    final ProtocolModel protocol;

    /// Set to make the view open the experiment window, and cleared when that window has closed.
    final ObjectProperty<Optional<ProtocolModel.PreparedSession>> session =
            new SimpleObjectProperty<>(Optional.empty());

    /// Incremented whenever the yoked network's page should be shown.
    final IntegerProperty yokedPageRequestCount = new SimpleIntegerProperty();

    private final TrainingService worker;
    private final NotificationModel notifications;
    private final InputStore inputStore;
    private final BooleanProperty trainingSuspended;
    private final DoubleSupplier screenScale;
    private @Nullable YokedNetworkModel yokedNetwork;
    private Runnable onSessionFinished = () -> {};
    private Optional<LessonStep> step = Optional.empty();
    private Optional<ProtocolModel.Inputs> preparedInputs = Optional.empty();

    /// Creates the model, and starts reading the participant files in the background.
    ///
    /// @param trainingSuspended set to true during a participant's trials, when nothing may train
    /// @param screenScale supplies the number of physical pixels per logical pixel
    public HumanExperimentModel(
            AppDirectories home,
            TrainingService worker,
            NotificationModel notifications,
            InputStore inputStore,
            BooleanProperty trainingSuspended,
            DoubleSupplier screenScale) {
        this.screenScale = screenScale;
        this.worker = worker;
        this.notifications = notifications;
        this.inputStore = inputStore;
        this.trainingSuspended = trainingSuspended;
        participantList = new ParticipantListModel(home, notifications, inputStore);
        protocol = new ProtocolModel(notifications, inputStore, new BackgroundExecutor(notifications::showError));
    }

    /// Returns the yoked network's model. It is created on first use, because it then starts to train.
    YokedNetworkModel getYokedNetwork() {
        if (yokedNetwork == null) {
            yokedNetwork = new YokedNetworkModel(worker, participantList, protocol);
        }
        return yokedNetwork;
    }

    /// Ends the session that [#startSession] started, and resumes training.
    void finishSession() {
        session.set(Optional.empty());
        trainingSuspended.set(false);
        onSessionFinished.run();
    }

    @Override
    public void prepareStep(LessonStep nextStep) {
        step = Optional.of(nextStep);
        nextStep.createProtocol().ifPresent(lessonProtocol -> {
            inputStore.suspend(ProtocolModel.INPUT_KEY);
            protocol.loadProtocol(lessonProtocol);
        });
        preparedInputs = Optional.of(protocol.getInputs());
    }

    @Override
    public ObservableValue<Boolean> readyProperty() {
        return protocol.validationError.isEmpty().and(trainingSuspended.not());
    }

    @Override
    public void runStep(Consumer<StepResult> listener) {
        double sigma = step.flatMap(LessonStep::networkSigma).orElse(0.0);
        boolean protocolChanged = !preparedInputs.equals(Optional.of(protocol.getInputs()));
        Consumer<Optional<ParticipantRecord>> runYokedNetwork = participant -> {
            if (participant.filter(ParticipantRecord::isFinished).isEmpty()) {
                listener.accept(StepResult.INCOMPLETE);
            } else {
                getYokedNetwork()
                        .requestRunAtSigma(
                                sigma,
                                result -> listener.accept(result.map(yokedResult -> StepResult.summariseYokedNetwork(
                                                yokedResult,
                                                protocolChanged
                                                        || !yokedResult.noise().equals(new YokedNoise(sigma, 0))))
                                        .orElse(StepResult.INCOMPLETE)));
            }
        };
        if (step.flatMap(LessonStep::trials).isPresent()) {
            startSession(runYokedNetwork);
        } else {
            yokedPageRequestCount.set(yokedPageRequestCount.get() + 1);
            runYokedNetwork.accept(participantList.selected.get());
        }
    }

    /// Suspends training, and runs the experiment for a new participant.
    ///
    /// @param onFinished receives the participant, or empty if they completed no trial
    void startSession(Consumer<Optional<ParticipantRecord>> onFinished) {
        notifications.dismiss();
        trainingSuspended.set(true);
        new BackgroundExecutor(error -> {
                    trainingSuspended.set(false);
                    notifications.showError(error);
                    onFinished.accept(Optional.empty());
                })
                .runAsync(protocol.createPreparationTask(screenScale.getAsDouble()), preparedSession -> {
                    String participantId = preparedSession.schedule().participantId();
                    onSessionFinished = () -> participantList.reloadParticipants(Optional.of(participantId), () -> {
                        yokedPageRequestCount.set(yokedPageRequestCount.get() + 1);
                        onFinished.accept(participantList
                                .selected
                                .get()
                                .filter(participant -> participant.getId().equals(participantId)));
                    });
                    session.set(Optional.of(preparedSession));
                });
    }
}
