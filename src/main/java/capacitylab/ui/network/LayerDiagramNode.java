package capacitylab.ui.network;

import capacitylab.figure.LayerDiagram;
import capacitylab.ui.controls.LabelFactory;
import java.util.List;
import javafx.css.PseudoClass;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/// Draws one layer in the diagram, as a box or as two branches that split and merge.
final class LayerDiagramNode extends VBox {
    static final double WIDTH = 340;

    LayerDiagramNode(LayerDiagram diagram) {
        setMinWidth(WIDTH);
        setMaxWidth(WIDTH);
        getStyleClass().add("flow");
        List<Node> boxes =
                diagram.branches().stream().map(LayerDiagramNode::createBox).toList();
        if (boxes.size() == 1) {
            getChildren().addAll(createConnector(), boxes.getFirst(), createConnector());
        } else {
            addBranches(boxes.getFirst(), boxes.getLast(), diagram.mergeLabel());
        }
        pseudoClassStateChanged(PseudoClass.getPseudoClass("narrowed"), diagram.isBottleneck());
    }

    private void addBranches(Node left, Node right, String mergeLabel) {
        var branches = new HBox(createBranch(left), createBranch(right));
        getChildren()
                .addAll(
                        createConnector(),
                        createCrossbar(),
                        branches,
                        new StackPane(createCrossbar(), LabelFactory.createLabel(mergeLabel, "meeting")),
                        createConnector());
        getChildren().get(3).getStyleClass().add("meet");
    }

    private static Node createBranch(Node box) {
        var branch = new VBox(createConnector(), box, createConnector());
        branch.setMinWidth(WIDTH / 2);
        branch.getStyleClass().add("flow");
        return branch;
    }

    private static Node createConnector() {
        var connector = new Region();
        connector.getStyleClass().add("wire");
        VBox.setVgrow(connector, Priority.ALWAYS);
        return connector;
    }

    private static Node createCrossbar() {
        var crossbar = new Region();
        crossbar.setMaxWidth(WIDTH / 2 + 1);
        crossbar.getStyleClass().add("bar");
        return crossbar;
    }

    private static Node createBox(LayerDiagram.Box box) {
        return box.text().isEmpty()
                ? new Group()
                : LabelFactory.createLabel(box.text(), box.hasUnits() ? "units-box" : "plain-box");
    }
}
