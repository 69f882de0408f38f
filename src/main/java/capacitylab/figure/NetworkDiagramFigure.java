package capacitylab.figure;

import capacitylab.chart.Figure;
import capacitylab.chart.FigureContent;
import capacitylab.chart.FigureTheme;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.network.Bottleneck;
import capacitylab.network.LayerOverrides;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/// A network's layers from the image to the output, each with its output shape and parameter count.
///
/// @param graph all operations of `network`, with `bottleneck` applied
public record NetworkDiagramFigure(NetworkDefinition network, OperationGraph graph, Bottleneck bottleneck)
        implements Figure {
    @Override
    public FigureContent createContent(FigureTheme theme) {
        return FigureContent.createSinglePanel(
                theme,
                new NetworkDiagramPanel(
                        theme, streamLayerIndices().mapToObj(this::createRow).toList()),
                "The network %s, with %s. A box gives the number of filters or units, their size and any stride (/2); hidden layers with weights are shaded. Beside each layer is the shape of its output."
                        .formatted(network.name(), TextFormats.formatCount(graph.countParameters()) + " parameters"));
    }

    @Override
    public ExportTable toTable() {
        return new ExportTable(
                List.of("layer", "name", "shape", "parameters", "multiplications"),
                streamLayerIndices()
                        .mapToObj(index -> List.<Object>of(
                                isLayer(index) ? index + 1 : "",
                                isLayer(index)
                                        ? network.layers().get(index).getTitle()
                                        : createDiagram(index)
                                                .branches()
                                                .getFirst()
                                                .text(),
                                formatShape(index),
                                sumOverNodes(index, OperationGraph.Node::countParameters),
                                sumOverNodes(index, OperationGraph.Node::countMultiplications)))
                        .toList());
    }

    private NetworkDiagramPanel.Row createRow(int index) {
        LayerDiagram diagram = createDiagram(index);
        var notes = new ArrayList<>(List.of(formatShape(index)));
        long parameterCount = sumOverNodes(index, OperationGraph.Node::countParameters);
        if (parameterCount > 0) {
            notes.add(TextFormats.formatCount(parameterCount) + " parameters");
        }
        if (diagram.isBottleneck()) {
            notes.add("bottleneck: " + bottleneck);
        }
        if (isLayer(index)) {
            notes.addAll(network.layers().get(index).getEffectiveOverrides().listLabels());
            notes.remove(LayerOverrides.BOTTLENECK_LABEL);
        }
        return new NetworkDiagramPanel.Row(
                isLayer(index) ? String.valueOf(index + 1) : "", diagram, String.join("\n", notes));
    }

    private LayerDiagram createDiagram(int index) {
        return LayerDiagram.createForLayer(network, graph, bottleneck, index);
    }

    /// Returns the index of the image (−1), of each layer and of the output.
    private IntStream streamLayerIndices() {
        return IntStream.rangeClosed(-1, network.layers().size());
    }

    private boolean isLayer(int index) {
        return index >= 0 && index < network.layers().size();
    }

    private String formatShape(int index) {
        List<OperationGraph.Node> nodes = graph.getLayerNodes(index);
        return nodes.isEmpty() ? "" : nodes.getLast().shape().toString();
    }

    private long sumOverNodes(int index, ToLongFunction<OperationGraph.Node> counter) {
        return graph.getLayerNodes(index).stream().mapToLong(counter).sum();
    }
}
