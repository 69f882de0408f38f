package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.figure.StudyFigure;
import capacitylab.io.csv.ExportTable;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LayerNoiseStudyTest {
    private final Experiment study =
            Experiment.load("layer-noise-quick").withAssignments(List.of("sigma=0.0,1", "seed=1", "condition=natural"));

    private static List<String> describeRuns(Experiment experiment) {
        return experiment.expandRuns().stream()
                .map(run -> Settings.SIGMA.formatValueIn(run) + " in " + run.get(Settings.NOISE_LAYERS))
                .toList();
    }

    @Test
    void eachLayerWithAnActivationGetsNoiseAlone() {
        assertThat(describeRuns(study))
                .containsExactlyInAnyOrder("0 in all", "1 in 1", "1 in 3", "1 in 5", "1 in 7", "1 in all");
    }

    @Test
    void layersFollowTheNetwork() {
        assertThat(describeRuns(study.withAssignments(List.of("network=small-alexnet", "sigma=1"))))
                .containsExactlyInAnyOrder("1 in 2", "1 in 4", "1 in 6", "1 in 7", "1 in all");
    }

    @Test
    void explicitSelectionsReplaceTheSingleLayers() {
        assertThat(describeRuns(study.withAssignment("noiseLayers=7,3+1")))
                .containsExactlyInAnyOrder("0 in all", "1 in 7", "1 in 1+3");
    }

    @Test
    void tableNamesEachSelectionBesideItsOwnAccuracy() {
        ExportTable table = StudyFigure.createFigure(FakeRunResults.createSnapshot(
                        study.withAssignment("noiseLayers=1+3,7,1"),
                        run -> Optional.of(FakeRunResults.createResult(
                                run,
                                1
                                        - run.get(Settings.NOISE_LAYERS).numbers().stream()
                                                        .mapToInt(Integer::intValue)
                                                        .sum()
                                                / 8.0))))
                .toTable();
        assertThat(table.rows())
                .map(row -> List.of(
                        row.get(table.columns().indexOf("x")),
                        row.get(table.columns().indexOf("mean"))))
                .containsExactly(
                        List.of("none", 1.0),
                        List.of("1. Conv 16, 3×3", 0.875),
                        List.of("7. Dense 128", 0.125),
                        List.of("1+3", 0.5));
    }

    @Test
    void studyWithoutNoiseIsRejected() {
        assertThatThrownBy(() -> study.withAssignment("sigma=0").expandRuns())
                .hasMessageContaining("sigma needs a value greater than 0");
    }
}
