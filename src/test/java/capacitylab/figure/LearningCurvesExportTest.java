package capacitylab.figure;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureStyle;
import capacitylab.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LearningCurvesExportTest {
    @TempDir
    static Path directory;

    private static List<RunResult> noisyRuns;
    private static List<RunResult> noiselessRuns;

    @BeforeAll
    static void trainRuns() {
        noisyRuns = Fixtures.trainExperiment(
                Fixtures.createTinyExperiment().withAssignment("seed=41,42"), directory.resolve("noisy"));
        noiselessRuns = Fixtures.trainExperiment(
                Fixtures.createTinyExperiment().withAssignment("sigma=0"), directory.resolve("noiseless"));
    }

    @Test
    void exportOmitsFadedRuns() throws IOException {
        var withFaded = new LearningCurvesFigure(noisyRuns, noiselessRuns, CurveMetric.TRAINING_ACCURACY);
        var withoutFaded = new LearningCurvesFigure(noisyRuns, List.of(), CurveMetric.TRAINING_ACCURACY);
        assertThat(exportFigure(withFaded, ExportFormat.PNG))
                .hasSameBinaryContentAs(exportFigure(withoutFaded, ExportFormat.PNG));
        assertThat(withFaded.toTable()).isEqualTo(withoutFaded.toTable());
        assertThat(withFaded.createScreenCaption()).contains("Faded: other runs, with σ = 0,");
    }

    @Test
    void exportIdentifiesSeedsAndArchitecture() throws IOException {
        assertThat(exportFigure(
                        new LearningCurvesFigure(noisyRuns, List.of(), CurveMetric.TRAINING_ACCURACY),
                        ExportFormat.SVG))
                .content()
                .contains(">41<", ">42<", "tiny (arch-", " parameters)");
    }

    @Test
    void comparisonsHaveSeparatePanelsAndRows() throws IOException {
        var figure =
                new ComparisonsFigure(new TreeMap<>(Map.of(1, noiselessRuns, 4, noisyRuns)), CurveMetric.TRAINING_LOSS);
        assertThat(exportFigure(figure, ExportFormat.SVG))
                .content()
                .contains("#1: No noise", "#4: Noise", "#1: Data", "#4: Data");
        assertThat(figure.toTable().rows().stream().map(List::getFirst).distinct())
                .containsExactly(1, 4);
    }

    private static Path exportFigure(Figure figure, ExportFormat format) throws IOException {
        Path file = Files.createTempFile(directory, "figure", "." + format.getKeyword());
        format.saveFigure(figure, FigureStyle.DEFAULT.withDpi(72), file);
        return file;
    }
}
