package capacitylab.ui.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.error.UserFacingException;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.Test;

class NetworkEditorModelTest {
    private static final Layer CONVOLUTION = new Layer.Conv(4, 3, 1);
    private static final Layer DENSE = new Layer.Dense(16);
    private static final NetworkDefinition ORIGINAL = new NetworkDefinition("two", List.of(CONVOLUTION, DENSE));

    private final ObjectProperty<NetworkDefinition> network = new SimpleObjectProperty<>(ORIGINAL);
    private final NetworkEditorModel editor = new NetworkEditorModel(network);

    @Test
    void denseLayerIsAddedAfterLayersThatNeedFeatureMap() {
        editor.addLayer(LayerTemplate.DENSE);
        assertThat(network.get().layers()).containsExactly(CONVOLUTION, new Layer.Dense(64), DENSE);
    }

    @Test
    void poolIsAddedBeforeDenseLayers() {
        editor.selectedIndex.set(1);
        editor.addLayer(LayerTemplate.MAX_POOL);
        assertThat(network.get().layers()).containsExactly(CONVOLUTION, new Layer.MaxPool(2, 2), DENSE);
    }

    @Test
    void editedNetworkIsRenamedOnce() {
        editor.addLayer(LayerTemplate.DROPOUT);
        editor.duplicateSelectedLayer();
        assertThat(network.get().name()).isEqualTo("two (edited)");
    }

    @Test
    void undoAndRedoRestoreEachVersion() {
        editor.moveLayer(0, 1);
        editor.removeSelectedLayer();
        editor.undo();
        editor.undo();
        assertThat(network.get()).isEqualTo(ORIGINAL);
        editor.redo();
        assertThat(network.get().layers()).containsExactly(DENSE, CONVOLUTION);
    }

    @Test
    void replacementFromAnotherViewCanBeUndone() {
        network.set(Fixtures.TINY_NETWORK);
        editor.undo();
        assertThat(network.get()).isEqualTo(ORIGINAL);
    }

    @Test
    void invalidFieldValueLeavesNetworkUnchanged() {
        editor.selectedIndex.set(0);
        assertThatThrownBy(() -> editor.setField("filters", 0)).isInstanceOf(UserFacingException.class);
        assertThat(network.get()).isEqualTo(ORIGINAL);
    }

    @Test
    void bottleneckOverrideMovesToSelectedLayer() {
        editor.insertLayer(0, CONVOLUTION);
        editor.setOverride("bottleneck", true);
        editor.selectedIndex.set(1);
        editor.setOverride("bottleneck", true);
        assertThat(network.get().layers())
                .extracting(layer -> layer.getEffectiveOverrides().bottleneck())
                .containsExactly(false, true, false);
    }
}
