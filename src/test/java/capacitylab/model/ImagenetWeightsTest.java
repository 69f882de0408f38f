package capacitylab.model;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.engine.ModelState;
import capacitylab.run.SafeTensorsFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagenetWeightsTest {
    @TempDir
    Path directory;

    /// The second and fourth rows are ResNet-34 and ResNet-101.
    @ParameterizedTest
    @CsvSource({"2 2 2 2, 2, RESNET_18", "3 4 6 3, 2,", "3 4 6 3, 3, RESNET_50", "3 4 23 3, 3,", "2 2 2 2, 3,"})
    void architectureIsRecognisedByItsBlocks(String blockCounts, int convolutionCount, ImagenetWeights expected) {
        var shapes = new LinkedHashMap<String, List<Integer>>();
        var tensors = new HashMap<String, float[]>();
        String[] counts = blockCounts.split(" ", -1);
        for (int stage = 1; stage <= counts.length; stage++) {
            for (int block = 0; block < Integer.parseInt(counts[stage - 1]); block++) {
                for (int convolution = 1; convolution <= convolutionCount; convolution++) {
                    String name = "layer%d.%d.conv%d.weight".formatted(stage, block, convolution);
                    shapes.put(name, List.of(1));
                    tensors.put(name, new float[1]);
                }
            }
        }
        Path file = directory.resolve("model.safetensors");
        SafeTensorsFile.write(file, Map.of(), shapes, new ModelState(tensors));
        assertThat(PretrainedWeights.findImagenetArchitecture(file)).isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void resNet18ShortcutIsReadFromTimmDownsampleModule() {
        var shapes = new LinkedHashMap<>(Map.of("layer2.0.downsample.0.weight", List.of(3, 2, 1, 1)));
        Path path = directory.resolve("model.safetensors");
        SafeTensorsFile.write(
                path, Map.of(), shapes, new ModelState(Map.of("layer2.0.downsample.0.weight", new float[] {
                    1, 2, 3, 4, 5, 6
                })));
        try (var file = new SafeTensorsFile(path, "")) {
            ModelState state =
                    ImagenetWeights.RESNET_18.readState(file, Map.of("layer5.shortcut.weights", List.of(1, 1, 2, 3)));
            assertThat(state.getTensor("layer5.shortcut.weights")).containsExactly(1, 3, 5, 2, 4, 6);
        }
    }

    @Test
    void sourceNameSelectsItsNetwork() {
        assertThat(WeightsSource.findNetwork(WeightsSource.resolveSource("ImageNet-ResNet-18", directory))
                        .orElseThrow()
                        .name())
                .isEqualTo("resnet-18");
    }
}
