package capacitylab.ui.lessons;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.lesson.Lesson;
import capacitylab.lesson.LessonStep;
import capacitylab.lesson.StepResult;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.state.LessonAdapter;
import capacitylab.ui.state.ModelTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LessonModelTest extends ModelTest {
    private static final Lesson LESSON = Lesson.PRESETS.load("noise");

    /// Replaces `userText` in each step, and keeps the listener of each attempt.
    private final class FakeAdapter implements LessonAdapter {
        @Override
        public void prepareStep(LessonStep step) {
            inputStore.suspend("text");
            userText.set(step.predict());
        }

        @Override
        public ObservableValue<Boolean> readyProperty() {
            return new SimpleBooleanProperty(true);
        }

        @Override
        public void runStep(Consumer<StepResult> listener) {
            attemptListeners.add(listener);
        }
    }

    private final StringProperty userText = new SimpleStringProperty("the user's input");
    private final List<Consumer<StepResult>> attemptListeners = new ArrayList<>();
    private final PresentationMode presentation = new PresentationMode();
    private LessonModel model;

    @BeforeEach
    void startLesson() {
        inputStore.bind("text", userText);
        var adapter = new FakeAdapter();
        model = new LessonModel(presentation, inputStore, _ -> adapter);
        model.startLesson(LESSON);
    }

    @Test
    void stepPassesThroughEveryPhase() {
        var phases = new ArrayList<LessonModel.Phase>();
        model.position.subscribe(position -> phases.add(position.orElseThrow().phase()));
        model.recordPrediction(2);
        model.runStep();
        attemptListeners.getFirst().accept(StepResult.INCOMPLETE);
        assertThat(phases).containsExactly(LessonModel.Phase.values());
    }

    @Test
    void resultOfAttemptBeforeResetIsIgnored() {
        model.runStep();
        model.resetStep();
        attemptListeners.getFirst().accept(StepResult.INCOMPLETE);
        assertThat(model.position.get().orElseThrow().phase()).isEqualTo(LessonModel.Phase.PREDICT);
    }

    @Test
    void requiredControlsChangeWithStep() {
        assertThat(presentation.requiredControls.get()).contains(Set.of("noise"));
        model.advanceStep();
        assertThat(presentation.requiredControls.get()).contains(Set.of("activation"));
    }

    @Test
    void finishingLastStepRestoresUserInputs() {
        LESSON.steps().forEach(_ -> model.advanceStep());
        assertThat(model.position.get()).isEmpty();
        assertThat(userText.get()).isEqualTo("the user's input");
    }

    @Test
    void restartDuringLessonRestoresUserInputs() {
        model.endLesson();
        userText.set("edited");
        model.startLesson(LESSON);
        reopenInputStore();
        inputStore.bind("text", userText);
        assertThat(userText.get()).isEqualTo("edited");
    }
}
