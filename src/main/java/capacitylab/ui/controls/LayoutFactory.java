package capacitylab.ui.controls;

import atlantafx.base.controls.Spacer;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.stage.Window;

/// Creates rows, forms and scroll panes, and binds the visibility of nodes.
public final class LayoutFactory {
    private LayoutFactory() {}

    public static HBox createRow(Node... nodes) {
        var row = new HBox(nodes);
        row.getStyleClass().add("row");
        return row;
    }

    /// Creates a row with `leadingNode` aligned left and `trailingNodes` aligned right.
    public static HBox createJustifiedRow(Node leadingNode, Node... trailingNodes) {
        HBox row = createRow(leadingNode, new Spacer());
        row.getChildren().addAll(trailingNodes);
        return row;
    }

    /// Creates an empty grid with a column for labels and a growing column for controls.
    public static GridPane createForm() {
        var form = new GridPane();
        var labelColumn = new ColumnConstraints();
        labelColumn.setMinWidth(Region.USE_PREF_SIZE);
        var controlColumn = new ColumnConstraints();
        controlColumn.setHgrow(Priority.ALWAYS);
        form.getColumnConstraints().addAll(labelColumn, controlColumn);
        form.getStyleClass().add("form");
        return form;
    }

    /// Appends a row with a label and `control` to `form`, and returns `control`.
    public static <N extends Region> N addRow(GridPane form, String labelText, N control) {
        var label = new Label(labelText);
        label.setLabelFor(control);
        control.setMaxWidth(Double.MAX_VALUE);
        form.addRow(form.getRowCount(), label, control);
        return control;
    }

    /// Appends a row with a label and `control` to `form`, and returns `control`.
    ///
    /// @param helpText the tooltip of both the label and the control
    public static <N extends Region> N addRow(GridPane form, String labelText, N control, String helpText) {
        addRow(form, labelText, LabelFactory.setHelpText(control, helpText));
        LabelFactory.setHelpText(form.getChildren().get(form.getChildren().size() - 2), helpText);
        return control;
    }

    /// Creates a pane that scrolls `content` vertically.
    public static ScrollPane createScrollPane(Node content) {
        var scrollPane = new ScrollPane(content);
        scrollPane.setFitToWidth(true);
        scrollPane.setHbarPolicy(ScrollPane.ScrollBarPolicy.NEVER);
        return scrollPane;
    }

    /// Shows `node` only while `visible` is true. A hidden node takes no layout space.
    public static void bindVisibility(Node node, ObservableValue<Boolean> visible) {
        node.visibleProperty().bind(visible);
        node.managedProperty().bind(node.visibleProperty());
    }

    /// Returns whether `node` is part of a window that is showing.
    public static ObservableValue<Boolean> showingProperty(Node node) {
        return node.sceneProperty()
                .flatMap(Scene::windowProperty)
                .flatMap(Window::showingProperty)
                .orElse(false);
    }
}
