package capacitylab.ui.lessons;

import capacitylab.lesson.AccuracyMeasurement;
import capacitylab.lesson.Lesson;
import capacitylab.lesson.LessonStep;
import capacitylab.lesson.StepResult;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.LessonAdapter;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;

/// Tracks the user's position in a lesson.
public final class LessonModel {
    enum Phase {
        PREDICT,
        TRY,
        RUNNING,
        EXPLAIN
    }

    /// The current step of a lesson, and the user's progress within it.
    ///
    /// @param predictedOption the one-based number of the selected option
    record LessonPosition(Lesson lesson, int stepIndex, Phase phase, int predictedOption, StepResult result) {
        LessonStep getStep() {
            return lesson.steps().get(stepIndex);
        }

        boolean isLastStep() {
            return stepIndex + 1 == lesson.steps().size();
        }

        /// Returns the verdict on the prediction. It includes the step's explanation only if the results
        /// support it.
        String describeVerdict() {
            return result.describeVerdict(getStep(), predictedOption);
        }

        String formatMeasurements() {
            return result.measurements().stream()
                    .filter(measurement -> getStep().expect().stream()
                            .anyMatch(expectedResult -> expectedResult.matchesMeasurement(measurement)))
                    .map(AccuracyMeasurement::formatDescription)
                    .collect(Collectors.joining("  ·  "));
        }
    }

    final ObjectProperty<Optional<LessonPosition>> position = new SimpleObjectProperty<>(Optional.empty());
    final BooleanProperty ready = new SimpleBooleanProperty();
    private final PresentationMode presentation;
    private final Function<LessonStep.TargetView, LessonAdapter> adapterProvider;

    private final InputStore inputStore;
    private final Set<LessonAdapter> usedAdapters = new LinkedHashSet<>();

    /// Incremented whenever a step is entered or the lesson ends, which invalidates the results of earlier attempts.
    private int stepGeneration;

    /// Creates the model with no active lesson.
    ///
    /// @param adapterProvider shows the specified view, and returns its adapter
    public LessonModel(
            PresentationMode presentation,
            InputStore inputStore,
            Function<LessonStep.TargetView, LessonAdapter> adapterProvider) {
        this.presentation = presentation;
        this.inputStore = inputStore;
        this.adapterProvider = adapterProvider;
    }

    /// Ends any current lesson, and enters the first step of `lesson`.
    public void startLesson(Lesson lesson) {
        endLesson();
        enterStep(lesson, 0);
    }

    /// Restarts the current step.
    ///
    /// @return false if no lesson is active
    public boolean resetStep() {
        position.get().ifPresent(current -> enterStep(current.lesson, current.stepIndex));
        return position.get().isPresent();
    }

    /// Ends the current lesson, and restores the inputs that it replaced.
    void endLesson() {
        stepGeneration++;
        inputStore.restoreSuspended();
        usedAdapters.forEach(LessonAdapter::finishLesson);
        usedAdapters.clear();
        position.set(Optional.empty());
        presentation.requiredControls.set(Optional.empty());
    }

    void recordPrediction(int option) {
        position.set(position.get()
                .map(current -> new LessonPosition(
                        current.lesson, current.stepIndex, Phase.TRY, option, StepResult.INCOMPLETE)));
    }

    void runStep() {
        LessonPosition current = position.get().orElseThrow();
        int generation = stepGeneration;
        Consumer<StepResult> listener = result -> {
            if (generation == stepGeneration) {
                Phase phase = result.state() == StepResult.State.RUNNING ? Phase.RUNNING : Phase.EXPLAIN;
                position.set(Optional.of(
                        new LessonPosition(current.lesson, current.stepIndex, phase, current.predictedOption, result)));
            }
        };
        listener.accept(StepResult.RUNNING);
        adapterProvider.apply(current.getStep().getTargetView()).runStep(listener);
    }

    void advanceStep() {
        LessonPosition current = position.get().orElseThrow();
        if (current.isLastStep()) {
            endLesson();
        } else {
            enterStep(current.lesson, current.stepIndex + 1);
        }
    }

    private void enterStep(Lesson lesson, int stepIndex) {
        stepGeneration++;
        LessonStep step = lesson.steps().get(stepIndex);
        position.set(Optional.of(new LessonPosition(lesson, stepIndex, Phase.PREDICT, 0, StepResult.INCOMPLETE)));
        presentation.requiredControls.set(Optional.of(step.controls().orElse(Set.of())));
        LessonAdapter adapter = adapterProvider.apply(step.getTargetView());
        usedAdapters.add(adapter);
        adapter.prepareStep(step);
        ready.bind(adapter.readyProperty());
    }
}
