package capacitylab.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.experiment.Experiment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LayerSelectionTest {
    private static List<OperationGraph.Node> listNoiseNodes(String... assignments) {
        return Experiment.load("classroom")
                .withAssignments(List.of(assignments))
                .expandRuns()
                .getFirst()
                .buildGraph(10)
                .nodes()
                .stream()
                .filter(node -> node.operation() instanceof Operation.Noise)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"ALL, all", "3, 3", "3 + 1+3, 1+3", "1-3+7, 1+2+3+7", "2–3, 2+3"})
    void textIsCanonicalised(String text, String expected) {
        assertThat(LayerSelection.parse(text)).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1+", "3-1", "conv", "1 3", "1-999999999", "1.5"})
    void invalidTextIsRejectedByName(String text) {
        assertThatThrownBy(() -> LayerSelection.parse(text)).hasMessageContaining("noiseLayers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "1+8"})
    void selectionThatDoesNotFitTheNetworkListsItsNoisyLayers(String text) {
        assertThatThrownBy(() -> listNoiseNodes("noiseLayers=" + text)).hasMessageContaining("1, 3, 5, 7");
    }

    @Test
    void selectedLayerKeepsItsRandomStream() {
        assertThat(listNoiseNodes("noiseLayers=5")).singleElement().satisfies(node -> {
            assertThat(node.layerIndex()).isEqualTo(4);
            assertThat(node.operation()).isEqualTo(listNoiseNodes().get(2).operation());
        });
    }
}
