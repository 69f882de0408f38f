package capacitylab.ui.studies;

import capacitylab.data.diet.DietDefinition;
import capacitylab.engine.backend.EngineType;
import capacitylab.format.KeywordEnum;
import capacitylab.model.ImagenetWeights;
import capacitylab.model.WeightsSource;
import capacitylab.network.NetworkDefinition;
import capacitylab.settings.Setting;
import capacitylab.settings.SettingType;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.CheckListComboBox;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.HelpTexts;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.SettingControlFactory;
import capacitylab.ui.controls.SubsetComboBox;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.SubsetModel;
import capacitylab.ui.state.SubsetModel.Option;
import capacitylab.ui.state.UpdateGuard;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ToggleButton;
import org.apache.commons.io.FilenameUtils;

/// Creates the rows of the study form. A setting's type determines its control, so a new setting needs no code here.
/// The exceptions are the settings whose options come from the user's files and data.
record FieldRowFactory(StudyFormModel model, DataSetSelectionModel data, FilePicker picker) {
    private static final String ID_PREFIX = "study-";

    /// Creates a check list for a choice that takes several values, a text field with a range editor for numbers,
    /// and otherwise the control of [SettingControlFactory].
    FieldRow createSettingRow(Setting<?> setting) {
        var row = new FieldRow(
                setting.getLabel(),
                setting.formatTooltip() + " Key in experiment files: " + setting.getKey() + ".",
                model.completedValidation.map(result -> result.fieldErrors().getOrDefault(setting.getKey(), "")));
        StringProperty text = model.textProperty(setting.getKey());
        String id = ID_PREFIX + setting.getKey();
        if (!StudyFields.acceptsSeveralValues(setting)) {
            row.setControl(SettingControlFactory.createControl(id, setting, text), text::get);
        } else if (StudyFields.getElementType(setting) instanceof SettingType.Choice<?> choice) {
            addCheckList(row, setting, new SimpleObjectProperty<>(listChoices(choice)));
        } else if (setting.equals(Settings.NETWORK)) {
            addFileButton(row, setting, addCheckList(row, setting, observeNetworks()));
        } else if (setting.equals(Settings.DIET)) {
            addFileButton(row, setting, addCheckList(row, setting, observeDiets()));
        } else {
            row.setControl(ControlFactory.createTextField(id, text), text::get);
            if (StudyFields.acceptsRanges(setting)) {
                addRangeEditor(row, setting);
            } else if (setting.equals(Settings.NOISE_LAYERS)) {
                addSubsetPicker(row, setting, "All layers", observeLayers());
            } else if (setting.equals(Settings.CLASSES)) {
                addSubsetPicker(row, setting, "All classes", observeClasses());
            }
        }
        return row;
    }

    FieldRow createWeightsRow() {
        StringProperty text = model.textProperty(StudyFields.WEIGHTS_KEY);
        var menu = new MenuButton();
        menu.getItems().add(ControlFactory.createMenuItem("None", () -> text.set("")));
        menu.getItems().add(createSourceItem("Trained on the built-in objects", WeightsSource.OBJECTS, text));
        Stream.of(ImagenetWeights.values())
                .forEach(weights ->
                        menu.getItems().add(createSourceItem(weights.getTitle(), weights.getSource(), text)));
        menu.getItems()
                .addAll(
                        ControlFactory.createMenuItem(
                                "An exported network…",
                                () -> picker.chooseFile("Choose an exported network")
                                        .map(Path::toString)
                                        .ifPresent(text::set)),
                        ControlFactory.createMenuItem(
                                "A run's directory…",
                                () -> picker.chooseDirectory("Choose a run's directory")
                                        .map(Path::toString)
                                        .ifPresent(text::set)));
        FieldRow row = createPlainRow("Pre-trained weights", HelpTexts.WEIGHTS)
                .setControl(ControlFactory.createTextField(ID_PREFIX + StudyFields.WEIGHTS_KEY, text), text::get);
        row.addButton(menu, "Choose the weights");
        return row;
    }

    FieldRow createEngineRow() {
        return createPlainRow("Engine", HelpTexts.ENGINE)
                .setControl(
                        ControlFactory.createComboBox(
                                ID_PREFIX + "engine",
                                List.of(EngineType.values()),
                                EngineType::getKeyword,
                                model.engine),
                        () -> "");
    }

    FieldRow createNameRow() {
        return createPlainRow("Name", "The study's name in the list. A new name starts a new study.")
                .setControl(ControlFactory.createTextField(ID_PREFIX + "name", model.name), model.name::get);
    }

    private static FieldRow createPlainRow(String label, String helpText) {
        return new FieldRow(label, helpText, new SimpleStringProperty(""));
    }

    private static MenuItem createSourceItem(String title, String source, StringProperty text) {
        return ControlFactory.createMenuItem(title, () -> text.set(source));
    }

