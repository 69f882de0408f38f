package capacitylab.engine.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.engine.gpu.ConvolutionProvider.Pass;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.SlidingWindow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Checks the file names and keys of stored algorithm choices. They must not change, because a seed's results are
/// reproducible only while those choices are found.
class AlgorithmCacheTest {
    @Test
    void storedChoiceIsFoundByItsFileName(@TempDir Path directory) throws IOException {
        // The name is the start of `printf 'GPU (sm_90)' | sha256sum`.
        Files.writeString(directory.resolve("3cc597f12ec3a83c.json"), """
                {"format": 1, "device": "GPU (sm_90)", "algorithms": {"problem": "stored"}}
                """);
        assertThat(new AlgorithmCache(directory, "GPU (sm_90)").getOrTune("problem", () -> "tuned again"))
                .contains("stored");
    }

    @Test
    void problemKeysAreStable() {
        var input = new FeatureMapShape(8, 8, 16);
        var output = new FeatureMapShape(4, 4, 32);
        var window = new SlidingWindow(3, 2, 0, 1);
        assertThat(Stream.of(Pass.values())
                        .map(pass -> new ConvolutionProblem(
                                        pass, 100, input, output, window, pass == Pass.INPUT_GRADIENT)
                                .toKey()))
                .containsExactly(
                        "FORWARD n128 i8x16 o4x32 k3 s2 p0,1",
                        "INPUT_GRADIENT+ n128 i8x16 o4x32 k3 s2 p0,1",
                        "WEIGHT_GRADIENT n128 i8x16 o4x32 k3 s2 p0,1");
    }
}
