package capacitylab.analysis.rsa;

import capacitylab.rsa.BootstrapConfig;
import capacitylab.rsa.BootstrapEvaluator;
import capacitylab.rsa.BootstrapResult;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.RsaConfig;
import capacitylab.task.TaskMonitor;
import java.util.List;
import java.util.SequencedMap;

/// One bootstrap of all layers of all networks, which share its resamples so that their differences are paired.
///
/// @param keys the layer of each model index of `result`
public record LayerBootstrap(BootstrapResult result, List<LayerKey> keys) {
    /// Identifies a layer by its indices in [LayerwiseRsaResult#networkScores] and in [LayerScores#layers].
    public record LayerKey(int networkIndex, int layerIndex) {
        /// The baseline of the raw pixels.
        public static final LayerKey PIXELS = new LayerKey(-1, 0);
    }

    /// @param seedRdms each layer's RDMs, one for each seed
    static LayerBootstrap runBootstrap(
            SequencedMap<LayerKey, List<Rdm>> seedRdms,
            RsaConfig config,
            BootstrapConfig bootstrap,
            TaskMonitor monitor) {
        return new LayerBootstrap(
                new BootstrapEvaluator(
                                List.copyOf(seedRdms.values()),
                                config.reference().subjects(),
                                config.method())
                        .runBootstrap(bootstrap, monitor),
                List.copyOf(seedRdms.keySet()));
    }

    /// Returns the interval and tests of `layer`, which must have a score.
    public BootstrapResult.ModelSummary summariseLayer(LayerKey layer) {
        return result.summariseModel(keys.indexOf(layer));
    }

    BootstrapResult.Estimate estimateDifference(LayerKey first, LayerKey second) {
        return result.estimateDifference(keys.indexOf(first), keys.indexOf(second));
    }
}
