package capacitylab.model;

import capacitylab.data.Condition;
import capacitylab.data.DataSubset;
import capacitylab.engine.ModelState;
import capacitylab.error.UserFacingException;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.NetworkLabels;
import capacitylab.network.OperationGraph;
import capacitylab.run.RunRecord;
import capacitylab.run.SafeTensorsFile;
import capacitylab.run.StoredTensors;
import capacitylab.run.WeightsIdentity;
import capacitylab.settings.RunSettings;
import capacitylab.settings.WeightInitialisation;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/// The initial weights of a run: those of the layers in [NetworkDefinition#getBackbone].
public record PretrainedWeights(
        WeightsIdentity identity, NetworkDefinition network, ModelState backbone, BackboneStatistics statistics) {
    private static final String REMEDY =
            "Choose ResNet-18's or ResNet-50's model.safetensors, or a model that Capacity Lab exported";

    /// Reads pre-trained weights.
    ///
    /// @param path a ResNet of [ImagenetWeights] in timm's layout, or anything that [TrainedModel#read] accepts
    public static PretrainedWeights read(Path path) {
        return read(path, _ -> Optional.empty());
    }

    /// Reads pre-trained weights whose statistics can be measured again on their training images.
    ///
    /// @param subsetFinder returns the images that a run was trained on, if they still exist
    public static PretrainedWeights read(Path path, Function<RunRecord, Optional<DataSubset>> subsetFinder) {
        Optional<ImagenetWeights> architecture = findImagenetArchitecture(path);
        if (architecture.isPresent()) {
            try (var file = new SafeTensorsFile(path, REMEDY)) {
                NetworkDefinition network = architecture.get().loadNetwork();
                OperationGraph graph = network.buildGraph(2, Activation.RELU, Bottleneck.NONE);
                return create(
                        architecture.get()::getIdentityName,
                        network,
                        architecture.get().readState(file, listBackboneShapes(network, graph)),
                        Optional.empty(),
                        subsetFinder);
            }
        }
        TrainedModel model = TrainedModel.read(path);
        RunSettings settings = model.record().settings();
        String name = "%s, trained on %s%s"
                .formatted(
                        NetworkLabels.formatLabel(settings.getNetwork()),
                        model.record().data().name(),
                        settings.getCondition() == Condition.NATURAL
                                ? ""
                                : " (" + settings.getCondition().getTitle().toLowerCase(Locale.ROOT) + ")");
        Map<String, float[]> backboneTensors =
                listBackboneShapes(settings.getNetwork(), model.record().buildGraph()).keySet().stream()
                        .collect(Collectors.toMap(tensor -> tensor, model.state()::getTensor));
        if (backboneTensors.isEmpty()) {
            throw new UserFacingException(path + " has no convolutional layers to transfer. Choose another network");
        }
        return create(
                _ -> name, settings.getNetwork(), new ModelState(backboneTensors), Optional.of(model), subsetFinder);
    }

    /// Returns whether `path` is a supported ResNet in timm's layout.
    public static boolean isImagenet(Path path) {
        return findImagenetArchitecture(path).isPresent();
    }

    /// Returns the ResNet whose tensors `path` contains in timm's layout, or empty if it is any other path.
    public static Optional<ImagenetWeights> findImagenetArchitecture(Path path) {
        if (!Files.isRegularFile(path) || path.endsWith("run.json")) {
            return Optional.empty();
        }
        try (var file = new SafeTensorsFile(path, REMEDY)) {
            return ImagenetWeights.findByArchitecture(file);
        }
    }

    /// Checks that these weights compute the same function in the network `otherNetwork`.
    ///
    /// @throws UserFacingException if the backbone's layers, preprocessing or bottleneck differ
    public void requireCompatible(NetworkDefinition otherNetwork, OperationGraph graph) {
        Function<NetworkDefinition, List<String>> listLayerSignatures = definition -> definition.getBackbone().stream()
                .map(layer -> layer.getTitle() + layer.getEffectiveOverrides().noBatchNorm())
                .toList();
        if (!listLayerSignatures.apply(network).equals(listLayerSignatures.apply(otherNetwork))
                || network.evenPadding() != otherNetwork.evenPadding()
                || network.imagenetScaling() != otherNetwork.imagenetScaling()
                || !network.epsilon().equals(otherNetwork.epsilon())) {
            throw new UserFacingException(
                    "The pre-trained weights are for %s, whose layers before the first dense one differ from those of %s. Use that network"
                            .formatted(network.name(), otherNetwork.name()));
        }
        listBackboneShapes(otherNetwork, graph).forEach((name, shape) -> {
            if (backbone.getTensor(name).length != shape.stream().reduce(1, Math::multiplyExact)) {
                throw new UserFacingException(
                        "The pre-trained weights have a different bottleneck. Use the one that they were trained with");
            }
        });
    }

    /// Returns `initialState` with the backbone's tensors replaced by the pre-trained ones.
    public ModelState applyTo(ModelState initialState) {
        return BatchNormCalibration.replaceTensors(initialState, backbone.tensors());
    }

    /// Returns `state` with the batch-norm statistics of its frozen layers set for `sigma`. A run that is not
    /// frozen measures its statistics in training, so its `state` is returned unchanged.
    ///
    /// @param graph the run's graph, or a variant of it with different noise
    /// @param subset the run's images
    public ModelState adaptStatistics(
            ModelState state, RunSettings settings, OperationGraph graph, double sigma, DataSubset subset) {
        return settings.getInitialisation() == WeightInitialisation.FROZEN
                ? BatchNormCalibration.replaceTensors(state, statistics.getStatistics(graph, sigma, subset))
                : state;
    }

    /// Returns whether `run` freezes these layers at a noise level other than the one at which they were trained.
    public boolean needsRecalibration(RunRecord run) {
        return run.settings().getInitialisation() == WeightInitialisation.FROZEN
                && !statistics.matchesSourceNoise(
                        run.buildGraph(), run.settings().getSigma());
    }

    /// Returns the nodes of the first `layerCount` layers of `graph`.
    static OperationGraph truncateGraph(OperationGraph graph, int layerCount) {
        return new OperationGraph(graph.nodes().stream()
                .takeWhile(node -> node.layerIndex() < layerCount)
                .toList());
    }

    private static PretrainedWeights create(
            UnaryOperator<String> nameByHash,
            NetworkDefinition network,
            ModelState backbone,
            Optional<TrainedModel> source,
            Function<RunRecord, Optional<DataSubset>> subsetFinder) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        for (float[] values : new TreeMap<>(backbone.tensors()).values()) {
            ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * values.length);
            bytes.asFloatBuffer().put(values);
            digest.update(bytes);
        }
        String hash = HexFormat.of().formatHex(digest.digest());
        return new PretrainedWeights(
                new WeightsIdentity(nameByHash.apply(hash), hash),
                network,
                backbone,
                new BackboneStatistics(backbone, network.getBackbone().size(), source, subsetFinder));
    }

    private static Map<String, List<Integer>> listBackboneShapes(NetworkDefinition network, OperationGraph graph) {
        return StoredTensors.listWeightShapes(
                truncateGraph(graph, network.getBackbone().size()));
    }
}
