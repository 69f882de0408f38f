package capacitylab.ui.bench;

import capacitylab.data.Condition;
import capacitylab.data.transform.Degradation;
import capacitylab.format.TextFormats;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.HelpTexts;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.EnumMap;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/// Shows example images for each condition, and degraded images.
final class PreviewPane extends VBox {
    private static final int THUMBNAIL_COUNT = 4;
    private static final int THUMBNAIL_SIZE = 64;

    PreviewPane(PreviewModel model, ExportController exporter) {
        Label sourceLabel = LabelFactory.createLabel("", "heading");
        sourceLabel.setId("preview-source");
        Button exportButton = ControlFactory.createButton(
                "export-images", "Export…", () -> exporter.export("images", model.createFigure()));
        getChildren()
                .add(LayoutFactory.createJustifiedRow(
                        sourceLabel,
                        ControlFactory.createButton("more-images", "Next", () -> model.skipImages(THUMBNAIL_COUNT)),
                        exportButton));
        var rowsByCondition = new EnumMap<Condition, ThumbnailRow>(Condition.class);
        for (Condition condition : Condition.values()) {
            var thumbnailRow = new ThumbnailRow(THUMBNAIL_COUNT, THUMBNAIL_SIZE, true);
            rowsByCondition.put(condition, thumbnailRow);
            getChildren()
                    .add(LabelFactory.setHelpText(
                            new VBox(
                                    3,
                                    new Label(condition.getTitle(), ThumbnailRow.createSwatch(condition)),
                                    thumbnailRow),
                            HelpTexts.getHelpText(condition)));
        }

        var degradedRow = new ThumbnailRow(THUMBNAIL_COUNT, THUMBNAIL_SIZE, false);
        degradedRow.setId("degraded");
        Node levelSlider = ControlFactory.createSlider(
                "degradation",
                "Level of degradation",
                model.strength,
                model.degradation.flatMap(degradation ->
                        model.strength.map(_ -> TextFormats.formatFixed(model.getDegradationLevel(), 2))));
        Node degradationBox = ControlFactory.createComboBox(
                "degradation-kind", List.of(Degradation.values()), Degradation::getTitle, model.degradation);
        LabelFactory.setHelpText(degradationBox, Settings.DEGRADATION.getHelp()).setAccessibleText("Degradation");
        getChildren()
                .add(new VBox(
                        3,
                        LayoutFactory.createJustifiedRow(new Label("Degraded"), degradationBox),
                        degradedRow,
                        levelSlider));

        Runnable updateDegradedRow = () -> degradedRow.showThumbnails(model.createDegradedThumbnails(THUMBNAIL_COUNT));
        model.strength.subscribe((_, _) -> updateDegradedRow.run());
        model.degradation.subscribe((_, _) -> updateDegradedRow.run());
        model.imageState.subscribe(_ -> {
            sourceLabel.setText(model.getDataName().isEmpty() ? "No images" : model.getDataName());
            exportButton.setDisable(model.getDataName().isEmpty());
            rowsByCondition.forEach((condition, thumbnailRow) ->
                    thumbnailRow.showThumbnails(model.getThumbnails(condition, THUMBNAIL_COUNT)));
            updateDegradedRow.run();
        });
        getStyleClass().addAll("section", "compact");
    }
}
