package capacitylab.ui.controls;

import java.util.Locale;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.apache.commons.lang3.StringUtils;

/// Creates labels, paragraphs and tooltips.
public final class LabelFactory {
    private static final double TOOLTIP_WIDTH = 380;

    private LabelFactory() {}

    public static Label createLabel(String text, String styleClass) {
        var label = new Label(text);
        label.getStyleClass().add(styleClass);
        return label;
    }

    /// Creates a label whose text is bound to `text`.
    public static Label createLabel(ObservableValue<String> text, String styleClass) {
        Label label = createLabel("", styleClass);
        label.textProperty().bind(text);
        return label;
    }

    /// Creates a label that wraps and is never truncated.
    public static Label createParagraph(String text, String styleClass) {
        Label label = createLabel(text, styleClass);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    /// Creates a wrapping label with the style class `hint`.
    public static Label createParagraph(String text) {
        return createParagraph(text, "hint");
    }

    /// Creates a wrapping label with the style class `hint`, whose text is bound to `text`.
    public static Label createParagraph(ObservableValue<String> text) {
        Label label = createParagraph("");
        label.textProperty().bind(text);
        return label;
    }

    /// Sets `helpText` as the tooltip and the accessible help of `node`, and returns `node`.
    public static <N extends Node> N setHelpText(N node, String helpText) {
        node.setAccessibleHelp(helpText);
        return installTooltip(node, () -> helpText);
    }

    /// Installs a tooltip on `node`, and returns `node`. A tooltip is a separate window and slow to create, so it
    /// is created when the pointer first enters.
    ///
    /// @param text supplies the tooltip's text; an empty string shows no tooltip
    public static <N extends Node> N installTooltip(N node, Supplier<String> text) {
        node.addEventHandler(MouseEvent.MOUSE_ENTERED, _ -> {
            var tooltip = (Tooltip) node.getProperties().computeIfAbsent(Tooltip.class, _ -> createTooltip());
            tooltip.setText(text.get());
            if (tooltip.getText().isEmpty()) {
                Tooltip.uninstall(node, tooltip);
            } else {
                Tooltip.install(node, tooltip);
            }
        });
        return node;
    }

    private static Tooltip createTooltip() {
        var tooltip = new Tooltip();
        tooltip.setWrapText(true);
        tooltip.setMaxWidth(TOOLTIP_WIDTH);
        tooltip.setShowDelay(Duration.millis(400));
        tooltip.setShowDuration(Duration.INDEFINITE);
        return tooltip;
    }

    /// Returns the name of `constant` in sentence case, with spaces for underscores.
    public static String formatEnumName(Enum<?> constant) {
        return StringUtils.capitalize(constant.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }

    /// Creates the placeholder that a view shows while it has no content.
    public static VBox createWelcomePane(String heading, String instructions) {
        var pane = new VBox(createLabel(heading, "question"), createLabel(instructions, "invitation"));
        pane.getStyleClass().add("welcome");
        return pane;
    }
}
