package capacitylab.ui.bench;

import atlantafx.base.theme.Styles;
import capacitylab.model.ImagenetWeights;
import capacitylab.model.WeightsSource;
import capacitylab.settings.Settings;
import capacitylab.settings.WeightInitialisation;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.PretrainingModel;
import java.util.List;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.apache.commons.io.FilenameUtils;

/// Lets the user select pre-trained weights and the initialisations that use them.
final class PretrainingPane extends VBox {
    PretrainingPane(PretrainingModel model, FilePicker picker) {
        MenuButton weightsMenu =
                ControlFactory.createMenuButton("weights", model.source.map(PretrainingPane::getSourceTitle));
        Stream.concat(
                        Stream.of(PretrainingModel.NONE, WeightsSource.OBJECTS),
                        Stream.of(ImagenetWeights.values()).map(ImagenetWeights::getSource))
                .map(source -> ControlFactory.createMenuItem(getSourceTitle(source), () -> model.selectSource(source)))
                .forEach(weightsMenu.getItems()::add);
        weightsMenu
                .getItems()
                .add(ControlFactory.createMenuItem(
                        "From a file…",
                        () -> picker.chooseFile("Choose a safetensors file")
                                .ifPresent(file ->
                                        model.selectSource(file.toAbsolutePath().toString()))));
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(form, "Weights", weightsMenu);

        Button downloadButton =
                ControlFactory.createButton("download-weights", "Download", model::downloadWeights, Styles.ACCENT);
        downloadButton
                .textProperty()
                .bind(model.source.map(source -> ImagenetWeights.findBySource(source)
                        .map(weights -> "Download (" + weights.formatDownloadSize() + ")")
                        .orElse("Download")));
        LayoutFactory.bindVisibility(downloadButton, model.weightsMissing.and(model.loadTask.running.not()));
        Node initialisationBoxes = ControlFactory.createCheckBoxGroup(
                "start-",
                List.of(WeightInitialisation.values()),
                WeightInitialisation::getTitle,
                model.initialisations);
        LabelFactory.setHelpText(initialisationBoxes, Settings.START.getHelp())
                .disableProperty()
                .bind(model.source.isEqualTo(PretrainingModel.NONE));
        Label description = LabelFactory.createParagraph(
                "Does experience with structured images stop a network learning random ones? The layers before the first dense one start from these weights, under a new dense layer of 1,024 units. Any finished run can supply them: see Inside, in the Network view.");
        getChildren()
                .addAll(
                        description,
                        form,
                        downloadButton,
                        ControlFactory.createProgressRow("cancel-weights", model.loadTask, model.loadTask.running),
                        initialisationBoxes);
        getStyleClass().add("compact");
    }

    private static String getSourceTitle(String source) {
        return switch (source) {
            case PretrainingModel.NONE -> "None";
            case WeightsSource.OBJECTS -> "Trained on built-in objects";
            default ->
                ImagenetWeights.findBySource(source)
                        .map(ImagenetWeights::getTitle)
                        .orElseGet(() -> FilenameUtils.getName(source));
        };
    }
}
