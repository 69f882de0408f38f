package capacitylab.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.data.Condition;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.ModelState;
import capacitylab.engine.Precision;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.gpu.GpuKernels;
import capacitylab.engine.gpu.cuda.CudaFunction;
import capacitylab.engine.gpu.cuda.SimulatedCuda;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.io.file.AtomicFiles;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import capacitylab.settings.Settings;
import capacitylab.training.TrainingControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests the reuse of autotuned algorithms on [SimulatedCuda]. The algorithms are timed once for all tests.
@Tag("slow")
class SimulatedAutotuningTest {
    private static final int BATCH_SIZE = 20;

    /// Only the three passes of the second convolution are large enough to be timed.
    private static final Experiment EXPERIMENT = Fixtures.createTinyExperiment()
            .withSetting(
                    Settings.NETWORK,
                    new NetworkDefinition(
                            "timed",
                            List.of(new Layer.AveragePool(4, 4), new Layer.Conv(32, 1, 1), new Layer.Conv(32, 3, 1))))
            .withSetting(Settings.PRECISION, Precision.FLOAT32)
            .withSetting(Settings.BATCH, BATCH_SIZE)
            .withAssignments(List.of("imagesPerClass=2", "epochs=2"));

    @TempDir
    static Path tunedHomeDirectory;

    private static Path cacheFile;
    private static float[] tunedActivations;

    @BeforeAll
    static void tuneAlgorithms() {
        try (var cuda = new SimulatedCuda(1, 90)) {
            tunedActivations = trainOneStep(cuda, tunedHomeDirectory);
        }
        cacheFile = tunedHomeDirectory
                .resolve("algorithms")
                .toFile()
                .listFiles((_, name) -> name.endsWith(".json"))[0]
                .toPath();
    }

    @Test
    void laterEngineReproducesResultWithoutAutotuning() {
        try (var cuda = new SimulatedCuda(1, 90)) {
            assertThat(trainOneStep(cuda, tunedHomeDirectory)).isEqualTo(tunedActivations);
            assertThat(cuda.callCounts).doesNotContainKey(CudaFunction.cuGraphLaunch);
        }
    }

    /// The results of the simulated engines 3 and 4 differ in their low-order bits.
    @Test
    void cacheFileDeterminesTheAlgorithm(@TempDir Path homeDirectory) throws IOException {
        AtomicFiles.replace(
                homeDirectory.resolve(tunedHomeDirectory.relativize(cacheFile)),
                Files.readString(cacheFile)
                        .replace("cuDNN 3 ", "other")
                        .replace("cuDNN 4 ", "cuDNN 3 ")
                        .replace("other", "cuDNN 4 "));
        try (var cuda = new SimulatedCuda(1, 90)) {
            assertThat(trainOneStep(cuda, homeDirectory))
                    .isNotEqualTo(tunedActivations)
                    .containsExactly(tunedActivations, within(1e-4f));
        }
    }

    @Test
    void runRecordsItsAlgorithms(@TempDir Path outputDirectory) {
        var directory = new ExperimentDirectory(outputDirectory.resolve("runs"));
        try (var cuda = new SimulatedCuda(1, 90)) {
            new ExperimentRunner(
                            EngineBackend.createGpuBackend(
                                    EngineType.CUDA, List.copyOf(cuda.findDevices(tunedHomeDirectory))),
                            new TrainingControl(),
                            (_, _) -> {})
                    .runExperiment(EXPERIMENT, new SyntheticDataSet(), directory);
        }
        Path recordedFile = directory
                .getRunDirectory(directory.readResults().getFirst().record().computeId())
                .path()
                .resolve("algorithms.json");
        assertThat(recordedFile).hasSameTextualContentAs(cacheFile);
    }

    /// Trains a new engine for one step, and returns the activations of the timed convolution.
    private static float[] trainOneStep(SimulatedCuda cuda, Path homeDirectory) {
        OperationGraph graph = EXPERIMENT.expandRuns().getFirst().buildGraph(10);
        try (var engine = new PlannedEngine(
                graph,
                BATCH_SIZE,
                new GpuKernels(cuda.findDevices(homeDirectory).getFirst(), Precision.FLOAT32))) {
            engine.restoreState(ModelState.createInitial(graph, new RunRandomKeys(1)));
            engine.trainBatch(
                    KernelCheckFixture.createBatch(BATCH_SIZE, Condition.NATURAL, 0, 0), new UpdateStep(0, 0.1f, 0));
            assertThat(engine.getAlgorithmChoices().orElseThrow().algorithms()).hasSize(3);
            return engine.readActivations(2);
        }
    }
}
