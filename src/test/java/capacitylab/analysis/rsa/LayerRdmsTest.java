package capacitylab.analysis.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.dl4j.Dl4jEngine;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.model.BatchNormCalibration;
import capacitylab.model.TrainedModel;
import capacitylab.network.OperationGraph;
import capacitylab.random.RandomKey;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.StimulusSet;
import capacitylab.settings.Settings;
import capacitylab.task.TaskMonitor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LayerRdmsTest {
    private static final StimulusSet STIMULI = StimulusSet.createBuiltIn();

    @TempDir
    static Path directory;

    private static RsaModel model;
    private static LayerwiseRsaResult zeroWeightResult;

    @BeforeAll
    static void trainNetwork() {
        String runId = Fixtures.trainExperiment(Fixtures.createTinyExperiment(), directory)
                .getFirst()
                .record()
                .computeId();
        model = RsaModel.fromTrainedModel(
                "tiny",
                TrainedModel.read(new ExperimentDirectory(directory)
                        .getRunDirectory(runId)
                        .path()));
        zeroWeightResult = analyseZeroWeightModel();
    }

    private static double[] computeRdmValues(
            int layerIndex, DistanceMetric metric, int drawCount, long maxBufferedFloats) {
        return LayerRdms.computeLayerRdms(
                        model,
                        model.listAnalysedLayers(),
                        STIMULI,
                        metric,
                        drawCount,
                        TaskMonitor.createSilent(),
                        maxBufferedFloats)
                .layers()
                .get(layerIndex)
                .rdm()
                .orElseThrow()
                .copyValues();
    }

    @ParameterizedTest
    @EnumSource(DistanceMetric.class)
    void layerRdmMatchesReference(DistanceMetric metric) {
        try (var engine = new Dl4jEngine(model.graph())) {
            engine.restoreState(model.selectNoiseFreeState().orElseThrow());
            engine.evaluateBatch(new Batch(STIMULI.loadImages(32), List.of(0, 1), 0, new RandomKey(0)));
            float[] activations = engine.readActivations(1);
            int unitCount = activations.length / 2;
            double[][] patterns = Stream.of(0, unitCount)
                    .map(offset -> IntStream.range(offset, offset + unitCount)
                            .mapToDouble(i -> activations[i])
                            .toArray())
                    .toArray(double[][]::new);
            for (double[] pattern : patterns) {
                double mean = metric == DistanceMetric.CORRELATION
                        ? Arrays.stream(pattern).average().orElseThrow()
                        : 0;
                Arrays.setAll(pattern, i -> pattern[i] - mean);
            }
            ToDoubleFunction<IntToDoubleFunction> sum =
                    term -> IntStream.range(0, unitCount).mapToDouble(term).sum();
            double expected = metric == DistanceMetric.EUCLIDEAN
                    ? Math.sqrt(sum.applyAsDouble(i -> Math.pow(patterns[0][i] - patterns[1][i], 2)))
                    : 1
                            - sum.applyAsDouble(i -> patterns[0][i] * patterns[1][i])
                                    / Math.sqrt(sum.applyAsDouble(i -> patterns[0][i] * patterns[0][i])
                                            * sum.applyAsDouble(i -> patterns[1][i] * patterns[1][i]));
            assertThat(computeRdmValues(1, metric, 0, 1 << 20)[0]).isCloseTo(expected, within(1e-4));
        }
    }

    @ParameterizedTest
    @EnumSource(DistanceMetric.class)
    void layerRdmIsIndependentOfMemoryLimit(DistanceMetric metric) {
        assertThat(computeRdmValues(1, metric, 2, 60 * 70))
                .containsExactly(computeRdmValues(1, metric, 2, 1 << 20), within(1e-9));
    }

    @Test
    void moreDrawsApproachNoiseFreeRdm() {
        double[] noiseFreeValues = computeRdmValues(1, DistanceMetric.CORRELATION, 0, 1 << 20);
        List<Double> totalErrors = Stream.of(1, 30)
                .map(drawCount -> computeRdmValues(1, DistanceMetric.CORRELATION, drawCount, 1 << 20))
                .map(noisyValues -> IntStream.range(0, noiseFreeValues.length)
                        .mapToDouble(i -> Math.abs(noisyValues[i] - noiseFreeValues[i]))
                        .sum())
                .toList();
        assertThat(totalErrors.getLast()).isPositive().isLessThan(totalErrors.getFirst() / 5);
    }

    @Test
    void inputNoiseIsAveragedOverDraws() {
        OperationGraph graph = model.record()
                .orElseThrow()
                .settings()
                .with(Settings.INPUT_NOISE, 1.0)
                .buildGraph(10);
        var noisyModel =
                new RsaModel("input noise", model.network(), graph, 1, Optional.empty(), 0, 1, Optional.empty());
        List<Double> distances = Stream.of(1, 8)
                .map(drawCount -> LayerRdms.computeLayerRdms(
                        noisyModel,
                        List.of(0),
                        STIMULI,
                        DistanceMetric.EUCLIDEAN,
                        drawCount,
                        TaskMonitor.createSilent()))
                .map(rdms -> Arrays.stream(
                                rdms.layers().getFirst().rdm().orElseThrow().copyValues())
                        .sum())
                .toList();
        assertThat(distances.getLast()).isLessThan(distances.getFirst());
    }

    /// A bias that is far larger than the weighted sums makes all logit vectors almost parallel.
    @Test
    void outputLayerIncludesBias() {
        float[] bias = new float[10];
        bias[0] = 1000;
        ModelState state =
                BatchNormCalibration.replaceTensors(model.weights().orElseThrow(), Map.of("output.bias", bias));
        var biasedModel = new RsaModel(
                "biased",
                model.network(),
                model.graph(),
                model.layerCount(),
                Optional.of(state),
                0,
                1,
                Optional.empty());
        LayerRdms rdms = LayerRdms.computeLayerRdms(
                biasedModel,
                List.of(model.layerCount() - 1),
                STIMULI,
                DistanceMetric.COSINE,
                0,
                TaskMonitor.createSilent());
        assertThat(Arrays.stream(rdms.layers().getFirst().rdm().orElseThrow().copyValues())
                        .max()
                        .orElseThrow())
                .isLessThan(1e-3);
    }

    /// Compares a network whose weights are all zero with the category model.
    private static LayerwiseRsaResult analyseZeroWeightModel() {
        var zeroWeightModel = new RsaModel(
                "zero weights",
                model.network(),
                model.graph(),
                model.layerCount(),
                Optional.of(new ModelState(Map.of()).withMissingTensorsZeroed(model.graph())),
                0,
                1,
                Optional.empty());
        return LayerwiseRsaAnalysis.runAnalysis(
                new RsaConfig(
                        STIMULI, STIMULI.createCategoryModel(), DistanceMetric.CORRELATION, CorrelationMethod.TAU_A, 0),
                List.of(new RsaNetwork.Seeds(List.of(zeroWeightModel))),
                TaskMonitor.createSilent());
    }

    @Test
    void constantLayerHasNoScore() {
        assertThat(zeroWeightResult.networkScores())
                .extracting(layerScores -> layerScores.computeSubjectMeans().size())
                .containsExactly(1, 5);
    }

    @Test
    void constantLayerIsNamedInNotes() {
        assertThat(zeroWeightResult.notes().getFirst()).contains("2. Conv 4, 3×3 has no correlation distance");
    }

    @Test
    void captionStatesThatReferenceIsNotBrainData() {
        assertThat(zeroWeightResult.config().formatCaption()).contains("a model, not brain data");
    }

    @Test
    void singleNetworkIsNotTested() {
        assertThat(zeroWeightResult.tests().results()).isEmpty();
    }
}
