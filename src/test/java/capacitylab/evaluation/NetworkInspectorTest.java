package capacitylab.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureStyle;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.experiment.Experiment;
import capacitylab.figure.InspectionFigures;
import capacitylab.model.TrainedModel;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.RunResult;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NetworkInspectorTest {
    private static final DataSubset SAMPLE = new DataSubset(new SyntheticDataSet(), 10);

    @TempDir
    static Path directory;

    private static TrainedModel smallModel;
    private static TrainedModel classroomModel;

    @BeforeAll
    static void trainModels() {
        smallModel = trainModel(
                Fixtures.createTinyExperiment()
                        .withSetting(
                                Settings.NETWORK,
                                new NetworkDefinition(
                                        "n",
                                        List.of(
                                                new Layer.Conv(4, 3, 1),
                                                new Layer.MaxPool(4, 4),
                                                new Layer.Dense(16)))),
                "small");
        classroomModel = trainModel(
                Fixtures.createTinyExperiment()
                        .withAssignment("network=classroom")
                        .withAssignment("epochs=1"),
                "classroom");
    }

    private static TrainedModel trainModel(Experiment experiment, String directoryName) {
        Path outputDirectory = directory.resolve(directoryName);
        RunResult result = Fixtures.trainExperiment(experiment, outputDirectory).getFirst();
        return TrainedModel.read(
                outputDirectory.resolve("runs").resolve(result.record().computeId()));
    }

    private static InspectionResult inspectModel(
            TrainedModel model, InspectionRequest.InspectionType inspectionType, int layer) {
        try (var inspector = new NetworkInspector(model.record(), model.state(), SAMPLE, 1)) {
            return inspector.runInspection(new InspectionRequest(inspectionType, layer, 0, 0, DataSplit.TRAINING));
        }
    }

    @Test
    void firstLayerReceptiveFieldMatchesFilter() {
        List<Float> filter = ((InspectionResult.ReceptiveFields)
                        inspectModel(smallModel, InspectionRequest.InspectionType.FILTERS, 0))
                .tiles()
                .get(1)
                .values();
        List<Float> field = ((InspectionResult.ReceptiveFields)
                        inspectModel(smallModel, InspectionRequest.InspectionType.RECEPTIVE_FIELDS, 0))
                .tiles()
                .get(1)
                .values();
        float gain = field.getFirst() / filter.getFirst();
        assertThat(gain).isPositive();
        assertThat(field)
                .zipSatisfy(filter, (actual, weight) -> assertThat(actual).isCloseTo(gain * weight, within(1e-5f)));
    }

    @Test
    void firstLayerNoiseVarianceIsSigmaSquared() {
        InspectionResult.LayerVariances firstLayer = ((InspectionResult.SignalNoiseVariances)
                        inspectModel(smallModel, InspectionRequest.InspectionType.SIGNAL_TO_NOISE, 0))
                .layers()
                .getFirst();
        assertThat(firstLayer.noise()).isCloseTo(0.09, within(0.002));
        assertThat(firstLayer.signal()).isBetween(0.1, 1.0);
    }

    @Test
    void featureMapsDifferOnlyByTheNoise() {
        var maps = (InspectionResult.FeatureMaps)
                inspectModel(smallModel, InspectionRequest.InspectionType.FEATURE_MAPS, 0);
        List<Float> clean = maps.clean().getFirst().values();
        List<Float> noisy = maps.noisy().getFirst().values();
        assertThat(clean).allMatch(value -> value >= 0);
        assertThat(IntStream.range(0, 1024)
                        .mapToDouble(i -> Math.pow(noisy.get(i) - clean.get(i), 2))
                        .average()
                        .orElseThrow())
                .isCloseTo(0.09, within(0.015));
    }

    @Test
    void confusionMatrixRowsSumToClassSizes() {
        var confusion = (InspectionResult.ConfusionMatrix)
                inspectModel(smallModel, InspectionRequest.InspectionType.CONFUSION, 0);
        assertThat(confusion.counts())
                .hasSize(10)
                .allMatch(row -> row.stream().mapToInt(Integer::intValue).sum() == 10);
        assertThat(IntStream.range(0, 10)
                        .map(k -> confusion.counts().get(k).get(k))
                        .sum())
                .isGreaterThan(15);
    }

    @ParameterizedTest
    @EnumSource(InspectionRequest.InspectionType.class)
    void exportedResultNamesItsDataSet(InspectionRequest.InspectionType inspectionType) {
        Figure figure =
                InspectionFigures.createFigure(inspectModel(smallModel, inspectionType, 1), smallModel.record(), 3);
        ExportFormat.SVG.saveFigure(figure, FigureStyle.DEFAULT, directory.resolve("a.svg"));
        assertThat(directory.resolve("a.svg")).content().contains("Built-in objects");
    }

    /// These layers are wide enough for Winograd convolution, which produces rounding error outside a receptive
    /// field.
    @ParameterizedTest
    @CsvSource({"0, 3", "2, 8", "4, 18"})
    void receptiveFieldSizeMatchesArchitecture(int layer, int expectedSize) {
        assertThat(((InspectionResult.ReceptiveFields)
                                inspectModel(classroomModel, InspectionRequest.InspectionType.RECEPTIVE_FIELDS, layer))
                        .title())
                .contains(" " + expectedSize + "×" + expectedSize + " pixels");
    }
}
