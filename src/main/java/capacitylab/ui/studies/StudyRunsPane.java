package capacitylab.ui.studies;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.experiment.store.ExperimentSnapshot.RunEntry;
import capacitylab.format.TextFormats;
import capacitylab.run.RunOutcome;
import capacitylab.settings.RunSettings;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.TableViewFactory;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.transformation.FilteredList;
import javafx.collections.transformation.SortedList;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.control.TextField;
import javafx.scene.control.cell.TextFieldTableCell;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;

/// Shows a study's runs in a table that sorts and filters, and opens a run that has started.
final class StudyRunsPane extends BorderPane {
    private final ObservableList<RunEntry> entries = FXCollections.observableArrayList();
    private final FilteredList<RunEntry> filteredEntries = new FilteredList<>(entries);
    private final StringProperty query = new SimpleStringProperty("");
    private final StringProperty queryError = new SimpleStringProperty("");
    private final TableView<RunEntry> table;
    private final StudyResultsModel model;
    private final Consumer<Path> runOpener;
    private StudyRunTable content = StudyRunTable.EMPTY;

    /// Creates the pane.
    ///
    /// @param runOpener receives the directory of the run that the user opens
    StudyRunsPane(StudyResultsModel model, Consumer<Path> runOpener) {
        this.model = model;
        this.runOpener = runOpener;
        var sortedEntries = new SortedList<>(filteredEntries);
        table = TableViewFactory.createTable("study-runs", "Runs", sortedEntries);
        sortedEntries.comparatorProperty().bind(table.comparatorProperty());
        table.setRowFactory(_ -> createRow());
        table.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER) {
                openSelectedRun();
            }
        });
        model.mapSnapshotAsync(StudyRunTable::fromSnapshot)
                .subscribe(newContent -> showContent(newContent.orElse(StudyRunTable.EMPTY)));
        query.subscribe((_, _) -> applyQuery());
        setTop(createToolbar());
        setCenter(table);
        setBottom(createErrorLabel());
    }

    private Node createToolbar() {
        TextField queryField = ControlFactory.createTextField("study-runs-filter", query);
        queryField.setPromptText("Filter, as in shuffled sigma>0.3");
        LabelFactory.setHelpText(
                        queryField,
                        "Shows the runs that match every word. A word can also be a comparison, such as seed=2 or test_accuracy>0.4.")
                .setAccessibleText("Filter");
        HBox.setHgrow(queryField, Priority.ALWAYS);
        Label countLabel = LabelFactory.createLabel(
                Bindings.createStringBinding(
                        () -> TextFormats.formatCount(filteredEntries.size()) + " of "
                                + TextFormats.formatQuantity(entries.size(), "run"),
                        filteredEntries,
                        entries),
                "hint");
        Button openButton = ControlFactory.createButton("open-study-run", "Open run", this::openSelectedRun);
        openButton
                .disableProperty()
                .bind(table.getSelectionModel()
                        .selectedItemProperty()
                        .map(entry -> entry.result().isEmpty())
                        .orElse(true));
        HBox toolbar = LayoutFactory.createRow(queryField, countLabel, openButton);
        toolbar.getStyleClass().addAll("tools", "compact");
        return toolbar;
    }

    private Node createErrorLabel() {
        Label label = LabelFactory.createParagraph(queryError.flatMap(error -> error.isEmpty()
                ? model.displayedSnapshot.map(
                        snapshot -> snapshot.map(StudyRunsPane::formatRunErrors).orElse(""))
                : queryError));
        label.getStyleClass().addAll("problem", "tools");
        LayoutFactory.bindVisibility(label, label.textProperty().isNotEmpty());
        return label;
    }

    private TableRow<RunEntry> createRow() {
        var row = new TableRow<RunEntry>();
        row.setOnMouseClicked(event -> {
            if (event.getClickCount() == 2 && !row.isEmpty()) {
                openSelectedRun();
            }
        });
        return row;
    }

    /// Replaces the rows, and keeps the sort order and the selected run while a study trains.
    private void showContent(StudyRunTable newContent) {
        Optional<RunSettings> selectedRun = findSelectedEntry().map(RunEntry::settings);
        if (!newContent.columns().equals(content.columns())) {
            table.getSortOrder().clear();
            table.getColumns()
                    .setAll(newContent.columns().stream()
                            .map(StudyRunsPane::createColumn)
                            .toList());
        }
        content = newContent;
        entries.setAll(content.entries());
        applyQuery();
        table.getSelectionModel().clearSelection();
        table.getItems().stream()
                .filter(entry -> selectedRun.equals(Optional.of(entry.settings())))
                .findFirst()
                .ifPresent(table.getSelectionModel()::select);
    }

    private void applyQuery() {
        try {
            filteredEntries.setPredicate(content.parseQuery(query.get()));
            queryError.set("");
        } catch (UserFacingException e) {
            queryError.set(UserFacingException.describeError(e));
        }
    }

    private Optional<RunEntry> findSelectedEntry() {
        return Optional.ofNullable(table.getSelectionModel().getSelectedItem());
    }

    private void openSelectedRun() {
        findSelectedEntry()
                .flatMap(RunEntry::result)
                .flatMap(run -> model.directoryProperty()
                        .getValue()
                        .map(directory -> directory
                                .getRunDirectory(run.record().computeId())
                                .path()))
                .ifPresent(runOpener);
    }

    private static TableColumn<RunEntry, Cell> createColumn(Column column) {
        var tableColumn = new TableColumn<RunEntry, Cell>(column.getLabel());
        tableColumn.setCellValueFactory(
                features -> new SimpleObjectProperty<>(StudyRunTable.getCell(features.getValue(), column)));
        tableColumn.setCellFactory(TextFieldTableCell.forTableColumn(
                ControlFactory.createConverter(cell -> cell.isEmpty() ? "–" : cell.title())));
        // The width leaves room for the label and the sort arrow.
        tableColumn.setPrefWidth(
                column.equals(Columns.CONDITION)
                        ? 100
                        : 26 + 6.5 * column.getLabel().length());
        return tableColumn;
    }

    private static String formatRunErrors(ExperimentSnapshot snapshot) {
        return Stream.concat(
                        snapshot.listResults().stream()
                                .flatMap(run -> run.record().outcome().flatMap(RunOutcome::failure).stream()),
                        snapshot.errors().stream())
                .distinct()
                .limit(3)
                .collect(Collectors.joining("\n"));
    }
}
