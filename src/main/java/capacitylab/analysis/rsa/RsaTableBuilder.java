package capacitylab.analysis.rsa;

import capacitylab.analysis.rsa.LayerBootstrap.LayerKey;
import capacitylab.io.csv.ExportTable;
import capacitylab.network.NetworkLabels;
import capacitylab.rsa.BootstrapResult;
import capacitylab.rsa.RdmScorer;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.io.ExternalModel;
import capacitylab.stats.SampleAtX;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Builds `similarity.csv`, which has one row for each network, layer and subject, and `tests.csv`.
public final class RsaTableBuilder {
    private static final List<String> COLUMNS = List.of(
            "network",
            "layer",
            "p",
            "p_fdr",
            "subject",
            "score",
            "method",
            "distance",
            "noise_draws",
            "reference",
            "ceiling_lower",
            "ceiling_upper",
            "seed_count",
            "p_compares",
            "architecture",
            "parameters",
            "layer_overrides",
            "relative_depth",
            "bootstrap",
            "standard_error",
            "ci_low",
            "ci_high",
            "p_zero",
            "p_ceiling");

    private final LayerwiseRsaResult rsaResult;
    private final List<List<Object>> rows = new ArrayList<>();

    private RsaTableBuilder(LayerwiseRsaResult rsaResult) {
        this.rsaResult = rsaResult;
    }

    /// Returns the table of scores.
    public static ExportTable createTable(LayerwiseRsaResult rsaResult) {
        var builder = new RsaTableBuilder(rsaResult);
        rsaResult.pixelScores().ifPresent(scores -> builder.addRows(LayerKey.PIXELS, Optional.empty(), scores));
        for (int index = 0; index < rsaResult.networkScores().size(); index++) {
            LayerScores network = rsaResult.networkScores().get(index);
            for (SampleAtX scores : network.computeSubjectMeans()) {
                builder.addRows(new LayerKey(index, (int) scores.x()), Optional.of(network), scores);
            }
        }
        return new ExportTable(COLUMNS, builder.rows);
    }

    /// Returns a table with one row for each test of two layers.
    public static ExportTable createTestTable(LayerwiseRsaResult rsaResult) {
        return new ExportTable(
                List.of(
                        "first",
                        "first_layer",
                        "second",
                        "second_layer",
                        "difference",
                        "p",
                        "p_fdr",
                        "p_compares",
                        "test"),
                rsaResult.tests().results().stream()
                        .map(test -> {
                            LayerScores first =
                                    rsaResult.networkScores().get(test.first().networkIndex());
                            LayerScores second =
                                    rsaResult.networkScores().get(test.second().networkIndex());
                            return List.<Object>of(
                                    first.name(),
                                    first.getLayerName(test.first().layerIndex()),
                                    second.name(),
                                    second.getLayerName(test.second().layerIndex()),
                                    test.difference(),
                                    test.p(),
                                    test.adjustedP(),
                                    test.scope().keyword,
                                    test.testName());
                        })
                        .toList());
    }

    /// @param network empty for the pixels
    private void addRows(LayerKey layer, Optional<LayerScores> network, SampleAtX scores) {
        RsaConfig config = rsaResult.config();
        Optional<LayerSignificanceTests.Result> test = rsaResult.tests().findPrimaryTest(layer);
        Optional<BootstrapResult.ModelSummary> summary =
                rsaResult.bootstrap().map(bootstrap -> bootstrap.summariseLayer(layer));
        Optional<RsaModel> trainedModel = network.flatMap(
                        value -> value.network().listSeeds().stream().findFirst())
                .filter(model -> model.record().isPresent());
        boolean hasSavedRdms = network.filter(value ->
                        value.network() instanceof RsaNetwork.External(ExternalModel model) && !model.hasActivations())
                .isPresent();
        for (int subjectIndex = 0; subjectIndex < scores.values().size(); subjectIndex++) {
            rows.add(List.of(
                    network.map(LayerScores::name).orElse("Pixels"),
                    network.map(value -> value.getLayerName(layer.layerIndex())).orElse(""),
                    test.<Object>map(LayerSignificanceTests.Result::p).orElse(""),
                    test.<Object>map(LayerSignificanceTests.Result::adjustedP).orElse(""),
                    config.reference().subjects().get(subjectIndex).getName(),
                    scores.values().get(subjectIndex),
                    config.method().getKeyword(),
                    hasSavedRdms ? "" : config.metric().getKeyword(),
                    config.drawCount(),
                    config.reference().getTitle(),
                    rsaResult
                            .noiseCeiling()
                            .<Object>map(RdmScorer.NoiseCeiling::lower)
                            .orElse(""),
                    rsaResult
                            .noiseCeiling()
                            .<Object>map(RdmScorer.NoiseCeiling::upper)
                            .orElse(""),
                    network.<Object>map(LayerScores::getSeedCount).orElse(""),
                    test.map(result -> result.scope().keyword).orElse(""),
                    trainedModel
                            .<Object>map(model -> NetworkLabels.computeArchitectureHash(model.network()))
                            .orElse(""),
                    trainedModel
                            .<Object>map(model -> model.graph().countParameters())
                            .orElse(""),
                    trainedModel
                            .<Object>map(model -> NetworkLabels.describeOverrides(model.network()))
                            .orElse(""),
                    network.<Object>map(value -> value.computeRelativeDepth(layer.layerIndex()))
                            .orElse(""),
                    config.bootstrap()
                            .map(bootstrap -> bootstrap.factor().getKeyword())
                            .orElse(""),
                    summary.<Object>map(BootstrapResult.ModelSummary::standardError)
                            .orElse(""),
                    summary.<Object>map(BootstrapResult.ModelSummary::low).orElse(""),
                    summary.<Object>map(BootstrapResult.ModelSummary::high).orElse(""),
                    summary.<Object>map(BootstrapResult.ModelSummary::pZero).orElse(""),
                    summary.<Object>flatMap(BootstrapResult.ModelSummary::pCeiling)
                            .orElse("")));
        }
    }
}
