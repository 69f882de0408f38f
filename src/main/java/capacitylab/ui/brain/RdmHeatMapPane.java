package capacitylab.ui.brain;

import capacitylab.chart.LabelledThumbnail;
import capacitylab.figure.RdmFigure;
import capacitylab.figure.RdmHeatMap;
import capacitylab.format.TextFormats;
import capacitylab.rsa.StimulusSet;
import capacitylab.ui.controls.FxImageConverter;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;

/// Shows a layer's RDM next to the reference RDM, and the two stimuli of the selected cell. The pointer and the arrow
/// keys select a cell.
final class RdmHeatMapPane extends VBox {
    private static final int HEAT_MAP_SIZE = 900;
    private static final int THUMBNAIL_SIZE = 80;

    private record RenderedHeatMaps(
            List<RdmHeatMap> heatMaps, List<Image> images, List<LabelledThumbnail> stimuli, List<String> categories) {}

    private final ObservableValue<Optional<RenderedHeatMaps>> renderedHeatMaps;
    private final List<ImageView> stimulusViews = List.of(new ImageView(), new ImageView());
    private final Label cellLabel = LabelFactory.createParagraph("", "numbers");
    private int selectedRow;
    private int selectedColumn = 1;

    RdmHeatMapPane(LayerRdmModel layerModel, NotificationModel notifications) {
        renderedHeatMaps =
                BackgroundExecutor.mapAsync(layerModel.selectedRdm, RdmHeatMapPane::renderHeatMaps, notifications);
        var heatMapRow = new HBox(16, createHeatMapView(0), createHeatMapView(1));
        heatMapRow.setMinSize(0, 0);
        VBox.setVgrow(heatMapRow, Priority.ALWAYS);
        heatMapRow.setFocusTraversable(true);
        heatMapRow.setAccessibleText("The two RDMs. The arrow keys select a pair of images");
        heatMapRow.setOnKeyPressed(event -> {
            if (event.getCode().isArrowKey()) {
                selectCell(
                        selectedRow + getKeyDirection(event, KeyCode.UP, KeyCode.DOWN),
                        selectedColumn + getKeyDirection(event, KeyCode.LEFT, KeyCode.RIGHT));
                event.consume();
            }
        });
        stimulusViews.forEach(imageView -> {
            imageView.setFitWidth(THUMBNAIL_SIZE);
            imageView.setFitHeight(THUMBNAIL_SIZE);
        });
        cellLabel.setId("rdm-cell");
        cellLabel.setMinWidth(260);
        var legend = new FlowPane(12, 4);
        HBox.setHgrow(legend, Priority.ALWAYS);
        HBox.setMargin(legend, new Insets(0, 0, 0, 12));
        getChildren()
                .addAll(
                        heatMapRow,
                        LayoutFactory.createRow(stimulusViews.getFirst(), stimulusViews.getLast(), cellLabel, legend));
        getStyleClass().add("section");
        visibleProperty().bind(renderedHeatMaps.map(Optional::isPresent));
        renderedHeatMaps.subscribe(rendered -> {
            List<String> categories = rendered.map(RenderedHeatMaps::categories).orElse(List.of());
            legend.getChildren()
                    .setAll(IntStream.range(
                                    0, categories.size() > RdmHeatMap.MAX_LEGEND_CATEGORIES ? 0 : categories.size())
                            .mapToObj(categoryIndex -> {
                                Label legendEntry = LabelFactory.createLabel(categories.get(categoryIndex), "caption");
                                legendEntry.setGraphic(new Rectangle(
                                        9,
                                        9,
                                        Color.web("#%06x"
                                                .formatted(RdmHeatMap.getCategoryColour(categoryIndex)
                                                                .getRGB()
                                                        & 0xFFFFFF))));
                                return legendEntry;
                            })
                            .toList());
            selectCell(selectedRow, selectedColumn);
        });
    }

