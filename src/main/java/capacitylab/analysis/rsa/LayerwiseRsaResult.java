package capacitylab.analysis.rsa;

import capacitylab.rsa.BootstrapConfig;
import capacitylab.rsa.RdmScorer;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.io.ExternalModel;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The similarity of networks to reference RDMs at each layer, with the baselines and the noise ceiling.
///
/// @param networkScores the scores of the selected networks, followed by those of an untrained copy of the first one
///     that is not external. Their names are distinct
/// @param bootstrap present if `config` has one
public record LayerwiseRsaResult(
        RsaConfig config,
        List<LayerScores> networkScores,
        Optional<SampleAtX> pixelScores,
        Optional<RdmScorer.NoiseCeiling> noiseCeiling,
        Optional<LayerBootstrap> bootstrap,
        LayerSignificanceTests tests,
        List<String> notes) {
    /// Returns whether the networks differ in their number of layers.
    public boolean hasDifferentDepths() {
        return networkScores.stream()
                        .map(scores -> scores.layers().size())
                        .distinct()
                        .count()
                > 1;
    }

    /// Returns the external models among the networks.
    public List<ExternalModel> listExternalModels() {
        return networkScores.stream()
                .flatMap(scores -> scores.network() instanceof RsaNetwork.External(ExternalModel model)
                        ? Stream.of(model)
                        : Stream.empty())
                .toList();
    }

    /// Returns a paragraph for a paper's methods section.
    public String describeMethods() {
        return String.join(
                " ",
                Stream.of(
                                "Each layer's representational dissimilarity matrix was correlated with each reference matrix by %s, and the correlations were averaged."
                                        .formatted(config.method().getTitle()),
                                config.describeWithSources(),
                                config.bootstrap()
                                        .map(BootstrapConfig::describeMethod)
                                        .orElse(
                                                config.reference().subjects().size() > 1
                                                        ? "The 95 % confidence intervals are t intervals over subjects."
                                                        : ""),
                                tests.description(),
                                String.join(" ", notes))
                        .filter(sentence -> !sentence.isEmpty())
                        .toList());
    }
}
