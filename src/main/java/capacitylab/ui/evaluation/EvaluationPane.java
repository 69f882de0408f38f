package capacitylab.ui.evaluation;

import atlantafx.base.theme.Styles;
import capacitylab.api.EvaluationService;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.transform.Degradation;
import capacitylab.engine.select.BackendSelector;
import capacitylab.evaluation.EvaluationSplit;
import capacitylab.format.KeywordEnum;
import capacitylab.format.TextFormats;
import capacitylab.run.RunStatus;
import capacitylab.settings.Setting;
import capacitylab.settings.SettingType;
import capacitylab.settings.Settings;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.SettingsSidebar;
import capacitylab.ui.evaluation.EvaluationModel.NetworkChoice;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.OpenedRun;
import capacitylab.ui.state.RunRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.apache.commons.lang3.StringUtils;

/// Lets the user evaluate a finished network on any images, degradation and noise, and compare it with a second one.
public final class EvaluationPane extends BorderPane {
    private static final String AS_TRAINED = "As trained";

    /// The number of the Bench's newest finished runs that a menu lists.
    private static final int MAX_MENU_RUN_COUNT = 18;

    private final EvaluationModel model;
    private final HistoryModel history;
    private final FilePicker picker;

    /// Creates the pane. Whenever it is shown without a network, it takes the Bench's selected run if that has
    /// finished.
    public EvaluationPane(HistoryModel history, DataSetSelectionModel data, ExportController exporter) {
        this.history = history;
        picker = exporter.picker();
        DataSetRepository repository = data.getRepository();
        model = new EvaluationModel(
                new EvaluationService(repository, new BackendSelector(repository.directories())),
                exporter.notifications());
        sceneProperty()
                .subscribe(_ -> model.network.set(
                        model.network.get().or(() -> history.selectedRun.get().flatMap(this::findFinishedRun))));

        Button evaluateButton =
                ControlFactory.createButton("evaluate", "Evaluate", model::startEvaluation, Styles.ACCENT);
        LayoutFactory.bindVisibility(evaluateButton, model.task.running.not());
        setLeft(new SettingsSidebar(
                new VBox(createNetworkForm()),
                new VBox(
                        createImageForm(data),
                        LabelFactory.createLabel("Noise in this evaluation", "heading"),
                        createNoiseForm()),
                new SimpleStringProperty(
                        "At other noise, batch-norm statistics are measured again on the training images."),
                model.error,
                new VBox(
                        evaluateButton,
                        ControlFactory.createProgressRow("cancel-evaluation", model.task, model.task.running))));
        setCenter(new AnswersPane(model, exporter));
    }

    /// Selects `run` as the network to evaluate.
    public void openRun(OpenedRun run) {
        model.network.set(Optional.of(new NetworkChoice(run.directory().path(), run.title())));
    }

    private GridPane createNetworkForm() {
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(
                form,
                "Network",
                createNetworkMenu("evaluation-network", model.network),
                "A finished run of the Bench, a run's directory from any experiment, or an exported network.");
        LayoutFactory.addRow(
                form,
                "Compare with",
                createNetworkMenu("evaluation-second-network", model.secondNetwork),
                "A second network. Error consistency tells whether the two are wrong on the same images.");
        return form;
    }

    private MenuButton createNetworkMenu(String id, ObjectProperty<Optional<NetworkChoice>> selection) {
        Consumer<Path> selectPath =
                path -> selection.set(Optional.of(new NetworkChoice(path, String.valueOf(path.getFileName()))));
        return createMenu(
                id, selection.map(choice -> choice.map(NetworkChoice::title).orElse("None")), () -> {
                    var items = new ArrayList<>(
                            List.of(ControlFactory.createMenuItem("None", () -> selection.set(Optional.empty()))));
                    history.rows.stream()
                            .flatMap(row -> findFinishedRun(row).stream())
                            .limit(MAX_MENU_RUN_COUNT)
                            .forEach(choice -> items.add(ControlFactory.createMenuItem(
                                    choice.title(), () -> selection.set(Optional.of(choice)))));
                    items.add(new SeparatorMenuItem());
                    items.add(ControlFactory.createMenuItem(
                            "A run's directory…",
                            () -> picker.chooseDirectory("Choose a directory under an experiment's 'runs'")
                                    .ifPresent(selectPath)));
                    items.add(ControlFactory.createMenuItem(
                            "An exported network…",
                            () -> picker.chooseFile("Choose a .safetensors file")
                                    .ifPresent(selectPath)));
                    return items;
                });
    }

