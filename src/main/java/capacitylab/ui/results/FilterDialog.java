package capacitylab.ui.results;

import atlantafx.base.theme.Styles;
import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.analysis.query.StoredRun;
import capacitylab.error.UserFacingException;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.event.ActionEvent;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.cell.CheckBoxListCell;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Window;
import org.controlsfx.control.CheckListView;

/// Prompts for one filter: a column, an operator, and either some of the column's values or a bound.
final class FilterDialog extends Dialog<RunFilter> {
    private static final List<RunFilter.Operator> EQUALITY_OPERATORS =
            List.of(RunFilter.Operator.EQUAL, RunFilter.Operator.NOT_EQUAL);

    private final ObjectProperty<Column> column = new SimpleObjectProperty<>();
    private final ObjectProperty<RunFilter.Operator> operator = new SimpleObjectProperty<>(RunFilter.Operator.EQUAL);
    private final ObservableList<RunFilter.Operator> operators = FXCollections.observableArrayList(EQUALITY_OPERATORS);
    private final StringProperty boundText = new SimpleStringProperty("");
    private final StringProperty error = new SimpleStringProperty("");
    private final CheckListView<Cell> valueList = new CheckListView<>();

    /// Creates the dialog, which passes its result to `onAccept`.
    ///
    /// @param visibleColumns listed first
    FilterDialog(
            Window owner,
            List<RunTable.Row> rows,
            List<Column> visibleColumns,
            NotificationModel notifications,
            Consumer<RunFilter> onAccept) {
        initOwner(owner);
        setTitle("Add a filter");
        List<Column> columns = Stream.concat(visibleColumns.stream(), ColumnSelectionModel.AVAILABLE_COLUMNS.stream())
                .distinct()
                .filter(candidate -> !List.of(Columns.NAME, Columns.NOTES, Columns.DATE, Columns.RUN)
                        .contains(candidate))
                .toList();
        column.set(columns.stream()
                .filter(candidate -> candidate.getRole() == Column.Role.SETTING)
                .findFirst()
                .orElseThrow());
        var executor = new BackgroundExecutor(notifications::showError);
        column.subscribe(selected -> {
            boolean isMetric = selected.getRole() == Column.Role.METRIC;
            operators.setAll(Stream.of(RunFilter.Operator.values())
                    .filter(candidate -> EQUALITY_OPERATORS.contains(candidate) ? !isMetric : selected.isNumeric())
                    .toList());
            operator.set(isMetric ? RunFilter.Operator.AT_LEAST : RunFilter.Operator.EQUAL);
            valueList.setItems(FXCollections.observableArrayList());
            executor.runLatest(
                    () -> isMetric ? List.<Cell>of() : listValues(rows, selected),
                    cells -> valueList.setItems(FXCollections.observableArrayList(cells)));
        });

        getDialogPane().setContent(createContent(columns));
        var addButtonType = new ButtonType("Add", ButtonBar.ButtonData.OK_DONE);
        getDialogPane().getButtonTypes().addAll(addButtonType, ButtonType.CANCEL);
        Node addButton = getDialogPane().lookupButton(addButtonType);
        addButton.setId("filter-add");
        addButton.addEventFilter(ActionEvent.ACTION, event -> {
            try {
                onAccept.accept(createFilter());
            } catch (UserFacingException e) {
                error.set(UserFacingException.describeError(e));
                event.consume();
            }
        });
    }

    private Node createContent(List<Column> columns) {
        ComboBox<Column> columnBox = ControlFactory.createComboBox("filter-column", columns, Column::getLabel, column);
        columnBox.setAccessibleText("Setting or metric");
        ComboBox<RunFilter.Operator> operatorBox =
                ControlFactory.createComboBox("filter-operator", operators, RunTexts::formatOperator, operator);
        operatorBox.setAccessibleText("Comparison");

        ObservableValue<Boolean> listsValues =
                operator.map(EQUALITY_OPERATORS::contains).orElse(true);
        valueList.setId("filter-values");
        valueList.setAccessibleText("Values");
        valueList.getStyleClass().add(Styles.DENSE);
        valueList.setPrefHeight(230);
        valueList.setPlaceholder(LabelFactory.createLabel("No run has a value", "hint"));
        valueList.setCellFactory(_ ->
                new CheckBoxListCell<>(valueList::getItemBooleanProperty, ControlFactory.createConverter(Cell::title)));
        valueList.visibleProperty().bind(listsValues);

        TextField boundField = ControlFactory.createTextField("filter-bound", boundText);
        boundField.setAccessibleText("Bound");
        var boundPane = new VBox(
                6,
                boundField,
                LabelFactory.createParagraph(column.map(selected -> selected.getScale() == Column.Scale.FRACTION
                        ? "Enter a fraction: 0.4 is 40 %."
                        : "Enter a number.")));
        boundPane.visibleProperty().bind(valueList.visibleProperty().not());
        Label errorLabel = LabelFactory.createLabel(error, "problem");
        errorLabel.setMinHeight(32);
        var content = new VBox(
                8, LayoutFactory.createRow(columnBox, operatorBox), new StackPane(valueList, boundPane), errorLabel);
        content.setPrefWidth(360);
        content.getStyleClass().add("compact");
        return content;
    }

    private RunFilter createFilter() {
        List<String> values = EQUALITY_OPERATORS.contains(operator.get())
                ? valueList.getCheckModel().getCheckedItems().stream()
                        .map(Cell::text)
                        .toList()
                : List.of(boundText.get().strip());
        if (values.isEmpty()) {
            throw new UserFacingException("Select at least one value");
        }
        return new RunFilter(column.get(), operator.get(), values);
    }

    /// Returns the values of `column`, with each tag and each source of a run listed separately.
    private static List<Cell> listValues(List<RunTable.Row> rows, Column column) {
        if (!column.equals(Columns.TAGS) && !column.equals(Columns.SOURCE)) {
            return RunTable.listValues(rows, column);
        }
        return rows.stream()
                .flatMap(row -> column.equals(Columns.TAGS)
                        ? row.getAnnotation().tags().stream()
                        : row.getCopies().stream().map(StoredRun::getSourceName))
                .distinct()
                .map(text -> new Cell(text, text, 0))
                .toList();
    }
}
