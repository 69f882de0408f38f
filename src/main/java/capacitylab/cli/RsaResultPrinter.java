package capacitylab.cli;

import capacitylab.analysis.rsa.LayerBootstrap.LayerKey;
import capacitylab.analysis.rsa.LayerScores;
import capacitylab.analysis.rsa.LayerSignificanceTests;
import capacitylab.analysis.rsa.LayerwiseRsaResult;
import capacitylab.format.TextFormats;
import capacitylab.rsa.BootstrapComparison;
import capacitylab.rsa.BootstrapResult;
import capacitylab.rsa.ModelComparison;
import capacitylab.rsa.RdmScorer;
import capacitylab.stats.SampleAtX;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;

/// Prints the scores, intervals and tests of `rsa networks` and `rsa compare`.
final class RsaResultPrinter {
    private static final int LAYER_DECIMAL_COUNT = 4;
    private static final int MODEL_DECIMAL_COUNT = 6;

    private final PrintWriter out;

    RsaResultPrinter(PrintWriter out) {
        this.out = out;
    }

    /// Prints how the file `title` was read.
    void printSummary(String role, String title, List<String> summary) {
        printLine(role + ", " + title + ":");
        summary.forEach(sentence -> printLine("  " + sentence));
    }

    void printLayers(LayerwiseRsaResult result) {
        result.listExternalModels().forEach(model -> printSummary("Model", model.name(), model.summary()));
        for (int networkIndex = 0; networkIndex < result.networkScores().size(); networkIndex++) {
            LayerScores scores = result.networkScores().get(networkIndex);
            printLine(scores.name());
            for (SampleAtX score : scores.computeSubjectMeans()) {
                var key = new LayerKey(networkIndex, (int) score.x());
                printLine("%9s%s  %s%s"
                        .formatted(
                                TextFormats.formatFixed(score.computeMean(), LAYER_DECIMAL_COUNT),
                                formatLayerInterval(result, key),
                                scores.getLayerName(key.layerIndex()),
                                describeTest(result, key)));
            }
        }
        result.pixelScores()
                .ifPresent(pixels ->
                        printLine("Pixels: " + TextFormats.formatFixed(pixels.computeMean(), LAYER_DECIMAL_COUNT)
                                + formatLayerInterval(result, LayerKey.PIXELS)));
        printCeiling(
                result.noiseCeiling(), result.bootstrap().map(bootstrap -> bootstrap.result()), LAYER_DECIMAL_COUNT);
        if (!result.tests().description().isEmpty()) {
            printLine(result.tests().description());
        }
        result.notes().forEach(this::printLine);
    }

    /// Prints the tests of `bootstrap` if it is present, and otherwise the Wilcoxon tests of `comparison`.
    void printModels(ModelComparison comparison, Optional<BootstrapComparison> bootstrap) {
        for (int index = 0; index < comparison.models().size(); index++) {
            int modelIndex = index;
            printLine("%10s%s  %s"
                    .formatted(
                            TextFormats.formatFixed(
                                    comparison.models().get(index).subjects().computeMean(), MODEL_DECIMAL_COUNT),
                            bootstrap
                                    .map(value -> value.result().summariseModel(modelIndex))
                                    .map(summary -> formatInterval(summary.low(), summary.high(), MODEL_DECIMAL_COUNT))
                                    .orElse(""),
                            comparison.models().get(index).name()));
        }
        printCeiling(comparison.noiseCeiling(), bootstrap.map(BootstrapComparison::result), MODEL_DECIMAL_COUNT);
        bootstrap.ifPresentOrElse(
                value -> value.pairwiseTests()
                        .forEach(test -> printTest(
                                test.first(),
                                test.second(),
                                "t(" + test.df() + ") = " + TextFormats.formatFixed(test.t(), 2),
                                test.p(),
                                test.q())),
                () -> comparison
                        .pairwiseTests()
                        .forEach(test -> printTest(
                                test.first(),
                                test.second(),
                                "W = " + TextFormats.formatNumber(test.w()),
                                test.p(),
                                test.q())));
    }

    /// Prints `text`, which may contain names from users' files.
    void printLine(String text) {
        out.println(TextFormats.replaceControlCharacters(text));
    }

    private void printTest(String first, String second, String statistic, double p, double adjustedP) {
        printLine("%s against %s: %s, %s, adjusted %s"
                .formatted(first, second, statistic, TextFormats.formatPValue(p), TextFormats.formatPValue(adjustedP)));
    }

    private void printCeiling(
            Optional<RdmScorer.NoiseCeiling> noiseCeiling, Optional<BootstrapResult> bootstrap, int decimalCount) {
        Optional<BootstrapResult.CeilingIntervals> intervals =
                bootstrap.flatMap(BootstrapResult::computeCeilingIntervals);
        noiseCeiling.ifPresent(ceiling -> printLine("Noise ceiling: %s%s to %s%s"
                .formatted(
                        TextFormats.formatFixed(ceiling.lower(), decimalCount),
                        intervals
                                .map(value -> formatInterval(
                                        value.lower().low(), value.lower().high(), decimalCount))
                                .orElse(""),
                        TextFormats.formatFixed(ceiling.upper(), decimalCount),
                        intervals
                                .map(value -> formatInterval(
                                        value.upper().low(), value.upper().high(), decimalCount))
                                .orElse(""))));
        bootstrap.ifPresent(result -> printLine(result.getConfig().describeMethod()));
    }

    /// Describes the test of `layer`. With two networks, each test is printed once, with the first.
    private static String describeTest(LayerwiseRsaResult result, LayerKey layer) {
        boolean hasTwoNetworks =
                result.tests().results().stream().allMatch(test -> test.second().networkIndex() == 1);
        if (hasTwoNetworks != (layer.networkIndex() == 0)) {
            return "";
        }
        Optional<LayerSignificanceTests.Result> primaryTest = result.tests().findPrimaryTest(layer);
        return primaryTest
                .map(test -> {
                    LayerKey other = hasTwoNetworks ? test.second() : test.first();
                    String otherLayerName =
                            result.networkScores().get(other.networkIndex()).getLayerName(other.layerIndex());
                    return "; against the %s%s, adjusted %s%s"
                            .formatted(
                                    hasTwoNetworks ? "next" : "first",
                                    result.hasDifferentDepths() ? " (" + otherLayerName + ")" : "",
                                    TextFormats.formatPValue(test.adjustedP()),
                                    test.isSignificant() ? " " + test.scope().marker : "");
                })
                .orElse("");
    }

    private static String formatLayerInterval(LayerwiseRsaResult result, LayerKey layer) {
        return result.bootstrap()
                .map(bootstrap -> bootstrap.summariseLayer(layer))
                .map(summary -> formatInterval(summary.low(), summary.high(), LAYER_DECIMAL_COUNT))
                .orElse("");
    }

    private static String formatInterval(double low, double high, int decimalCount) {
        return " [" + TextFormats.formatFixed(low, decimalCount) + ", " + TextFormats.formatFixed(high, decimalCount)
                + "]";
    }
}
