package capacitylab.ui.bench;

import capacitylab.experiment.Experiment;
import capacitylab.lesson.LessonStep;
import capacitylab.lesson.StepResult;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.LessonAdapter;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.RunGroup;
import capacitylab.ui.state.RunRow;
import capacitylab.ui.state.RunSettingsModel;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;
import javafx.util.Subscription;

/// Lets a lesson control the Bench. The user's run group keeps training until the lesson needs the worker, and resumes
/// when the lesson ends.
public final class BenchLessonAdapter implements LessonAdapter {
    private final BenchModel bench;
    private final TrainingModel training;
    private final NotificationModel notifications;
    private final InputStore inputStore;
    private boolean inLesson;
    private Optional<RunRow> userSelection = Optional.empty();

    /// The user's run group, from when a step stops it until it is resumed.
    private Optional<RunGroup> suspendedRunGroup = Optional.empty();

    private Optional<Experiment> preparedExperiment = Optional.empty();
    private Subscription attemptSubscription = Subscription.EMPTY;

    public BenchLessonAdapter(BenchModel bench, NotificationModel notifications, InputStore inputStore) {
        this.notifications = notifications;
        this.inputStore = inputStore;
        this.bench = bench;
        training = bench.training;
        training.busy.subscribe((_, _) -> bench.controlsDetached.set(false));
    }

    @Override
    public void prepareStep(LessonStep step) {
        attemptSubscription.unsubscribe();
        if (!inLesson) {
            inLesson = true;
            userSelection = bench.history.selectedRun.get();
            inputStore.suspend(InputStore.DATA_KEY, RunSettingsModel.INPUT_KEY, BenchModel.SHOW_OTHERS_KEY);
            if (training.busy.get() && training.phase.get() != TrainingModel.Phase.STOPPING) {
                bench.controlsDetached.set(true);
                notifications.showMessage(
                        "Your runs continue until you press Try it, and resume when you leave the lesson");
            }
        }
        stopLessonRun(() -> {});
        bench.showSettings(step.createExperiment());
        bench.history.showOthers.set(false);
        preparedExperiment = Optional.of(bench.createExperiment());
    }

    @Override
    public ObservableValue<Boolean> readyProperty() {
        return bench.trainingBlockedProperty().not().and(training.busy.not().or(bench.controlsDetached));
    }

    @Override
    public void runStep(Consumer<StepResult> listener) {
        if (training.phase.get() == TrainingModel.Phase.TRAINING) {
            suspendedRunGroup = training.getActiveGroup();
        }
        Experiment experiment = bench.createExperiment();
        boolean settingsChanged = !preparedExperiment.equals(Optional.of(experiment));
        training.stopAndRun(() -> {
            RunGroup runGroup = bench.history.addRunGroup(experiment);
            training.startTraining(runGroup, bench.settingsModel.engine.get());
            attemptSubscription = training.busy.subscribe((_, _) -> listener.accept(
                    training.getActiveGroup().equals(Optional.of(runGroup))
                            ? StepResult.RUNNING
                            : StepResult.summariseRuns(runGroup.getResults(), runGroup.isDone(), settingsChanged)));
        });
        // Without this, a step that is reset while the user's run group is stopping would still start the
        // step's runs.
        bench.controlsDetached.set(false);
    }

    @Override
    public void finishLesson() {
        inLesson = false;
        attemptSubscription.unsubscribe();
        bench.history.selectedRun.set(userSelection.filter(bench.history.rows::contains));
        stopLessonRun(this::resumeSuspendedRunGroup);
        bench.controlsDetached.set(false);
    }

    private void stopLessonRun(Runnable nextAction) {
        if (!bench.controlsDetached.get()) {
            training.stopAndRun(nextAction);
        }
    }

    private void resumeSuspendedRunGroup() {
        suspendedRunGroup.filter(runGroup -> !runGroup.isDone()).ifPresent(runGroup -> {
            if (runGroup.getResults().isEmpty()) {
                // It was stopped before its first run started, which removed it from the list.
                training.startTraining(
                        bench.history.addRunGroup(runGroup.experiment()), bench.settingsModel.engine.get());
            } else if (bench.history.rows.containsAll(runGroup.rows())) {
                training.startTraining(runGroup, bench.settingsModel.engine.get());
            }
        });
        suspendedRunGroup = Optional.empty();
    }
}
