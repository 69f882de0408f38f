package capacitylab.analysis.rsa;

import capacitylab.analysis.rsa.LayerBootstrap.LayerKey;
import capacitylab.error.UserFacingException;
import capacitylab.rsa.DistinctNames;
import capacitylab.rsa.LayerRdm;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.RdmScorer;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.io.ExternalModel;
import capacitylab.stats.SampleAtX;
import capacitylab.task.TaskMonitor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/// Scores every layer of any number of networks against reference RDMs.
public final class LayerwiseRsaAnalysis {
    /// The number of noise draws that replaces "noise off" for a network without noise-free statistics.
    private static final int FALLBACK_DRAW_COUNT = 100;

    private final RsaConfig config;
    private final RdmScorer scorer;
    private final Set<String> notes = new LinkedHashSet<>();

    /// Each layer's RDM for each seed. It is filled only for a bootstrap.
    private final SequencedMap<LayerKey, List<Rdm>> seedRdms = new LinkedHashMap<>();

    private int completedModelCount;

    private LayerwiseRsaAnalysis(RsaConfig config) {
        this.config = config;
        scorer = new RdmScorer(config.reference().subjects(), config.method());
    }

    /// Runs the analysis. If `requestedConfig` disables noise and a network has no noise-free statistics, all
    /// responses are averaged over noise draws instead.
    ///
    /// @param networks at least one
    /// @param monitor receives the completed fraction, from 0 to 1
    /// @throws UserFacingException if a network has to be run, but the stimuli have no images
    public static LayerwiseRsaResult runAnalysis(
            RsaConfig requestedConfig, List<RsaNetwork> networks, TaskMonitor monitor) {
        List<RsaModel> models = networks.stream()
                .flatMap(network -> network.listSeeds().stream())
                .toList();
        if (!models.isEmpty() && !requestedConfig.stimuli().hasImages()) {
            throw new UserFacingException(
                    models.getFirst().name() + " has to be run on the stimuli. Select their images");
        }
        boolean isFeasible = requestedConfig.drawCount() > 0 || models.stream().allMatch(RsaModel::canRunWithoutNoise);
        var analysis = new LayerwiseRsaAnalysis(
                isFeasible ? requestedConfig : requestedConfig.withDrawCount(FALLBACK_DRAW_COUNT));
        if (!isFeasible) {
            analysis.notes.add(
                    "Noise could not be turned off, since a network has no noise-free batch-norm statistics and its training images were not found.");
        }
        return analysis.analyseNetworks(networks, monitor);
    }

    private LayerwiseRsaResult analyseNetworks(List<RsaNetwork> selectedNetworks, TaskMonitor monitor) {
        Stream<RsaNetwork> baseline = selectedNetworks.stream()
                .map(RsaNetwork::listSeeds)
                .filter(seeds -> !seeds.isEmpty())
                .limit(1)
                .map(seeds -> new RsaNetwork.Seeds(
                        seeds.stream().map(RsaModel::createUntrainedCopy).toList()));
        List<RsaNetwork> networks =
                Stream.concat(selectedNetworks.stream(), baseline).toList();
        List<String> names = DistinctNames.numberDuplicates(
                networks.stream().map(RsaNetwork::getName).toList());
        int modelCount = networks.stream()
                .mapToInt(network -> network.listSeeds().size())
                .sum();
        double networkFraction = modelCount == 0 ? 0 : config.bootstrap().isPresent() ? 0.5 : 1;
        TaskMonitor modelMonitor =
                monitor.createSubtask(fraction -> networkFraction * (completedModelCount + fraction) / modelCount);
        var networkScores = new ArrayList<LayerScores>();
        for (int index = 0; index < networks.size(); index++) {
            List<List<LayerRdm>> layersBySeed = computeLayers(networks.get(index), modelMonitor);
            networkScores.add(new LayerScores(
                    names.get(index),
                    networks.get(index),
                    index >= selectedNetworks.size(),
                    layersBySeed.getFirst(),
                    scoreLayers(index, layersBySeed)));
        }
        Optional<SampleAtX> pixelScores = scorePixels();
        Optional<LayerBootstrap> bootstrap = config.bootstrap()
                .map(bootstrapConfig -> LayerBootstrap.runBootstrap(
                        seedRdms,
                        config,
                        bootstrapConfig,
                        monitor.createSubtask(fraction -> networkFraction + (1 - networkFraction) * fraction)));
        return new LayerwiseRsaResult(
                config,
                networkScores,
                pixelScores,
                scorer.computeNoiseCeiling(),
                bootstrap,
                new NetworkPairTester(networkScores, config.reference(), bootstrap).testAllPairs(),
                List.copyOf(notes));
    }

    /// Returns the layers' RDMs for each seed of `network`.
    private List<List<LayerRdm>> computeLayers(RsaNetwork network, TaskMonitor modelMonitor) {
        if (network instanceof RsaNetwork.External(ExternalModel model)) {
            if (!model.hasActivations()) {
                notes.add("RDMs that were read from files keep their own distance measure.");
            }
            noteMissingRdms(model.name(), model.layers());
            return List.of(model.layers());
        }
        var layersBySeed = new ArrayList<List<LayerRdm>>();
        for (RsaModel model : network.listSeeds()) {
            layersBySeed.add(LayerRdms.computeLayerRdms(
                            model,
                            model.listAnalysedLayers(),
                            config.stimuli(),
                            config.metric(),
                            config.drawCount(),
                            modelMonitor)
                    .layers());
            completedModelCount++;
            noteMissingRdms(model.name(), layersBySeed.getLast());
        }
        return List.copyOf(layersBySeed);
    }

    private void noteMissingRdms(String modelName, List<LayerRdm> layers) {
        layers.stream()
                .filter(layer -> layer.rdm().isEmpty())
                .forEach(layer -> notes.add(modelName + ": " + layer.errorMessage() + "."));
    }

    private SortedMap<Integer, List<double[]>> scoreLayers(int networkIndex, List<List<LayerRdm>> layersBySeed) {
        var scores = new TreeMap<Integer, List<double[]>>();
        for (int index = 0; index < layersBySeed.getFirst().size(); index++) {
            var key = new LayerKey(networkIndex, index);
            List<Rdm> rdms = layersBySeed.stream()
                    .flatMap(layers -> layers.get(key.layerIndex()).rdm().stream())
                    .toList();
            if (rdms.size() == layersBySeed.size()) {
                scores.put(index, scoreSeeds(key, rdms));
            }
        }
        return scores;
    }

    private Optional<SampleAtX> scorePixels() {
        if (!config.stimuli().hasImages()) {
            return Optional.empty();
        }
        try {
            Rdm pixelRdm = config.stimuli().computePixelRdm(config.metric());
            return Optional.of(SampleAtX.of(
                    0, scoreSeeds(LayerKey.PIXELS, List.of(pixelRdm)).getFirst()));
        } catch (UserFacingException e) {
            notes.add(UserFacingException.describeError(e) + ".");
            return Optional.empty();
        }
    }

    private List<double[]> scoreSeeds(LayerKey key, List<Rdm> rdms) {
        List<double[]> scores = rdms.stream().map(scorer::computeScores).toList();
        config.bootstrap().ifPresent(_ -> seedRdms.put(key, rdms));
        return scores;
    }
}
