package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.data.Condition;
import capacitylab.figure.StudyFigure;
import capacitylab.io.csv.ExportTable;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConstraintStudyTest {
    private final Experiment study = Experiment.load("constraints-quick")
            .withAssignments(List.of(
                    "sigma=0.3",
                    "inputNoise=1.0,0.5",
                    "inputBlur=0",
                    "weightDecay=0",
                    "augmentation=shift",
                    "seed=1,2"));

    /// Returns a result whose accuracy identifies its condition and input noise, and whose mean over seeds 1 and 2
    /// is exact in binary.
    private static Optional<RunResult> createResult(RunSettings run) {
        double slope = switch (run.getCondition()) {
            case NATURAL -> 0;
            case SHUFFLED_LABELS -> 0.25;
            case RANDOM_PIXELS -> 0.5;
        };
        return Optional.of(FakeRunResults.createResult(
                run, 0.75 - slope * run.get(Settings.INPUT_NOISE) + (run.getSeed() == 1 ? -0.125 : 0.125)));
    }

    private static List<List<Object>> readColumns(
            Experiment experiment, Function<RunSettings, Optional<RunResult>> findResult, String... columns) {
        ExportTable table = StudyFigure.createFigure(FakeRunResults.createSnapshot(experiment, findResult))
                .toTable();
        return table.rows().stream()
                .map(row -> Stream.of(columns)
                        .map(column -> row.get(table.columns().indexOf(column)))
                        .toList())
                .toList();
    }

    @Test
    void eachConstraintIsAppliedAloneAndOnceNotAtAll() {
        assertThat(study.expandRuns())
                .filteredOn(run -> run.getSeed() == 1 && run.getCondition() == Condition.NATURAL)
                .map(run -> run.getSigma() + " " + run.get(Settings.INPUT_NOISE) + " "
                        + Settings.AUGMENTATION.formatValueIn(run))
                .containsExactlyInAnyOrder(
                        "0.0 0.0 none", "0.3 0.0 none", "0.0 1.0 none", "0.0 0.5 none", "0.0 0.0 shift");
    }

    @Test
    void tableHasTheMeansOfEachLevelInOrderOfStrength() {
        assertThat(readColumns(
                        study,
                        ConstraintStudyTest::createResult,
                        "constraint",
                        "level",
                        "shuffled_labels",
                        "random_pixels",
                        "natural"))
                .containsExactly(
                        List.of("None", "", 0.75, 0.75, 0.75),
                        List.of("Hidden noise", "0.3", 0.75, 0.75, 0.75),
                        List.of("Input noise", "0.5", 0.625, 0.5, 0.75),
                        List.of("Input noise", "1", 0.5, 0.25, 0.75),
                        List.of("Augmentation", "shift", 0.75, 0.75, 0.75));
    }

    @Test
    void seedCountsOnlyIfBothRandomConditionsHaveFinished() {
        assertThat(readColumns(
                                study,
                                run -> createResult(run)
                                        .filter(_ ->
                                                run.getSeed() == 1 || run.getCondition() != Condition.RANDOM_PIXELS),
                                "shuffled_labels",
                                "n")
                        .getFirst())
                .containsExactly(0.625, 1);
    }

    @Test
    void otherSweptSettingGetsItsOwnPanels() {
        assertThat(readColumns(study.withAssignment("epochs=20,100"), ConstraintStudyTest::createResult, "panel", "n"))
                .hasSize(10)
                .containsOnly(List.of("20 epochs", 2), List.of("100 epochs", 2));
    }

    @Test
    void studyWithoutRandomPixelsIsRejected() {
        assertThatThrownBy(() -> study.withAssignment("condition=natural,shuffled-labels")
                        .expandRuns())
                .hasMessageContaining("condition needs both values");
    }
}
