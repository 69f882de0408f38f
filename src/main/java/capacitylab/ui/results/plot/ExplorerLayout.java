package capacitylab.ui.results.plot;

import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// Creates the parts that the plot, comparison and figure panes have in common.
final class ExplorerLayout {
    private ExplorerLayout() {}

    /// Creates the left column of a pane, which scrolls if `nodes` do not fit.
    static Node createSidebar(Node... nodes) {
        var content = new VBox(nodes);
        content.getStyleClass().addAll("section", "compact", "fields");
        ScrollPane scrollPane = LayoutFactory.createScrollPane(content);
        VBox.setVgrow(scrollPane, Priority.ALWAYS);
        var sidebar = new VBox(scrollPane);
        sidebar.getStyleClass().addAll("side", "setup");
        return sidebar;
    }

    /// Creates a row with `leadingNode` aligned left and `buttons` aligned right.
    static HBox createToolbar(Node leadingNode, Node... buttons) {
        HBox toolbar = LayoutFactory.createJustifiedRow(leadingNode, buttons);
        toolbar.getStyleClass().addAll("tools", "compact");
        return toolbar;
    }

    /// Creates the box that shows `message` in place of a result. It is hidden while `message` is empty.
    static VBox createMessageBox(String id, ObservableValue<String> message) {
        Label label = LabelFactory.createLabel(message, "invitation");
        label.setId(id);
        var box = new VBox(label);
        box.getStyleClass().add("welcome");
        box.visibleProperty().bind(message.map(text -> !text.isEmpty()));
        return box;
    }
}
