package capacitylab.ui.brain;

import atlantafx.base.theme.Styles;
import capacitylab.data.diet.DietBuilder;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.format.TextFormats;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.SettingsSidebar;
import capacitylab.ui.controls.TableViewFactory;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.collections.FXCollections;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.cell.TextFieldTableCell;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// The diet builder, with its parameters on the left, each class and its category in the centre, and the diet and its
/// control on the right.
public final class DietPane extends BorderPane {
    private final DataSetSelectionModel data;
    private final FilePicker picker;

    /// Creates the pane.
    ///
    /// @param openStudy receives a study that trains on the diets, once they are saved
    public DietPane(DataSetSelectionModel data, FilePicker picker, DietModel model, Consumer<Experiment> openStudy) {
        this.data = data;
        this.picker = picker;
        setLeft(createSidebar(model, openStudy));

        TableView<DietBuilder.Assignment> classTable =
                TableViewFactory.createTable("diet-classes", "Classes and their categories", model.assignments);
        TableViewFactory.addColumn(
                classTable,
                "Class",
                150,
                assignment -> assignment.className()
                        + (assignment.className().matches("n\\d{8}") ? " " + assignment.displayName() : ""));
        TableViewFactory.addColumn(
                classTable, "Images", 70, assignment -> TextFormats.formatCount(assignment.imageCount()));
        TableColumn<DietBuilder.Assignment, String> categoryColumn =
                TableViewFactory.addColumn(classTable, "Category", 150, DietBuilder.Assignment::category);
        categoryColumn.setCellFactory(TextFieldTableCell.forTableColumn());
        categoryColumn.setOnEditCommit(
                event -> model.assignCategory(event.getTablePosition().getRow(), event.getNewValue()));
        classTable.setEditable(true);
        VBox.setVgrow(classTable, Priority.ALWAYS);
        var centreColumn = new VBox(
                LabelFactory.createParagraph(
                        "Double-click a category to change it, and press Enter. Classes of one category are merged, and a class without a category is excluded."),
                classTable);
        centreColumn.getStyleClass().add("section");
        centreColumn.setMinWidth(0);
        setCenter(centreColumn);

        TableView<List<DietDefinition.Category>> pairTable = TableViewFactory.createTable(
                "diet-pairs", "The diet and its control", FXCollections.observableArrayList());
        TableViewFactory.addColumn(
                pairTable, "Diet", 100, pair -> pair.getFirst().name());
        TableViewFactory.addColumn(
                pairTable, "Control", 100, pair -> pair.getLast().name());
        TableViewFactory.addColumn(
                pairTable,
                "Images",
                56,
                pair -> TextFormats.formatCount(pair.getFirst().images()));
        model.dietPair.subscribe(dietPair -> pairTable
                .getItems()
                .setAll(dietPair.stream()
                        .flatMap(diets -> IntStream.range(
                                        0, diets.diet().categories().size())
                                .mapToObj(i -> List.of(
                                        diets.diet().categories().get(i),
                                        diets.control().categories().get(i))))
                        .toList()));
        VBox.setVgrow(pairTable, Priority.ALWAYS);
        var rightColumn = new VBox(LabelFactory.createLabel("Diet and control", "heading"), pairTable);
        rightColumn.getStyleClass().addAll("side", "previews", "section");
        setRight(rightColumn);
    }

