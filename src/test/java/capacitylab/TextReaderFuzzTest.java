package capacitylab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.FakeRunTables;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.analysis.results.ResultTables;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.FigureTheme;
import capacitylab.data.diet.NounVocabulary;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.experiment.store.StudyQueueRepository;
import capacitylab.figure.plot.AxisOptions;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.human.ParticipantFile;
import capacitylab.io.file.BundledResources;
import capacitylab.io.json.JsonFiles;
import capacitylab.lesson.Lesson;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.NetworkDefinition;
import capacitylab.platform.AppDirectories;
import capacitylab.report.ExperimentReportWriter;
import capacitylab.rsa.io.RdmFile;
import capacitylab.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.Strings;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// A short seeded fuzz test of the text file readers that the project implements. The system property
/// `capacitylab.fuzzTrials` sets the number of trials.
class TextReaderFuzzTest {
    static final int TRIAL_COUNT = Integer.getInteger("capacitylab.fuzzTrials", 150);
    private static final List<String> REPLACEMENT_TOKENS = List.of(
            "null",
            "-1",
            "0",
            "1e308",
            "99999999999",
            "[]",
            "{}",
            "[null]",
            "\"\"",
            "true",
            "NaN",
            "\"\\u0000\"",
            "\"",
            ",",
            "\n");
    private static final Pattern TOKEN_PATTERN = Pattern.compile("\"[^\"\\n]*\"|[\\w.]+|\\[[^\\[\\]]*]");

    @TempDir
    Path directory;

    static Stream<Arguments> createReaderCases() throws IOException {
        Function<String, String> presetReader = name -> BundledResources.readText("presets/" + name + ".json");
        return Stream.of(
                createReaderCase(
                        "experiment.json",
                        presetReader.apply("experiments/robustness-quick"),
                        file -> Experiment.load(file.toString()).expandRuns()),
                createReaderCase(
                        "diets.json",
                        presetReader.apply("experiments/diets-quick"),
                        file -> Experiment.load(file.toString()).expandRuns()),
                createReaderCase(
                        "network.json",
                        presetReader.apply("networks/small-inception"),
                        file -> JsonFiles.read(file, NetworkDefinition.class)
                                .buildGraph(10, Activation.RELU, Bottleneck.NONE)),
                createReaderCase(
                        "lesson.json",
                        presetReader
                                .apply("lessons/you")
                                .replace("\"networkSigma\": 0.4", "\"settings\": {\"sigma\": 0}"),
                        file -> JsonFiles.read(file, Lesson.class)),
                createReaderCase(
                        "diet.json",
                        "{\"data\": \"builtin\", \"categories\": [{\"name\": \"a\", \"classes\": [\"car\"], \"images\": 5}, {\"name\": \"b\", \"classes\": [\"mug\"], \"images\": 5}]}",
                        file -> new DataSetRepository(new AppDirectories(file.resolveSibling("home")))
                                .openDataSet(file.toString())
                                .selectStratifiedIndices(2)),
                createReaderCase(
                        "participant.csv",
                        Files.readString(Path.of("src/test/resources/participant-format-1.csv"))
                                .lines()
                                .limit(4)
                                .collect(Collectors.joining("\n")),
                        ParticipantFile::readParticipants),
                createReaderCase(
                        "rdm.csv",
                        ",a,b,c,d\na,0,1,2,3\nb,1,0,4,5\nc,2,4,0,6\nd,3,5,6,0",
                        file -> new RdmFile(file).readReference(Optional.empty())),
                createReaderCase(
                        "words.txt",
                        "Word\tConc.M\tSUBTLEX\tDom_Pos\ndog\t4.8\t90\tNoun\ncat\t4.9\t30\tNoun",
                        file -> NounVocabulary.readRankedNouns(file, 10)),
                createSavedFigureCase(),
                createRunFileCase("run.json"),
                createRunFileCase("metrics.jsonl"),
                createReaderCase(
                        "data/imports.json",
                        "{\"format\": 1, \"sources\": [\"a\", \"b\"]}",
                        file -> new DataSetRepository(
                                        new AppDirectories(file.getParent().getParent()))
                                .listSources()
                                .forEach(DataSetRepository::getTitle)),
                createReaderCase(
                        "studies/a.json",
                        "{\"format\": 1, \"name\": \"a\", \"folder\": \"b\", \"queued\": true, \"engine\": \"cpu\"}",
                        file -> {
                            var studyRepository = new StudyQueueRepository(
                                    new AppDirectories(file.getParent().getParent()));
                            studyRepository
                                    .readEntries(error -> {
                                        throw new UserFacingException(error);
                                    })
                                    .forEach(studyRepository::getDirectory);
                        }));
    }

