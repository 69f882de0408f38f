package capacitylab.ui.lessons;

import atlantafx.base.theme.Styles;
import capacitylab.lesson.LessonStep;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.Optional;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;

/// Shows a lesson step's question, instruction or explanation, with buttons for the next actions.
public final class LessonBar extends VBox {
    public LessonBar(LessonModel model) {
        getStyleClass().addAll("lesson", "section");
        LayoutFactory.bindVisibility(this, model.position.map(Optional::isPresent));
        model.position.subscribe(currentPosition ->
                currentPosition.ifPresentOrElse(position -> showStep(model, position), getChildren()::clear));
    }

    private void showStep(LessonModel model, LessonModel.LessonPosition position) {
        LessonStep step = position.getStep();
        var actions = new FlowPane(8, 6);
        String bodyText = switch (position.phase()) {
            case PREDICT -> {
                for (int option = 1; option <= step.options().size(); option++) {
                    int optionNumber = option;
                    Button button = ControlFactory.createButton(
                            "option-" + option,
                            step.options().get(option - 1),
                            () -> model.recordPrediction(optionNumber));
                    button.setMnemonicParsing(false);
                    actions.getChildren().add(button);
                }
                yield step.predict();
            }
            case TRY, RUNNING -> {
                Button runButton = ControlFactory.createButton(
                        "try-step",
                        position.phase() == LessonModel.Phase.TRY ? "Try it" : "Running…",
                        model::runStep,
                        Styles.ACCENT);
                runButton
                        .disableProperty()
                        .bind(model.ready.map(ready -> !ready || position.phase() == LessonModel.Phase.RUNNING));
                actions.getChildren()
                        .addAll(
                                runButton,
                                LabelFactory.createLabel(
                                        "You predicted: " + step.options().get(position.predictedOption() - 1),
                                        "aside"));
                yield step.attempt();
            }
            case EXPLAIN -> {
                actions.getChildren()
                        .addAll(
                                ControlFactory.createButton(
                                        "next-step",
                                        position.isLastStep() ? "Finish" : "Next step",
                                        model::advanceStep,
                                        Styles.ACCENT),
                                LabelFactory.createLabel(position.formatMeasurements(), "aside"));
                yield position.describeVerdict();
            }
        };
        Label bodyLabel = LabelFactory.createParagraph(bodyText, "words");
        bodyLabel.setId("lesson-text");
        String heading = "%s · step %d of %d · %s"
                .formatted(
                        position.lesson().title(),
                        position.stepIndex() + 1,
                        position.lesson().steps().size(),
                        switch (position.phase()) {
                            case PREDICT -> "Predict";
                            case TRY, RUNNING -> "Try";
                            case EXPLAIN -> "See why";
                        });
        getChildren()
                .setAll(
                        LayoutFactory.createJustifiedRow(
                                LabelFactory.createLabel(heading, "aside"),
                                ControlFactory.createButton(
                                        "leave-lesson", "Leave", model::endLesson, Styles.SMALL, Styles.FLAT)),
                        bodyLabel,
                        actions);
        actions.getChildren().getFirst().requestFocus();
    }
}
