package capacitylab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import capacitylab.cli.Main;
import capacitylab.data.Condition;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.gpu.opencl.OpenClDevice;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.platform.JvmCommandBuilder;
import capacitylab.run.RunResult;
import capacitylab.settings.Settings;
import capacitylab.training.TrainingControl;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.function.Uncheck;
import tools.jackson.databind.node.ObjectNode;

/// Test data and helper methods that several test classes share.
public final class Fixtures {
    public static final NetworkDefinition TINY_NETWORK = new NetworkDefinition(
            "tiny",
            List.of(
                    new Layer.AveragePool(4, 4),
                    new Layer.Conv(4, 3, 1),
                    new Layer.MaxPool(2, 2),
                    new Layer.Dense(16)));

    private static OpenClDevice openClDevice;

    private Fixtures() {}

    /// Returns an experiment with one run that takes a few milliseconds: 100 images, and 3 epochs of 7 steps.
    public static Experiment createTinyExperiment() {
        return Experiment.load("classroom")
                .withSetting(Settings.NETWORK, TINY_NETWORK)
                .withSetting(Settings.CONDITION, Condition.NATURAL)
                .withSetting(Settings.SIGMA, 0.3)
                .withSetting(Settings.IMAGES_PER_CLASS, 10)
                .withSetting(Settings.BATCH, 16)
                .withSetting(Settings.EPOCHS, 3);
    }

    /// Returns a study of type `studyType` with the settings of [#createTinyExperiment].
    public static Experiment createTinyStudy(StudyType studyType) {
        return Experiment.parse(
                JsonFiles.MAPPER.<ObjectNode>valueToTree(createTinyExperiment()).put("study", studyType.getKeyword()),
                Path.of("study.json"));
    }

    /// Returns a builder for a command-line subprocess whose home directory is under `tempDirectory`.
    public static ProcessBuilder createCliProcess(Path tempDirectory, List<String> javaOptions, String... arguments) {
        var builder = new ProcessBuilder(
                        JvmCommandBuilder.buildCommand(Main.class.getName(), javaOptions, List.of(arguments)))
                .redirectErrorStream(true);
        builder.environment()
                .put("CAPACITY_LAB_HOME", tempDirectory.resolve("home").toString());
        return builder;
    }

    /// Writes two classes of twelve random images to `directory`, and returns it. They load faster than the
    /// built-in objects are rendered.
    public static Path writePhotoDataSet(Path directory) throws IOException {
        for (int i = 0; i < 24; i++) {
            var image = new BufferedImage(32, 32, BufferedImage.TYPE_INT_RGB);
            image.setRGB(0, 0, 32, 32, new Random(i).ints(32 * 32).toArray(), 0, 32);
            ImageIO.write(
                    image,
                    "png",
                    Files.createDirectories(directory.resolve(i % 2 == 0 ? "even" : "odd"))
                            .resolve(i + ".png")
                            .toFile());
        }
        return directory;
    }

    /// Returns the ID, status, metrics and weights hash of each run in an experiment directory. Elapsed times are
    /// omitted, so that the results of two executions can be compared.
    public static List<Object> readRunDigests(Path directory) {
        var experimentDirectory = new ExperimentDirectory(directory);
        return experimentDirectory.readResults().stream()
                .<Object>map(run -> List.of(
                        run.record().computeId(),
                        run.record().status(),
                        run.record().getPerturbationResults(),
                        run.metricsRecords().stream()
                                .map(metrics -> List.of(metrics.step(), metrics.training(), metrics.test()))
                                .toList(),
                        Uncheck.get(() -> DigestUtils.sha256Hex(Files.readAllBytes(experimentDirectory
                                .getRunDirectory(run.record().computeId())
                                .path()
                                .resolve("weights.safetensors"))))))
                .toList();
    }

    /// Polls `condition` until it is true, and fails the test after a timeout of 120 seconds.
    public static void waitUntil(Callable<Boolean> condition) throws Exception {
        waitUntil(condition, Duration.ofMinutes(2), 2);
    }

    /// Polls `condition` until it is true, and fails the test after `timeout`. Between polls it sleeps nine times as
    /// long as the last poll took, so that polling leaves the processor to the awaited work.
    ///
    /// @param minSleepMillis the lower bound of that sleep, whose upper bound is 200 ms
    public static void waitUntil(Callable<Boolean> condition, Duration timeout, long minSleepMillis) throws Exception {
        long deadline = System.nanoTime() + timeout.toNanos();
        for (long pollStart = System.nanoTime(); !condition.call(); pollStart = System.nanoTime()) {
            assertThat(System.nanoTime())
                    .as("Condition not met within %s", timeout)
                    .isLessThan(deadline);
            Thread.sleep(
                    Math.clamp(9 * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - pollStart), minSleepMillis, 200));
        }
    }

    /// Trains `experiment` on the CPU with the built-in data set, stores it in `directory`, and returns the
    /// results.
    public static List<RunResult> trainExperiment(Experiment experiment, Path directory) {
        return trainExperiment(experiment, directory, new TrainingControl(), (_, _) -> {});
    }

    /// Trains `experiment` as the overload above does, under `trainingControl` and with progress reported to
    /// `listener`.
    public static List<RunResult> trainExperiment(
            Experiment experiment,
            Path directory,
            TrainingControl trainingControl,
            ExperimentRunner.Listener listener) {
        var experimentDirectory = new ExperimentDirectory(directory);
        new ExperimentRunner(EngineBackend.createCpuBackend(), trainingControl, listener)
                .runExperiment(experiment, new SyntheticDataSet(), experimentDirectory);
        return experimentDirectory.readResults();
    }

    /// Returns the CIFAR-10 directory, or skips the test if it does not exist.
    public static Path assumeRealCifar() {
        Path directory = Path.of(Objects.requireNonNullElse(
                System.getenv("CAPACITY_LAB_TEST_CIFAR"), "../shared/data/cifar-10-batches-bin"));
        assumeTrue(
                Files.isDirectory(directory), "CIFAR-10 was not found. Set CAPACITY_LAB_TEST_CIFAR to its directory");
        return directory;
    }

    /// Returns a file of the 92-image set, from `rsa92` beside the CIFAR-10 directory, or skips the test if it
    /// does not exist.
    public static Path assumeRealRdmFile(String fileName) {
        Path file = assumeRealCifar().resolveSibling("rsa92").resolve(fileName);
        assumeTrue(Files.exists(file), file + " does not exist");
        return file;
    }

    /// Skips the test unless `isAvailable` is true. CI installs every tool, so there the test fails instead.
    public static void assumeToolAvailable(boolean isAvailable, String reason) {
        assertThat(isAvailable || System.getenv("CI") == null).as(reason).isTrue();
        assumeTrue(isAvailable, reason);
    }

    /// Returns the first OpenCL device. All tests share the instance, so that its kernels are compiled once.
    public static synchronized OpenClDevice getOpenClDevice() {
        if (openClDevice == null) {
            try {
                openClDevice = OpenClDevice.findDevices().getFirst();
            } catch (UserFacingException e) {
                assumeToolAvailable(false, e.getMessage());
            }
        }
        return openClDevice;
    }

    /// Writes a 40 × 30 PNG image of the colour `rgb` to `file`, and returns `file`.
    public static Path writeSolidImage(Path file, int rgb) throws IOException {
        var image = new BufferedImage(40, 30, BufferedImage.TYPE_INT_RGB);
        IntStream.range(0, 40 * 30).forEach(i -> image.setRGB(i % 40, i / 40, rgb));
        Files.createDirectories(file.getParent());
        ImageIO.write(image, "png", file.toFile());
        return file;
    }
}
