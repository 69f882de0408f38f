package capacitylab.analysis.rsa;

import capacitylab.engine.ModelState;
import capacitylab.model.BatchNormCalibration;
import capacitylab.model.NoiseFreeStatistics;
import capacitylab.model.PretrainedWeights;
import capacitylab.model.TrainedModel;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.run.RunRecord;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// A network whose responses to the stimuli are analysed.
///
/// @param layerCount the number of leading layers to analyse; one more than the network's layer count includes the
///     output layer
/// @param weights empty for an untrained network
/// @param record the run that trained the network; empty for an untrained or ImageNet network
public record RsaModel(
        String name,
        NetworkDefinition network,
        OperationGraph graph,
        int layerCount,
        Optional<ModelState> weights,
        double sigma,
        long seed,
        Optional<RunRecord> record) {
    /// Returns `model` with all of its layers selected for analysis, including the output layer.
    public static RsaModel fromTrainedModel(String name, TrainedModel model) {
        RunSettings settings = model.record().settings();
        OperationGraph graph = model.record().buildGraph();
        return new RsaModel(
                name,
                settings.getNetwork(),
                graph,
                settings.getNetwork().layers().size() + 1,
                Optional.of(model.state().withMissingTensorsZeroed(graph)),
                model.record().getCurrentSigma(),
                settings.getSeed(),
                Optional.of(model.record()));
    }

    /// Returns the convolutional layers of the ResNet in `file`, which is in timm's layout.
    public static RsaModel readImagenetModel(Path file) {
        PretrainedWeights pretrained = PretrainedWeights.read(file);
        OperationGraph graph = pretrained.network().buildGraph(2, Activation.RELU, Bottleneck.NONE);
        return new RsaModel(
                PretrainedWeights.findImagenetArchitecture(file).orElseThrow().getNetworkTitle() + ", "
                        + pretrained.identity().name(),
                pretrained.network(),
                graph,
                pretrained.network().getBackbone().size(),
                Optional.of(pretrained.backbone().withMissingTensorsZeroed(graph)),
                0,
                1,
                Optional.empty());
    }

    public RsaModel withName(String newName) {
        return new RsaModel(newName, network, graph, layerCount, weights, sigma, seed, record);
    }

    /// Returns this network with the random initial weights of its seed. No batch-norm statistics are frozen, so
    /// that all of them can be calibrated.
    public RsaModel createUntrainedCopy() {
        return new RsaModel(
                "Untrained " + network.name(),
                network,
                BatchNormCalibration.unfixStatistics(graph),
                layerCount,
                Optional.empty(),
                sigma,
                seed,
                Optional.empty());
    }

    /// Returns the trained state to use with noise disabled, or empty if the network is untrained or has no
    /// noise-free statistics.
    Optional<ModelState> selectNoiseFreeState() {
        return weights.flatMap(state -> NoiseFreeStatistics.selectState(graph, state, sigma));
    }

    boolean canRunWithoutNoise() {
        return weights.isEmpty() || selectNoiseFreeState().isPresent();
    }

    /// Returns whether both networks were trained, with configurations that differ at most in the seed.
    boolean hasSameConfiguration(RsaModel other) {
        return record.isPresent() && getConfiguration().equals(other.getConfiguration());
    }

    private Optional<List<Object>> getConfiguration() {
        return record.map(run -> List.of(
                run.settings().with(Settings.SEED, 0L), run.data().sha256(), run.pretrained(), run.noiseChanges()));
    }

    /// Returns the indices of the layers to analyse, which excludes noise, dropout and crop layers.
    public List<Integer> listAnalysedLayers() {
        return IntStream.range(0, layerCount)
                .filter(layer -> layer == network.layers().size()
                        || !(network.layers().get(layer) instanceof Layer.Noise
                                || network.layers().get(layer) instanceof Layer.Dropout
                                || network.layers().get(layer) instanceof Layer.Crop))
                .boxed()
                .toList();
    }
}
