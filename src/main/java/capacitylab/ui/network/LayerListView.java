package capacitylab.ui.network;

import capacitylab.figure.LayerDiagram;
import capacitylab.format.TextFormats;
import capacitylab.network.Layer;
import capacitylab.network.LayerOverrides;
import capacitylab.network.OperationGraph;
import capacitylab.network.PartialGraph;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.UpdateGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.input.MouseDragEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import org.jspecify.annotations.Nullable;

/// Lists the network from input to output, with one row for each layer. Rows and palette entries can be dragged to a
/// new position.
final class LayerListView extends ListView<Integer> {
    private static final PseudoClass DROP_ABOVE = PseudoClass.getPseudoClass("drop-above");
    private static final PseudoClass DROP_BELOW = PseudoClass.getPseudoClass("drop-below");

    private final NetworkEditorModel editor;
    private final RunSettingsModel settingsModel;

    /// The handler of the current drag, which receives the drop index.
    private IntConsumer onDrop = _ -> {};

    private final UpdateGuard updateGuard = new UpdateGuard();

    LayerListView(NetworkEditorModel editor, RunSettingsModel settingsModel) {
        this.editor = editor;
        this.settingsModel = settingsModel;
        setId("diagram");
        setAccessibleText("Layers");
        setCellFactory(_ -> new LayerCell());
        settingsModel.partialGraph.subscribe(_ -> syncWithModel());
        editor.selectedIndex.subscribe((_, layerIndex) -> {
            if (getSelectionModel().getSelectedIndex() != layerIndex.intValue() + 1) {
                syncWithModel();
                scrollTo(Math.max(0, layerIndex.intValue() - 3));
            }
        });
        getSelectionModel().selectedIndexProperty().subscribe((_, rowIndex) -> {
            if (!updateGuard.isUpdating() && rowIndex.intValue() >= 0) {
                editor.selectedIndex.set(rowIndex.intValue() - 1);
            }
        });
        setOnMouseDragReleased(_ -> onDrop.accept(editor.network.get().layers().size()));
    }

    void makeDraggable(Node source, IntConsumer dropHandler) {
        source.setOnDragDetected(_ -> {
            onDrop = dropHandler;
            source.startFullDrag();
        });
    }

    static Node createHeaderRow() {
        HBox row = LayoutFactory.createJustifiedRow(
                LabelFactory.createLabel("", "hint"),
                createNumberLabel("Shape"),
                createNumberLabel("Parameters"),
                createNumberLabel("Multiplications"));
        row.getStyleClass().add("diagram-headings");
        return row;
    }

    private static Label createNumberLabel(String text) {
        return LabelFactory.createLabel(text, "number");
    }

    private void syncWithModel() {
        List<Integer> layerIndices = IntStream.rangeClosed(
                        NetworkEditorModel.INPUT_INDEX,
                        editor.network.get().layers().size())
                .boxed()
                .toList();
        updateGuard.runUpdate(() -> {
            if (!getItems().equals(layerIndices)) {
                getItems().setAll(layerIndices);
            }
            getSelectionModel().clearAndSelect(editor.selectedIndex.get() + 1);
        });
        refresh();
    }

    private final class LayerCell extends ListCell<Integer> {
        LayerCell() {
            setPrefWidth(0);
            makeDraggable(
                    this,
                    layerIndex -> editor.moveLayer(
                            editor.selectedIndex.get(),
                            layerIndex > editor.selectedIndex.get() ? layerIndex - 1 : layerIndex));
            setOnMouseDragOver(event ->
                    showDropIndicator(getDropIndex(event) == getIndex() - 1, getDropIndex(event) == getIndex()));
            setOnMouseDragExited(_ -> showDropIndicator(false, false));
            setOnMouseDragReleased(event -> {
                showDropIndicator(false, false);
                event.consume();
                onDrop.accept(getDropIndex(event));
            });
        }

        @Override
        protected void updateItem(@Nullable Integer layerIndex, boolean empty) {
            super.updateItem(layerIndex, empty);
            boolean hasContent = !empty
                    && layerIndex != null
                    && layerIndex <= editor.network.get().layers().size();
            setGraphic(hasContent ? createContent(Objects.requireNonNull(layerIndex)) : null);
        }

        private Node createContent(int layerIndex) {
            PartialGraph partialGraph = settingsModel.partialGraph.get();
            Optional<Layer> layer = editor.findLayer(layerIndex);
            List<OperationGraph.Node> nodes = layerIndex < partialGraph.builtLayerCount()
                    ? partialGraph.graph().getLayerNodes(layerIndex)
                    : List.of();
            boolean isBottleneck = settingsModel.isBottleneckLayer(layerIndex);
            var annotations = new ArrayList<>(layer.map(
                            currentLayer -> currentLayer.getEffectiveOverrides().listLabels())
                    .orElse(List.of()));
            annotations.remove(LayerOverrides.BOTTLENECK_LABEL);
            if (editor.network.get().findBottleneckLayer().equals(OptionalInt.of(layerIndex))) {
                annotations.addFirst(
                        isBottleneck ? "bottleneck: " + settingsModel.bottleneck.get() : "bottleneck goes here");
            }
            Label annotationLabel = layerIndex == partialGraph.builtLayerCount()
                    ? LabelFactory.createLabel(partialGraph.error(), "problem")
                    : LabelFactory.createLabel(String.join(", ", annotations), "hint");
            annotationLabel.setPrefWidth(0);
            annotationLabel.setMaxWidth(Double.MAX_VALUE);
            // With a preferred width of 0, a wrapping label would request one line per character.
            annotationLabel.setPrefHeight(layerIndex == partialGraph.builtLayerCount() ? 56 : 30);
            HBox.setHgrow(annotationLabel, Priority.ALWAYS);
            Node diagramNode = new LayerDiagramNode(LayerDiagram.createForLayer(
                    editor.network.get(), partialGraph.graph(), settingsModel.bottleneck.get(), layerIndex));
            long parameterCount = nodes.stream()
                    .mapToLong(OperationGraph.Node::countParameters)
                    .sum();
            long multiplicationCount = nodes.stream()
                    .mapToLong(OperationGraph.Node::countMultiplications)
                    .sum();
            String shapeText = nodes.isEmpty() ? "" : nodes.getLast().shape().toString();
            HBox row = LayoutFactory.createRow(
                    LabelFactory.createLabel(layer.isPresent() ? String.valueOf(layerIndex + 1) : "", "place"),
                    diagramNode,
                    annotationLabel,
                    createNumberLabel(shapeText),
                    createNumberLabel(parameterCount == 0 ? "" : TextFormats.formatCount(parameterCount)),
                    createNumberLabel(multiplicationCount == 0 ? "" : TextFormats.formatCount(multiplicationCount)));

            setAccessibleText(layer.map(Layer::getTitle).orElse(layerIndex < 0 ? "Image" : "Output") + ", " + shapeText
                    + ". " + annotationLabel.getText());
            return row;
        }

        /// Returns the index at which a layer dropped at the position of `event` would be inserted.
        private int getDropIndex(MouseDragEvent event) {
            return Math.clamp(
                    getIndex() - (event.getY() < getHeight() / 2 ? 1 : 0),
                    0,
                    editor.network.get().layers().size());
        }

        private void showDropIndicator(boolean above, boolean below) {
            pseudoClassStateChanged(DROP_ABOVE, above);
            pseudoClassStateChanged(DROP_BELOW, below);
        }
    }
}
