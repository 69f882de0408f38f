package capacitylab.ui.brain;

import capacitylab.rsa.io.RdmFile;
import capacitylab.rsa.io.ReadOptions;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.FxImageConverter;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.image.ImageView;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// Shows how the RDMs were parsed, a small heat map of their mean, and the options that correct the parsing.
final class InputPane extends VBox {
    private static final int HEAT_MAP_SIZE = 220;
    static final int FORM_WIDTH = 520;

    InputPane(ReferenceModel model) {
        super(12);
        var heatMap = new ImageView();
        heatMap.setId("input-heat-map");
        heatMap.setFitWidth(HEAT_MAP_SIZE);
        heatMap.setFitHeight(HEAT_MAP_SIZE);
        heatMap.setAccessibleText("Heat map of the mean RDM");
        heatMap.imageProperty()
                .bind(model.preview.map(preview ->
                        preview.heatMap().map(FxImageConverter::toFxImage).orElse(null)));
        Label caption = LabelFactory.createLabel("Mean RDM; dark is similar", "caption");
        caption.visibleProperty().bind(heatMap.imageProperty().isNotNull());

        Label summaryLabel =
                LabelFactory.createParagraph(model.preview.map(preview -> String.join("\n", preview.summary())));
        summaryLabel.setId("input-summary");
        Label errorLabel = LabelFactory.createParagraph(model.preview.map(ReferenceModel.Preview::error));
        errorLabel.getStyleClass().add("problem");
        Label titleLabel = LabelFactory.createLabel(
                model.file.map(file -> file.map(RdmFile::getTitle).orElse("Category model")), "heading");
        var textColumn = new VBox(6, titleLabel, summaryLabel, errorLabel);
        HBox.setHgrow(textColumn, Priority.ALWAYS);

        GridPane form = createOptionsForm(model);
        LayoutFactory.bindVisibility(form, model.file.map(Optional::isPresent));
        var heatMapColumn = new VBox(4, heatMap, caption);
        heatMapColumn.setMinWidth(HEAT_MAP_SIZE);
        getChildren().addAll(new HBox(16, heatMapColumn, textColumn), form);
        getStyleClass().addAll("section", "compact");
    }

    /// Creates the form for the read options. Each label includes the option's command-line name, which error
    /// messages use.
    private static GridPane createOptionsForm(ReferenceModel model) {
        GridPane form = LayoutFactory.createForm();
        form.setMaxWidth(FORM_WIDTH);
        TextField axesField = LayoutFactory.addRow(
                form,
                "Further axes (--axes)",
                ControlFactory.createTextField("rdm-axes", model.axes),
                "A role for each axis beside the stimuli, separated by commas: subjects, mean, or one level's name or number");
        axesField.setPromptText("Automatic, or for example: subjects, mean");
        LayoutFactory.addRow(
                form,
                "Values (--values)",
                ControlFactory.createComboBox(
                        "rdm-values", List.of(ReadOptions.ValueType.values()), InputPane::formatChoice, model.values),
                "Similarities are converted to dissimilarities");
        LayoutFactory.addRow(
                form,
                "Match stimuli (--match)",
                ControlFactory.createComboBox(
                        "rdm-match",
                        List.of(ReadOptions.MatchingMode.values()),
                        InputPane::formatChoice,
                        model.matching),
                "Position ignores the names, and Number sorts the stimuli by the numbers in them");
        LayoutFactory.addRow(
                form,
                "Headings (--headings)",
                ControlFactory.createComboBox(
                        "rdm-headings",
                        List.of(ReadOptions.HeadingPosition.values()),
                        InputPane::formatChoice,
                        model.headings),
                "Which borders of a table are headings");
        TextField namesField = LayoutFactory.addRow(
                form,
                "Names (--names)",
                ControlFactory.createTextField("rdm-names", model.names),
                "The variable or descriptor that names the stimuli");
        namesField.setPromptText("Automatic");
        return form;
    }

    static String formatChoice(Enum<?> choice) {
        return choice.name().equals("AUTO") ? "Automatic" : LabelFactory.formatEnumName(choice);
    }
}