    private Node createSidebar(DietModel model, Consumer<Experiment> openStudy) {
        GridPane sourceForm = LayoutFactory.createForm();
        LayoutFactory.addRow(
                sourceForm,
                "Images",
                ControlFactory.createMenuButton(
                        "diet-source",
                        model.source.map(DataSetRepository::getTitle),
                        createSourceItems(model.source::set)));
        MenuButton controlMenu = LayoutFactory.addRow(
                sourceForm,
                "Control images",
                ControlFactory.createMenuButton(
                        "control-source",
                        model.controlSource.map(controlSource ->
                                controlSource.map(DataSetRepository::getTitle).orElse("Same as the diet")),
                        createSourceItems(controlSource -> model.controlSource.set(Optional.of(controlSource)))));
        controlMenu
                .getItems()
                .addFirst(ControlFactory.createMenuItem(
                        "Same as the diet", () -> model.controlSource.set(Optional.empty())));
        LayoutFactory.addRow(
                sourceForm,
                "Word ratings",
                createFileMenu("diet-words", model.ratingsFile, "Brysbaert's table of concreteness"),
                "Brysbaert, Warriner and Kuperman's (2014) table. Its most concrete and frequent nouns become the categories.");
        LayoutFactory.addRow(
                sourceForm,
                "Category list",
                createFileMenu("diet-list", model.wordListFile, "a list of categories"),
                "A file with one category on each line, such as ecoset's categories. It replaces the nouns from the word ratings.");

        GridPane parameterForm = LayoutFactory.createForm();
        LayoutFactory.addRow(
                parameterForm,
                "Number of categories",
                ControlFactory.createTextField("diet-nouns", model.nounCount),
                "How many of the table's most concrete and frequent nouns may become categories");
        LayoutFactory.addRow(
                parameterForm,
                "Minimum images per category",
                ControlFactory.createTextField("diet-least", model.minImageCount),
                "A category with fewer training images is excluded");
        LayoutFactory.addRow(
                parameterForm,
                "Maximum images per category",
                ControlFactory.createTextField("diet-most", model.maxImageCount),
                "A category takes no more than this, so that none outweighs the others");
        LayoutFactory.addRow(
                parameterForm,
                "Seed of the control",
                ControlFactory.createTextField("diet-seed", model.seed),
                "The control has as many categories and images, but its classes are drawn at random");
        CheckBox frequencyCheckBox = LabelFactory.setHelpText(
                ControlFactory.createCheckBox(
                        "diet-frequency", "Sample categories by word frequency", model.byFrequency),
                "The paper's proposed next step: common things are seen more often. It needs the word ratings.");

        Button saveButton = ControlFactory.createButton(
                "save-diet",
                "Save, and set up a study…",
                () -> picker.chooseDirectory("Choose a directory for the two diets")
                        .ifPresent(directory -> model.saveDiets(directory, openStudy)),
                Styles.ACCENT);
        saveButton.setMaxWidth(Double.MAX_VALUE);
        saveButton.disableProperty().bind(model.dietPair.map(Optional::isEmpty));
        return new SettingsSidebar(
                new VBox(sourceForm),
                new VBox(parameterForm, frequencyCheckBox),
                model.dietPair.map(dietPair ->
                        dietPair.map(diets -> diets.diet().describeSize()).orElse("")),
                model.validationError,
                new VBox(
                        6,
                        ControlFactory.createProgressRow("cancel-diet", model.matchTask, model.matchTask.running),
                        saveButton));
    }

    /// Creates a menu item for each data source. A directory's images are only counted, so even ILSVRC opens
    /// without being imported.
    private MenuItem[] createSourceItems(Consumer<String> onSelected) {
        return Stream.concat(
                        data.sources.stream()
                                .map(source -> ControlFactory.createMenuItem(
                                        DataSetRepository.getTitle(source), () -> onSelected.accept(source))),
                        Stream.of(ControlFactory.createMenuItem(
                                "A directory…",
                                () -> picker.chooseDirectory("Choose a directory with a subdirectory for each class")
                                        .map(Path::toString)
                                        .ifPresent(onSelected))))
                .toArray(MenuItem[]::new);
    }

    private MenuButton createFileMenu(String id, ObjectProperty<Optional<Path>> selectedFile, String description) {
        return ControlFactory.createMenuButton(
                id,
                selectedFile.map(file ->
                        file.map(path -> String.valueOf(path.getFileName())).orElse("None")),
                ControlFactory.createMenuItem("None", () -> selectedFile.set(Optional.empty())),
                ControlFactory.createMenuItem(
                        "Choose…",
                        () -> picker.chooseFile("Choose " + description)
                                .ifPresent(file -> selectedFile.set(Optional.of(file)))));
    }
}
