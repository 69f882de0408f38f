package capacitylab.analysis.query;

import static capacitylab.analysis.query.FakeRunTables.createExperiment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.api.CapacityLab;
import capacitylab.experiment.Experiment;
import capacitylab.io.csv.ExportTable;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlotDataTest {
    private static final PlotQuery BY_SIGMA = PlotQuery.DEFAULT.withX(Optional.of(Column.parse("sigma")));

    /// Returns runs whose accuracy is 0.9 − σ/2 − seed/100.
    private static List<RunResult> createResults(Experiment experiment) {
        return FakeRunTables.createResults(experiment, run -> 0.9 - run.getSigma() / 2 - run.getSeed() / 100.0);
    }

    private static PlotData computePlot(PlotQuery query, String assignments) {
        return PlotData.compute(
                FakeRunTables.createRows(createResults(createExperiment(assignments.split(" ")))), query);
    }

    @Test
    void pointHasTheMeanAndRangeOfItsSeeds() {
        ExportTable table = computePlot(BY_SIGMA, "sigma=0,0.4 seed=1,2,6").toTable();
        assertThat(table.columns()).containsExactly("sigma", "mean", "lower", "upper", "run_count");
        assertThat(table.rows().getLast().stream()
                        .mapToDouble(cell -> ((Number) cell).doubleValue())
                        .toArray())
                .containsExactly(new double[] {0.4, 0.67, 0.64, 0.69, 3}, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            condition=shuffled-labels shuffledShare=0,0.5,1 network=classroom,mobilenet | shuffledShare network
            sigma=0,0.2,0.4 condition=natural,random-pixels bottleneck=none,2           | sigma condition bottleneck
            activation=relu,sigmoid,tanh seed=1,2                                       | activation
            sigma=0,0.2,0.4 batch=20,50 epochs=1,2 inputNoise=0,1.0                     | sigma batch epochs inputNoise
            """)
    void sweepGetsItsOwnAxesWithoutAChoice(String assignments, String expectedKeys) {
        assertThat(computePlot(PlotQuery.DEFAULT, assignments).layout().listKeyColumns())
                .map(Column::getKey)
                .containsExactly(expectedKeys.split(" "));
    }

    @Test
    void runsThatDifferInAnUnassignedSettingAreNotAveraged() {
        assertThat(computePlot(
                                BY_SIGMA,
                                "sigma=0,0.4 seed=1,2 batch=20,50 weightDecay=0,0.1 momentum=0.5,0.9 optimizer=sgd,adam")
                        .toTable()
                        .rows())
                .hasSize(32)
                .allSatisfy(row -> assertThat(row.getLast()).isEqualTo(2));
    }

    @Test
    void chosenSettingIsAveragedOverAndNoted() {
        PlotData data = computePlot(BY_SIGMA.withAverageOver(List.of(Column.parse("batch"))), "seed=1,2 batch=20,50");
        assertThat(data.toTable().rows())
                .singleElement()
                .satisfies(row -> assertThat(row.getLast()).isEqualTo(4));
        assertThat(data.notes()).containsExactly("Averaged over: batch.");
    }

    @Test
    void networksThatShareANameAreNotAveraged() {
        List<RunResult> results = Stream.of(8, 9)
                .flatMap(units -> createResults(createExperiment()
                                .withSetting(
                                        Settings.NETWORK,
                                        new NetworkDefinition("mine", List.of(new Layer.Dense(units)))))
                        .stream())
                .toList();
        assertThat(PlotData.compute(FakeRunTables.createRows(results), BY_SIGMA)
                        .panels()
                        .getFirst()
                        .series())
                .hasSize(2)
                .allSatisfy(series -> assertThat(series.color().text()).startsWith("mine (arch-"));
    }

    @Test
    void unfinishedRunIsLeftOutAndNoted() {
        var results = new ArrayList<>(createResults(createExperiment("seed=1,2")));
        results.add(results.removeLast().withStatus(RunStatus.STOPPED));
        PlotData data = PlotData.compute(FakeRunTables.createRows(results), BY_SIGMA);
        assertThat(data.rows()).hasSize(1);
        assertThat(data.notes()).singleElement().asString().startsWith("Left out: 1 run");
    }

    @Test
    void runInTwoDirectoriesIsCountedOnce(@TempDir Path directory) {
        FakeRunTables.writeExperiment(directory.resolve("first"), createExperiment("seed=1,2"), _ -> 0.5);
        FakeRunTables.writeExperiment(directory.resolve("second"), createExperiment("seed=2,3"), _ -> 0.5);
        assertThat(CapacityLab.open(directory.resolve("home"))
                        .readRuns(directory)
                        .computePlot(BY_SIGMA)
                        .rows())
                .hasSize(3);
    }

    @Test
    void trainingAndTestCurvesEndAtTheRecordedAccuracies(@TempDir Path directory) {
        RunResult run = Fixtures.trainExperiment(Fixtures.createTinyExperiment(), directory)
                .getFirst();
        PlotData data = CapacityLab.open(directory.resolve("home"))
                .readRuns(directory)
                .computePlot(PlotQuery.DEFAULT.withY(List.of(Columns.TRAIN_ACCURACY, Columns.TEST_ACCURACY)));
        assertThat(data.layout().listKeyColumns()).containsExactly(Columns.EPOCH, Columns.METRIC);
        assertThat(data.panels().getFirst().series())
                .map(series -> series.points().getLast().sample().computeMean())
                .containsExactly(
                        run.computeTrainingMetrics().orElseThrow().getAccuracy(),
                        run.findTestMetrics().orElseThrow().getAccuracy());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SIGMA = 0.20               | 2
            sigma=0.0, 0.4             | 4
            sigma>=0.2                 | 4
            condition=Random pixels    | 3
            condition!=natural         | 3
            train accuracy < 0.75      | 2
            """)
    void filterSelectsRuns(String filter, int expectedCount) {
        assertThat(computePlot(
                                BY_SIGMA.withFilters(List.of(RunFilter.parse(filter))),
                                "sigma=0,0.2,0.4 condition=natural,random-pixels")
                        .rows())
                .hasSize(expectedCount);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sigma=0.3      | The values of sigma are: 0, 0.4
            sigma=0,4      | decimal comma
            sigma=high     | must be a number
            sigmas=0       | is not a setting or a metric
            network>3      | compares a numeric column
            sigma          | KEY=VALUE
            """)
    void invalidFilterNamesItsCause(String filter, String expectedMessage) {
        assertThatThrownBy(() -> computePlot(BY_SIGMA.withFilters(List.of(RunFilter.parse(filter))), "sigma=0,0.4"))
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void querySurvivesJsonRoundTrip() {
        PlotQuery query = BY_SIGMA.withColor(Optional.of(Columns.NETWORK))
                .withFilters(List.of(
                        RunFilter.parse("sigma=0.0, 5.0"),
                        new RunFilter(Columns.TAGS, RunFilter.Operator.EQUAL, List.of("a, b", "c"))));
        assertThat(JsonFiles.MAPPER.readValue(JsonFiles.MAPPER.writeValueAsString(query), PlotQuery.class))
                .isEqualTo(query);
    }
}
