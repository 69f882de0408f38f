package capacitylab.cli;

import static capacitylab.analysis.query.FakeRunTables.createExperiment;
import static capacitylab.analysis.query.FakeRunTables.writeExperiment;
import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunFilter;
import capacitylab.api.CapacityLab;
import capacitylab.chart.FigureStyle;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.figure.plot.SavedFigure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlotCommandTest {
    @TempDir
    static Path directory;

    private static Path sweep;
    private static Path savedPng;

    @BeforeAll
    static void writeRunsAndFigure() {
        sweep = writeExperiment(
                directory.resolve("private-name/sweep"),
                createExperiment("sigma=0,1.0", "batch=10,20", "seed=1,2"),
                run -> 0.5 - run.getSigma() / 4 + run.getSeed() / 8.0);
        savedPng = sweep.resolveSibling("saved.png");
        assertThat(executePlot(savedPng, sweep, "--x=sigma", "--where=batch=10", "--where=notes!=secret", "--dpi=40"))
                .returns(0, CommandResult::exitCode);
    }

    private static CommandResult executePlot(Path outputFile, Object... arguments) {
        return CommandResult.executeCommand(
                directory.resolve("home"),
                Stream.concat(Stream.of("plot", "--out", outputFile), Stream.of(arguments))
                        .toArray());
    }

    @Test
    void csvHasTheKeysThenTheMeansAndIntervals(@TempDir Path output) {
        executePlot(output.resolve("plot.csv"), sweep, "--x=sigma", "--y=test_accuracy", "--color=batch");
        assertThat(output.resolve("plot.csv")).hasContent("""
                sigma,batch,mean,lower,upper,run_count
                0,10,0.6875,0.625,0.75,2
                1,10,0.4375,0.375,0.5,2
                0,20,0.6875,0.625,0.75,2
                1,20,0.4375,0.375,0.5,2""");
    }

    @Test
    void pngIsDrawnAgainFromTheRunsNextToIt(@TempDir Path output) {
        executePlot(output.resolve("again.png"), "--figure", savedPng);
        assertThat(output.resolve("again.png")).hasSameBinaryContentAs(savedPng);
    }

    @Test
    void apiSavesTheSameFigure(@TempDir Path output) {
        PlotQuery query = PlotQuery.DEFAULT
                .withX(Optional.of(Columns.getByKey("sigma")))
                .withFilters(List.of(RunFilter.parse("batch=10")));
        CapacityLab.open(directory.resolve("home"))
                .readRuns(sweep)
                .savePlot(PlotSpecification.of(query), FigureStyle.DEFAULT.withDpi(40), output.resolve("api.png"));
        assertThat(output.resolve("api.png")).hasSameBinaryContentAs(savedPng);
    }

    @Test
    void pngHasNoPathAndNoFilterOfNotes() throws IOException {
        assertThat(Files.readString(savedPng, StandardCharsets.ISO_8859_1))
                .contains("\"sweep\"")
                .doesNotContain("private-name", "secret");
    }

    @Test
    void figureWithoutItsRunsIsRefused(@TempDir Path output) throws IOException {
        Path movedPng = Files.copy(savedPng, output.resolve("moved.png"));
        assertThat(executePlot(output.resolve("plot.csv"), "--figure", movedPng).stderr())
                .contains("4 runs, of which 4 cannot be found", "sweep");
    }

    @Test
    void savedFiguresComposeIntoOne(@TempDir Path output) {
        Path json = output.resolve("both.json");
        executePlot(json, "--figure", savedPng, "--figure", savedPng, "--preset=single-column");
        SavedFigure figure = SavedFigure.read(json);
        assertThat(figure.plots()).hasSize(2);
        assertThat(figure.style().widthMillimetres()).isEqualTo(85);
        assertThat(figure.listExistingDirectories()).containsExactly(sweep);
    }

    @Test
    void savedPlotIsNotRunAsAnExperiment(@TempDir Path output) {
        assertThat(CommandResult.executeCommand(directory.resolve("home"), "run", savedPng, "--out", output)
                        .stderr())
                .contains("plot --figure");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "plot.jpg | --x=sigma | png",
                "plot.png | --x=sgima | not a setting",
                "plot.png | --y=sigma | among the metrics",
                "plot.png | --where=sigma=3 | No run passes",
                "plot.png | --y-min=500 --x=sigma | min and its max",
                "plot.png | --x-max=NaN | min and max",
                "plot.png | --preset=poster | single-column"
            })
    void invalidOptionGivesOneLineAndNoFile(String fileName, String options, String expected, @TempDir Path output) {
        Object[] arguments = ArrayUtils.add(options.split(" "), sweep.toString());
        CommandResult result = executePlot(output.resolve(fileName), arguments);
        assertThat(result.exitCode()).isNotZero();
        assertThat(result.stderr()).contains(expected).hasLineCount(1);
        assertThat(output).isEmptyDirectory();
    }
}
