package capacitylab;

import capacitylab.analysis.rsa.RsaModel;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.FigureStyle;
import capacitylab.data.cifar.FakeCifar;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.figure.ExperimentPng;
import capacitylab.figure.StudyFigure;
import capacitylab.model.PretrainedWeights;
import capacitylab.model.TrainedModel;
import capacitylab.network.OperationGraph;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.StimulusSet;
import capacitylab.rsa.io.RdmFile;
import capacitylab.run.RunDirectory;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A seeded fuzz test of the binary file readers. [TextReaderFuzzTest] covers the text formats.
@Timeout(600)
class BinaryReaderFuzzTest {
    private static final Path RESOURCE_DIRECTORY = Path.of("src/test/resources");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"squares.npy", "vectors.npz", "sessions-5.mat", "sessions-73.mat"})
    void corruptRdmFileLoadsOrReportsUserError(String name) throws IOException {
        fuzzReader(
                name,
                Files.readAllBytes(RESOURCE_DIRECTORY.resolve("rdms/" + name)),
                file -> new RdmFile(file).readReference(Optional.empty()));
    }

    @Test
    void corruptModelLoadsOrReportsUserError() throws IOException {
        fuzzReader(
                "model.safetensors",
                Files.readAllBytes(RESOURCE_DIRECTORY.resolve("model-format-1.safetensors")),
                file -> {
                    RsaModel.fromTrainedModel("", TrainedModel.read(file));
                    PretrainedWeights.read(file);
                });
    }

    @Test
    void corruptCheckpointLoadsOrReportsUserError() throws IOException {
        var runDirectory = new RunDirectory(RESOURCE_DIRECTORY.resolve("format-1/runs/88faf04685cbbcf8"));
        OperationGraph graph = runDirectory.readResult().orElseThrow().record().buildGraph();
        fuzzReader(
                "weights.safetensors",
                Files.readAllBytes(runDirectory.path().resolve("weights.safetensors")),
                _ -> new RunDirectory(directory).readCheckpoint(graph));
    }

    @Test
    void corruptFigureLoadsOrReportsUserError() throws IOException {
        Path validFile = directory.resolve("valid.png");
        ExportFormat.PNG.saveFigure(
                StudyFigure.createFigure(ExperimentSnapshot.createEmpty(Experiment.load("robustness-quick"))),
                FigureStyle.DEFAULT.withWidth(85).withDpi(36),
                validFile);
        fuzzReader(
                "figure.png",
                Files.readAllBytes(validFile),
                file -> ExperimentPng.readExperiment(file).expandRuns());
    }

    @Test
    void corruptArchiveLoadsOrReportsUserError() throws IOException {
        try (var cifar = new FakeCifar()) {
            DataSetRepository repository = cifar.createRepository(directory.resolve("home"));
            for (String format : List.of("tar", "zip")) {
                fuzzReader(
                        "cifar." + format,
                        cifar.createArchive(format, ""),
                        file -> repository.openDataSet(file.toString()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jpg", "png", "gif", "bmp", "tif"})
    void corruptImageLoadsOrReportsUserError(String format) throws IOException {
        Path imageDirectory = directory.resolve("stimuli");
        for (int i = 1; i < Rdm.MIN_STIMULUS_COUNT; i++) {
            Fixtures.writeSolidImage(imageDirectory.resolve(i + ".png"), i);
        }
        var image = new BufferedImage(16, 12, BufferedImage.TYPE_3BYTE_BGR);
        image.setRGB(0, 0, 16, 12, new Random(0).ints(16 * 12).toArray(), 0, 16);
        var bytes = new ByteArrayOutputStream();
        ImageIO.write(image, format, bytes);
        fuzzReader(
                "stimuli/0." + format,
                bytes.toByteArray(),
                _ -> StimulusSet.loadDirectory(imageDirectory).loadImages(32));
    }

    /// Passes truncated and mutated copies of `validBytes` to `reader`. All these formats start with a header, so
    /// the mutated offset is biased towards the start.
    private void fuzzReader(String fileName, byte[] validBytes, Consumer<Path> reader) throws IOException {
        reader.accept(Files.write(directory.resolve(fileName), validBytes));
        var random = new Random(1);
        var messages = new ArrayList<String>();
        for (int trial = 0; trial < TextReaderFuzzTest.TRIAL_COUNT; trial++) {
            byte[] bytes = Arrays.copyOf(
                    validBytes, trial % 4 == 0 ? random.nextInt(1, validBytes.length) : validBytes.length);
            int offset = (int) (bytes.length * Math.pow(random.nextDouble(), 3));
            bytes[offset] ^= (byte) (trial % 2 == 0 ? random.nextInt(1, 256) : 1 << random.nextInt(8));
            Path file = Files.write(directory.resolve(fileName), bytes);
            TextReaderFuzzTest.captureErrorMessage(reader, file).ifPresent(messages::add);
        }
        TextReaderFuzzTest.assertUserFacingMessages(messages);
    }
}