    /// Returns a case that reads a saved figure and chooses its axes.
    private static Arguments createSavedFigureCase() {
        List<RunTable.Row> rows = FakeRunTables.createRows(
                FakeRunTables.createResults(FakeRunTables.createExperiment("sigma=0,1.0", "seed=1,2"), _ -> 0.5));
        PlotQuery query = PlotQuery.DEFAULT
                .withX(Optional.of(Columns.getByKey("sigma")))
                .withFilters(List.of(RunFilter.parse("sigma<2")));
        SavedPlot plot = SavedPlot.of(
                PlotSpecification.of(query)
                        .withYAxis(AxisOptions.AUTOMATIC.withLogarithmic(true).withRange(1, 100)),
                rows);
        return createReaderCase(
                "figure.json",
                JsonFiles.MAPPER.writeValueAsString(SavedFigure.of(List.of(plot), FigureStyle.DEFAULT)),
                file -> SavedFigure.read(file).createFigure(rows));
    }

    /// Returns a case that reads the file `name` of a stored run, and builds the run's tables and figure from it.
    private static Arguments createRunFileCase(String name) throws IOException {
        Path fixtureDirectory = Path.of("src/test/resources/format-1");
        Path relativePath = Path.of("runs/88faf04685cbbcf8", name);
        return createReaderCase(
                relativePath.toString(), Files.readString(fixtureDirectory.resolve(relativePath)), file -> {
                    var experimentDirectory =
                            new ExperimentDirectory(file.getParent().getParent().getParent());
                    if (!experimentDirectory.hasExperiment()) {
                        Uncheck.run(() -> FileUtils.copyDirectory(
                                fixtureDirectory.toFile(),
                                experimentDirectory.path().toFile()));
                    }
                    List<RunResult> runs = experimentDirectory.readResults();
                    ResultTables.buildRunTable(runs);
                    ResultTables.buildMetricsTable(runs);
                    ExperimentReportWriter.createFigure(
                                    new ExperimentSnapshotReader(experimentDirectory).readSnapshot(),
                                    experimentDirectory)
                            .createContent(FigureTheme.PRINT);
                });
    }

    private static Arguments createReaderCase(String name, String validText, Consumer<Path> reader) {
        return Arguments.of(name, Named.of("text", validText), Named.of("reader", reader));
    }

    @ParameterizedTest
    @MethodSource("createReaderCases")
    void corruptFileLoadsOrReportsUserError(String name, String validText, Consumer<Path> reader) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        reader.accept(Files.writeString(directory.resolve(name), validText));
        List<MatchResult> tokens = TOKEN_PATTERN.matcher(validText).results().toList();
        var random = new Random(1);
        var messages = new ArrayList<String>();
        for (int trial = 0; trial < TRIAL_COUNT; trial++) {
            MatchResult token = tokens.get(random.nextInt(tokens.size()));
            String corruptText = validText.substring(0, token.start())
                    + (trial % 10 == 0
                            ? ""
                            : REPLACEMENT_TOKENS.get(random.nextInt(REPLACEMENT_TOKENS.size()))
                                    + validText.substring(token.end()));
            Path file = Files.writeString(directory.resolve(name), corruptText);
            captureErrorMessage(reader, file).ifPresent(messages::add);
        }
        assertUserFacingMessages(messages);
    }

    /// Returns the error message that the user would see, or empty if `reader` succeeds. For an unexpected
    /// exception, the first two of the project's stack frames are appended.
    static Optional<String> captureErrorMessage(Consumer<Path> reader, Path file) {
        return Optional.ofNullable(catchThrowable(() -> reader.accept(file)))
                .map(failure -> UserFacingException.describeError(failure)
                        + (failure instanceof UserFacingException
                                ? ""
                                : Stream.of(failure.getStackTrace())
                                        .map(String::valueOf)
                                        .filter(frame -> frame.startsWith("capacitylab"))
                                        .limit(2)
                                        .toList()));
    }

    /// Asserts that enough trials failed, and that no message reports an internal error.
    static void assertUserFacingMessages(List<String> messages) {
        assertThat(messages).hasSizeGreaterThan(TRIAL_COUNT / 8);
        assertThat(Set.copyOf(messages))
                .filteredOn(message ->
                        Strings.CS.containsAny(message, "Unexpected failure", "Out of memory", "java.", "REDACTED"))
                .isEmpty();
    }
}
