package capacitylab.ui.controls;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;

/// Switches between sub-views, each of which is created when it is first selected. The first is shown initially.
public final class ModeSwitcherPane extends BorderPane {
    private final StringProperty selectedMode;

    /// Creates a pane with a toggle button for each mode.
    ///
    /// @param modes each sub-view's title and factory, in display order; must not be empty
    public ModeSwitcherPane(List<Map.Entry<String, Supplier<Node>>> modes) {
        var factories = new LinkedHashMap<String, Supplier<Node>>();
        modes.forEach(mode -> factories.put(mode.getKey(), mode.getValue()));
        var createdPanes = new HashMap<Supplier<Node>, Node>();
        selectedMode = new SimpleStringProperty(modes.getFirst().getKey());
        centerProperty()
                .bind(selectedMode
                        .map(factories::get)
                        .map(factory -> createdPanes.computeIfAbsent(factory, Supplier::get)));
        var toolbar = new HBox(
                ControlFactory.createSegmentedButton(List.copyOf(factories.keySet()), name -> name, selectedMode));
        toolbar.getStyleClass().addAll("tools", "compact", "modes");
        setTop(toolbar);
    }

    /// Shows the sub-view with `title`, and returns it.
    public Node showMode(String title) {
        selectedMode.set(title);
        return getCenter();
    }
}
