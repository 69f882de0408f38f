package capacitylab.run;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.engine.AlgorithmChoices;
import capacitylab.io.json.JsonFiles;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlgorithmsFileTest {
    private static final AlgorithmChoices EARLIER = new AlgorithmChoices(1, "GPU A", Map.of("forward", "cuDNN 3"));

    @TempDir
    Path directory;

    private AlgorithmChoices readChoices(String fileName) {
        return JsonFiles.read(directory.resolve(fileName), AlgorithmChoices.class);
    }

    @Test
    void resumedRunKeepsEarlierChoices() {
        new AlgorithmsFile(directory).addChoices(EARLIER);
        new AlgorithmsFile(directory).addChoices(new AlgorithmChoices(1, "GPU A", Map.of("backward", "cuBLAS")));
        assertThat(readChoices("algorithms.json").algorithms())
                .isEqualTo(Map.of("forward", "cuDNN 3", "backward", "cuBLAS"));
    }

    @ParameterizedTest
    @CsvSource({"GPU B, cuDNN 3", "GPU A, cuDNN 4"})
    void contradictingChoicesMoveEarlierOnesToNumberedFile(String device, String algorithm) {
        var later = new AlgorithmChoices(1, device, Map.of("forward", algorithm));
        new AlgorithmsFile(directory).addChoices(EARLIER);
        new AlgorithmsFile(directory).addChoices(later);
        assertThat(readChoices("algorithms.json")).isEqualTo(later);
        assertThat(readChoices("algorithms-1.json")).isEqualTo(EARLIER);
    }
}
