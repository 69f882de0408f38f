package capacitylab.figure;

import static org.junit.jupiter.api.Named.named;

import capacitylab.analysis.rsa.LayerwiseRsaAnalysis;
import capacitylab.analysis.rsa.RsaNetwork;
import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.chart.CompositeFigure;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureChecker;
import capacitylab.chart.ImageGridFigure;
import capacitylab.data.DataSplit;
import capacitylab.evaluation.InspectionResult;
import capacitylab.human.GroupAnalysis;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.ParticipantSet;
import capacitylab.human.Protocol;
import capacitylab.human.SimulatedParticipants;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.NetworkDefinition;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.LayerRdm;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.ReferenceRdms;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.StimulusSet;
import capacitylab.rsa.io.ExternalModel;
import capacitylab.task.TaskMonitor;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Checks the text of each kind of figure that does not plot runs.
class FigureLegibilityTest {
    private static final StimulusSet STIMULI = StimulusSet.createBuiltIn();

    @ParameterizedTest
    @MethodSource("listFigures")
    void textIsLegibleAtBothColumnWidths(Figure figure) {
        FigureChecker.assertLegible(figure);
    }

    static Stream<Named<Figure>> listFigures() {
        var config = new RsaConfig(
                STIMULI,
                new ReferenceRdms(
                        "IT_RDMs of brain.mat",
                        true,
                        List.of(createRdm("s1", 1), createRdm("s2", 2), createRdm("s3", 3))),
                DistanceMetric.CORRELATION,
                CorrelationMethod.TAU_A,
                0);
        Rdm layerRdm = createRdm("4. Conv 64, 3×3", 4);
        List<ParticipantRecord> participants = Stream.of(Protocol.RANDOM_PIXELS, Protocol.BUILT_IN_OBJECTS)
                .flatMap(stimuli -> IntStream.of(48, 61, 100)
                        .mapToObj(score -> SimulatedParticipants.simulateTestScore(
                                "p-" + stimuli + score, Protocol.createPaperProtocol(stimuli), score)))
                .toList();
        GroupAnalysis analysis = GroupAnalysis.analyseParticipants(new ParticipantSet(participants, List.of()));
        return Stream.of(
                named("rdms", RdmFigure.createHeatMapFigure(config, "Classroom network, ReLU, σ = 0.5", layerRdm)),
                named("scaling", RdmFigure.createMdsFigure(config, "Classroom network", layerRdm)),
                named(
                        "similarity",
                        new LayerSimilarityFigure(LayerwiseRsaAnalysis.runAnalysis(
                                config,
                                List.of(createNetwork("Ecoset", 10), createNetwork("ILSVRC 2012", 20)),
                                TaskMonitor.createSilent()))),
                named("accuracy", new ParticipantAccuracyFigure(analysis)),
                named(
                        "yoked",
                        HumanLearningCurveFigure.createForParticipant(
                                participants.getFirst(),
                                new YokedNetwork.Result(YokedNoise.NONE, participants.subList(1, 3), 0))),
                named(
                        "composite",
                        new CompositeFigure(List.of(
                                HumanLearningCurveFigure.createForGroups(analysis),
                                new ParticipantAccuracyFigure(analysis)))),
                named("confusion-10", createConfusionFigure(10)),
                named("confusion-100", createConfusionFigure(100)),
                named(
                        "signal-to-noise",
                        new SignalToNoiseFigure(
                                new InspectionResult.SignalNoiseVariances(
                                        100,
                                        IntStream.range(0, 12)
                                                .mapToObj(i -> new InspectionResult.LayerVariances(
                                                        i + 1 + ". Conv 64, 3×3", 5, i))
                                                .toList()),
                                "Classroom.")),
                named(
                        "images",
                        new ImageGridFigure(
                                "Data: Built-in objects",
                                ImageGridFigure.splitIntoRows(
                                        "Stimuli",
                                        RdmFigure.createThumbnails(STIMULI, 32).subList(0, 20),
                                        10))),
                named("classroom", createDiagram("classroom", Bottleneck.of(4))),
                named("small-inception", createDiagram("small-inception", Bottleneck.NONE)),
                named("resnet-50", createDiagram("resnet-50", Bottleneck.NONE)));
    }

    private static Rdm createRdm(String name, long seed) {
        var random = new Random(seed);
        List<String> categories = STIMULI.categories();
        return Rdm.createFromCells(
                name,
                categories.size(),
                (row, column) -> random.nextDouble()
                        + (categories.get(row).equals(categories.get(column)) ? 0 : 0.1 * (seed % 10)),
                List.of());
    }

    private static RsaNetwork createNetwork(String name, long firstSeed) {
        List<LayerRdm> layers = IntStream.range(0, 6)
                .mapToObj(i -> new LayerRdm("encoder.block" + i, Optional.of(createRdm("layer", firstSeed + i)), ""))
                .toList();
        return new RsaNetwork.External(new ExternalModel(name, layers, false, List.of()));
    }

    private static Figure createConfusionFigure(int classCount) {
        return new ConfusionMatrixFigure(
                new InspectionResult.ConfusionMatrix(
                        DataSplit.TEST,
                        IntStream.range(0, classCount)
                                .mapToObj(i -> i == 1 ? "Staffordshire bull terrier" : "class " + i)
                                .toList(),
                        IntStream.range(0, classCount)
                                .mapToObj(row -> IntStream.range(0, classCount)
                                        .mapToObj(column -> row == column ? 100 + 20 * row : (row * column) % 13)
                                        .toList())
                                .toList()),
                "Classroom.");
    }

    private static Figure createDiagram(String preset, Bottleneck bottleneck) {
        NetworkDefinition network = NetworkDefinition.PRESETS.load(preset);
        return new NetworkDiagramFigure(network, network.buildGraph(10, Activation.RELU, bottleneck), bottleneck);
    }
}
