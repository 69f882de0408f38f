package capacitylab.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.io.csv.DelimitedTextFile;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import io.jhdf.HdfFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

/// Tests the `rsa` commands on files written by other tools. `write_tool_files.py` generates those in
/// `tools`.
class RsaCommandTest {
    private static final Path CASES_DIRECTORY = Path.of("src/test/resources/rdms/cases");
    private static final Path TOOLS_DIRECTORY = Path.of("src/test/resources/rdms/tools");

    @TempDir
    Path directory;

    @ParameterizedTest(name = "{1} {2}")
    @CsvSource(delimiter = '|', textBlock = """
            ids-model.csv       | ids-brain.csv               |                     | -1
            triangle-model.csv  | triangle-brain.csv          |                     | 0.422222
            named.csv           | pairs.csv                   |                     | 1
            named.csv           | meadows-group.mat           |                     | 1
            named.csv           | net2brain.npz               |                     | 1
            named.csv           | pandas-labels.npz           |                     | np.array(names, dtype=str)
            named.csv           | matlab-string-names.mat     |                     | cellstr
            matlab-table-73.mat | matlab-table-73.mat         |                     | is a MATLAB table
            named.csv           | similarity-nan-diagonal.csv |                     | --values similarity
            named.csv           | similarity-nan-diagonal.csv | --values similarity | 1
            named.csv           | rsatoolbox.hdf5             |                     | 1
            named.csv           | lower-zeros.csv             |                     | 1
            named.csv           | function-handle.mat         |                     | 1
            """)
    void edgeCaseFileGivesExpectedTauOrError(String models, String brain, String options, String expected) {
        assertResult(compareFiles(CASES_DIRECTORY.resolve(models), CASES_DIRECTORY.resolve(brain), options), expected);
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvFileSource(files = "src/test/resources/rdms/tools/expected.tsv", delimiter = '\t')
    void thirdPartyFileMatchesNumpyOrGivesError(String brain, String options, String expected) {
        assertResult(
                compareFiles(
                        TOOLS_DIRECTORY.resolve("model.csv"),
                        TOOLS_DIRECTORY.resolve(brain),
                        "--method pearson " + StringUtils.defaultString(options)),
                expected);
    }

    @Test
    void outputDescribesHowThirdAxisWasRead() {
        String models = CASES_DIRECTORY.resolve("named.csv").toString();
        String brain = CASES_DIRECTORY.resolve("one-subject-12-times.npy").toString();
        assertThat(executeCommand("compare", models, brain))
                .contains(
                        "axes 1 and 2 are the stimuli",
                        "Axis 3 (length 12) is read as subjects",
                        "--axes mean",
                        "by position");
        assertThat(executeCommand("compare", models, brain, "--axes", "mean"))
                .contains("1 subject", "averaged over axis 3")
                .doesNotContain("ceiling");
    }

    @Test
    void outputListsSkippedFilesAndIgnoredVariables() {
        String models = TOOLS_DIRECTORY.resolve("model.csv").toString();
        assertThat(executeCommand(
                        "compare", models, TOOLS_DIRECTORY.resolve("directory").toString()))
                .contains("3 subjects (sub-1, sub-2, sub-10)", "Skipped 1 other file: args.json", "by name");
        assertThat(executeCommand(
                        "compare",
                        models,
                        TOOLS_DIRECTORY.resolve("unrelated.mat").toString()))
                .contains("Read: D. Not read: ages, design, times.", "names are from 'stimNames'");
    }

    @Test
    void modelVariableSelectsOneOfSeveralModels() {
        Path workbook = TOOLS_DIRECTORY.resolve("worksheets.xlsx");
        Path brain = TOOLS_DIRECTORY.resolve("model.csv");
        assertThat(JsonFiles.MAPPER
                        .readTree(compareFiles(workbook, brain, ""))
                        .path("models")
                        .findValuesAsString("name"))
                .containsExactly("s1", "s2", "s3");
        assertThat(JsonFiles.MAPPER
                        .readTree(compareFiles(workbook, brain, "--model-variable s2"))
                        .path("models")
                        .findValuesAsString("name"))
                .containsExactly("s2");
    }

    @Test
    void bootstrapIntervalContainsScore() {
        JsonNode model = JsonFiles.MAPPER
                .readTree(compareFiles(
                        TOOLS_DIRECTORY.resolve("model.csv"),
                        TOOLS_DIRECTORY.resolve("long-subjects.csv"),
                        "--bootstrap both --resamples 50"))
                .requiredAt("/models/0");
        assertThat(model.required("mean").asDouble())
                .isStrictlyBetween(
                        model.requiredAt("/bootstrap/low").asDouble(),
                        model.requiredAt("/bootstrap/high").asDouble());
    }

    @Test
    void layersOfDifferentDepthsAreTestedByRelativeDepth() {
        compareExternalModels("float16.npz", "layers.h5", "block2.csv");
        assertThat(DelimitedTextFile.read(directory.resolve("tests.csv")).rows().stream()
                        .skip(1))
                .map(row -> String.join(" ", row.cells().subList(0, 4)))
                .containsExactly(
                        "float16 stem layers block2",
                        "float16 block10 layers block10",
                        "float16 block10 block2 block2",
                        "layers block10 block2 block2");
    }

    @Test
    void layerOfNoExternalModelIsRejected() {
        assertThat(compareExternalModels("float16.npz", "--layers=stem,blok2")).contains("--layers names 'blok2'");
    }

    /// Runs `rsa networks` without images. An argument that is not an option names a file in `external`.
    private String compareExternalModels(String... arguments) {
        Path externalDirectory = Path.of("src/test/resources/rdms/external");
        return executeCommand(Stream.concat(
                        Stream.of(
                                "networks",
                                "--out=" + directory,
                                "--brain=" + externalDirectory.resolve("stem-rdm.csv"),
                                "--bootstrap=stimuli",
                                "--resamples=20"),
                        Stream.of(arguments)
                                .map(argument -> argument.startsWith("--")
                                        ? argument
                                        : externalDirectory.resolve(argument).toString()))
                .toArray(String[]::new));
    }

    @Nested
    class ConvertedFile {
        private final Path source = TOOLS_DIRECTORY.resolve("long-subjects.csv");
        private Path converted;

        @BeforeEach
        void convertFile() {
            converted = directory.resolve("rdms.hdf5");
            executeCommand("convert", source.toString(), "--out", converted.toString());
        }

        private JsonNode compareWithModel(Path brainFile) {
            return JsonFiles.MAPPER.readTree(compareFiles(TOOLS_DIRECTORY.resolve("model.csv"), brainFile, ""));
        }

        @Test
        void keepsScores() {
            assertThat(compareWithModel(converted).required("models"))
                    .isEqualTo(compareWithModel(source).required("models"));
        }

        @Test
        void keepsSubjectNames() {
            assertThat(compareWithModel(converted).path("subjects")).hasToString("[\"s1\",\"s2\",\"s3\"]");
        }

        @Test
        void isNotOverwritten() {
            assertThat(executeCommand("convert", source.toString(), "--out", converted.toString()))
                    .contains("already exists");
        }
    }

    /// rsatoolbox decodes its descriptors as ASCII.
    @Test
    void convertedNamesAreAsciiAndStillMatch() throws IOException {
        Path source = Files.writeString(
                directory.resolve("accents.csv"),
                Files.readString(CASES_DIRECTORY.resolve("named.csv")).replace("bee", "bée"));
        Path converted = directory.resolve("rdms.hdf5");
        executeCommand("convert", source.toString(), "--out", converted.toString());
        try (var file = new HdfFile(converted)) {
            assertThat((String[])
                            file.getDatasetByPath("pattern_descriptors/conds").getData())
                    .containsExactly("ant", "bee", "cow", "dog", "eel");
        }
        assertResult(compareFiles(source, converted, ""), "1");
    }

    /// Asserts that `output` contains the expected scores or error.
    ///
    /// @param expected each subject's score, or a substring of the error message
    private static void assertResult(String output, String expected) {
        if (!expected.matches("[-\\d. ]+")) {
            assertThat(output).startsWith("Error: ").contains(expected);
            return;
        }
        assertThat(output).startsWith("{");
        assertThat(JsonFiles.MAPPER
                        .readTree(output)
                        .at("/models/0/subjects")
                        .valueStream()
                        .mapToDouble(JsonNode::asDouble)
                        .toArray())
                .containsExactly(
                        Stream.of(expected.split(" "))
                                .mapToDouble(Double::parseDouble)
                                .toArray(),
                        within(1e-6));
    }

    private String compareFiles(Path models, Path brain, String options) {
        var arguments = new ArrayList<>(List.of("compare", models.toString(), brain.toString(), "--json"));
        arguments.addAll(List.of(StringUtils.split(StringUtils.defaultString(options))));
        return executeCommand(arguments.toArray(String[]::new));
    }

    /// Returns the standard output, or the error message if the command fails.
    private String executeCommand(String... arguments) {
        var output = new StringWriter();
        new CommandLine(new RsaCommand(new DataSetRepository(new AppDirectories(directory))))
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(new StringWriter()))
                .setExecutionExceptionHandler((failure, _, _) -> {
                    output.append("Error: ").append(UserFacingException.describeError(failure));
                    return 1;
                })
                .execute(arguments);
        return output.toString();
    }
}
