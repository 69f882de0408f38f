package capacitylab.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.cli.CommandResult;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.transform.Degradation;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.evaluation.EvaluationImages;
import capacitylab.evaluation.EvaluationResult;
import capacitylab.evaluation.EvaluationResult.Answer;
import capacitylab.evaluation.EvaluationSplit;
import capacitylab.evaluation.ModelEvaluator;
import capacitylab.evaluation.NoiseOverrides;
import capacitylab.evaluation.Predictions;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.StudyType;
import capacitylab.human.ParticipantFile;
import capacitylab.human.Protocol;
import capacitylab.human.SimulatedParticipants;
import capacitylab.io.csv.DelimitedTextFile;
import capacitylab.model.TrainedModel;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
import capacitylab.settings.Settings;
import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the evaluation of finished models, through the API and the command line.
class EvaluationTest {
    private static final String SMALL_RUN = "imagesPerClass=8 batch=3 learningRate=0.01";

    @TempDir
    static Path root;

    private static CapacityLab lab;
    private static Path photos;
    private static Path noisyRun;
    private static Path exportedModel;

    @TempDir
    Path directory;

    @BeforeAll
    static void trainAndExportNoisyRun() throws IOException {
        lab = CapacityLab.open(root.resolve("home"));
        photos = Fixtures.writePhotoDataSet(root.resolve("photos"));
        noisyRun = trainRun(Fixtures.createTinyExperiment(), "", root.resolve("noisy"));
        exportedModel = root.resolve("model.safetensors");
        TrainedModel.read(noisyRun).save(TrainedModel.Format.SAFETENSORS, exportedModel);
    }

    /// Trains `experiment` on the photographs, and returns the directory of its only run.
    ///
    /// @param assignments separated by spaces
    private static Path trainRun(Experiment experiment, String assignments, Path outputDirectory) {
        Experiment smallExperiment = experiment
                .withData(photos.toString())
                .withAssignments(List.of(SMALL_RUN.split(" ")))
                .withAssignments(assignments.isEmpty() ? List.of() : List.of(assignments.split(" ")));
        ExperimentResults results = lab.runExperiment(
                RunRequest.of(smallExperiment, outputDirectory).withEngine(EngineType.CPU));
        return outputDirectory
                .resolve("runs")
                .resolve(results.listRuns().getFirst().getId());
    }

    private static RunResult readRun(Path run) {
        return new RunDirectory(run).readResult().orElseThrow();
    }

    private static EvaluationResult evaluateModel(EvaluationRequest request) {
        return lab.evaluateModel(request, TaskMonitor.createSilent());
    }

    private static List<float[]> listLogits(EvaluationResult result) {
        return IntStream.range(0, result.listAnswers().size())
                .mapToObj(result::getLogits)
                .toList();
    }

    /// Checks the loss as well as the accuracy, because other noise would often give the same accuracy on so few
    /// images.
    private static void assertMatchesMetrics(EvaluationResult result, BatchMetrics expected) {
        assertThat(result.getAccuracy()).hasValue(expected.getAccuracy());
        double totalLoss = result.listAnswers().stream()
                .mapToDouble(answer ->
                        -Math.log(answer.correct().orElseThrow() ? answer.confidence() : 1 - answer.confidence()))
                .sum();
        assertThat(totalLoss).isCloseTo(expected.totalLoss(), within(1e-4));
    }

