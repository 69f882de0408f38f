package capacitylab.rsa.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import capacitylab.io.json.JsonFiles;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.LayerRdm;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.ReferenceRdms;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.StimulusSet;
import capacitylab.task.CancellationToken;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Reads the files that `write_external_models.py` generates.
class ExternalModelReaderTest {
    private static final Path DIRECTORY = Path.of("src/test/resources/rdms/external");
    private static final JsonNode EXPECTED_RDMS = JsonFiles.read(DIRECTORY.resolve("expected.json"));

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            float16.npz        |              | stem block2 block10
            fortran.npz        |              | stem block2 block10
            evaluated.npz      |              | stem block2 block10
            evaluated.npz      | block10,stem | block10 stem
            struct.mat         |              | layers.stem layers.block2 layers.block10
            stimuli-last.mat   |              | stem block2
            layers.h5          |              | block2 block10
            thingsvision       |              | block2 block10
            tables             |              | block2 block10
            block2.csv         |              | block2
            square-rdms.npz    |              | stem block2 block10
            condensed-rdms.npz | block2,stem  | block2 stem
            mixed.npz          | stem         | stem
            """)
    void layersMatchScipyInOrder(String file, String selectedLayers, String expectedLayers) {
        List<LayerRdm> layers = readModel(file, selectedLayers).layers();
        assertThat(layers).extracting(LayerRdm::layerName).containsExactly(expectedLayers.split(" "));
        for (LayerRdm layer : layers) {
            JsonNode expected = EXPECTED_RDMS.required(layer.layerName().replace("layers.", ""));
            assertThat(layer.rdm().orElseThrow().copyValues())
                    .containsExactly(JsonFiles.MAPPER.treeToValue(expected, double[].class), within(1e-9));
        }
    }

    @Test
    void tableOfRdmIsNotReadAsActivations() {
        assertThat(readModel("stem-rdm.csv", "").hasActivations()).isFalse();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            mixed.npz        | --model-contents activations
            five-stimuli.npz | it has stem (5×2×2×3)
            other-names.npz  | has the stimulus 'ant'
            two-headers.csv  | rows 1 and 2 are both headers
            nan.npz          | missing or infinite activation for stimulus 3
            either-axis.npz  | block10 (6×6) could be on its first or its last axis
            """)
    void errorNamesCause(String file, String expectedMessage) {
        assertThatThrownBy(() -> readModel(file, "")).hasMessageContaining(file).hasMessageContaining(expectedMessage);
    }

    /// The responses to stimulus `s` are `s` at every unit, so the Euclidean distance is |s − t| × √units.
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void layerOfSeveralBlocksIsReadWhole(boolean isRowMajor) throws IOException {
        int unitCount = 1100 * 1100;
        var array = new StoredArray(List.of(4, unitCount), isRowMajor, true, (firstIndex, target) -> {
            for (int i = 0; i < target.length; i++) {
                long stimulus = isRowMajor ? (firstIndex + i) / unitCount : (firstIndex + i) % 4;
                target[i] = (float) stimulus;
            }
        });
        Optional<ArrayFileValue> reduced =
                new ActivationReducer(4, DistanceMetric.EUCLIDEAN, true, new CancellationToken()).reduceArray(array);
        assertThat(((ArrayFileValue.ReducedArray) reduced.orElseThrow())
                        .rdm()
                        .orElseThrow()
                        .copyValues())
                .containsExactly(1100, 2200, 3300, 1100, 2200, 1100);
    }

    private static ExternalModel readModel(String file, String selectedLayers) {
        ReferenceRdms reference = new RdmFile(DIRECTORY.resolve("stem-rdm.csv")).readReference(Optional.empty());
        Rdm subject = reference.subjects().getFirst();
        return ExternalModelReader.readModel(
                DIRECTORY.resolve(file),
                new RsaConfig(
                        StimulusSet.createWithoutImages(subject),
                        reference,
                        DistanceMetric.CORRELATION,
                        CorrelationMethod.PEARSON,
                        0),
                new ExternalModelOptions(
                        ExternalModelOptions.Contents.AUTO,
                        StringUtils.defaultString(selectedLayers),
                        ReadOptions.DEFAULT),
                new CancellationToken());
    }
}
