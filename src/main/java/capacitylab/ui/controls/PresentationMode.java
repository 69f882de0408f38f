package capacitylab.ui.controls;

import java.util.Optional;
import java.util.Set;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.layout.BorderPane;

/// Holds whether the window is in presentation mode, and which controls the current lesson step requires.
public final class PresentationMode {
    public final BooleanProperty enabled = new SimpleBooleanProperty();

    /// The names of the sliders that the lesson step uses; empty outside a lesson.
    public final ObjectProperty<Optional<Set<String>>> requiredControls = new SimpleObjectProperty<>(Optional.empty());

    /// Hides the left and right columns of `view` while a lesson is presented, when the lesson's button replaces
    /// them.
    public void bindSidebarVisibility(BorderPane view) {
        ObservableValue<Boolean> visible = Bindings.createBooleanBinding(
                () -> !enabled.get() || requiredControls.get().isEmpty(), enabled, requiredControls);
        LayoutFactory.bindVisibility(view.getLeft(), visible);
        LayoutFactory.bindVisibility(view.getRight(), visible);
    }
}
