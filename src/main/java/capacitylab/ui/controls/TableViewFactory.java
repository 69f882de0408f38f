package capacitylab.ui.controls;

import atlantafx.base.theme.Styles;
import java.util.function.Function;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.ObservableList;
import javafx.scene.control.Label;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;

/// Creates read-only tables of text.
public final class TableViewFactory {
    private TableViewFactory() {}

    /// Creates a table of `rows` without columns.
    ///
    /// @param accessibleText the name that a screen reader announces
    public static <T> TableView<T> createTable(String id, String accessibleText, ObservableList<T> rows) {
        var table = new TableView<>(rows);
        table.setId(id);
        table.setAccessibleText(accessibleText);
        table.getStyleClass().addAll(Styles.DENSE, "small-table");
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setPlaceholder(new Label());
        return table;
    }

    /// Adds a column whose cells show fixed text; see [#addObservableColumn] for `width`.
    public static <T> TableColumn<T, String> addColumn(
            TableView<T> table, String title, double width, Function<T, String> textGetter) {
        return addObservableColumn(table, title, width, row -> new SimpleStringProperty(textGetter.apply(row)));
    }

    /// Adds a column whose cells follow an observable value. A column under 100 pixels has a fixed width, and the
    /// others share the remaining space.
    public static <T> TableColumn<T, String> addObservableColumn(
            TableView<T> table, String title, double width, Function<T, ObservableValue<String>> textGetter) {
        var column = new TableColumn<T, String>(title);
        column.setMinWidth(Math.min(width, 134));
        column.setPrefWidth(width);
        column.setMaxWidth(width < 100 ? width : 4 * width);
        column.setSortable(false);
        column.setCellValueFactory(cell -> textGetter.apply(cell.getValue()));
        table.getColumns().add(column);
        return column;
    }
}
