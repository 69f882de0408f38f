package capacitylab.ui.bench;

import capacitylab.network.Activation;
import capacitylab.network.Operation.ApplyActivation;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.UpdateGuard;
import java.util.List;
import java.util.OptionalInt;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Rectangle2D;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Slider;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Pane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.scene.shape.Line;

/// Selects the activation function with a slider over [ActivationScale] or from a list, and plots it.
final class ActivationPane extends VBox {
    private static final double PLOT_SIZE = 56;
    private static final int TICK_LABEL_INTERVAL = 3;

    ActivationPane(RunSettingsModel settingsModel) {
        super(2);
        ObservableValue<ApplyActivation> activation = settingsModel.activationFunctionProperty();
        var updateGuard = new UpdateGuard();
        Slider slider = SliderFactory.createSlider(
                "activation",
                updateGuard,
                value -> updateGuard.runUpdate(() ->
                        settingsModel.setActivationFunction(ActivationScale.getFunction((int) Math.round(value)))));
        SliderFactory.makeDiscrete(slider, TICK_LABEL_INTERVAL);
        slider.setMax(ActivationScale.MAX_POSITION);
        slider.setLabelFormatter(
                ControlFactory.createConverter(value -> ActivationScale.formatTick((int) Math.round(value))));
        slider.setPrefWidth(0);
        HBox.setHgrow(slider, Priority.ALWAYS);

        ComboBox<Activation> functionBox = ControlFactory.createComboBox(
                "activation-function", List.of(Activation.values()), Activation::getTitle, settingsModel.activation);
        LabelFactory.setHelpText(functionBox, Settings.ACTIVATION.getHelp()).setAccessibleText("Activation function");
        var plot = new Pane();
        plot.setMinSize(PLOT_SIZE, PLOT_SIZE);
        plot.setMaxSize(PLOT_SIZE, PLOT_SIZE);
        plot.getStyleClass().add("function-plot");
        activation.subscribe(selected -> {
            OptionalInt position = ActivationScale.findPosition(selected);
            slider.setDisable(position.isEmpty());
            if (!updateGuard.isUpdating()) {
                updateGuard.runUpdate(() -> position.ifPresent(slider::setValue));
            }
            drawFunction(plot, selected);
        });

        HBox titleRow = SliderFactory.createTitleRow(
                "Activation",
                slider,
                LabelFactory.createLabel(settingsModel.draftSettings.map(ActivationPane::describeRange), "value"));
        titleRow.getChildren().add(1, functionBox);
        var sliderColumn = new VBox(
                2,
                SliderFactory.createExplanation(
                        slider, "Under a ceiling, like a firing rate's, far less noise masks the signal."),
                slider);
        HBox.setHgrow(sliderColumn, Priority.ALWAYS);
        getChildren().addAll(titleRow, LayoutFactory.createRow(sliderColumn, plot));
    }

    private static String describeRange(RunSettings run) {
        return switch (run.getActivation()) {
            case RELU, LEAKY_RELU ->
                run.isDefault(Settings.ACTIVATION_CEILING)
                        ? "unbounded"
                        : Settings.ACTIVATION_CEILING.describeValueIn(run);
            case SIGMOID -> "0 to 1";
            case TANH -> "−1 to 1";
        };
    }

    /// Draws the axes and the function. The scale is fixed except for high ceilings, so a lower ceiling looks lower.
    private static void drawFunction(Pane plot, ApplyActivation activation) {
        boolean isSymmetric = activation.function() == Activation.SIGMOID || activation.function() == Activation.TANH;
        double max = activation.hasCeiling() ? Math.max(4.5, 1.25 * activation.ceiling()) : 4.5;
        Rectangle2D range = isSymmetric
                ? new Rectangle2D(-5, -1.25, 10, 2.5)
                : new Rectangle2D(-max / 3, -max / 3, 4 * max / 3, 4 * max / 3);
        double originX = -PLOT_SIZE * range.getMinX() / range.getWidth();
        double originY = PLOT_SIZE * range.getMaxY() / range.getHeight();
        plot.getChildren()
                .setAll(
                        new Line(0, originY, PLOT_SIZE, originY),
                        new Line(originX, 0, originX, PLOT_SIZE),
                        ActivationCurve.createLine(activation, range, PLOT_SIZE, PLOT_SIZE));
    }
}
