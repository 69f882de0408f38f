package capacitylab.ui.bench;

import capacitylab.format.TextFormats;
import capacitylab.network.NoisePhase;
import capacitylab.network.NoiseType;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.SettingControlFactory;
import capacitylab.ui.controls.SubsetComboBox;
import capacitylab.ui.state.RunSettingsModel;
import capacitylab.ui.state.UpdateGuard;
import java.util.List;
import javafx.scene.control.Control;
import javafx.scene.control.Slider;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// Creates the controls for the noise in the hidden units.
final class NoiseControlFactory {
    private NoiseControlFactory() {}

    /// Creates the slider for σ, whose range follows the activation function.
    static VBox createSigmaControl(RunSettingsModel settingsModel) {
        var updateGuard = new UpdateGuard();
        Slider slider = SliderFactory.createSlider("noise", updateGuard, settingsModel::setNoise);
        settingsModel.activation.subscribe(activation -> updateGuard.runUpdate(() -> {
            slider.setMax(activation.getMaxSweepSigma());
            slider.setMajorTickUnit(activation.getMaxSweepSigma() / 4);
            slider.setBlockIncrement(settingsModel.hasFineNoiseSteps() ? 0.01 : 0.05);
            slider.setValue(settingsModel.sigma.get());
        }));
        settingsModel.sigma.subscribe(sigma -> updateGuard.runUpdate(() -> slider.setValue(sigma.doubleValue())));
        return SliderFactory.createTitledSlider(
                "Noise",
                slider,
                settingsModel.sigma.map(sigma -> "σ = " + TextFormats.formatNumber(sigma.doubleValue())),
                "In the hidden units. You can move it during training.");
    }

    /// Creates a row of drop-down lists for the noise's type, phase and layers.
    static HBox createOptionsRow(RunSettingsModel settingsModel) {
        var layersBox = new SubsetComboBox(
                Settings.NOISE_LAYERS.getKey(),
                settingsModel.noiseLayers,
                "All layers",
                numbers -> (numbers.size() == 1 ? "Layer " : "Layers ") + String.join(", ", numbers));
        LabelFactory.setHelpText(layersBox, Settings.NOISE_LAYERS.getHelp())
                .setAccessibleText(Settings.NOISE_LAYERS.getLabel());
        HBox row = LayoutFactory.createRow(
                createChoiceBox(settingsModel, Settings.NOISE_TYPE, NoiseType.values()),
                createChoiceBox(settingsModel, Settings.NOISE_PHASE, NoisePhase.values()),
                layersBox);
        layersBox.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(layersBox, Priority.ALWAYS);
        return row;
    }

    /// Creates a combo box that shows the keywords of `options`, because their titles do not fit.
    private static <E extends Enum<E>> Control createChoiceBox(
            RunSettingsModel settingsModel, Setting<E> setting, E[] options) {
        Control control = ControlFactory.createComboBox(
                setting.getKey(),
                List.of(options),
                LabelFactory::formatEnumName,
                SettingControlFactory.createValueProperty(setting, settingsModel.textProperty(setting)));
        LabelFactory.setHelpText(control, setting.getHelp()).setAccessibleText(setting.getLabel());
        return control;
    }
}
