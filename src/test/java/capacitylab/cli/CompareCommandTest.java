package capacitylab.cli;

import static capacitylab.analysis.query.FakeRunTables.createExperiment;
import static capacitylab.analysis.query.FakeRunTables.writeExperiment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.select.BackendSelector;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CompareCommandTest {
    @TempDir
    static Path directory;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @BeforeAll
    static void writeRuns() {
        double[][] accuracies = {{0.62, 0.655, 0.601, 0.64}, {0.55, 0.6, 0.58, 0.57}, {0.61, 0.7, 0.52}};
        writeExperiment(
                directory.resolve("four"),
                createExperiment("sigma=0,1.0", "seed=4,2,3,1"),
                run -> accuracies[(int) run.getSigma()][(int) run.getSeed() - 1]);
        writeExperiment(
                directory.resolve("three"),
                createExperiment("sigma=2", "seed=1,2,3"),
                run -> accuracies[2][(int) run.getSeed() - 1]);
        writeExperiment(directory.resolve("constant"), createExperiment("sigma=0,1.0", "seed=1,2", "batch=20"), _ -> 1);
    }

    private int compareBySigma(String... options) {
        var directories = new AppDirectories(directory.resolve("home"));
        return Main.createCommandLine(new DataSetRepository(directories), new BackendSelector(directories))
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(
                                Stream.of("compare", directory.toString(), "--by", "sigma", "--y", "test_accuracy"),
                                Stream.of(options))
                        .toArray(String[]::new));
    }

    /// The expected values are from SciPy 1.18's `ttest_rel` and `ttest_ind`, and statsmodels' `multipletests`.
    @ParameterizedTest
    @CsvSource({
        "0, paired, 4.673617082, 3, 0.018500910721, 0.017229315224, 0.090770684776, 0.055502732162, 2.336808541",
        "1, welch, 0.356622838, 2.206577013, 0.752626181685, -0.190849042457, 0.228849042457, 1, 0.288841874"
    })
    void testMatchesScipy(
            int index,
            String method,
            double t,
            double df,
            double uncorrectedP,
            double lower,
            double upper,
            double p,
            double effectSize) {
        compareBySigma("--where", "batch=50", "--json");
        JsonNode test = JsonFiles.MAPPER.readTree(out.toString()).path("tests").path(index);
        assertThat(test.path("method").asString()).isEqualTo(method);
        assertThat(Stream.of("t", "df", "uncorrectedP", "lower", "upper", "p", "effectSize")
                        .mapToDouble(key -> test.path(key).asDouble())
                        .toArray())
                .containsExactly(new double[] {t, df, uncorrectedP, lower, upper, p, effectSize}, within(1e-8));
    }

    @Test
    void sentenceReportsTheTest() {
        compareBySigma("--where", "batch=50");
        assertThat(out.toString().lines())
                .hasSize(3)
                .first()
                .isEqualTo(
                        "Test accuracy was 62.9 % (SD 2.4, 4 seeds) with noise σ = 0 and 57.5 % (SD 2.1, 4 seeds) with noise σ = 1, a difference of 5.4 percentage points (95 % CI 1.7 to 9.1; paired t(3) = 4.67, p = 0.056, Holm-corrected for 3 tests, Cohen's dz = 2.34).");
    }

    @Test
    void groupsWithoutVarianceHaveNoPValue() {
        compareBySigma("--where", "batch=20", "--json");
        assertThat(JsonFiles.MAPPER.readTree(out.toString()).at("/tests/0/p").isNull())
                .isTrue();
    }

    @Test
    void anotherVaryingSettingIsRefusedByName() {
        assertThat(compareBySigma()).isNotZero();
        assertThat(err.toString()).contains("also differ in batch", "batch=20");
    }

    @Test
    void averagedSettingLeavesOneValueForEachSeed() {
        compareBySigma("--average-over", "batch", "--json");
        JsonNode group = JsonFiles.MAPPER.readTree(out.toString()).at("/groups/0");
        assertThat(group.path("seedCount").asInt()).isEqualTo(4);
        assertThat(group.path("mean").asDouble()).isCloseTo((0.81 + 0.8275 + 0.601 + 0.64) / 4, within(1e-9));
    }
}
