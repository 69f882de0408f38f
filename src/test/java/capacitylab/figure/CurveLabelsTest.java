package capacitylab.figure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import capacitylab.analysis.query.FakeRunTables;
import capacitylab.chart.FigureTheme;
import capacitylab.run.RunResult;
import java.util.List;
import org.jfree.data.xy.XYDataset;
import org.junit.jupiter.api.Test;

class CurveLabelsTest {
    private static final List<RunResult> RUNS = FakeRunTables.createResults(
            FakeRunTables.createExperiment("condition=shuffled-labels", "bottleneck=none,2", "seed=1,2"),
            run -> run.getBottleneck().isEnabled() ? 0.25 : 0.5);

    @Test
    void seedsShareOneLabelForEachMetricAndBottleneck() {
        assertThat(CurveLabels.createLabels(FigureTheme.LIGHT, RUNS, CurveMetric.BOTH_ACCURACIES))
                .extracting("text", "y")
                .containsExactlyInAnyOrder(
                        tuple("Shuffled", 50.0),
                        tuple("Shuffled, test", 50.0),
                        tuple("Shuffled (2)", 25.0),
                        tuple("Shuffled (2), test", 25.0));
    }

    @Test
    void bothAccuraciesGiveTwoLinesForEachRun() {
        XYDataset lines = new LearningCurvesFigure(RUNS, List.of(), CurveMetric.BOTH_ACCURACIES)
                .createPanel(FigureTheme.LIGHT, "", RUNS)
                .getPlot()
                .getDataset();

        assertThat(lines.getSeriesCount()).isEqualTo(8);
    }
}
