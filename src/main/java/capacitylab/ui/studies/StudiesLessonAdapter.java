package capacitylab.ui.studies;

import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.lesson.LessonStep;
import capacitylab.lesson.StepResult;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.LessonAdapter;
import capacitylab.ui.state.NotificationModel;
import java.util.List;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;

/// Lets a lesson control the Studies view.
public final class StudiesLessonAdapter implements LessonAdapter {
    private final DataSetSelectionModel data;
    private final NotificationModel notifications;
    private final InputStore inputStore;
    private final StudyFormModel studyForm;
    private final StudyQueueModel queue;
    private List<Object> preparedSettings = List.of();

    public StudiesLessonAdapter(
            DataSetSelectionModel data,
            NotificationModel notifications,
            InputStore inputStore,
            StudyFormModel studyForm,
            StudyQueueModel queue) {
        this.data = data;
        this.notifications = notifications;
        this.inputStore = inputStore;
        this.studyForm = studyForm;
        this.queue = queue;
    }

    @Override
    public void prepareStep(LessonStep step) {
        inputStore.suspend(InputStore.DATA_KEY, StudyFormModel.INPUT_KEY);
        studyForm.loadExperiment(step.createExperiment());
        preparedSettings = getSettings();
    }

    @Override
    public ObservableValue<Boolean> readyProperty() {
        return studyForm.validation.map(validation -> validation.estimate().isPresent());
    }

    @Override
    public void runStep(Consumer<StepResult> listener) {
        boolean settingsChanged = !getSettings().equals(preparedSettings);
        var readExecutor = new BackgroundExecutor(error -> {
            notifications.showError(error);
            listener.accept(StepResult.INCOMPLETE);
        });
        studyForm.enqueueStudy(row -> {
            queue.prioritiseStudy(row);
            row.entry.subscribe((_, entry) -> readExecutor.runLatest(
                    () -> entry.queued()
                            ? StepResult.RUNNING
                            : summariseSnapshot(row.reader.readSnapshot(), settingsChanged),
                    listener));
        });
    }

    private List<Object> getSettings() {
        return List.of(data.source.get(), studyForm.getFieldTexts());
    }

    private static StepResult summariseSnapshot(ExperimentSnapshot snapshot, boolean settingsChanged) {
        return StepResult.summariseRuns(snapshot.listResults(), snapshot.isDone(), settingsChanged);
    }
}