    private static RenderedHeatMaps renderHeatMaps(LayerRdmModel.SelectedRdm selection) {
        StimulusSet stimuli = selection.config().stimuli();
        List<RdmHeatMap> heatMaps = Stream.of(
                        selection.rdm(), selection.config().reference().computeMeanRdm())
                .map(rdm -> new RdmHeatMap(rdm, stimuli.categories()))
                .toList();
        return new RenderedHeatMaps(
                heatMaps,
                heatMaps.stream()
                        .map(heatMap -> FxImageConverter.toFxImage(heatMap.upscaleImage(HEAT_MAP_SIZE)))
                        .toList(),
                RdmFigure.createThumbnails(stimuli, THUMBNAIL_SIZE),
                RdmHeatMap.listDistinctCategories(stimuli.categories()));
    }

    private Node createHeatMapView(int index) {
        var imageView = new ImageView();
        imageView.setId("heat-map-" + index);
        imageView.setPreserveRatio(true);
        imageView
                .imageProperty()
                .bind(renderedHeatMaps.map(rendered ->
                        rendered.map(value -> value.images.get(index)).orElse(null)));
        imageView.setOnMouseMoved(event -> renderedHeatMaps
                .getValue()
                .map(value -> value.heatMaps.get(index))
                .ifPresent(heatMap -> {
                    double cellsPerPixel = heatMap.image.getWidth()
                            / imageView.getLayoutBounds().getWidth();
                    selectCell(
                            (int) (event.getY() * cellsPerPixel) - heatMap.margin,
                            (int) (event.getX() * cellsPerPixel) - heatMap.margin);
                }));
        var frame = new StackPane(imageView);
        frame.setAlignment(Pos.TOP_LEFT);
        frame.setMinSize(0, 0);
        frame.setPrefSize(0, 0);
        imageView.fitWidthProperty().bind(frame.widthProperty());
        imageView.fitHeightProperty().bind(frame.heightProperty());
        VBox.setVgrow(frame, Priority.ALWAYS);
        Label title = LabelFactory.createLabel(
                renderedHeatMaps.map(rendered -> rendered.map(
                                value -> value.heatMaps.get(index).rdm.getName())
                        .orElse("")),
                "heading");
        var box = new VBox(4, title, frame);
        box.setPrefWidth(0);
        HBox.setHgrow(box, Priority.ALWAYS);
        return box;
    }

    private void selectCell(int row, int column) {
        renderedHeatMaps.getValue().ifPresent(rendered -> {
            selectedRow = Math.clamp(row, 0, rendered.stimuli.size() - 1);
            selectedColumn = Math.clamp(column, 0, rendered.stimuli.size() - 1);
            stimulusViews
                    .getFirst()
                    .setImage(FxImageConverter.toUpscaledImage(rendered.stimuli.get(selectedRow), THUMBNAIL_SIZE));
            stimulusViews
                    .getLast()
                    .setImage(FxImageConverter.toUpscaledImage(rendered.stimuli.get(selectedColumn), THUMBNAIL_SIZE));
            cellLabel.setText(
                    "%s and %s\nDissimilarity %s at the left, %s at the right\nDark is similar, by each matrix's percentiles"
                            .formatted(
                                    rendered.stimuli.get(selectedRow).getLabel(),
                                            rendered.stimuli.get(selectedColumn).getLabel(),
                                    TextFormats.formatFixed(
                                                    rendered.heatMaps
                                                            .getFirst()
                                                            .rdm
                                                            .getValue(selectedRow, selectedColumn),
                                                    3),
                                            TextFormats.formatFixed(
                                                    rendered.heatMaps
                                                            .getLast()
                                                            .rdm
                                                            .getValue(selectedRow, selectedColumn),
                                                    3)));
        });
    }

    private static int getKeyDirection(KeyEvent event, KeyCode decrementKey, KeyCode incrementKey) {
        return event.getCode() == incrementKey ? 1 : event.getCode() == decrementKey ? -1 : 0;
    }
}
