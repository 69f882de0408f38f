package capacitylab.experiment;

import static capacitylab.Fixtures.createTinyExperiment;
import static capacitylab.Fixtures.trainExperiment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.Settings;
import capacitylab.training.TrainingControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExperimentTest {
    @TempDir
    Path directory;

    private Experiment loadFromText(String text) throws IOException {
        return Experiment.load(
                Files.writeString(directory.resolve("mine.json"), text).toString());
    }

    @Test
    void sweepIgnoresDuplicateValues() {
        assertThat(Experiment.load("classroom")
                        .withAssignment("sigma=0, 0.0, 0.4")
                        .withAssignment("bottleneck=none,2")
                        .withAssignment("seed=1,2")
                        .expandRuns())
                .hasSize(3 * 2 * 2 * 2);
    }

    @Test
    void lenientSyntaxMatchesCanonicalSyntax() throws IOException {
        Files.writeString(
                directory.resolve("net.json"),
                "{\"Name\": \"n\", \"layers\": [{\"type\": \"Dense\", \"Units\": 5.0,},]}");
        Experiment parsed = loadFromText(
                "\uFEFF// mine\r\n{\"Data\": \"CIFAR-10\", \"Settings\": {\"network\": \"net.json\", \"Learning_Rate\": \"0.1\", \"condition\": \"Shuffled Labels\", \"activation\": \"ReLU\", \"bottleneck\": \"None\",}}");
        Experiment canonical = Experiment.load("classroom")
                .withSetting(Settings.NETWORK, new NetworkDefinition("n", List.of(new Layer.Dense(5))))
                .withAssignment("learningRate=0.1")
                .withAssignment("condition=shuffled-labels");
        assertThat(parsed.expandRuns()).isEqualTo(canonical.expandRuns());
        assertThat(parsed.data()).isEqualTo("cifar10");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sigma=-1          | sigma must be from 0 to 100, but is -1
            sigma=NaN         | sigma must be from 0 to 100, but is NaN
            sigma=loud        | sigma must be a number such as 0.5, but is loud
            sigma=            | sigma must be given
            sigma             | KEY=VALUE
            epochs=2.5        | epochs must be an integer
            batch=1           | batch must be from 2
            condition=random  | one of natural, shuffled-labels, random-pixels
            bottleneck=0      | bottleneck must be from 1
            bottleneck=narrow | a number of filters or none
            noise=1           | noise' is not a setting
            network=vgg       | neither a file nor one of the presets
            """)
    void invalidSettingIsRejectedWithCause(String assignment, String expectedMessage) {
        assertThatThrownBy(() ->
                        Experiment.load("classroom").withAssignment(assignment).expandRuns())
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining(expectedMessage);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"sigma": 1}                                 | sigma' is unknown
            {"format": 2, "novel": 1}                    | needs a newer Capacity Lab
            {"settings": {"sigma": 1, "Sigma": 2}}       | specified twice
            {"settings": {"sigma": 1, "sigma": 2}}       | Duplicate
            {"settings": {"sigma": []}}                  | at least one value
            {"settings": {"sigma": "0,7"}}               | a number such as 0.5
            {"settings": {"condition": null}}            | condition is missing
            [1]                                          | expected a JSON object
            """)
    void invalidFileIsRejectedWithCause(String text, String expectedMessage) {
        assertThatThrownBy(() -> loadFromText(text).expandRuns())
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void duplicateNetworkNamesAreRejected() {
        List<NetworkDefinition> networks =
                List.of(Fixtures.TINY_NETWORK, new NetworkDefinition(Fixtures.TINY_NETWORK.name(), List.of()));
        assertThatThrownBy(() -> createTinyExperiment()
                        .withValues(Settings.NETWORK, networks)
                        .expandRuns())
                .hasMessageContaining("same name");
    }

    @Test
    void oversizedSweepIsRejectedBeforeExpansion() {
        List<Integer> values = IntStream.range(2, 2000).boxed().toList();
        assertThatThrownBy(() -> Experiment.load("classroom")
                        .withValues(
                                Settings.SEED,
                                values.stream().map(Long::valueOf).toList())
                        .withValues(Settings.EPOCHS, values)
                        .withValues(Settings.BATCH, values)
                        .expandRuns())
                .hasMessageContaining("20,000 runs at most");
    }

    @Nested
    class StoredExperiment {
        private static Path originalDirectory;
        private static List<RunResult> initialResults;

        @BeforeAll
        static void trainOnce(@TempDir Path root) {
            originalDirectory = root;
            initialResults = trainExperiment(createTinyExperiment(), root);
        }

        @BeforeEach
        void copyExperiment() throws IOException {
            PathUtils.copyDirectory(originalDirectory, directory);
        }

        @Test
        void addingSeedsTrainsOnlyNewRuns() {
            var trainedSeeds = new HashSet<Long>();
            List<RunResult> extendedResults = trainExperiment(
                    createTinyExperiment().withAssignment("seed=1,2"),
                    directory,
                    new TrainingControl(),
                    (run, _) -> trainedSeeds.add(run.getResult().getSettings().getSeed()));
            assertThat(trainedSeeds).containsExactly(2L);
            assertThat(extendedResults).hasSize(2).startsWith(initialResults.getFirst());
        }

        @Test
        void anotherExperimentIsRefusedWithoutChangingResults() {
            assertThatThrownBy(() -> trainExperiment(createTinyExperiment().withAssignment("sigma=0"), directory))
                    .hasMessageContaining("another experiment");
            assertThat(new ExperimentDirectory(directory).readResults()).isEqualTo(initialResults);
        }
    }

    @Test
    void unrelatedResultsFileIsNotOverwritten() throws IOException {
        Files.writeString(directory.resolve("results.csv"), "mine");
        assertThatThrownBy(() -> trainExperiment(createTinyExperiment(), directory))
                .hasMessageContaining("results.csv would be overwritten");
    }

    @Test
    void invalidExperimentCreatesNoDirectory() {
        assertThatThrownBy(() -> trainExperiment(
                        createTinyExperiment().withAssignment("imagesPerClass=10,6000"), directory.resolve("out")))
                .hasMessageContaining("enough for 5,000");
        assertThat(directory).isEmptyDirectory();
    }

    /// The fixture was stopped at step 6, and must never be regenerated.
    @Test
    void format1ExperimentResumes() throws IOException {
        PathUtils.copyDirectory(Path.of("src/test/resources/format-1"), directory);
        var stored = new ExperimentDirectory(directory);
        RunResult before = stored.readResults().getFirst();
        assertThat(before.record().noiseChanges()).hasSize(1);
        assertThat(before.metricsRecords().getLast().step()).isEqualTo(6);
        RunResult after = trainExperiment(stored.readExperiment(), directory).getFirst();
        assertThat(after.record().status()).isEqualTo(RunStatus.FINISHED);
        assertThat(after.metricsRecords()).startsWith(before.metricsRecords().toArray(MetricsRecord[]::new));
    }

    @Test
    void nullSettingKeepsDefaultAfterJsonRoundTrip() {
        Experiment parsed =
                Experiment.parse(JsonFiles.MAPPER.readTree("{\"settings\": {\"start\": null}}"), Path.of("typed.json"));
        assertThat(JsonFiles.MAPPER
                        .readValue(JsonFiles.MAPPER.writeValueAsString(parsed), Experiment.class)
                        .expandRuns())
                .isEqualTo(Experiment.load("classroom").expandRuns());
    }
}
