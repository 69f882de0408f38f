package capacitylab.ui.bench;

import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.SettingControlFactory;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.UpdateGuard;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Slider;
import javafx.scene.layout.VBox;

/// Shows the sliders for the blur and the noise of the network's input.
final class EyePane extends VBox {
    private static final int STEPS_PER_UNIT = 20;

    EyePane(RunSettingsModel settingsModel) {
        getChildren()
                .addAll(
                        createControl(
                                settingsModel,
                                Settings.INPUT_BLUR,
                                4,
                                blur -> blur + (blur.equals("1") ? " pixel" : " pixels"),
                                "The optics: the standard deviation of a Gaussian blur of the standardised image."),
                        createControl(
                                settingsModel,
                                Settings.INPUT_NOISE,
                                2,
                                noise -> "σ = " + noise,
                                "The receptors: Gaussian noise after the blur, drawn anew at every presentation. At 1, it is as strong as the unblurred image."),
                        LabelFactory.createParagraph(
                                "Both apply in training and in testing, to every run of a comparison. The images on the right show what the network receives."));
        getStyleClass().add("constraints");
    }

    /// Creates the slider for `setting`.
    ///
    /// @param max the slider's maximum. A preset may set a higher value, which the value's label then shows
    /// @param valueFormatter returns the value's label, given the formatted value unless that is 0
    private static Node createControl(
            RunSettingsModel settingsModel,
            Setting<Double> setting,
            double max,
            Function<String, String> valueFormatter,
            String explanation) {
        ObjectProperty<Double> value =
                SettingControlFactory.createValueProperty(setting, settingsModel.textProperty(setting));
        var updateGuard = new UpdateGuard();
        Slider slider = SliderFactory.createSlider(
                setting.getKey(),
                updateGuard,
                position -> value.set((double) Math.round(position * STEPS_PER_UNIT) / STEPS_PER_UNIT));
        slider.setMax(max);
        slider.setMajorTickUnit(max / 4);
        slider.setBlockIncrement(0.1);
        value.subscribe(newValue -> updateGuard.runUpdate(() -> slider.setValue(newValue)));
        return SliderFactory.createTitledSlider(
                setting.getLabel(),
                slider,
                value.map(newValue -> newValue == 0 ? "none" : valueFormatter.apply(setting.formatValue(newValue))),
                explanation);
    }
}
