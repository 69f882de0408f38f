package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.data.DataSubset;
import capacitylab.io.json.JsonFiles;
import capacitylab.run.RunRecord;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/// Pins the run IDs of the presets. They name stored directories, so a changed ID would make users' results
/// unreachable.
class RunIdTest {
    /// Preset, run count and digest of the sorted run IDs, as the first version with that preset computed them.
    private static final String EXPECTED_DIGESTS = """
            classroom 6 b9fecf3de3e5b504
            small-alexnet 24 c5a4df501c0e6f28
            small-inception 24 45ef942d6d0c20f8
            densenet-121 24 3665c7001e38a8f0
            mobilenet 24 38959b3e74054787
            pretraining-quick 9 004c5aa31b25bdc0
            pretraining 27 c4df6adbd708c4c5
            noise-sweep-quick 60 2a232f1043e46f02
            noise-sweep 864 51dda068f0ec9fc9
            capacity-quick 60 d66aa4c501890f7c
            capacity 864 ab8d462417ef46d2
            robustness-quick 16 8e73016b30d8920d
            robustness 32 87c0ed47b92383c2
            perturbed-quick 6 85e04760b3fc7577
            perturbed 8 54216a21b6c32d40
            bottleneck-quick 20 3d399fa394d7d61f
            bottleneck 24 b0ac0a28902e2fcc
            finder-quick 12 bb2a533845bcb52e
            finder 64 5193b61939ac59b2
            diets-quick 8 16c858ad6da8d9d7
            diets 2 d502e681ca72946d
            constraints-quick 81 6c9100441f549af1
            constraints 336 ee1eb8885a5b9622
            layer-noise-quick 36 203ced4ef3b23e14
            layer-noise 444 6811de49deee20dd
            noise-sweep-alexnet 864 27a24428348a8873
            """;

    static final List<String> PRESETS = Stream.concat(
                    Experiment.listPresets().stream(), Experiment.listStudyPresets().stream())
            .toList();

    private static List<String> computeRunIds(Experiment experiment) {
        var data = new DataSubset.Identity("data", 10, "0", List.of());
        return experiment.expandRuns().stream()
                .map(run -> RunRecord.createInitial(run, data, Optional.empty()).computeId())
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @FieldSource("PRESETS")
    void presetKeepsItsRunIds(String preset) {
        List<String> ids = computeRunIds(Experiment.load(preset));
        String digest = DigestUtils.sha256Hex(String.join("", ids)).substring(0, 16);
        assertThat(EXPECTED_DIGESTS.lines()).contains(preset + " " + ids.size() + " " + digest);
    }

    @Test
    void emptyExperimentFileKeepsItsRunIds() {
        List<String> ids = computeRunIds(Experiment.parse(JsonFiles.MAPPER.createObjectNode(), Path.of("empty.json")));
        assertThat(DigestUtils.sha256Hex(String.join("", ids))).startsWith("b9fecf3de3e5b504");
    }

    @Test
    void inverseTimeDecayChangesRunIdsOnlyWhenItIsNotZero() {
        Experiment classroom = Experiment.load("classroom");
        assertThat(computeRunIds(classroom.withAssignment("inverseTimeDecay=0,0.0001")))
                .hasSize(12)
                .doesNotHaveDuplicates()
                .containsAll(computeRunIds(classroom));
    }
}
