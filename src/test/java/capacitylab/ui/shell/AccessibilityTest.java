package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.experiment.StudyType;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javafx.scene.AccessibleAttribute;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.Control;
import javafx.scene.control.Labeled;
import javafx.scene.control.TabPane;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import org.junit.jupiter.api.Test;

class AccessibilityTest extends WindowTest {
    @Test
    void everyControlHasAccessibleNameAndHelp() {
        var violations = new TreeSet<String>();
        var visitedIds = new HashSet<String>();
        Runnable checkControls = () -> findFocusableControls().forEach(control -> {
            visitedIds.add(control.getId());
            if (!hasAccessibleName(control)) {
                violations.add(control + " has no name");
            }
            if (control instanceof TextField
                    && !control.getId().startsWith("field-")
                    && control.getAccessibleHelp() == null) {
                violations.add(control + " has no tooltip");
            }
        });
        interact(() -> {
            for (ViewId view : ViewId.values()) {
                mainWindow.showView(view);
                visitPages(checkControls, new HashSet<>());
            }
            mainWindow.showView(ViewId.STUDIES);
            for (StudyType study : StudyType.values()) {
                lookup("#study").queryComboBox().setValue(Optional.of(study));
                checkControls.run();
            }
        });
        assertThat(visitedIds)
                .contains(
                        "noise",
                        "epochs",
                        "inside-layer",
                        "images-level",
                        "study-tolerance",
                        "methods",
                        "protocol-images",
                        "yoked-noise",
                        "rdm-layer",
                        "diet-most");
        assertThat(violations).isEmpty();
    }

    /// Runs `checkControls` on every page and mode, and recursively on the pages that they contain.
    private void visitPages(Runnable checkControls, Set<Node> visitedButtons) {
        checkControls.run();
        lookup(".tools .toggle-button").queryAllAs(ToggleButton.class).stream()
                .filter(visitedButtons::add)
                .sorted(Comparator.comparing(pageButton -> pageButton
                        .getParent()
                        .getParent()
                        .getParent()
                        .getStyleClass()
                        .contains("modes")))
                .toList()
                .forEach(pageButton -> {
                    pageButton.fire();
                    visitPages(checkControls, visitedButtons);
                });
    }

    /// Returns the focusable controls, except those that a skin creates inside a control, such as a spinner's text
    /// field.
    private List<Control> findFocusableControls() {
        Parent root = lookup(".header").query().getScene().getRoot();
        root.applyCss();
        root.layout();
        return root.lookupAll("*").stream()
                .filter(node -> node instanceof Control && node.isFocusTraversable())
                .filter(node -> !(node instanceof TabPane || node.getParent() instanceof Control))
                .map(Control.class::cast)
                .toList();
    }

    private static boolean hasAccessibleName(Control control) {
        return control.getAccessibleText() != null
                || (control instanceof Labeled labeled && !labeled.getText().isBlank())
                || control.queryAccessibleAttribute(AccessibleAttribute.LABELED_BY) != null;
    }
}
