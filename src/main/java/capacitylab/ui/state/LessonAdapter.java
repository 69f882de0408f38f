package capacitylab.ui.state;

import capacitylab.lesson.LessonStep;
import capacitylab.lesson.StepResult;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;

/// Lets a lesson operate a view's controls.
public interface LessonAdapter {
    /// Stops any work that the previous step left running, suspends the inputs that `step` replaces in the
    /// [InputStore], and sets the controls.
    void prepareStep(LessonStep step);

    /// Returns whether [#runStep] can be called now.
    ObservableValue<Boolean> readyProperty();

    /// Starts the view's action with the controls' current values, as its button would.
    ///
    /// @param listener called when the action ends, and again whenever it is resumed or ends
    void runStep(Consumer<StepResult> listener);

    /// Restores the view's remaining state. It is called after the lesson has ended and the suspended inputs are
    /// restored.
    default void finishLesson() {}
}
