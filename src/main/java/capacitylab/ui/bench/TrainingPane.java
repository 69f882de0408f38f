package capacitylab.ui.bench;

import capacitylab.data.Condition;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineType;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.HelpTexts;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.SettingControlFactory;
import capacitylab.ui.controls.SubsetComboBox;
import capacitylab.ui.state.RunSettingsModel;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Control;
import javafx.scene.control.TitledPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;

/// The form for the conditions, the training settings and the engine. A setting that is added to the registry appears
/// in its collapsed section.
final class TrainingPane extends VBox {
    private static final double LABEL_COLUMN_WIDTH = 128;

    /// The settings that are always visible, in display order.
    private static final List<Setting<?>> MAIN_SETTINGS = List.of(
            Settings.IMAGES_PER_CLASS,
            Settings.EPOCHS,
            Settings.LEARNING_RATE,
            Settings.WEIGHT_DECAY,
            Settings.AUGMENTATION,
            Settings.SEED);

    /// The first settings of the collapsed section, in display order.
    private static final List<Setting<?>> LEADING_OTHER_SETTINGS = List.of(
            Settings.BATCH,
            Settings.OPTIMIZER,
            Settings.MOMENTUM,
            Settings.DECAY,
            Settings.DECAY_EVERY,
            Settings.INVERSE_TIME_DECAY);

    /// The settings that have a control in another pane, or a control that is not generated.
    private static final Set<Setting<?>> EXCLUDED_SETTINGS = Set.of(
            Settings.CLASSES,
            Settings.ACTIVATION_CEILING,
            Settings.NOISE_TYPE,
            Settings.NOISE_PHASE,
            Settings.NOISE_LAYERS,
            Settings.INPUT_NOISE,
            Settings.INPUT_BLUR);

    private final RunSettingsModel settingsModel;

    TrainingPane(RunSettingsModel settingsModel) {
        this.settingsModel = settingsModel;
        Node conditionBoxes = ControlFactory.createCheckBoxGroup(
                "condition-", List.of(Condition.values()), Condition::getTitle, settingsModel.conditions);
        var otherSettings = new TitledPane("More settings", createOtherForm());
        otherSettings.setId("more-settings");
        otherSettings.setExpanded(false);
        otherSettings.setAnimated(false);
        getChildren()
                .addAll(
                        LabelFactory.setHelpText(conditionBoxes, Settings.CONDITION.getHelp()),
                        createMainForm(),
                        otherSettings);
        getStyleClass().addAll("compact", "training");
    }

    private GridPane createMainForm() {
        GridPane form = createForm();
        LayoutFactory.addRow(
                        form,
                        Settings.SHUFFLED_SHARE.getLabel(),
                        ControlFactory.createShuffledFractionSlider("share", settingsModel.shuffledFraction),
                        Settings.SHUFFLED_SHARE.getHelp())
                .disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> !settingsModel.conditions.contains(Condition.SHUFFLED_LABELS), settingsModel.conditions));
        addRow(
                form,
                Settings.CLASSES,
                new SubsetComboBox(
                        Settings.CLASSES.getKey(),
                        settingsModel.classes,
                        "All classes",
                        keys -> keys.stream()
                                .map(settingsModel.classes::getTitle)
                                .collect(Collectors.joining(", "))));
        MAIN_SETTINGS.forEach(setting -> addGeneratedRow(form, setting));
        return form;
    }

    private GridPane createOtherForm() {
        GridPane form = createForm();
        Settings.moveToFront(LEADING_OTHER_SETTINGS, RunSettingsModel.TEXT_SETTINGS).stream()
                .filter(setting -> !MAIN_SETTINGS.contains(setting) && !EXCLUDED_SETTINGS.contains(setting))
                .forEach(setting -> addGeneratedRow(form, setting));
        LayoutFactory.addRow(
                form,
                "Engine",
                ControlFactory.createComboBox(
                        "engine-choice", List.of(EngineType.values()), EngineType::getKeyword, settingsModel.engine),
                HelpTexts.ENGINE);
        addRow(
                form,
                Settings.PRECISION,
                ControlFactory.createComboBox(
                        "precision", List.of(Precision.values()), Precision::getKeyword, settingsModel.precision));
        return form;
    }

    private void addGeneratedRow(GridPane form, Setting<?> setting) {
        addRow(
                form,
                setting,
                SettingControlFactory.createControl(setting.getKey(), setting, settingsModel.textProperty(setting)));
    }

    private void addRow(GridPane form, Setting<?> setting, Control control) {
        SettingControlFactory.addRow(form, setting, control)
                .disableProperty()
                .bind(settingsModel.inapplicableProperty(setting));
    }

    /// Creates a form whose columns align with those of the other form.
    private static GridPane createForm() {
        GridPane form = LayoutFactory.createForm();
        form.getColumnConstraints().getFirst().setPrefWidth(LABEL_COLUMN_WIDTH);
        return form;
    }
}
