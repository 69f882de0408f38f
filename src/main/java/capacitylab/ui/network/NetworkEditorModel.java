package capacitylab.ui.network;

import capacitylab.io.json.JsonFiles;
import capacitylab.network.Layer;
import capacitylab.network.LayerOverrides;
import capacitylab.network.NetworkDefinition;
import capacitylab.ui.state.UpdateGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleIntegerProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.node.ObjectNode;

/// Edits the network that the Bench trains. Every change can be undone, including changes made in other views.
public final class NetworkEditorModel {
    static final int INPUT_INDEX = -1;
    private static final String EDITED_SUFFIX = " (edited)";
    private static final int MAX_UNDO_COUNT = 500;

    /// The selected layer's index, [#INPUT_INDEX] for the input, or the layer count for the output.
    final IntegerProperty selectedIndex = new SimpleIntegerProperty(INPUT_INDEX);

    final ObservableList<NetworkDefinition> undoStack = FXCollections.observableArrayList();
    final ObservableList<NetworkDefinition> redoStack = FXCollections.observableArrayList();
    final ObjectProperty<NetworkDefinition> network;
    private final UpdateGuard updateGuard = new UpdateGuard();

    /// Creates an editor that modifies `network`, and records each of its changes for undo.
    public NetworkEditorModel(ObjectProperty<NetworkDefinition> network) {
        this.network = network;
        network.subscribe((oldNetwork, newNetwork) -> {
            if (!updateGuard.isUpdating()) {
                undoStack.add(oldNetwork);
                undoStack.remove(0, Math.max(0, undoStack.size() - MAX_UNDO_COUNT));
                redoStack.clear();
            }
            selectedIndex.set(Math.min(selectedIndex.get(), newNetwork.layers().size() - 1));
        });
    }

    Optional<Layer> findLayer(int index) {
        return index >= 0 && index < getLayers().size()
                ? Optional.of(getLayers().get(index))
                : Optional.empty();
    }

    /// Inserts a layer after the selected one, or at the nearest valid index: layers that need a feature map stay
    /// before the dense layers.
    void addLayer(LayerTemplate template) {
        int backboneLayerCount = network.get().getBackbone().size();
        int nextIndex = Math.min(getLayers().size(), selectedIndex.get() + 1);
        insertLayer(
                switch (template) {
                    case DENSE -> Math.max(nextIndex, backboneLayerCount);
                    case DROPOUT, NOISE -> nextIndex;
                    default -> Math.min(nextIndex, backboneLayerCount);
                },
                template.defaultLayer);
    }

    void insertLayer(int index, Layer layer) {
        editLayers(layers -> layers.add(index, layer), index);
    }

    void duplicateSelectedLayer() {
        findLayer(selectedIndex.get())
                .ifPresent(layer -> insertLayer(selectedIndex.get() + 1, withOverride(layer, "bottleneck", false)));
    }

    void removeSelectedLayer() {
        int index = selectedIndex.get();
        findLayer(index)
                .ifPresent(_ -> editLayers(
                        layers -> layers.remove(index),
                        Math.min(index, getLayers().size() - 2)));
    }

    /// Moves the layer at `fromIndex` so that its index becomes `toIndex`. Does nothing if either is out of range.
    void moveLayer(int fromIndex, int toIndex) {
        if (findLayer(fromIndex).isPresent() && findLayer(toIndex).isPresent()) {
            editLayers(layers -> layers.add(toIndex, layers.remove(fromIndex)), toIndex);
        }
    }

    /// Sets a field of the selected layer, or of the network if the input is selected.
    ///
    /// @param fieldName the field's name in JSON
    void setField(String fieldName, Object value) {
        int index = selectedIndex.get();
        if (index == INPUT_INDEX) {
            replaceNetwork(withField(network.get(), fieldName, value, NetworkDefinition.class));
        } else {
            editLayers(layers -> layers.set(index, withField(layers.get(index), fieldName, value, Layer.class)), index);
        }
    }

    /// Sets an override of the selected layer. Setting `bottleneck` clears it on every other layer.
    void setOverride(String fieldName, Object value) {
        int index = selectedIndex.get();
        editLayers(
                layers -> {
                    if (fieldName.equals("bottleneck")) {
                        layers.replaceAll(layer -> withOverride(layer, fieldName, false));
                    }
                    layers.set(index, withOverride(layers.get(index), fieldName, value));
                },
                index);
    }

    void undo() {
        moveInHistory(undoStack, redoStack);
    }

    void redo() {
        moveInHistory(redoStack, undoStack);
    }

    String getBaseName() {
        return network.get().name().replace(EDITED_SUFFIX, "");
    }

    private static Layer withOverride(Layer layer, String fieldName, Object value) {
        LayerOverrides newOverrides = withField(layer.getEffectiveOverrides(), fieldName, value, LayerOverrides.class);
        return layer.supportsOverrides()
                ? withField(
                        layer,
                        "overrides",
                        Optional.of(newOverrides).filter(overrides -> !overrides.equals(LayerOverrides.NONE)),
                        Layer.class)
                : layer;
    }

    /// Returns a copy of `original` with one field changed. It converts through JSON, so that `value` is validated
    /// like a value in a file.
    private static <T> T withField(T original, String fieldName, Object value, Class<T> type) {
        return JsonFiles.bindTree(
                JsonFiles.MAPPER.<ObjectNode>valueToTree(original).set(fieldName, JsonFiles.MAPPER.valueToTree(value)),
                type);
    }

    private void editLayers(Consumer<List<Layer>> edit, int indexToSelect) {
        var layers = new ArrayList<>(getLayers());
        edit.accept(layers);
        replaceNetwork(network.get().withNameAndLayers(network.get().name(), layers));
        selectedIndex.set(indexToSelect);
    }

    private void replaceNetwork(NetworkDefinition newNetwork) {
        if (!newNetwork.equals(network.get())) {
            network.set(newNetwork.withNameAndLayers(
                    StringUtils.left(getBaseName(), 90) + EDITED_SUFFIX, newNetwork.layers()));
        }
    }

    private void moveInHistory(List<NetworkDefinition> sourceStack, List<NetworkDefinition> targetStack) {
        if (!sourceStack.isEmpty()) {
            targetStack.add(network.get());
            updateGuard.runUpdate(() -> network.set(sourceStack.removeLast()));
        }
    }

    private List<Layer> getLayers() {
        return network.get().layers();
    }
}
