package capacitylab.ui.shell;

import atlantafx.base.controls.Spacer;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import java.util.List;
import javafx.beans.property.ObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.control.MenuBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;

/// The top of the window: the view switcher, the engine's status and the menus.
final class WindowHeader extends HBox {
    WindowHeader(
            ObjectProperty<ViewId> currentView,
            ObservableValue<String> engineStatus,
            ObservableValue<String> engineDetails,
            MenuBar menuBar) {
        Label engineLabel = LabelFactory.createLabel(engineStatus, "chip");
        engineLabel.setId("engine");
        LabelFactory.installTooltip(engineLabel, engineDetails::getValue);
        Region viewTabs =
                ControlFactory.createSegmentedButton(List.of(ViewId.values()), view -> view.tabLabel, currentView);
        viewTabs.getStyleClass().add("views");
        viewTabs.setMinWidth(Region.USE_PREF_SIZE);
        Label titleLabel = LabelFactory.createLabel("Capacity Lab", "brand");
        titleLabel.setMinWidth(Region.USE_PREF_SIZE);
        getChildren().addAll(titleLabel, viewTabs, new Spacer(), engineLabel, menuBar);
        getStyleClass().addAll("header", "compact");
    }
}
