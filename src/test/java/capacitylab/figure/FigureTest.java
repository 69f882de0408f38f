package capacitylab.figure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.FigureTheme;
import capacitylab.data.DataSubset;
import capacitylab.engine.BatchMetrics;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FigureTest {
    private static final String NAME_NEEDING_ESCAPES = "=1+1, \"<b>&\"";
    private static final Experiment EMBEDDED_EXPERIMENT = Experiment.load("robustness-quick")
            .withData("/home/someone/Bilder/pets")
            .withAssignment("level=0,0.25");

    @TempDir
    Path directory;

    private static RunResult createRun(
            double sigma, int correctCount, RunStatus status, RunRecord.NoiseChange... changes) {
        RunSettings settings = Fixtures.createTinyExperiment()
                .withSetting(Settings.NETWORK, new NetworkDefinition(NAME_NEEDING_ESCAPES, List.of()))
                .withAssignment("sigma=" + sigma)
                .expandRuns()
                .getFirst();
        var record = new RunRecord(
                1,
                settings,
                new DataSubset.Identity("Some data", 10, "abc", List.of()),
                List.of(),
                status,
                List.of(changes),
                Optional.empty(),
                Optional.empty());
        return new RunResult(
                record,
                List.of(
                        new MetricsRecord(7, 1, sigma, new BatchMetrics(100, 10, 230), Optional.empty(), 1),
                        new MetricsRecord(
                                14,
                                2,
                                sigma,
                                new BatchMetrics(100, correctCount, 100),
                                Optional.of(new BatchMetrics(50, 20, 70)),
                                2)));
    }

    private Path saveFigure(ExportFormat format, Figure figure) {
        Path file = directory.resolve("figure." + format.getKeyword());
        format.saveFigure(figure, FigureStyle.DEFAULT.withWidth(127).withDpi(200), file);
        return file;
    }

    @Test
    void pngHasRequestedSizeAndResolution() throws IOException {
        Path file = saveFigure(ExportFormat.PNG, createCurvesFigure(List.of(createRun(0, 90, RunStatus.FINISHED))));
        BufferedImage image = ImageIO.read(file.toFile());
        assertThat(image.getWidth()).isEqualTo(1000);
        assertThat(image.getRGB(0, 0, 1000, 400, null, 0, 1000)).contains(0xFF0072B2);
        byte[] bytes = Files.readAllBytes(file);
        ByteBuffer chunk =
                ByteBuffer.wrap(bytes).position(new String(bytes, StandardCharsets.ISO_8859_1).indexOf("pHYs") + 4);
        assertThat(List.of(chunk.getInt(), chunk.getInt(), (int) chunk.get())).containsExactly(7874, 7874, 1);
    }

    @Test
    void svgPreservesLabelsAsText() throws Exception {
        var change = new RunRecord.NoiseChange(7, 1, 0.25);
        Path file = saveFigure(
                ExportFormat.SVG,
                createCurvesFigure(
                        List.of(createRun(0.5, 90, RunStatus.FINISHED, change), createRun(0, 10, RunStatus.DIVERGED))));
        var svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(file.toFile())
                .getDocumentElement();
        assertThat(svg.getAttribute("width")).matches("127(\\.0)?mm");
        assertThat(svg.getTextContent())
                .contains("Some data", "Training accuracy", NAME_NEEDING_ESCAPES, "σ = 0.25", "Diverged");
    }

    @Test
    void csvRowIsLocaleIndependent() throws IOException {
        Locale defaultLocale = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            List<String> lines = Files.readAllLines(
                    saveFigure(ExportFormat.CSV, createCurvesFigure(List.of(createRun(0.5, 90, RunStatus.FINISHED)))));
            assertThat(lines.getLast())
                    .endsWith(
                            ",Some data,\"'=1+1, \"\"<b>&\"\"\",natural,0.5,relu,none,1,,random,finished,14,2,0.5,0.9,1,0.4,1.4,50,arch-c824a9aa,30730,");
        } finally {
            Locale.setDefault(defaultLocale);
        }
    }

    @Test
    void divergedRunHasNoLine() {
        List<RunResult> runs = List.of(createRun(0, 10, RunStatus.DIVERGED), createRun(0, 90, RunStatus.FINISHED));
        assertThat(new LearningCurvesFigure(runs, runs.subList(0, 1), CurveMetric.TRAINING_ACCURACY)
                        .createPanel(FigureTheme.PRINT, "", runs)
                        .getPlot()
                        .getSeriesCount())
                .isEqualTo(1);
    }

    @Test
    void meansIncludeOnlyFinishedRunsWithConstantNoise() {
        List<ExperimentSnapshot.RunEntry> entries = Stream.of(
                        createRun(0.5, 90, RunStatus.FINISHED),
                        createRun(0.5, 70, RunStatus.FINISHED),
                        createRun(0.5, 10, RunStatus.DIVERGED),
                        createRun(0.5, 10, RunStatus.STOPPED),
                        createRun(0.5, 10, RunStatus.FAILED),
                        createRun(0.5, 10, RunStatus.FINISHED, new RunRecord.NoiseChange(7, 1, 1)))
                .map(run -> new ExperimentSnapshot.RunEntry(run.getSettings(), Optional.of(run)))
                .toList();
        var figure = new NoiseSweepFigure(new ExperimentSnapshot(
                Fixtures.createTinyExperiment().withAssignment("published=false"), entries, List.of()));
        assertThat(figure.toTable().rows())
                .containsExactly(List.of("", "Natural", "Noise σ", 0.5, 0.8, 0.7, 0.9, "range", 2));
        assertThat(figure.createCaption()).contains("Only finished runs count", "1 failed", "1 diverged");
    }

    @ParameterizedTest
    @MethodSource("capacitylab.experiment.Experiment#listStudyPresets")
    void studyFigureRendersWithoutResults(String preset) throws IOException {
        Path file = saveFigure(
                ExportFormat.SVG, StudyFigure.createFigure(ExperimentSnapshot.createEmpty(Experiment.load(preset))));
        assertThat(Files.readString(file))
                .contains(
                        switch (Experiment.load(preset).study().orElseThrow()) {
                            case DIETS -> "Epoch";
                            case CONSTRAINTS -> "People (another task)";
                            case LAYER_NOISE -> "Layers with noise";
                            default -> "Published";
                        });
    }

    /// Saves a figure of [#EMBEDDED_EXPERIMENT] with one run, whose data hash is `abc`.
    private Path saveExperimentPng() {
        RunResult run = createRun(0, 90, RunStatus.FINISHED);
        Path file = directory.resolve("figure.png");
        ExportFormat.PNG.saveFigure(
                StudyFigure.createFigure(new ExperimentSnapshot(
                        EMBEDDED_EXPERIMENT,
                        List.of(new ExperimentSnapshot.RunEntry(run.getSettings(), Optional.of(run))),
                        List.of())),
                FigureStyle.DEFAULT.withDpi(36),
                file);
        return file;
    }

    @Test
    void pngEmbedsRunsAndPerturbationTests() {
        Experiment experiment = ExperimentPng.readExperiment(saveExperimentPng());
        assertThat(experiment.expandRuns()).isEqualTo(EMBEDDED_EXPERIMENT.expandRuns());
        assertThat(experiment.listPerturbationTests()).isEqualTo(EMBEDDED_EXPERIMENT.listPerturbationTests());
    }

    @Test
    void pngEmbedsDataHash() {
        assertThat(ExperimentPng.readExperiment(saveExperimentPng())
                        .origin()
                        .orElseThrow()
                        .sha256())
                .containsExactly("abc");
    }

    @Test
    void pngContainsNoAbsolutePath() throws IOException {
        assertThat(Files.readString(saveExperimentPng(), StandardCharsets.ISO_8859_1))
                .contains("pets")
                .doesNotContain("someone");
    }

    @Test
    void embeddedDataSetIsResolvedAgainstPngDirectory() {
        assertThat(ExperimentPng.readExperiment(saveExperimentPng()).data())
                .isEqualTo(directory.resolve("pets").toString());
    }

    @Test
    void truncatedPngIsRejected() throws IOException {
        Path file = saveExperimentPng();
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
        assertThatThrownBy(() -> ExperimentPng.readExperiment(file)).hasMessageContaining("damaged");
    }

    @Test
    void pngWithoutExperimentIsRejected() throws IOException {
        Path file = Fixtures.writeSolidImage(directory.resolve("plain.png"), 0);
        assertThatThrownBy(() -> ExperimentPng.readExperiment(file)).hasMessageContaining("contains no experiment");
    }

    private static Figure createCurvesFigure(List<RunResult> runs) {
        return new LearningCurvesFigure(runs, List.of(), CurveMetric.TRAINING_ACCURACY);
    }
}