    private static CommandResult executeCommand(Object... arguments) {
        return CommandResult.executeCommand(root.resolve("home"), arguments);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sigma=0",
                "sigma=0.5",
                "condition=shuffled-labels",
                "condition=random-pixels",
                "batch=50",
                "inputNoise=0.5 inputBlur=1 noiseType=poisson augmentation=shift",
                "noisePhase=training"
            })
    void ownTestSplitGivesRecordedMetrics(String assignments) {
        Path run = trainRun(Fixtures.createTinyExperiment(), assignments, directory);
        assertMatchesMetrics(
                evaluateModel(EvaluationRequest.of(run)),
                readRun(run).findTestMetrics().orElseThrow());
    }

    @Test
    void frozenRunGivesRecordedMetrics() {
        Path run = trainRun(
                Fixtures.createTinyExperiment().withPretrainedNetwork(noisyRun.toString()),
                "start=frozen sigma=0",
                directory);
        assertMatchesMetrics(
                evaluateModel(EvaluationRequest.of(run)),
                readRun(run).findTestMetrics().orElseThrow());
    }

    @Test
    void exportedModelGivesRecordedMetrics() {
        assertMatchesMetrics(
                evaluateModel(EvaluationRequest.of(exportedModel).withData(photos.toString())),
                readRun(noisyRun).findTestMetrics().orElseThrow());
    }

    @Test
    void openClEngineGivesRecordedMetrics() {
        var backend = EngineBackend.createGpuBackend(EngineType.OPENCL, List.of(Fixtures.getOpenClDevice()));
        TrainedModel model = TrainedModel.read(noisyRun);
        var subset = new DataSubset(
                new DataSetRepository(new AppDirectories(root.resolve("home"))).openDataSet(photos.toString()), 8);
        var images = EvaluationImages.selectRunImages(model.record().settings(), subset, DataSplit.TEST);
        Predictions predictions = new ModelEvaluator(model, NoiseOverrides.NONE, Optional::empty)
                .evaluateImages(images, backend, Optional.empty(), TaskMonitor.createSilent());
        assertMatchesMetrics(
                new EvaluationResult(images, predictions, Optional.empty(), List.of()),
                readRun(noisyRun).findTestMetrics().orElseThrow());
    }

    @Test
    void degradedImagesGiveMetricsOfRobustnessStudy() {
        Path run = trainRun(
                Fixtures.createTinyStudy(StudyType.ROBUSTNESS),
                "degradation=phase-scrambling phaseShift=90",
                directory);
        assertMatchesMetrics(
                evaluateModel(EvaluationRequest.of(run).withDegradation(Degradation.PHASE_SCRAMBLING, 90)),
                readRun(run).record().getPerturbationResults().getFirst().score());
    }

    /// At a learning rate of 0, runs of one seed have the same weights and differ only in their statistics.
    @ParameterizedTest
    @ValueSource(
            strings = {
                "sigma=0",
                "sigma=1.5",
                "noiseType=multiplicative",
                "noisePhase=training",
                "noiseLayers=4",
                "inputNoise=1",
                "inputBlur=2"
            })
    void otherNoiseGivesMetricsOfRunCalibratedAtThatNoise(String assignment) {
        Path run = trainRun(Fixtures.createTinyExperiment(), "learningRate=0", directory.resolve("first"));
        Path expectedRun =
                trainRun(Fixtures.createTinyExperiment(), "learningRate=0 " + assignment, directory.resolve("second"));
        assertMatchesMetrics(
                evaluateModel(EvaluationRequest.of(run).withAssignments(List.of(assignment))),
                readRun(expectedRun).findTestMetrics().orElseThrow());
    }

    @Test
    void otherNoiseWithoutTrainingImagesIsRefused() throws IOException {
        var request = createForeignRequest("odd", "even").withSetting(Settings.SIGMA, 1.0);
        assertThatThrownBy(() -> evaluateModel(request))
                .hasMessageContaining("must be measured again")
                .hasMessageContaining("--training-data");
    }

    @Test
    void trainingDataOptionSuppliesImagesForOtherNoise() throws IOException {
        var request = createForeignRequest("odd", "even")
                .withSetting(Settings.SIGMA, 1.0)
                .withTrainingData(photos.toString());
        var expectedRequest = EvaluationRequest.of(noisyRun)
                .withData(directory.toString())
                .withSplit(EvaluationSplit.ALL)
                .withSetting(Settings.SIGMA, 1.0);
        assertThat(listLogits(evaluateModel(request)))
                .containsExactlyElementsOf(listLogits(evaluateModel(expectedRequest)));
    }

    /// The data set's second class is the model's first.
    @Test
    void classesAreMatchedByName() throws IOException {
        EvaluationResult result = evaluateModel(createForeignRequest("Animal", "Even"));
        assertThat(result.listAnswers())
                .hasSize(10)
                .allSatisfy(answer -> assertThat(answer.correct())
                        .isEqualTo(
                                answer.image().contains("Animal")
                                        ? Optional.empty()
                                        : Optional.of(answer.prediction().equals("even"))));
        assertThat(result.getWarnings()).singleElement().asString().contains("5 images", "Animal");
    }

    @Test
    void trainingSplitHasLabelsThatRunWasTaught() {
        Path run = trainRun(Fixtures.createTinyExperiment(), "condition=shuffled-labels", directory);
        List<Answer> answers = evaluateModel(EvaluationRequest.of(run).withSplit(EvaluationSplit.TRAIN))
                .listAnswers();
        assertThat(answers).hasSize(16).anyMatch(answer -> !answer.image().contains(answer.label()));
    }

    @Test
    void tableOfTrainingSplitHasLearningHistory() throws IOException {
        Path file = directory.resolve("answers.csv");
        evaluateModel(EvaluationRequest.of(noisyRun).withSplit(EvaluationSplit.TRAIN))
                .writeCsv(file);
        var history = new RunDirectory(noisyRun)
                .readLearningHistory(readRun(noisyRun).record())
                .orElseThrow();
        assertThat(DelimitedTextFile.readDataRows(
                        file, List.of("first_learned_epoch", "last_learned_epoch"), "answers"))
                .extracting(row -> row.getInt("forget_count"))
                .isEqualTo(
                        IntStream.range(0, 16).mapToObj(history::getForgetCount).toList());
    }

    @Test
    void sigmaOfTrainingOnlyNoiseGivesWarning() {
        Path run = trainRun(Fixtures.createTinyExperiment(), "noisePhase=training", directory);
        assertThat(evaluateModel(EvaluationRequest.of(run).withSetting(Settings.SIGMA, 1.0))
                        .getWarnings())
                .singleElement()
                .asString()
                .contains("no noise");
    }

    @Test
    void archiveHasChosenLayersWithImagesFirst() throws IOException {
        Path file = directory.resolve("activations.npz");
        EvaluationResult result = evaluateModel(
                EvaluationRequest.of(noisyRun).withSplit(EvaluationSplit.TRAIN).withActivations(file, List.of(4, 2)));
        try (var zip = new ZipFile(file.toFile())) {
            assertThat(zip.stream().map(ZipEntry::getName))
                    .containsExactly(
                            "layer_2.npy",
                            "layer_4.npy",
                            "logits.npy",
                            "image_names.npy",
                            "labels.npy",
                            "predictions.npy",
                            "class_names.npy");
            assertThat(zip.getInputStream(zip.getEntry("layer_2.npy")))
                    .asString(StandardCharsets.ISO_8859_1)
                    .contains("(16, 8, 8, 4,)");
            byte[] logits = zip.getInputStream(zip.getEntry("logits.npy")).readAllBytes();
            assertThat(ByteBuffer.wrap(logits, logits.length - 8, 8)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .asFloatBuffer())
                    .isEqualTo(FloatBuffer.wrap(result.getLogits(15)));
        }
    }

    @Test
    void cancelledEvaluationLeavesNoFile() {
        var token = new CancellationToken();
        var monitor = new TaskMonitor(
                fraction -> {
                    if (fraction > 0) {
                        token.cancel();
                    }
                },
                token);
        var request = EvaluationRequest.of(noisyRun)
                .withSplit(EvaluationSplit.TRAIN)
                .withActivations(directory.resolve("activations.npz"), List.of());
        assertThatThrownBy(() -> lab.evaluateModel(request, monitor)).isInstanceOf(CancellationException.class);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void commandWritesRowForEachImage() throws IOException {
        Path file = directory.resolve("answers.csv");
        CommandResult result = executeCommand("evaluate", noisyRun, "--out", file);
        BatchMetrics recorded = readRun(noisyRun).findTestMetrics().orElseThrow();
        assertThat(result.stdout()).contains(recorded.correct() + " of " + recorded.images() + " images");
        List<String> lines = Files.readAllLines(file);
        assertThat(lines)
                .hasSize(recorded.images() + 1)
                .first()
                .isEqualTo("image,label,prediction,correct,confidence,logit_even,logit_odd");
        assertThat(lines).filteredOn(line -> line.split(",", -1)[3].equals("1")).hasSize(recorded.correct());
    }

    @Test
    void runIsFullyConsistentWithItsOwnTable() {
        Path file = directory.resolve("answers.csv");
        executeCommand("evaluate", noisyRun, "--out", file, "--split", "all");
        assertThat(executeCommand("consistency", file, noisyRun, "--split", "all", "--json")
                        .stdout())
                .contains("\"kappa\":1.0", "\"imageCount\":24");
    }

    @Test
    void participantConsistencyEqualsThatOfCommand() {
        Path file = directory.resolve("participant.csv");
        ParticipantFile.writeParticipant(
                SimulatedParticipants.simulateResponses(
                        "p-0123456789",
                        Protocol.createClassroomProtocol(Protocol.RANDOM_PIXELS),
                        index -> index % 3 > 0),
                file);
        String description = lab.compareWithParticipant(file, new YokedNoise(0.3, 0), Optional.empty())
                .describeResult();
        assertThat(executeCommand("human", "network", file, "--sigma", "0.3").stdout())
                .contains(description, "95 % interval");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --set=epochs=3 | cannot change epochs
            --set=sigma=0,0.5 | one value
            --set=level=0.1 | both degradation and level
            --split=validation | train, test, all
            --layers=1 | Add --activations
            --activations=layers.csv | must end in .npz
            """)
    void invalidOptionGivesOneLineAndNoFile(String option, String expectedText) {
        CommandResult result = executeCommand("evaluate", noisyRun, "--out", directory.resolve("answers.csv"), option);
        assertThat(result.exitCode()).isNotZero();
        assertThat(result.stderr()).hasLineCount(1).contains(expectedText);
        assertThat(directory).isEmptyDirectory();
    }

    /// Returns a request to evaluate the exported model on five new images of each of `classNames`.
    private EvaluationRequest createForeignRequest(String... classNames) throws IOException {
        for (int i = 0; i < 5 * classNames.length; i++) {
            Fixtures.writeSolidImage(directory.resolve(classNames[i / 5]).resolve(i + ".png"), 0x110503 * (i + 1));
        }
        return EvaluationRequest.of(exportedModel)
                .withData(directory.toString())
                .withSplit(EvaluationSplit.ALL);
    }
}
