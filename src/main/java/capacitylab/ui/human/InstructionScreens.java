package capacitylab.ui.human;

import capacitylab.format.TextFormats;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.human.TrialStateMachine;
import capacitylab.ui.controls.LabelFactory;
import java.util.Locale;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/// Creates the screens that a participant sees, other than the stimuli.
final class InstructionScreens {
    private InstructionScreens() {}

    static Node createScreen(TrialStateMachine.Screen screen, Protocol protocol) {
        String firstKey = protocol.keys().substring(0, 1).toUpperCase(Locale.ROOT);
        String secondKey = protocol.keys().substring(1).toUpperCase(Locale.ROOT);
        String breakText = "Rest for up to "
                + TextFormats.formatDuration(protocol.getValue(ProtocolParameter.BREAK_S))
                        .replace(" 0 s", "") + ".";
        String instructions = """
                You will see %d images, one at a time and each only briefly. Half of them belong to the key %s, and half to the key %s.

                At first you can only guess. After each answer you are told whether it was right, so try to learn which image goes with which key. A test without feedback follows.

                Look at the cross, and answer as soon as you can once the image has come. Escape ends the experiment at any time.""".formatted(protocol.getValue(ProtocolParameter.IMAGES), firstKey, secondKey);
        String heading = protocol.getVersion() == Protocol.Version.CLASSROOM
                ? "Five-minute classroom version"
                : "Learning categories";
        return switch (screen) {
            case FIRST_KEY -> createPage(heading, instructions, "Put a finger on " + firstKey + ", and press it");
            case SECOND_KEY ->
                createPage(heading, instructions, "Put another finger on " + secondKey + ", and press it");
            case READY -> createPage(heading, instructions, "Press the space bar to begin");
            case BLANK, WAITING, STIMULUS -> new Group();
            case FIXATION -> createFixationCross();
            case CORRECT -> LabelFactory.createLabel("Correct", "sign");
            case WRONG -> LabelFactory.createLabel("Wrong", "sign");
            case TOO_FAST -> LabelFactory.createLabel("Too fast. Look at the image before you answer", "sign");
            case BREAK -> createPage("Half of the training is done", breakText, "Press the space bar to go on");
            case BEFORE_TEST ->
                createPage(
                        "The training is done",
                        breakText + " In the test you see the same images, but are not told whether you were right.",
                        "Press the space bar to begin the test");
            case PAUSED ->
                createPage(
                        "Paused",
                        "Another window took the keyboard. Click here first if it still has it.",
                        "Press the space bar to go on");
            case END -> createPage("Thank you", "That was the last trial.", "Press the space bar to finish");
        };
    }

    private static Node createFixationCross() {
        var cross = new Region();
        cross.getStyleClass().add("cross");
        return cross;
    }

    private static Node createPage(String heading, String text, String prompt) {
        var page = new VBox(
                LabelFactory.createLabel(heading, "sign"),
                LabelFactory.createParagraph(text, "words"),
                LabelFactory.createLabel(prompt, "prompt"));
        page.getStyleClass().add("page");
        return page;
    }
}
