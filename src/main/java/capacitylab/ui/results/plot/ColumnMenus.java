package capacitylab.ui.results.plot;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.RunTable;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;

/// Creates the menus that choose columns by their labels. The item of a column has the ID `MENU-KEY`.
final class ColumnMenus {
    /// The descriptions by which runs can be grouped.
    static final List<Column> DESCRIPTIONS = List.of(Columns.TAGS, Columns.NAME, Columns.SOURCE, Columns.ENGINE);

    /// The contents of a menu that chooses one column.
    ///
    /// @param emptyText the item that chooses no column
    /// @param leadingColumns listed first
    /// @param otherColumns listed in submenus by their role, unless they are among `leadingColumns`
    record Options(String emptyText, List<Column> leadingColumns, List<Column> otherColumns) {}

    private ColumnMenus() {}

    /// Returns the settings that differ among `rows`, without the seed. A menu lists them first.
    static List<Column> listVaryingSettings(List<RunTable.Row> rows) {
        return RunTable.findVaryingSettings(rows).stream()
                .filter(column -> !column.equals(Columns.SEED))
                .toList();
    }

    /// Creates a menu that chooses one column or none.
    ///
    /// @param automaticColumns the columns that are used while none is chosen, which the menu's text names
    static MenuButton createPicker(
            String id,
            ObservableValue<Options> options,
            ObservableValue<Optional<Column>> chosenColumn,
            ObservableValue<List<Column>> automaticColumns,
            Consumer<Optional<Column>> onChoose) {
        MenuButton menu = createMenu(
                id,
                Bindings.createStringBinding(
                        () -> chosenColumn
                                .getValue()
                                .map(Column::getLabel)
                                .orElse(options.getValue().emptyText
                                        + (automaticColumns.getValue().isEmpty() ? "" : ": ")
                                        + joinLabels(automaticColumns.getValue())),
                        options,
                        chosenColumn,
                        automaticColumns));
        options.subscribe(current -> menu.getItems().setAll(createItems(id, current, onChoose)));
        return menu;
    }

    /// Creates a menu that chooses one of [Columns#METRICS].
    static MenuButton createMetricPicker(String id, ObservableValue<Column> metric, Consumer<Column> onChoose) {
        MenuButton menu = createMenu(id, metric.map(Column::getLabel));
        Columns.METRICS.forEach(column -> menu.getItems().add(createItem(id, column, _ -> onChoose.accept(column))));
        return menu;
    }

    /// Creates a menu with a check item for each of `options`. It is disabled while there are none.
    ///
    /// @param emptyText shown while none of `options` is checked
    static MenuButton createCheckList(
            String id,
            String emptyText,
            ObservableValue<List<Column>> options,
            ObservableValue<List<Column>> checkedColumns,
            Consumer<List<Column>> onChange) {
        MenuButton menu = createMenu(
                id,
                Bindings.createStringBinding(
                        () -> {
                            String labels = joinLabels(checkedColumns.getValue().stream()
                                    .filter(options.getValue()::contains)
                                    .toList());
                            return labels.isEmpty() ? emptyText : labels;
                        },
                        options,
                        checkedColumns));
        Runnable updateItems = () -> menu.getItems()
                .setAll(options.getValue().stream()
                        .map(column -> createCheckItem(id, column, checkedColumns.getValue(), onChange))
                        .toList());
        options.subscribe(_ -> updateItems.run());
        checkedColumns.subscribe((_, _) -> updateItems.run());
        menu.disableProperty().bind(options.map(List::isEmpty));
        return menu;
    }

    /// Creates a menu without items, whose tooltip shows `text` in full.
    static MenuButton createMenu(String id, ObservableValue<String> text) {
        return LabelFactory.installTooltip(ControlFactory.createMenuButton(id, text), text::getValue);
    }

    static String joinLabels(List<Column> columns) {
        return columns.stream().map(Column::getLabel).collect(Collectors.joining(", "));
    }

    private static List<MenuItem> createItems(String id, Options options, Consumer<Optional<Column>> onChoose) {
        var items = new ArrayList<MenuItem>();
        items.add(ControlFactory.createMenuItem(options.emptyText, () -> onChoose.accept(Optional.empty())));
        options.leadingColumns.forEach(column -> items.add(createItem(id, column, onChoose)));
        items.add(new SeparatorMenuItem());
        for (Column.Role role : Column.Role.values()) {
            MenuItem[] roleItems = options.otherColumns.stream()
                    .filter(column -> column.getRole() == role && !options.leadingColumns.contains(column))
                    .sorted(Comparator.comparing(Column::getLabel))
                    .map(column -> createItem(id, column, onChoose))
                    .toArray(MenuItem[]::new);
            if (roleItems.length > 0) {
                items.add(new Menu(getRoleTitle(role), null, roleItems));
            }
        }
        return items;
    }

    private static String getRoleTitle(Column.Role role) {
        return switch (role) {
            case SETTING -> "Other settings";
            case METRIC -> "Metrics";
            case DESCRIPTION -> "Descriptions";
            case WITHIN_RUN -> "Within a run";
        };
    }

    private static MenuItem createItem(String menuId, Column column, Consumer<Optional<Column>> onChoose) {
        MenuItem item = ControlFactory.createMenuItem(column.getLabel(), () -> onChoose.accept(Optional.of(column)));
        item.setId(menuId + "-" + column.getKey());
        return item;
    }

    private static MenuItem createCheckItem(
            String menuId, Column column, List<Column> checkedColumns, Consumer<List<Column>> onChange) {
        boolean isChecked = checkedColumns.contains(column);
        var item = new CheckMenuItem(column.getLabel());
        item.setId(menuId + "-" + column.getKey());
        item.setSelected(isChecked);
        item.setOnAction(_ -> onChange.accept(Stream.concat(
                        checkedColumns.stream().filter(other -> !other.equals(column)),
                        isChecked ? Stream.empty() : Stream.of(column))
                .toList()));
        return item;
    }
}
