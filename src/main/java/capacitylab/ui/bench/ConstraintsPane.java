package capacitylab.ui.bench;

import capacitylab.network.Bottleneck;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.UpdateGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Slider;
import javafx.scene.layout.VBox;

/// Shows a slider for each of the paper's three constraints: noise, bottleneck and activation.
final class ConstraintsPane extends VBox {
    private static final List<Integer> BOTTLENECK_WIDTHS =
            List.of(1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 2048, 4096);

    /// The most tick labels that fit under the bottleneck slider.
    private static final int MAX_TICK_LABEL_COUNT = 9;

    ConstraintsPane(RunSettingsModel settingsModel, ObservableValue<Boolean> busy, PresentationMode presentation) {
        CheckBox baselineCheckBox = ControlFactory.createCheckBox(
                "baseline", "Also train with σ = 0, to compare", settingsModel.alsoWithoutNoise);
        Node noiseOptions = NoiseControlFactory.createOptionsRow(settingsModel);
        Node bottleneckControl = createBottleneckControl(settingsModel);
        Node activationControl = new ActivationPane(settingsModel);
        Stream.of(noiseOptions, baselineCheckBox, bottleneckControl, activationControl)
                .forEach(node -> node.disableProperty().bind(busy));
        var noiseControl =
                new VBox(5, NoiseControlFactory.createSigmaControl(settingsModel), noiseOptions, baselineCheckBox);
        getChildren().addAll(noiseControl, bottleneckControl, activationControl);
        LayoutFactory.bindVisibility(noiseOptions, presentation.enabled.not());
        Map.of(
                        "noise",
                        noiseControl,
                        "bottleneck",
                        bottleneckControl,
                        "activation",
                        activationControl,
                        "baseline",
                        baselineCheckBox)
                .forEach((name, control) -> LayoutFactory.bindVisibility(
                        control,
                        Bindings.createBooleanBinding(
                                () -> !presentation.enabled.get()
                                        || presentation
                                                .requiredControls
                                                .get()
                                                .map(requiredControls -> requiredControls.contains(name))
                                                .orElse(true),
                                presentation.enabled,
                                presentation.requiredControls)));
        getStyleClass().add("constraints");
    }

    private static Node createBottleneckControl(RunSettingsModel settingsModel) {
        var options = new ArrayList<Bottleneck>();
        var updateGuard = new UpdateGuard();
        Slider slider = SliderFactory.createSlider(
                "bottleneck", updateGuard, value -> settingsModel.bottleneck.set(options.get((int) Math.round(value))));
        SliderFactory.makeDiscrete(slider, 1);
        var valueText = new SimpleStringProperty();
        settingsModel.partialGraph.subscribe(_ -> updateGuard.runUpdate(() -> {
            int fullWidth = settingsModel.network.get().getFullWidth();
            Bottleneck selected = settingsModel.bottleneck.get();
            options.clear();
            BOTTLENECK_WIDTHS.stream()
                    .filter(width -> width < fullWidth)
                    .map(Bottleneck::of)
                    .forEach(options::add);
            options.add(Bottleneck.NONE);
            slider.setMax(Math.max(1, options.size() - 1));
            slider.setDisable(options.size() == 1);
            labelTicks(
                    slider,
                    options.stream()
                            .map(option -> option.width().orElse(fullWidth))
                            .toList());
            if (!slider.isValueChanging()) {
                // A width between two ticks is shown at the higher one.
                slider.setValue((double) options.stream()
                        .filter(option -> option.width().orElse(fullWidth)
                                < selected.width().orElse(fullWidth))
                        .count());
            }
            valueText.set(
                    fullWidth == 0
                            ? "needs a first convolution"
                            : selected.isEnabled()
                                    ? selected + " of " + fullWidth + " filters"
                                    : "none (" + fullWidth + " filters)");
        }));
        return SliderFactory.createTitledSlider(
                "Bottleneck",
                slider,
                valueText,
                "Fewer filters in the first convolution, as the optic nerve has fewer fibres than the retina has cells.");
    }

    /// Labels the ticks with `widths`, or every few ticks from the last if they would not fit.
    private static void labelTicks(Slider slider, List<Integer> widths) {
        int labelInterval = Math.ceilDiv(widths.size(), MAX_TICK_LABEL_COUNT);
        int lastIndex = widths.size() - 1;
        slider.setLabelFormatter(ControlFactory.createConverter(value -> {
            int index = (int) Math.round(value);
            return lastIndex > 0 && index <= lastIndex && (lastIndex - index) % labelInterval == 0
                    ? widths.get(index).toString()
                    : "";
        }));
    }
}