    private Optional<NetworkChoice> findFinishedRun(RunRow row) {
        return row.result
                .get()
                .filter(run -> run.record().status() == RunStatus.FINISHED)
                .flatMap(_ -> history.getRunDirectory(row))
                .map(directory ->
                        new NetworkChoice(directory.path(), row.titleProperty().getValue()));
    }

    private GridPane createImageForm(DataSetSelectionModel data) {
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(
                form,
                "Data",
                createDataMenu(data),
                "The classes of another data set are matched to the network's by name.");
        LayoutFactory.addRow(
                form,
                "Images",
                ControlFactory.createSegmentedButton(
                        List.of(EvaluationSplit.values()), EvaluationModel::describeSplit, model.split),
                "Training and Test are the images and labels of the run's own condition. All is every image of the data set, with its true label.");
        LayoutFactory.addRow(
                        form,
                        "Degradation",
                        ControlFactory.createComboBox(
                                "evaluation-degradation",
                                Stream.concat(
                                                Stream.of(Optional.<Degradation>empty()),
                                                Stream.of(Degradation.values()).map(Optional::of))
                                        .toList(),
                                degradation ->
                                        degradation.map(Degradation::getTitle).orElse("None"),
                                model.degradation),
                        Settings.DEGRADATION.getHelp())
                .setPrefWidth(0);
        TextField levelField = ControlFactory.createTextField("evaluation-level", model.levelText);
        LabelFactory.setHelpText(levelField, "The strength of the degradation, in the range shown beside it")
                .setAccessibleText("Level of the degradation");
        HBox.setHgrow(levelField, Priority.ALWAYS);
        Label rangeLabel = LabelFactory.createLabel(
                model.degradation.map(degradation -> degradation
                        .map(type -> "0 to " + TextFormats.formatNumber(type.getMaxLevel()) + " " + type.getUnit())
                        .orElse("")),
                "hint");
        LayoutFactory.addRow(form, "Level", LayoutFactory.createRow(levelField, rangeLabel))
                .disableProperty()
                .bind(model.degradation.map(Optional::isEmpty));
        return form;
    }

    private MenuButton createDataMenu(DataSetSelectionModel data) {
        String ownData = "The network's own";
        return createMenu(
                "evaluation-data",
                model.dataSource.map(
                        source -> source.map(DataSetRepository::getTitle).orElse(ownData)),
                () -> {
                    var items = new ArrayList<>(List.of(
                            ControlFactory.createMenuItem(ownData, () -> model.dataSource.set(Optional.empty()))));
                    data.sources.forEach(source -> items.add(ControlFactory.createMenuItem(
                            DataSetRepository.getTitle(source), () -> model.dataSource.set(Optional.of(source)))));
                    items.add(new SeparatorMenuItem());
                    items.add(ControlFactory.createMenuItem(
                            "A directory of images…",
                            () -> picker.chooseDirectory("Choose a directory with a subdirectory for each class")
                                    .ifPresent(path -> model.dataSource.set(Optional.of(path.toString())))));
                    return items;
                });
    }

    private GridPane createNoiseForm() {
        GridPane form = LayoutFactory.createForm();
        model.noiseTexts.forEach((setting, text) -> LayoutFactory.addRow(
                        form, setting.getLabel(), createNoiseControl(setting, text), setting.formatTooltip())
                .setPrefWidth(0));
        return form;
    }

    private static Region createNoiseControl(Setting<?> setting, StringProperty text) {
        String id = "evaluation-" + setting.getKey();
        if (setting.getType() instanceof SettingType.Choice<?> choice) {
            return ControlFactory.createComboBox(
                    id,
                    Stream.concat(
                                    Stream.of(""),
                                    Stream.of(choice.enumClass().getEnumConstants())
                                            .map(KeywordEnum::getKeyword))
                            .toList(),
                    keyword -> keyword.isEmpty() ? AS_TRAINED : StringUtils.capitalize(keyword),
                    text);
        }
        TextField field = ControlFactory.createTextField(id, text);
        field.setPromptText(AS_TRAINED);
        return field;
    }

    /// Creates a menu button whose items are listed again whenever it opens.
    private static MenuButton createMenu(String id, ObservableValue<String> text, Supplier<List<MenuItem>> itemLister) {
        MenuButton menu = ControlFactory.createMenuButton(id, text);
        menu.getItems().setAll(itemLister.get());
        menu.setOnShowing(_ -> menu.getItems().setAll(itemLister.get()));
        return menu;
    }
}
