package capacitylab.figure;

import static capacitylab.analysis.query.FakeRunTables.createExperiment;
import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureChecker;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.FigureTheme;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.FakeRunResults;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.io.csv.ExportTable;
import capacitylab.run.RunOutcome;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepFiguresTest {
    private static final Experiment SWEEP = createExperiment("condition=shuffled-labels", "shuffledShare=0,0.25,0.5,1");

    private static ExperimentSnapshot createSnapshot(Experiment experiment) {
        return FakeRunResults.createSnapshot(
                experiment, run -> Optional.of(FakeRunResults.createResult(run, 1 - run.getShuffledFraction() / 2)));
    }

    private static Figure createFigure(Experiment experiment) {
        ExperimentSnapshot snapshot = createSnapshot(experiment);
        return SweepFigures.createFigure(snapshot, snapshot::listResults);
    }

    @Test
    void settingWithFourValuesIsTheXAxis() {
        ExportTable table = createFigure(SWEEP).toTable();
        assertThat(table.columns()).startsWith("shuffledShare", "metric", "mean");
        assertThat(table.rows()).hasSize(8).contains(List.of(0.5, "test_accuracy", 0.75, "", "", 1));
    }

    @Test
    void settingWithThreeValuesHasLearningCurves() {
        assertThat(createFigure(SWEEP.withAssignment("shuffledShare=0,0.5,1"))
                        .toTable()
                        .columns())
                .contains("epoch");
    }

    @Test
    void coincidingCurvesHaveNoOverlappingSeedLabels() {
        ExperimentSnapshot snapshot = FakeRunResults.createSnapshot(
                createExperiment("condition=natural,random-pixels", "seed=1,2"),
                run -> Optional.of(FakeRunResults.createResult(run, run.getSeed() / 4.0)));
        assertThat(FigureChecker.listProblems(
                        SweepFigures.createFigure(snapshot, snapshot::listResults), FigureStyle.DEFAULT))
                .noneMatch(problem -> problem.contains("overlaps"));
    }

    @Test
    void sweptSettingWinsOverFewerValuesOfSigma() {
        assertThat(createFigure(SWEEP.withAssignments(List.of("sigma=0,0.1,0.2,0.3", "shuffledShare=0,0.1,0.2,0.5,1")))
                        .toTable()
                        .columns())
                .startsWith("shuffledShare");
    }

    @Test
    void pngOfASweepEmbedsItsExperiment(@TempDir Path directory) {
        Path file = directory.resolve("figure.png");
        ExportFormat.PNG.saveFigure(createFigure(SWEEP), FigureStyle.DEFAULT.withDpi(36), file);
        assertThat(ExperimentPng.readExperiment(file).expandRuns()).isEqualTo(SWEEP.expandRuns());
    }

    @Test
    void perturbedFigureNamesTheSweptValueThatHasFinished() {
        Experiment experiment = Experiment.load("perturbed-quick")
                .withAssignments(
                        List.of("batch=10,20", "seed=1", "condition=natural", "replaced=0.5", "published=false"));
        var result = new RunOutcome.PerturbationResult(
                experiment.listPerturbationTests().getFirst(), FakeRunResults.createMetrics(0.25));
        Figure figure = StudyFigure.createFigure(FakeRunResults.createSnapshot(
                experiment,
                run -> Optional.of(FakeRunResults.createResult(run, 1, List.of(result)))
                        .filter(_ -> run.get(Settings.BATCH) == 20)));
        assertThat(figure.toTable().rows())
                .containsExactly(List.of("", "Natural", "Share of values replaced", 0.5, 0.25, "", "", "range", 1));
        assertThat(figure.createContent(FigureTheme.PRINT).caption()).contains("Drawn: batch 20.");
    }

    @Test
    void dietFigureHasTheMeansOfEachDiet() {
        ExperimentSnapshot snapshot = FakeRunResults.createSnapshot(
                Experiment.load("diets-quick"),
                run -> Optional.of(FakeRunResults.createResult(
                        run, (run.findDiet().orElseThrow().equals("living") ? 0 : 0.25) + run.getSeed() / 8.0)));
        assertThat(StudyFigure.createFigure(snapshot, snapshot::listResults)
                        .toTable()
                        .rows())
                .hasSize(4)
                .contains(List.of("", "living, test", "Epoch", 12.0, 0.3125, 0.125, 0.5, "range", 4));
    }
}
