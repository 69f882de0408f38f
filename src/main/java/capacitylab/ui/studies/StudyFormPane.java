package capacitylab.ui.studies;

import atlantafx.base.theme.Styles;
import capacitylab.experiment.StudyType;
import capacitylab.io.json.JsonFiles;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.DataSetPickerPane;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.SettingsSidebar;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Priority;

/// Creates the form for a study's type and settings, with its resource estimate.
final class StudyFormPane {
    private static final String CUSTOM_SWEEP_QUESTION =
            "Give any settings several values, and train every combination of them.";

    private StudyFormPane() {}

    static Node createPane(
            DataSetSelectionModel data, FilePicker picker, ExportController exporter, StudyFormModel model) {
        return new SettingsSidebar(
                createChoicesPane(data, picker, model),
                new StudySettingsPane(model, new FieldRowFactory(model, data, picker)),
                model.costPerSecond.flatMap(costPerSecond ->
                        model.completedValidation.map(result -> formatEstimate(result, costPerSecond.doubleValue()))),
                model.completedValidation.map(StudyValidator.Result::error),
                LayoutFactory.createRow(createStartButton(model), createSaveButton(exporter, model)));
    }

    private static Pane createChoicesPane(DataSetSelectionModel data, FilePicker picker, StudyFormModel model) {
        GridPane form = LayoutFactory.createForm();
        List<Optional<StudyType>> studyTypes = Stream.concat(
                        Stream.of(Optional.<StudyType>empty()),
                        Stream.of(StudyType.values()).map(Optional::of))
                .toList();
        LayoutFactory.addRow(
                        form,
                        "Study",
                        ControlFactory.createComboBox(
                                "study",
                                studyTypes,
                                type -> type.map(StudyType::getTitle).orElse("Custom sweep"),
                                model.studyType))
                .setPrefWidth(0);
        LayoutFactory.addRow(
                form,
                "Scale",
                LayoutFactory.createJustifiedRow(
                        ControlFactory.createSegmentedButton(
                                List.of(StudyFormModel.Scale.values()),
                                scale -> scale == StudyFormModel.Scale.QUICK ? "Quick" : "The paper's",
                                model.scale),
                        LabelFactory.setHelpText(
                                ControlFactory.createButton("reset-study", "Reset", model::applyPreset),
                                "Fills the form from this study's preset, for a new study")));
        var pane = new DataSetPickerPane(
                form,
                "study-",
                data,
                picker,
                data.dataSet.flatMap(
                        dataSet -> data.status.map(status -> dataSet.isPresent() ? "Available: " + status : status)));
        // The question is last, so that a longer one does not move the controls that select it.
        pane.getChildren()
                .add(LabelFactory.createParagraph(model.studyType.map(
                        type -> type.map(StudyType::getQuestion).orElse(CUSTOM_SWEEP_QUESTION))));
        return pane;
    }

    private static Button createStartButton(StudyFormModel model) {
        Button button = ControlFactory.createButton("start-study", "", model::startStudy, Styles.ACCENT);
        button.textProperty()
                .bind(model.completedValidation.map(result -> result.extension().isPresent() ? "Ex_tend" : "S_tart"));
        button.disableProperty()
                .bind(model.validation.map(result -> result.estimate().isEmpty()
                        || result.extension()
                                .filter(extension -> !extension.addsValues())
                                .isPresent()));
        button.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(button, Priority.ALWAYS);
        return button;
    }

    private static Button createSaveButton(ExportController exporter, StudyFormModel model) {
        Button button = ControlFactory.createButton(
                "save-study",
                "Save as file…",
                () -> model.validation
                        .get()
                        .emptySnapshot()
                        .ifPresent(snapshot -> exporter.saveFile(
                                "study",
                                "json",
                                ". 'capacity-lab run' takes it, also with --slurm",
                                file -> JsonFiles.write(file, snapshot.experiment()))));
        button.disableProperty()
                .bind(model.validation.map(result -> result.emptySnapshot().isEmpty()));
        return button;
    }

    private static String formatEstimate(StudyValidator.Result result, double costPerSecond) {
        String total = result.estimate()
                .map(resources -> resources.formatSummary(costPerSecond))
                .orElse("");
        return result.extension()
                .map(extension -> !extension.addsValues()
                        ? total + ". Add values to extend this study."
                        : extension.addedResources().runCount() == 0
                                ? "Adds tests of the selected study's runs, without training them again."
                                : "Adds " + extension.addedResources().formatSummary(costPerSecond))
                .orElse(total);
    }
}
