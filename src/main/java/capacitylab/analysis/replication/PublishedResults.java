package capacitylab.analysis.replication;

import capacitylab.data.transform.Degradation;
import capacitylab.io.file.BundledResources;
import capacitylab.settings.RunSettings;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvSchema;

/// The results of Tsvetkov et al. (2023), which a model read from their plots to about ±0.03, and human accuracy from
/// Geirhos et al. (2018). They are always labelled as published values.
public final class PublishedResults {
    public static final String INCEPTION = "small-inception";
    public static final String ALEXNET = "small-alexnet";
    public static final int FULL_IMAGES_PER_CLASS = 5000;
    public static final int SMALL_IMAGES_PER_CLASS = 100;

    /// The test accuracy of small-alexnet with ReLU by bottleneck width, from appendix G.
    public static final List<SampleAtX> ACCURACY_BY_WIDTH =
            createPoints(4, 0.67, 8, 0.72, 16, 0.74, 32, 0.755, 64, 0.76, 200, 0.77);

    /// The accuracy on memorised images by the fraction of values replaced, from appendix B.
    public static final List<SampleAtX> ACCURACY_BY_REPLACED_FRACTION =
            createPoints(0, 1, 0.1, 0.7, 0.2, 0.4, 0.3, 0.25);

    private static final List<JsonNode> NOISE_SWEEP_ROWS = readTable("noise-sweeps");

    private PublishedResults() {}

    /// Returns the name of the paper's network that `run` is compared with.
    public static String getReferenceNetworkName(RunSettings run) {
        return run.getNetwork().name().equals(ALEXNET) ? ALEXNET : INCEPTION;
    }

    /// Returns training accuracy as a function of σ under the constraints of `run`, from Figure 5 and appendix A.
    /// The list is empty if the paper has no such series.
    public static List<SampleAtX> findNoiseSweep(RunSettings run, int imagesPerClass) {
        List<String> expectedKey = List.of(
                getReferenceNetworkName(run),
                run.getActivation().getKeyword(),
                String.valueOf(imagesPerClass),
                run.getCondition().getKeyword());
        return NOISE_SWEEP_ROWS.stream()
                .filter(row -> Stream.of("network", "activation", "images_per_class", "condition")
                        .map(name -> row.path(name).asString())
                        .toList()
                        .equals(expectedKey))
                .filter(row -> row.path("bottleneck").asString().equals("none")
                        != run.getBottleneck().isEnabled())
                .filter(_ -> run.findPretrainedStart().isEmpty() && run.getShuffledFraction() == 1)
                .map(row -> SampleAtX.of(
                        row.path("sigma").asDouble(), row.path("train_accuracy").asDouble()))
                .toList();
    }

    /// Returns the accuracy by degradation level of small-inception with ReLU, the bottleneck and no internal
    /// noise, from appendix C.
    public static List<SampleAtX> getRobustnessCurve(Degradation degradation) {
        return switch (degradation) {
            case UNIFORM -> createPoints(0, 0.83, 0.05, 0.56, 0.1, 0.25, 0.2, 0.13);
            case SALT_AND_PEPPER -> createPoints(0, 0.83, 0.05, 0.32, 0.1, 0.22, 0.2, 0.11);
            case LOW_PASS, HIGH_PASS, CONTRAST, PHASE_SCRAMBLING, ROTATION -> List.of();
        };
    }

    /// Returns the mean accuracy of five human observers under uniform noise, on low-contrast ImageNet images in
    /// 16 classes.
    public static List<SampleAtX> readHumanAccuracy() {
        return readTable("people-uniform-noise").stream()
                .map(row -> SampleAtX.of(
                        row.path("level").asDouble(), row.path("mean_accuracy").asDouble()))
                .toList();
    }

    private static List<JsonNode> readTable(String name) {
        return new CsvMapper()
                .readerFor(JsonNode.class)
                .with(CsvSchema.emptySchema().withHeader())
                .<JsonNode>readValues(BundledResources.readText("assets/published/" + name + ".csv"))
                .readAll();
    }

    private static List<SampleAtX> createPoints(double... xyPairs) {
        return IntStream.range(0, xyPairs.length / 2)
                .mapToObj(i -> SampleAtX.of(xyPairs[2 * i], xyPairs[2 * i + 1]))
                .toList();
    }
}
