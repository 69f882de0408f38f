package capacitylab.ui.bench;

import capacitylab.network.Operation.ApplyActivation;
import javafx.geometry.Rectangle2D;
import javafx.scene.shape.Polyline;

/// Samples an activation function into a line.
final class ActivationCurve {
    private static final int SEGMENT_COUNT = 48;

    private ActivationCurve() {}

    /// Returns the graph of `activation` in a box of `width` by `height` pixels whose top left corner is the origin.
    ///
    /// @param range the inputs and outputs that the box spans. The line ends where it leaves the top
    static Polyline createLine(ApplyActivation activation, Rectangle2D range, double width, double height) {
        var line = new Polyline();
        for (int i = 0; i <= SEGMENT_COUNT; i++) {
            double output = activation.apply(range.getMinX() + range.getWidth() * i / SEGMENT_COUNT);
            if (output <= range.getMaxY()) {
                line.getPoints()
                        .addAll(width * i / SEGMENT_COUNT, height * (range.getMaxY() - output) / range.getHeight());
            }
        }
        line.getStyleClass().add("activation");
        return line;
    }

    /// Returns a symbol of the function's shape, `width` by `height` pixels and centred on the origin.
    static Polyline createGlyph(ApplyActivation activation, double width, double height) {
        double maxInput = activation.hasCeiling() ? 2 * activation.ceiling() : 6;
        double minInput = activation.hasCeiling() ? -activation.ceiling() : -maxInput;
        double minOutput = activation.apply(minInput);
        Polyline line = createLine(
                activation,
                new Rectangle2D(
                        minInput, minOutput, maxInput - minInput, activation.apply(maxInput) - minOutput + 1e-9),
                width,
                height);
        line.setTranslateX(-width / 2);
        line.setTranslateY(-height / 2);
        return line;
    }
}
