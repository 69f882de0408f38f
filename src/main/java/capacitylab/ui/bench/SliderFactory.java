package capacitylab.ui.bench;

import capacitylab.format.TextFormats;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.UpdateGuard;
import java.util.function.DoubleConsumer;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.Slider;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/// Creates the sidebar's sliders, which have numbered ticks, a title, a value and an explanation.
final class SliderFactory {
    private SliderFactory() {}

    /// Creates a slider from 0 to 1.
    ///
    /// @param onMove receives each new value, except those that are set during an update of `updateGuard`
    static Slider createSlider(String id, UpdateGuard updateGuard, DoubleConsumer onMove) {
        var slider = new Slider(0, 1, 0);
        slider.setId(id);
        slider.setShowTickLabels(true);
        slider.setShowTickMarks(true);
        slider.setMinorTickCount(0);
        slider.setLabelFormatter(
                ControlFactory.createConverter(value -> TextFormats.formatNumber(Math.round(value * 1000) / 1000.0)));
        slider.valueProperty().subscribe((_, value) -> {
            if (!updateGuard.isUpdating()) {
                onMove.accept(value.doubleValue());
            }
        });
        return slider;
    }

    /// Restricts `slider` to integers, and labels every `labelInterval`-th one.
    static void makeDiscrete(Slider slider, int labelInterval) {
        slider.setMajorTickUnit(labelInterval);
        slider.setMinorTickCount(labelInterval - 1);
        slider.setBlockIncrement(1);
        slider.setSnapToTicks(true);
    }

    /// Returns a column with a title row, `explanation` and `slider`.
    static VBox createTitledSlider(String title, Slider slider, ObservableValue<String> valueText, String explanation) {
        return new VBox(
                2,
                createTitleRow(title, slider, LabelFactory.createLabel(valueText, "value")),
                createExplanation(slider, explanation),
                slider);
    }

    /// Returns a row with the label of `slider` on the left and `trailingNodes` on the right.
    static HBox createTitleRow(String title, Slider slider, Node... trailingNodes) {
        Label titleLabel = LabelFactory.createLabel(title, "heading");
        titleLabel.setLabelFor(slider);
        return LayoutFactory.createJustifiedRow(titleLabel, trailingNodes);
    }

    /// Returns a label that shows `explanation`, which also becomes the accessible help of `slider`.
    static Label createExplanation(Slider slider, String explanation) {
        slider.setAccessibleHelp(explanation);
        return LabelFactory.createParagraph(explanation);
    }
}
