package capacitylab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.select.BackendSelector;
import capacitylab.platform.AppDirectories;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

/// Runs the full-size classroom experiment from the command line, and checks its results.
public final class ClassroomEffect {
    private ClassroomEffect() {}

    /// Runs `run classroom` with `data` as its `--data` option, and asserts that it succeeds.
    public static void runClassroom(String data, Path homeDirectory, Path outputDirectory) {
        var home = new AppDirectories(homeDirectory);
        int exitCode = Main.createCommandLine(new DataSetRepository(home), new BackendSelector(home))
                .setOut(new PrintWriter(Writer.nullWriter()))
                .execute("run", "classroom", "--data", data, "--out", outputDirectory.toString());
        assertThat(exitCode).isZero();
    }

    /// Returns the rows of `results.csv`, each by column name.
    public static List<Map<String, String>> readResults(Path outputDirectory) {
        return new CsvMapper()
                .readerForMapOf(String.class)
                .with(CsvSchema.emptySchema().withHeader())
                .<Map<String, String>>readValues(outputDirectory.resolve("results.csv"))
                .readAll();
    }

    /// Asserts that every condition is learned without noise, and only natural images with it.
    public static void assertNoisePreventsMemorisation(Path outputDirectory) {
        assertThat(outputDirectory.resolve("figure.png")).isNotEmptyFile();
        assertThat(readResults(outputDirectory)).hasSize(6).allSatisfy(row -> {
            double accuracy = Double.parseDouble(row.get("train_accuracy"));
            if (row.get("sigma").equals("0")) {
                assertThat(accuracy).isGreaterThanOrEqualTo(0.98);
            } else if (row.get("condition").equals("natural")) {
                assertThat(accuracy).isGreaterThanOrEqualTo(0.65);
            } else {
                assertThat(accuracy).isLessThanOrEqualTo(0.25);
            }
        });
    }
}
