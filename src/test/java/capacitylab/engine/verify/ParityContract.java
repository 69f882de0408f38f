package capacitylab.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.data.Condition;
import capacitylab.data.PerturbationTest;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.data.transform.Degradation;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.Precision;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.dl4j.Dl4jEngine;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.SlidingWindow;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.RunStatus;
import capacitylab.training.TrainingControl;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The tests that every implementation of [Kernels] must pass.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ParityContract {
    abstract Kernels createKernels();

    abstract EngineBackend createBackend();

    /// Returns the fixed cases, then seeded cases with irregular sizes, then cases large enough to exercise every
    /// kind of partitioning.
    static Stream<KernelParityCase> createParityCases() {
        var random = new Random(7);
        Stream<List<KernelParityCase>> randomCases = IntStream.range(0, 16)
                .boxed()
                .flatMap(i -> {
                    int imageCount = random.nextInt(2, 6);
                    int imageSize = random.nextInt(3, 13);
                    var shape = new FeatureMapShape(imageSize, imageSize, random.nextInt(1, 40));
                    int windowSize = random.nextInt(1, 6);
                    int stride = random.nextInt(1, 5);
                    return Stream.of(
                            KernelParityCase.createConvolutionCases(
                                    imageCount, imageSize, shape.channels(), random.nextInt(1, 40), windowSize, stride),
                            KernelParityCase.createActivationCases(
                                    imageCount,
                                    shape,
                                    new Operation.ApplyActivation(
                                            List.of(Activation.values()).get(i % 4)),
                                    List.of(Operation.Noise.Kind.values()).get(i % 5),
                                    0.3),
                            KernelParityCase.createPoolingCases(
                                    imageCount,
                                    shape,
                                    SlidingWindow.createWithSamePadding(windowSize, stride, imageSize),
                                    true),
                            KernelParityCase.createPoolingCases(
                                    imageCount,
                                    shape,
                                    SlidingWindow.ofUnpadded(Math.min(windowSize, imageSize), stride),
                                    false));
                });
        Stream<List<KernelParityCase>> largeCases = Stream.of(
                KernelParityCase.createConvolutionCases(3, 31, 3, 5, 3, 1),
                KernelParityCase.createConvolutionCases(41, 4, 33, 70, 3, 1),
                KernelParityCase.createConvolutionCases(300, 1, 70, 35, 1, 1),
                KernelParityCase.createConvolutionCases(2, 2, 3, 4, 7, 3),
                // These have few enough filters for pixel packing.
                KernelParityCase.createConvolutionCases(3, 28, 3, 8, 5, 1),
                KernelParityCase.createConvolutionCases(2, 24, 2, 2, 4, 2),
                // These are large enough for each Winograd tile size, with partial tiles and remainder
                // channels.
                KernelParityCase.createConvolutionCases(9, 15, 32, 48, 3, 1),
                KernelParityCase.createConvolutionCases(5, 10, 50, 67, 3, 1),
                KernelParityCase.createConvolutionCases(70, 2, 270, 64, 3, 1),
                KernelParityCase.createConvolutionCases(6, 9, 35, 40, 4, 1),
                KernelParityCase.createConvolutionCases(40, 2, 33, 32, 5, 1),
                KernelParityCase.createConvolutionCases(5, 8, 30, 37, 5, 1),
                KernelParityCase.createConvolutionCases(3, 8, 30, 32, 6, 1),
                KernelParityCase.createConvolutionCases(2, 9, 30, 32, 7, 1),
                KernelParityCase.createActivationCases(9, new FeatureMapShape(31, 31, 21), Activation.RELU, 1),
                KernelParityCase.createActivationCases(3, new FeatureMapShape(11, 11, 48), Activation.RELU, 1),
                KernelParityCase.createActivationCases(3, new FeatureMapShape(11, 11, 48), Activation.SIGMOID, 0.1));
        return Stream.concat(
                KernelParityCase.createAllCases().stream(),
                Stream.concat(randomCases, largeCases).flatMap(List::stream));
    }

    @ParameterizedTest
    @MethodSource("createParityCases")
    void eachKernelMatchesItsFloat64Definition(KernelParityCase parityCase) {
        try (Kernels candidate = createKernels()) {
            assertThat(parityCase.measureError(candidate, new ReferenceKernels()))
                    .isLessThan(1e-4);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "classroom, relu, none, 0.7",
        "classroom, relu, 2, 0.7",
        "classroom, sigmoid, none, 0.1",
        "classroom, sigmoid, 2, 0.1",
        "classroom, relu, none, 0"
    })
    void fullStepMatchesDeeplearning4j(String network, String activation, String bottleneck, double sigma) {
        assertParity(buildPresetGraph(network, activation, bottleneck), sigma);
    }

    private static OperationGraph buildPresetGraph(String network, String activation, String bottleneck) {
        return NetworkDefinition.PRESETS
                .load(network)
                .buildGraph(10, Activation.parse(activation), Bottleneck.parse(bottleneck));
    }

    /// Small Alexnet needs three images, since the batch norm of a dense layer maps any two values to ±1.
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "small-alexnet, relu, none, 0.5",
        "small-alexnet, relu, 8, 0.5",
        "small-alexnet, sigmoid, none, 0.1",
        "small-alexnet, sigmoid, 8, 0.1",
        "small-inception, relu, none, 0.5",
        "small-inception, relu, 2, 0.5",
        "small-inception, sigmoid, none, 0.1",
        "small-inception, sigmoid, 2, 0.1"
    })
    void publishedNetworksMatchDeeplearning4j(String network, String activation, String bottleneck, double sigma) {
        assertParity(
                buildPresetGraph(network, activation, bottleneck), sigma, network.equals("small-inception") ? 2 : 3);
    }

    static Stream<List<Layer>> createEdgeCaseNetworks() {
        return Stream.of(
                List.of(),
                List.of(new Layer.Dense(7)),
                List.of(new Layer.Inception(3, 5), new Layer.Crop(9), new Layer.Downsample(1), new Layer.Downsample(7)),
                List.of(
                        new Layer.MaxPool(3, 2),
                        new Layer.Downsample(2),
                        new Layer.Conv(5, 4, 3),
                        new Layer.AveragePool(3, 1),
                        new Layer.Conv(9, 3, 1)),
                List.of(new Layer.Conv(1, 2, 4), new Layer.MaxPool(2, 3), new Layer.Dense(3), new Layer.Dense(33)));
    }

    @ParameterizedTest
    @MethodSource("createEdgeCaseNetworks")
    void composedNetworksMatchDeeplearning4j(List<Layer> layers) {
        assertParity(new NetworkDefinition("odd", layers).buildGraph(10, Activation.RELU, Bottleneck.NONE), 0.2);
    }

    @Test
    void sameSeedProducesIdenticalState() {
        assertThat(DeterminismCheck.isDeterministic(createKernels(), createKernels()))
                .isTrue();
    }

    /// The batches outnumber those whose flags the device holds.
    @Test
    void correctImagesMatchTheLogits() {
        OperationGraph graph = new NetworkDefinition("linear", List.of(new Layer.Crop(2)))
                .buildGraph(10, Activation.RELU, Bottleneck.NONE);
        Batch images = KernelCheckFixture.createBatch(100, Condition.NATURAL, 0, 0);
        var expected = new BitSet();
        try (var engine = new PlannedEngine(graph, 1, createKernels())) {
            engine.restoreState(ModelState.createInitial(graph, new RunRandomKeys(1)));
            for (int i = 0; i < 1100; i++) {
                engine.evaluateBatch(
                        new Batch(images.data(), List.of(images.indices().get(i % 100)), 0, images.noiseKey()));
                float[] logits = engine.readActivations(1);
                expected.set(i, logits[images.getLabel(i % 100)] == NumberUtils.max(logits));
            }
            assertThat(engine.readAndResetMetrics().correct())
                    .isEqualTo(expected.cardinality())
                    .isPositive();
            assertThat(engine.getLastCorrectImages()).isEqualTo(expected);
        }
    }

    /// The weights file also holds the learning history, so the digests cover it.
    @ParameterizedTest
    @ValueSource(
            strings = {
                "optimizer=adam learningRate=0.01 weightDecay=0.01 activation=tanh noiseType=correlated augmentation=shift-flip",
                "activationCeiling=2 noiseType=poisson noiseLayers=2 noisePhase=training inputNoise=0.5 inputBlur=1",
                "activation=leaky-relu noiseType=multiplicative augmentation=shift inverseTimeDecay=0.1"
            })
    void resumedRunMatchesUninterruptedRun(String assignments, @TempDir Path directory) {
        Experiment experiment = Fixtures.createTinyExperiment().withAssignments(List.of(assignments.split(" ")));
        assertThat(trainUntil(Integer.MAX_VALUE, experiment, directory.resolve("whole")))
                .isEqualTo(RunStatus.FINISHED);
        assertThat(trainUntil(4, experiment, directory.resolve("resumed"))).isEqualTo(RunStatus.STOPPED);
        trainUntil(Integer.MAX_VALUE, experiment, directory.resolve("resumed"));
        assertThat(Fixtures.readRunDigests(directory.resolve("resumed")))
                .isEqualTo(Fixtures.readRunDigests(directory.resolve("whole")));
    }

    /// Trains `experiment` until its run has `recordCount` metrics records, and returns the run's status.
    private RunStatus trainUntil(int recordCount, Experiment experiment, Path directory) {
        var trainingControl = new TrainingControl();
        var experimentDirectory = new ExperimentDirectory(directory);
        ExperimentRunner.Listener stopper = (run, _) -> {
            if (run.getResult().metricsRecords().size() == recordCount) {
                trainingControl.requestStop();
            }
        };
        new ExperimentRunner(createBackend(), trainingControl, stopper)
                .runExperiment(experiment, new SyntheticDataSet(), experimentDirectory);
        return experimentDirectory.readResults().getFirst().record().status();
    }

    void assertParity(OperationGraph graph, double sigma) {
        assertParity(graph, sigma, 5);
    }

    /// Compares one step on `imageCount` images, which is less than the engine's capacity.
    void assertParity(OperationGraph graph, double sigma, int imageCount) {
        try (var candidate = new PlannedEngine(graph, imageCount + 2, createKernels());
                var reference = new Dl4jEngine(graph)) {
            StepParityCheck check = StepParityCheck.compareEngines(
                    graph, imageCount, sigma, ParityTolerance.of(Precision.FLOAT32), candidate, reference);
            assertThat(check.outputError()).isLessThan(1e-4);
            assertThat(check.gradientError()).isLessThan(5e-3);
        }
    }

    static IntStream listSeeds() {
        return IntStream.range(0, 16);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("listSeeds")
    void randomNetworksMatchDeeplearning4j(int seed) {
        assertParity(RandomNetworks.generateSmallGraph(seed), 0.2);
    }

    @Test
    void lossOnDegradedImagesMatchesDeeplearning4j() {
        OperationGraph graph =
                NetworkDefinition.PRESETS.load("classroom").buildGraph(10, Activation.RELU, Bottleneck.NONE);
        Batch cleanBatch = KernelCheckFixture.createBatch(5, Condition.NATURAL, 0.2, 0);
        var degradedBatch = new Batch(
                new PerturbationTest(Optional.of(Degradation.SALT_AND_PEPPER), 0.3)
                        .perturbImages(cleanBatch.data(), new RunRandomKeys(1)),
                cleanBatch.indices(),
                cleanBatch.sigma(),
                cleanBatch.noiseKey());
        try (var candidate = new PlannedEngine(graph, 7, createKernels());
                var reference = new Dl4jEngine(graph)) {
            for (TrainingEngine engine : List.of(candidate, reference)) {
                engine.restoreState(ModelState.createInitial(graph, new RunRandomKeys(1)));
                engine.calibrateBatchNorm(List.of(cleanBatch));
                engine.evaluateBatch(degradedBatch);
            }
            assertThat(candidate.readAndResetMetrics().getMeanLoss())
                    .isCloseTo(reference.readAndResetMetrics().getMeanLoss(), within(1e-4));
        }
    }
}
