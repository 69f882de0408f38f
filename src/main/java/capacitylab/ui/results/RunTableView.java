package capacitylab.ui.results;

import atlantafx.base.theme.Styles;
import atlantafx.base.theme.Tweaks;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.RunTable;
import capacitylab.analysis.query.StoredRun;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.state.UpdateGuard;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleStringProperty;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.SelectionMode;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.skin.VirtualFlow;

/// The table of runs. The model sorts its rows and owns the selection.
final class RunTableView extends TableView<RunTable.Row> {
    /// The number of rows whose texts determine the initial width of a column.
    private static final int MEASURED_ROW_COUNT = 200;

    private static final double CHARACTER_WIDTH = 6.6;

    private final ResultsModel model;
    private final Map<Column, TableColumn<RunTable.Row, String>> tableColumns = new HashMap<>();
    private final UpdateGuard updateGuard = new UpdateGuard();

    RunTableView(ResultsModel model) {
        this.model = model;
        setId("results-table");
        setAccessibleText("Runs");
        getStyleClass().addAll(Styles.DENSE, Tweaks.EDGE_TO_EDGE, "small-table");
        getSelectionModel().setSelectionMode(SelectionMode.MULTIPLE);
        setPlaceholder(createPlaceholder());
        setOnSort(event -> {
            event.consume();
            model.sortKeys.set(getSortOrder().stream()
                    .map(column -> new RowSorter.SortKey(
                            (Column) column.getUserData(), column.getSortType() == TableColumn.SortType.ASCENDING))
                    .toList());
        });
        model.columns.visibleColumnsProperty().subscribe(this::showColumns);
        model.sortedRows.subscribe(this::showRows);
        model.selectedRows.subscribe(this::showSelection);
        model.openedRow.subscribe(row ->
                row.ifPresent(opened -> scrollTo(Math.max(0, getItems().indexOf(opened) - 2))));
        getSelectionModel().getSelectedIndices().subscribe(() -> {
            if (!updateGuard.isUpdating()) {
                updateGuard.runUpdate(
                        () -> model.selectRuns(List.copyOf(getSelectionModel().getSelectedItems())));
            }
        });
    }

    private Node createPlaceholder() {
        Label label = LabelFactory.createLabel(
                Bindings.createStringBinding(
                        () -> {
                            if (!model.loaded.get()) {
                                return "Reading the runs…";
                            }
                            return model.allRowsProperty().getValue().isEmpty()
                                    ? "There are no runs yet. Train on the Bench, start a study, or open a directory or an archive under Sources."
                                    : "No run passes the filters and the search.";
                        },
                        model.loaded,
                        model.allRowsProperty()),
                "invitation");
        label.setId("results-placeholder");
        return label;
    }

    private void showColumns(List<Column> columns) {
        List<TableColumn<RunTable.Row, ?>> sortOrder = List.copyOf(getSortOrder());
        getColumns()
                .setAll(columns.stream()
                        .map(column -> tableColumns.computeIfAbsent(column, this::createColumn))
                        .toList());
        getSortOrder().setAll(sortOrder.stream().filter(getColumns()::contains).toList());
    }

    private TableColumn<RunTable.Row, String> createColumn(Column column) {
        var tableColumn = new TableColumn<RunTable.Row, String>(column.getLabel());
        tableColumn.setId("results-column-" + column.getKey());
        tableColumn.setUserData(column);
        tableColumn.setCellValueFactory(cell -> new SimpleStringProperty(
                RunTexts.formatCell(column, cell.getValue().getCell(column))));
        List<RunTable.Row> rows = model.allRowsProperty().getValue();
        int stride = rows.size() / MEASURED_ROW_COUNT + 1;
        int textLength = IntStream.iterate(0, index -> index < rows.size(), index -> index + stride)
                .map(index -> RunTexts.formatCell(column, rows.get(index).getCell(column))
                        .length())
                .max()
                .orElse(0);
        // The user's texts, and the sources that are opened later, are not known yet.
        int minLength = column.getRole() == Column.Role.DESCRIPTION && !column.equals(Columns.STATUS) ? 16 : 0;
        tableColumn.setPrefWidth(
                CHARACTER_WIDTH * Math.max(column.getLabel().length() + 3, Math.clamp(textLength, minLength, 22)) + 10);
        return tableColumn;
    }

    /// Replaces the rows. After a refresh, the run at the top stays there; after a new filter or order, the first
    /// row does.
    private void showRows(List<RunTable.Row> rows) {
        int oldIndex = lookup(".virtual-flow") instanceof VirtualFlow<?> flow && flow.getFirstVisibleCell() != null
                ? flow.getFirstVisibleCell().getIndex()
                : 0;
        Optional<RunTable.Row> topRow = oldIndex > 0 && oldIndex < getItems().size()
                ? Optional.of(getItems().get(oldIndex))
                : Optional.empty();
        updateGuard.runUpdate(() -> {
            getSelectionModel().clearSelection();
            getItems().setAll(rows);
        });
        showSelection();
        topRow.ifPresent(row -> {
            boolean isRefresh = !model.allRowsProperty().getValue().contains(row);
            int newIndex = isRefresh ? findIndex(row.getRun()).orElse(oldIndex) : 0;
            if (newIndex != oldIndex) {
                scrollTo(newIndex);
            }
        });
    }

    private OptionalInt findIndex(StoredRun run) {
        return IntStream.range(0, getItems().size())
                .filter(index -> getItems().get(index).getRun().getId().equals(run.getId()))
                .findFirst();
    }

    private void showSelection() {
        if (updateGuard.isUpdating()) {
            return;
        }
        Set<RunTable.Row> selectedRows = new HashSet<>(model.selectedRows);
        int[] indices = IntStream.range(0, getItems().size())
                .filter(index -> selectedRows.contains(getItems().get(index)))
                .toArray();
        updateGuard.runUpdate(() -> {
            getSelectionModel().clearSelection();
            if (indices.length > 1 && indices.length == getItems().size()) {
                getSelectionModel().selectAll();
            } else if (indices.length > 0) {
                getSelectionModel().selectIndices(indices[0], Arrays.copyOfRange(indices, 1, indices.length));
            }
        });
    }
}
