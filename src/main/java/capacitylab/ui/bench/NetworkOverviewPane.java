package capacitylab.ui.bench;

import capacitylab.format.TextFormats;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.RunSettingsModel;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.css.PseudoClass;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Line;
import javafx.scene.shape.Rectangle;
import javafx.scene.shape.SVGPath;

/// Draws the network from input to output. A box's height represents the size of its feature map, and its width the
/// channel count. A wave above a box marks noise, the activation's curve is drawn below it, and a bottleneck has a
/// dashed outline.
final class NetworkOverviewPane extends VBox {
    private static final double WIDTH = 300;
    private static final double HEIGHT = 84;
    private static final double GLYPH_SIZE = 14;
    private static final String NOISE_GLYPH_PATH = "M-6 0 l2 -4 l2 7 l2 -6 l2 6 l2 -5 l2 2";

    private final RunSettingsModel settingsModel;
    private final Pane diagram = new Pane();

    NetworkOverviewPane(RunSettingsModel settingsModel) {
        this.settingsModel = settingsModel;
        diagram.setMinSize(WIDTH, HEIGHT);
        diagram.setMaxSize(WIDTH, HEIGHT);
        Label parameterCountLabel = LabelFactory.createLabel(
                settingsModel.partialGraph.map(
                        partialGraph -> partialGraph.error().isEmpty()
                                ? TextFormats.formatCount(partialGraph.graph().countParameters()) + " parameters"
                                : ""),
                "hint");
        parameterCountLabel.setId("parameter-count");
        var legend = new HBox(8);
        settingsModel.partialGraph.subscribe(partialGraph -> {
            diagram.getChildren().clear();
            if (partialGraph.error().isEmpty()) {
                drawGraph(partialGraph.graph());
            }
            legend.getChildren()
                    .setAll(
                            createLegendEntry("noise", createNoiseGlyph("noise")),
                            createLegendEntry(
                                    settingsModel.activation.get().getTitle(),
                                    createActivationGlyph(settingsModel
                                            .activationFunctionProperty()
                                            .getValue())));
        });
        settingsModel.sigma.subscribe(
                sigma -> pseudoClassStateChanged(PseudoClass.getPseudoClass("silent"), sigma.doubleValue() == 0));
        getChildren().addAll(diagram, LayoutFactory.createJustifiedRow(legend, parameterCountLabel));
        getStyleClass().add("sketch");
    }

    private void drawGraph(OperationGraph graph) {
        int columnCount = graph.getOutputNode().layerIndex() + 2;
        double columnWidth = WIDTH / columnCount;
        for (int layerIndex = -1; layerIndex < columnCount - 1; layerIndex++) {
            List<OperationGraph.Node> nodes = graph.getLayerNodes(layerIndex);
            FeatureMapShape shape = nodes.getLast().shape();
            double x = (layerIndex + 1.5) * columnWidth;
            double height = (HEIGHT - 2 * GLYPH_SIZE - 6)
                    * (shape.getPixelCount() == 1
                            ? 0.9
                            : Math.sqrt(shape.height()
                                    / (double) graph.getInputShape().height()));
            double width = shape.getPixelCount() == 1
                    ? columnWidth / 6
                    : columnWidth * Math.min(0.85, 0.08 + 0.1 * Math.log(shape.channels()) / Math.log(2));
            Optional<Operation.ApplyActivation> activation = nodes.stream()
                    .flatMap(node -> node.operation() instanceof Operation.ApplyActivation layerActivation
                            ? Stream.of(layerActivation)
                            : Stream.empty())
                    .findFirst();
            Optional<Operation.Noise> noise = nodes.stream()
                    .flatMap(node -> node.operation() instanceof Operation.Noise layerNoise
                            ? Stream.of(layerNoise)
                            : Stream.empty())
                    .filter(layerNoise -> layerNoise.kind() != Operation.Noise.Kind.DROPOUT)
                    .findFirst();

            var box = new Rectangle(x - width / 2, (HEIGHT - height) / 2, width, height);
            box.getStyleClass().add(activation.isPresent() ? "units" : "plain");
            String name = layerIndex < 0 ? "Image" : settingsModel.network.get().getLayerName(layerIndex);
            LabelFactory.setHelpText(box, name + " → " + shape);
            if (layerIndex >= 0) {
                var connector = new Line(x - columnWidth, HEIGHT / 2, x, HEIGHT / 2);
                connector.getStyleClass().add("link");
                diagram.getChildren().addFirst(connector);
            }
            diagram.getChildren().add(box);
            noise.ifPresent(layerNoise -> addGlyph(
                    createNoiseGlyph(layerNoise.amount().isPresent() ? "own-noise" : "noise"),
                    x,
                    GLYPH_SIZE / 2,
                    columnWidth));
            activation.ifPresent(layerActivation ->
                    addGlyph(createActivationGlyph(layerActivation), x, HEIGHT - GLYPH_SIZE / 2, columnWidth));
            if (settingsModel.isBottleneckLayer(layerIndex)) {
                var outline =
                        new Rectangle(x - columnWidth / 2 + 1, GLYPH_SIZE, columnWidth - 2, HEIGHT - 2 * GLYPH_SIZE);
                outline.getStyleClass().add("bottleneck");
                diagram.getChildren().add(outline);
            }
        }
    }

    private void addGlyph(Node glyph, double x, double y, double columnWidth) {
        glyph.setLayoutX(x);
        glyph.setLayoutY(y);
        glyph.setScaleX(Math.min(1, columnWidth / GLYPH_SIZE));
        diagram.getChildren().add(glyph);
    }

    private static Node createActivationGlyph(Operation.ApplyActivation activation) {
        return new Group(ActivationCurve.createGlyph(activation, GLYPH_SIZE - 2, 8));
    }

    private static Node createNoiseGlyph(String styleClass) {
        var glyph = new SVGPath();
        glyph.setContent(NOISE_GLYPH_PATH);
        glyph.getStyleClass().add(styleClass);
        return glyph;
    }

    private static Node createLegendEntry(String text, Node glyph) {
        Label label = LabelFactory.createLabel(text, "hint");
        label.setGraphic(glyph);
        return label;
    }
}