    private CheckListModel addCheckList(FieldRow row, Setting<?> setting, ObservableValue<List<Option>> options) {
        var checkList = new CheckListModel(model.textProperty(setting.getKey()), options, FilenameUtils::getName);
        String emptySummary = StudyFields.acceptsBlankText(setting) ? "Default" : "";
        ObservableValue<Integer> capacity = row.textCapacityProperty();
        row.setControl(
                new CheckListComboBox(
                        ID_PREFIX + setting.getKey(),
                        checkList.options,
                        checkList.checkedKeys,
                        Bindings.createStringBinding(
                                () -> checkList.checkedKeys.getValue().isEmpty()
                                        ? emptySummary
                                        : checkList.formatSummary(capacity.getValue()),
                                checkList.options,
                                checkList.checkedKeys,
                                capacity),
                        checkList::toggleOption),
                () -> checkList.formatSummary(Integer.MAX_VALUE));
        return checkList;
    }

    private void addFileButton(FieldRow row, Setting<?> setting, CheckListModel checkList) {
        row.addButton(
                ControlFactory.createButton(
                        ID_PREFIX + setting.getKey() + "-file",
                        "+",
                        () -> picker.chooseFile("Choose a JSON file")
                                .map(Path::toString)
                                .filter(path ->
                                        !checkList.checkedKeys.getValue().contains(path))
                                .ifPresent(checkList::toggleOption)),
                "Add one from a JSON file");
    }

    private void addRangeEditor(FieldRow row, Setting<?> setting) {
        var toggleButton = new ToggleButton("↔");
        toggleButton.setId(ID_PREFIX + setting.getKey() + "-range");
        row.addButton(toggleButton, "Enter a range: from, to and step");
        // The editor is created on first use, because few settings ever need one.
        toggleButton.setOnAction(_ -> {
            toggleButton.setOnAction(null);
            var editor = new RangeEditorPane(setting, model.textProperty(setting.getKey()));
            LayoutFactory.bindVisibility(editor, toggleButton.selectedProperty());
            row.addDetails(editor);
        });
    }

    /// Adds a check list that edits the last of the field's comma-separated subsets.
    private void addSubsetPicker(
            FieldRow row, Setting<?> setting, String allTitle, ObservableValue<List<Option>> options) {
        StringProperty text = model.textProperty(setting.getKey());
        var lastValue = new SimpleStringProperty("");
        var subset = new SubsetModel(lastValue);
        var updateGuard = new UpdateGuard();
        Runnable readText = () -> updateGuard.runUpdate(() -> {
            lastValue.set(text.get().substring(text.get().lastIndexOf(',') + 1).strip());
            subset.setOptions(options.getValue());
        });
        text.subscribe((_, _) -> readText.run());
        options.subscribe(_ -> readText.run());
        lastValue.subscribe((_, value) -> {
            if (!updateGuard.isUpdating()) {
                text.set((text.get().substring(0, text.get().lastIndexOf(',') + 1) + " " + value).strip());
            }
        });
        row.addButton(
                new SubsetComboBox(ID_PREFIX + setting.getKey() + "-list", subset, allTitle, _ -> ""),
                "Choose from a list, which edits the value after the last comma");
    }

    private static List<Option> listChoices(SettingType.Choice<?> choice) {
        return Stream.<KeywordEnum>of(choice.enumClass().getEnumConstants())
                .map(constant -> new Option(constant.getKeyword(), constant.getTitle()))
                .toList();
    }

    private ObservableValue<List<Option>> observeNetworks() {
        return Bindings.createObjectBinding(
                () -> Stream.concat(
                                NetworkDefinition.PRESETS.presetNames().stream(),
                                Stream.concat(
                                                model.savedNetworks.stream(),
                                                model.baseExperiment.get().parseValues(Settings.NETWORK).stream())
                                        .map(NetworkDefinition::name))
                        .distinct()
                        .map(name -> new Option(name, name))
                        .toList(),
                model.savedNetworks,
                model.baseExperiment);
    }

    private ObservableValue<List<Option>> observeDiets() {
        return model.baseExperiment.map(
                experiment -> Stream.concat(DietDefinition.listBuiltInNames().stream(), experiment.listDiets().stream())
                        .distinct()
                        .map(source -> new Option(source, DietDefinition.getTitle(source)))
                        .toList());
    }

    /// Returns the layers of the form's first network that can have noise.
    private ObservableValue<List<Option>> observeLayers() {
        var network = new SimpleObjectProperty<>(
                model.baseExperiment.get().parseValues(Settings.NETWORK).getFirst());
        model.completedValidation.subscribe(result -> result.emptySnapshot()
                .ifPresent(snapshot ->
                        network.set(snapshot.entries().getFirst().settings().getNetwork())));
        return network.map(SubsetModel::listNoiseLayers);
    }

    private ObservableValue<List<Option>> observeClasses() {
        return data.dataSet.map(dataSet -> dataSet.map(SubsetModel::listClasses).orElse(List.of()));
    }
}
