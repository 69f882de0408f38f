package capacitylab.figure;

import capacitylab.network.Bottleneck;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import java.util.List;
import java.util.OptionalInt;

/// One layer of a network's diagram, in the editor or in a figure: one box, or two branches that split and merge.
///
/// @param mergeLabel the operation that merges the branches; empty if there is one
/// @param isBottleneck whether a bottleneck narrows this layer
public record LayerDiagram(List<Box> branches, String mergeLabel, boolean isBottleneck) {
    private static final Box SHORTCUT = new Box("", false);

    /// One branch.
    ///
    /// @param text one line for each operation; empty for a branch that passes its input on unchanged
    /// @param hasUnits whether the operations have weights
    public record Box(String text, boolean hasUnits) {}

    /// Returns the diagram of the layer at `layerIndex`, which is −1 for the image and the layer count for the output.
    ///
    /// @param graph the operations of `network`; it may lack this layer's, if the network is invalid
    public static LayerDiagram createForLayer(
            NetworkDefinition network, OperationGraph graph, Bottleneck bottleneck, int layerIndex) {
        if (layerIndex < 0 || layerIndex >= network.layers().size()) {
            return new LayerDiagram(List.of(new Box(layerIndex < 0 ? "Image" : "Output", false)), "", false);
        }
        Layer layer = network.layers().get(layerIndex);
        List<OperationGraph.Node> nodes = graph.getLayerNodes(layerIndex);
        int inputChannelCount = nodes.isEmpty()
                ? 0
                : graph.getInputNode(nodes.getFirst()).shape().channels();
        boolean isBottleneck =
                bottleneck.isEnabled() && network.findBottleneckLayer().equals(OptionalInt.of(layerIndex));
        int filterCount = isBottleneck ? bottleneck.width().orElseThrow() : layer.getNarrowableWidth();
        String mergeLabel = switch (layer) {
            case Layer.Inception _, Layer.Downsample _ -> "join";
            case Layer.Residual _, Layer.BasicResidual _ -> "add";
            case Layer.DenseBlock block -> "join, " + block.repeats() + " times";
            default -> "";
        };
        return new LayerDiagram(listBranches(layer, inputChannelCount, filterCount), mergeLabel, isBottleneck);
    }

    private static List<Box> listBranches(Layer layer, int inputChannelCount, int filterCount) {
        return switch (layer) {
            case Layer.Inception block ->
                List.of(new Box("1×1, " + block.filters1x1(), true), new Box("3×3, " + block.filters3x3(), true));
            case Layer.Downsample block ->
                List.of(new Box("3×3 /2, " + block.filters(), true), new Box("max pool 3×3 /2", false));
            case Layer.Residual block ->
                List.of(
                        new Box(
                                "1×1, %s\n3×3%s, %s\n1×1, %s"
                                        .formatted(
                                                filterCount,
                                                Layer.formatStride(block.stride()),
                                                block.filters(),
                                                block.outputs()),
                                true),
                        createShortcut(inputChannelCount, block.outputs(), block.stride()));
            case Layer.BasicResidual block ->
                List.of(
                        new Box(
                                "3×3%s, %s\n3×3, %s"
                                        .formatted(Layer.formatStride(block.stride()), filterCount, block.filters()),
                                true),
                        createShortcut(inputChannelCount, block.filters(), block.stride()));
            case Layer.DenseBlock block ->
                List.of(
                        new Box("1×1, %s\n3×3, %s".formatted(block.getNarrowableWidth(), block.growth()), true),
                        SHORTCUT);
            default -> List.of(new Box(layer.getTitle(), layer.supportsOverrides() && !(layer instanceof Layer.Noise)));
        };
    }

    private static Box createShortcut(int inputChannelCount, int outputChannelCount, int stride) {
        return stride == 1 && inputChannelCount == outputChannelCount
                ? SHORTCUT
                : new Box("1×1" + Layer.formatStride(stride) + ", " + outputChannelCount, true);
    }
}
