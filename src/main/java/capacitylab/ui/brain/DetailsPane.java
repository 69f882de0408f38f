package capacitylab.ui.brain;

import capacitylab.analysis.rsa.LayerwiseRsaResult;
import capacitylab.report.RsaReport;
import capacitylab.rsa.io.ExternalModelOptions;
import capacitylab.rsa.io.ReadOptions;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.List;
import java.util.stream.Collectors;
import javafx.scene.control.TextArea;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// Shows the options for reading external models, and the last comparison's methods text and summaries of their files.
final class DetailsPane extends VBox {
    DetailsPane(SimilarityModel model) {
        super(12);
        var detailsArea = new TextArea();
        detailsArea.setId("rsa-details");
        detailsArea.setEditable(false);
        detailsArea.setWrapText(true);
        detailsArea.setAccessibleText("Methods, and how external models were read");
        detailsArea
                .textProperty()
                .bind(model.report.map(report -> report.flatMap(RsaReport::rsaResult)
                        .map(DetailsPane::describeResult)
                        .orElse("Compare networks to see the methods text here.")));
        setVgrow(detailsArea, Priority.ALWAYS);
        getChildren()
                .addAll(
                        LabelFactory.createLabel("Options for external models", "heading"),
                        createOptionsForm(model.externalInputs),
                        LabelFactory.createLabel("Last comparison", "heading"),
                        detailsArea);
        getStyleClass().addAll("section", "compact");
    }

    private static String describeResult(LayerwiseRsaResult result) {
        return result.describeMethods()
                + result.listExternalModels().stream()
                        .map(model -> "\n\n" + model.name() + ": " + String.join(" ", model.summary()))
                        .collect(Collectors.joining());
    }

    private static GridPane createOptionsForm(ExternalModelInputs inputs) {
        GridPane form = LayoutFactory.createForm();
        form.setMaxWidth(InputPane.FORM_WIDTH);
        LayoutFactory.addRow(
                        form,
                        "Layers (--layers)",
                        ControlFactory.createTextField("external-layers", inputs.layers),
                        "The names of the layers to use, in order of depth, separated by commas")
                .setPromptText("All, in the order of the file");
        LayoutFactory.addRow(
                form,
                "Contents (--model-contents)",
                ControlFactory.createComboBox(
                        "external-contents",
                        List.of(ExternalModelOptions.Contents.values()),
                        choice ->
                                choice == ExternalModelOptions.Contents.RDMS ? "RDMs" : InputPane.formatChoice(choice),
                        inputs.contents),
                "Whether a file has activations or RDMs, if it could have either");
        LayoutFactory.addRow(
                form,
                "Values (--model-values)",
                ControlFactory.createComboBox(
                        "external-values",
                        List.of(ReadOptions.ValueType.values()),
                        InputPane::formatChoice,
                        inputs.values),
                "In a file of RDMs, similarities are converted to dissimilarities");
        LayoutFactory.addRow(
                        form,
                        "Names (--model-names)",
                        ControlFactory.createTextField("external-names", inputs.names),
                        "The variable that names the stimuli")
                .setPromptText("Automatic");
        return form;
    }
}
