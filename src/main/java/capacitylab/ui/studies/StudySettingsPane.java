package capacitylab.ui.studies;

import capacitylab.experiment.Constraint;
import capacitylab.experiment.Experiment;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.LabelFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.scene.control.TitledPane;
import javafx.scene.layout.VBox;

/// Lays out a row for every setting of the form's study. Rarely used settings are in a collapsed section, unless the
/// study changes them.
final class StudySettingsPane extends VBox {
    /// The settings that every study shows first.
    private static final List<Setting<?>> COMMON_SETTINGS = List.of(
            Settings.NETWORK,
            Settings.CONDITION,
            Settings.ACTIVATION,
            Settings.SIGMA,
            Settings.SIGMOID_SIGMA,
            Settings.BOTTLENECK,
            Settings.SEED,
            Settings.IMAGES_PER_CLASS,
            Settings.EPOCHS);

    /// The texts of an experiment that specifies no setting.
    private final Map<String, String> defaultTexts = StudyFields.formatTexts(Experiment.load("classroom"));

    private final Map<Setting<?>, FieldRow> rowsBySetting = new HashMap<>();
    private final VBox mainRows = createRowContainer();
    private final VBox otherRows = createRowContainer();
    private final StudyFormModel model;
    private final FieldRowFactory rowFactory;
    private final FieldRow nameRow;
    private final FieldRow weightsRow;
    private final FieldRow engineRow;

    StudySettingsPane(StudyFormModel model, FieldRowFactory rowFactory) {
        this.model = model;
        this.rowFactory = rowFactory;
        nameRow = rowFactory.createNameRow();
        weightsRow = rowFactory.createWeightsRow();
        engineRow = rowFactory.createEngineRow();
        var otherSection = new TitledPane("More settings", otherRows);
        otherSection.setId("study-more-settings");
        otherSection.setExpanded(false);
        otherSection.setAnimated(false);
        getStyleClass().add("training");
        getChildren()
                .addAll(
                        mainRows,
                        LabelFactory.createParagraph(
                                "Every combination of values is a run. Type a list such as 0, 0.5, or a range such as 0 to 1 by 0.1."),
                        otherSection);
        model.baseExperiment.subscribe(this::arrangeRows);
        model.completedValidation.subscribe(result -> {
            if (result.fieldErrors().keySet().stream()
                    .map(key -> rowsBySetting.get(Settings.getByKey(key)))
                    .anyMatch(otherRows.getChildren()::contains)) {
                otherSection.setExpanded(true);
            }
        });
    }

    private void arrangeRows(Experiment experiment) {
        List<Setting<?>> studiedSettings = listStudiedSettings(experiment);
        var mainList = new ArrayList<>(List.of(nameRow));
        var otherList = new ArrayList<FieldRow>();
        for (Setting<?> setting : Settings.moveToFront(
                studiedSettings, Settings.moveToFront(COMMON_SETTINGS, StudyFields.listSettings(experiment)))) {
            boolean isMain = studiedSettings.contains(setting)
                    || (COMMON_SETTINGS.contains(setting) && setting.affectsRunId())
                    || isChanged(setting.getKey());
            (isMain ? mainList : otherList).add(rowsBySetting.computeIfAbsent(setting, rowFactory::createSettingRow));
        }
        (isChanged(StudyFields.WEIGHTS_KEY) ? mainList : otherList).add(weightsRow);
        otherList.add(engineRow);
        Stream.concat(mainList.stream(), otherList.stream()).forEach(FieldRow::fitLayoutToText);
        mainRows.getChildren().setAll(mainList);
        otherRows.getChildren().setAll(otherList);
    }

    private boolean isChanged(String key) {
        return !model.textProperty(key).get().equals(defaultTexts.get(key));
    }

    /// Returns the settings that the study of `experiment` is about, which are listed first.
    private static List<Setting<?>> listStudiedSettings(Experiment experiment) {
        return experiment
                .study()
                .map(study -> switch (study) {
                    case CONSTRAINTS ->
                        Stream.of(Constraint.values())
                                .<Setting<?>>map(Constraint::getSetting)
                                .toList();
                    case LAYER_NOISE -> List.<Setting<?>>of(Settings.NETWORK, Settings.SIGMA, Settings.NOISE_LAYERS);
                    case DIETS -> List.<Setting<?>>of(Settings.DIET);
                    case NOISE_SWEEP, CAPACITY, ROBUSTNESS, PERTURBED, BOTTLENECK, FINDER -> List.<Setting<?>>of();
                })
                .orElse(List.of());
    }

    private static VBox createRowContainer() {
        var container = new VBox();
        container.getStyleClass().add("field-rows");
        return container;
    }
}
