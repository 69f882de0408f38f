package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.human.ParticipantFile;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.ParticipantSet;
import capacitylab.human.Protocol;
import capacitylab.human.SimulatedParticipants;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class HumanExperimentViewTest extends WindowTest {
    private void waitForScreen(String... screenNames) {
        waitUntil(() -> Stream.of(screenNames)
                .anyMatch(name -> lookup("#screen-" + name)
                        .tryQuery()
                        .filter(Node::isVisible)
                        .isPresent()));
    }

    private void startExperiment() {
        clickOn("_Human");
        Map.of("images", "2", "training-trials", "4", "test-trials", "2", "too-fast-ms", "0", "too-slow-ms", "60000")
                .forEach((parameter, value) -> setFieldText("#protocol-" + parameter, value));
        assertThat(getLabelText("#estimate")).startsWith("Custom protocol: 6 trials");
        clickOn("#take-part");
        waitForScreen("first_key");
        type(KeyCode.Z);
        waitForScreen("second_key");
        type(KeyCode.X);
        waitForScreen("ready");
        type(KeyCode.SPACE);
    }

    private ParticipantRecord readStoredParticipant() {
        return ParticipantSet.readFiles(List.of(home.resolve("participants")))
                .participants()
                .getFirst();
    }

    @Test
    void completedExperimentStoresEveryResponse() {
        startExperiment();
        List<KeyCode> responseKeys = List.of(KeyCode.X, KeyCode.X, KeyCode.Z, KeyCode.X, KeyCode.Z, KeyCode.Z);
        for (int trial = 0; trial < responseKeys.size(); trial++) {
            waitForScreen("waiting");
            if (trial > 0) {
                assertThat(readStoredParticipant().trials()).hasSize(trial);
            }
            if (trial == 2) {
                push(KeyCode.SHIFT, responseKeys.get(trial));
            } else {
                type(responseKeys.get(trial));
            }
            if (trial == 1 || trial == 3 || trial == 5) {
                waitForScreen(trial == 1 ? "break" : trial == 3 ? "before_test" : "end");
                type(KeyCode.SPACE);
            }
        }
        waitUntil(() -> lookup("#yoked-status").tryQuery().isPresent()
                && getLabelText("#yoked-status").contains("the network with noise σ = 0 in"));
        assertThat(readStoredParticipant().isFinished()).isTrue();
        assertThat(readStoredParticipant().trials())
                .extracting(trial -> trial.response().orElseThrow().category())
                .containsExactly(1, 1, 0, 1, 0, 0);
        assertThat(readStoredParticipant().trials())
                .extracting(trial -> trial.timings().feedbackMillis() > 0)
                .containsExactly(true, true, true, true, false, false);
    }

    @Test
    void abortedExperimentIsStoredButExcludedFromAnalysis() {
        startExperiment();
        waitForScreen("waiting");
        type(KeyCode.Z).type(KeyCode.ESCAPE);
        waitUntil(() -> lookup("#participants").queryListView().getItems().size() == 1);
        assertThat(readStoredParticipant().trials()).hasSize(1);

        selectedPath = home.resolve("class");
        for (int correctCount : List.of(8, 12, 13)) {
            ParticipantFile.writeParticipant(
                    SimulatedParticipants.simulateTestScore(
                            "p-" + correctCount,
                            Protocol.createClassroomProtocol(Protocol.RANDOM_PIXELS),
                            correctCount),
                    selectedPath.resolve(correctCount + ".csv"));
        }
        clickOn("#add-participants").clickOn("Statistics");
        waitUntil(() -> lookup("#statistics .label").queryAllAs(Label.class).stream()
                .map(Label::getText)
                .collect(Collectors.joining())
                .matches("(?s).*3 participants.*Test: M = 0.550.*is unfinished, with 1 of 6.*"));
    }
}
