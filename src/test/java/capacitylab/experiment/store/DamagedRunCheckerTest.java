package capacitylab.experiment.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.DataSet;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.execution.RunsFailedException;
import capacitylab.model.TrainedModel;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunDirectory;
import capacitylab.training.TrainingControl;
import capacitylab.training.TrainingRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOConsumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DamagedRunCheckerTest {
    private static final Experiment EXPERIMENT = Fixtures.createTinyExperiment()
            .withAssignments(List.of("imagesPerClass=8", "batch=4", "learningRate=0.01", "seed=1,2"));

    private static DataSet data;
    private static Path intactDirectory;

    private final List<String> messages = new ArrayList<>();
    private ExperimentDirectory directory;
    private RunDirectory run;

    @BeforeAll
    static void trainIntactExperiment(@TempDir Path root) throws IOException {
        data = new DataSetRepository(new AppDirectories(root))
                .openDataSet(Fixtures.writePhotoDataSet(root.resolve("photos")).toString());
        intactDirectory = root.resolve("intact");
        new ExperimentRunner(EngineBackend.createCpuBackend(), new TrainingControl(), (_, _) -> {})
                .runExperiment(EXPERIMENT, data, new ExperimentDirectory(intactDirectory));
    }

    @BeforeEach
    void copyExperiment(@TempDir Path copy) throws IOException {
        PathUtils.copyDirectory(intactDirectory, copy);
        directory = new ExperimentDirectory(copy);
        run = directory.getRunDirectory(
                directory.readResults().getFirst().record().computeId());
    }

    private void resumeExperiment(Experiment experiment, boolean retrain) {
        var listener = new ExperimentRunner.Listener() {
            @Override
            public void onRunChanged(TrainingRun changedRun, ExperimentProgress progress) {}

            @Override
            public void onMessage(String message) {
                messages.add(message);
            }
        };
        new ExperimentRunner(EngineBackend.createCpuBackend(), new TrainingControl(), listener, List.of(), retrain)
                .runExperiment(experiment, data, directory);
    }

    private static IOConsumer<Path> editText(UnaryOperator<String> edit) {
        return file -> Files.writeString(file, edit.apply(Files.readString(file)));
    }

    private static IOConsumer<Path> editBytes(UnaryOperator<byte[]> edit) {
        return file -> Files.write(file, edit.apply(Files.readAllBytes(file)));
    }

    private static byte[] flipLowBit(byte[] bytes) {
        bytes[bytes.length - 400] ^= 1;
        return bytes;
    }

    static Stream<Arguments> listDamageCases() {
        return Stream.of(
                Arguments.of("metrics.jsonl", "ends at step", editText(text -> text.substring(0, text.length() / 2))),
                Arguments.of("metrics.jsonl", "ends at step 0", editText(_ -> "")),
                Arguments.of(
                        "metrics.jsonl", "line 2 does not continue", editText(text -> text.replaceFirst("\n.*", ""))),
                Arguments.of(
                        "metrics.jsonl",
                        "line 1 is corrupt",
                        editText(text -> text.replaceFirst("Loss\":", "Loss\":1"))),
                Arguments.of("metrics.jsonl", "missing", (IOConsumer<Path>) Files::delete),
                Arguments.of("run.json", "checksum", editText(text -> text.replaceFirst("Loss\" : ", "Loss\" : 1"))),
                Arguments.of("run.json", "not valid JSON", editText(text -> text.substring(0, 200))),
                Arguments.of("weights.safetensors", "checksum", editBytes(DamagedRunCheckerTest::flipLowBit)),
                Arguments.of(
                        "weights.safetensors", "checksum", editBytes(bytes -> Arrays.copyOf(bytes, bytes.length - 4))));
    }

    @ParameterizedTest
    @MethodSource("listDamageCases")
    void damagedRunIsReportedAndRetrainedOnRequest(String fileName, String symptom, IOConsumer<Path> damage)
            throws IOException {
        Path file = run.path().resolve(fileName);
        damage.accept(file);
        assertThatThrownBy(() -> TrainedModel.read(run.path())).hasMessageContainingAll(file.toString(), symptom);
        assertThatThrownBy(() -> resumeExperiment(EXPERIMENT, false))
                .isInstanceOf(RunsFailedException.class)
                .hasMessageContainingAll(file.toString(), symptom, "--retrain-damaged");

        resumeExperiment(EXPERIMENT, true);
        assertThat(Fixtures.readRunDigests(directory.path())).isEqualTo(Fixtures.readRunDigests(intactDirectory));
        assertThat(directory.path().resolve("damaged").toFile().list()).hasSize(1);
    }

    @Test
    void deletedWeightsKeepTheResultsAndAreRetrainedOnRequest() throws IOException {
        Files.delete(run.path().resolve("weights.safetensors"));
        resumeExperiment(EXPERIMENT, false);
        assertThat(messages).anyMatch(message -> message.startsWith("The weights of 1 finished run are missing"));
        assertThat(directory.readResults()).hasSize(2);

        resumeExperiment(EXPERIMENT, true);
        assertThat(Fixtures.readRunDigests(directory.path())).isEqualTo(Fixtures.readRunDigests(intactDirectory));
    }

    @Test
    void damageDoesNotHideFailureOfAnotherRun() throws IOException {
        Files.writeString(run.path().resolve("run.json"), "{");
        var failingBackend = new EngineBackend(
                "cpu",
                "test",
                List.of(),
                (_, _, precision) -> List.of(new EngineBackend.EngineSlot("test", precision, () -> {
                    throw new UserFacingException("The device is lost");
                })));
        var runner = new ExperimentRunner(failingBackend, new TrainingControl(), (_, _) -> {});
        assertThatThrownBy(() -> runner.runExperiment(EXPERIMENT.withAssignment("seed=1,2,3"), data, directory))
                .hasMessageContainingAll("1 run failed", "The device is lost", "not valid JSON");
    }

    @Test
    void retrainingAnotherExperimentMovesNothing() throws IOException {
        Files.delete(run.path().resolve("weights.safetensors"));
        assertThatThrownBy(() -> resumeExperiment(EXPERIMENT.withAssignment("epochs=1"), true))
                .hasMessageContaining("another experiment");
        assertThat(run.hasStarted()).isTrue();
    }

    @Test
    void copiedRunIsIntactWithoutPerturbationResults(@TempDir Path copyDirectory) {
        var copy = new RunDirectory(copyDirectory);
        var source = new RunDirectory(Path.of("src/test/resources/format-1-finished/runs/a267926a5675e36f"));
        assertThat(source.readResult().orElseThrow().record().getPerturbationResults())
                .hasSize(2);
        copy.copyFrom(source);
        assertThat(copy.findDamage()).isEmpty();
        assertThat(copy.readResult().orElseThrow().record().getPerturbationResults())
                .isEmpty();
    }

    @Test
    void windowsLineEndingsAreNotDamage() throws IOException {
        for (String name : List.of("run.json", "metrics.jsonl")) {
            editText(text -> text.replace("\n", "\r\n")).accept(run.path().resolve(name));
        }
        assertThat(run.findDamage()).isEmpty();
    }

    @Test
    void damagedExportIsRejected() throws IOException {
        Path export = directory.path().resolve("model.safetensors");
        TrainedModel.read(run.path()).save(TrainedModel.Format.SAFETENSORS, export);
        editBytes(DamagedRunCheckerTest::flipLowBit).accept(export);
        assertThatThrownBy(() -> TrainedModel.read(export)).hasMessageContaining("does not match its checksum");
    }

    @Test
    void searchResumesAfterItsFirstRunIsDamaged(@TempDir Path finderDirectory) throws IOException {
        Experiment finder = Fixtures.createTinyStudy(StudyType.FINDER)
                .withAssignments(List.of(
                        "imagesPerClass=8", "batch=8", "epochs=10", "learningRate=0.01", "sigma=1", "tolerance=0.5"));
        directory = new ExperimentDirectory(finderDirectory);
        resumeExperiment(finder, false);
        List<Object> expected = Fixtures.readRunDigests(finderDirectory);
        assertThat(expected).hasSizeGreaterThan(2);
        Files.writeString(
                directory
                        .getRunDirectory(
                                directory.readResults().getFirst().record().computeId())
                        .path()
                        .resolve("run.json"),
                "{");

        resumeExperiment(finder, true);
        assertThat(Fixtures.readRunDigests(finderDirectory)).isEqualTo(expected);
    }
}
