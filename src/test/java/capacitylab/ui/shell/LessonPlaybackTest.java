package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.io.file.BundledResources;
import capacitylab.io.json.JsonFiles;
import capacitylab.lesson.Lesson;
import capacitylab.lesson.LessonStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Slider;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testfx.robot.Motion;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Runs a lesson step in each view on small data sets. `LessonExpectationsTest` checks their expectations at full
/// size.
@Tag("slow")
class LessonPlaybackTest extends WindowTest {
    @Test
    void lessonRunsStepInEachView() {
        var steps = new ArrayList<LessonStep>();
        steps.add(shrinkLesson("noise").steps().getFirst());
        steps.add(shrinkLesson("robustness").steps().getFirst());
        steps.addAll(shrinkLesson("you").steps());
        assertThat(steps).extracting(LessonStep::getTargetView).contains(LessonStep.TargetView.values());
        interact(() -> mainWindow.startLesson(new Lesson("Every view", steps)));
        for (LessonStep step : steps) {
            assertThat(getLabelText("#lesson-text")).isEqualTo(step.predict());
            fireButton("#option-" + step.answer());
            fireButton("#try-step");
            if (step.trials().isPresent()) {
                completeExperiment();
            }
            waitUntil(() -> lookup("#next-step").tryQuery().isPresent());
            assertThat(getLabelText("#lesson-text")).isEqualTo("As you predicted. " + step.why());
            fireButton("#next-step");
        }
        assertThat(lookup("#lesson-text").tryQuery()).isEmpty();
        assertThat(getLabelText("#estimate")).startsWith("Five-minute classroom version: 140 trials");
    }

    @Test
    void presentationShowsOnlySlidersOfStep() {
        clickOn("_Lessons")
                .clickOn("Noise separates structure from static", Motion.VERTICAL_FIRST)
                .push(KeyCode.F9);
        assertThat(lookup(".slider").queryAllAs(Slider.class))
                .filteredOn(slider -> Stream.<Node>iterate(slider, Objects::nonNull, Node::getParent)
                        .allMatch(Node::isVisible))
                .extracting(Slider::getId)
                .containsExactly("noise");
    }

    @Test
    void resetKeyRestoresSettingsOfStep() {
        interact(() -> mainWindow.startLesson(Lesson.PRESETS.load("noise")));
        Slider noiseSlider = lookup("#noise").queryAs(Slider.class);
        interact(() -> noiseSlider.setValue(0.1));
        clickOn("Constraints").push(KeyCode.F5);
        assertThat(noiseSlider.getValue()).isEqualTo(0.7);
    }

    /// Returns a built-in lesson with 100 images, one epoch and 6 brief trials, whose expectations accept any accuracy.
    private static Lesson shrinkLesson(String name) {
        JsonNode tree = JsonFiles.MAPPER.readTree(BundledResources.readText("presets/lessons/" + name + ".json"));
        for (JsonNode step : tree.required("steps")) {
            step.required("expect").forEach(bounds -> ((ObjectNode) bounds).remove(List.of("atLeast", "atMost")));
            if (step.get("settings") instanceof ObjectNode settings) {
                settings.put("imagesPerClass", 10).put("epochs", 1);
            }
            if (step.get("trials") instanceof ObjectNode trials) {
                trials.put("training-trials", 4).put("test-trials", 2).put("too-slow-ms", 60_000);
                List.of("break-s", "blank-ms", "fixation-ms", "too-fast-ms")
                        .forEach(parameter -> trials.put(parameter, 0));
                List.of("stimulus-ms", "feedback-ms").forEach(parameter -> trials.put(parameter, 1));
            }
        }
        return JsonFiles.bindTree(tree, Lesson.class);
    }

    /// Presses the response keys and the space bar repeatedly until the experiment window closes.
    private void completeExperiment() {
        waitUntil(() -> lookup(".experiment-screen").tryQuery().isPresent());
        Node experimentRoot = lookup(".experiment-screen").query();
        waitUntil(() -> {
            for (KeyCode key : List.of(KeyCode.Z, KeyCode.X, KeyCode.SPACE)) {
                Stream.of(KeyEvent.KEY_PRESSED, KeyEvent.KEY_RELEASED)
                        .forEach(eventType -> experimentRoot.fireEvent(
                                new KeyEvent(eventType, "", "", key, false, false, false, false)));
            }
            return !experimentRoot.getScene().getWindow().isShowing();
        });
    }
}
