package capacitylab.ui.results;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.RunTable;
import capacitylab.run.RunStatus;
import capacitylab.ui.state.InputStore;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/// Holds the table's columns. It stores the user's departures from the default, which follows the runs.
final class ColumnSelectionModel {
    /// The columns that the table can show, in its order.
    static final List<Column> AVAILABLE_COLUMNS = Stream.of(
                    List.of(Columns.NAME, Columns.TAGS, Columns.SOURCE, Columns.STATUS, Columns.TEST_ACCURACY),
                    Columns.METRICS,
                    Columns.SETTINGS,
                    Columns.ALL)
            .flatMap(List::stream)
            .distinct()
            .filter(column -> column.getRole() != Column.Role.WITHIN_RUN)
            .toList();

    /// The columns that the user has turned on and off.
    record Overrides(List<Column> shownColumns, List<Column> hiddenColumns) {
        static final Overrides NONE = new Overrides(List.of(), List.of());
    }

    private final ObjectProperty<Overrides> overrides = new SimpleObjectProperty<>(Overrides.NONE);
    private final ObservableValue<List<Column>> visibleColumns;

    ColumnSelectionModel(ObservableValue<List<Column>> defaultColumns, InputStore inputStore) {
        inputStore.bind("results.columns", overrides);
        visibleColumns = Bindings.createObjectBinding(
                () -> AVAILABLE_COLUMNS.stream()
                        .filter(column -> overrides.get().shownColumns.contains(column)
                                || (defaultColumns.getValue().contains(column)
                                        && !overrides.get().hiddenColumns.contains(column)))
                        .toList(),
                overrides,
                defaultColumns);
    }

    /// Returns the annotations, the accuracies, the settings that vary among `rows`, and the status unless every
    /// run has finished.
    static List<Column> listDefaultColumns(List<RunTable.Row> rows) {
        var columns = new ArrayList<>(List.of(
                Columns.NAME,
                Columns.TAGS,
                Columns.SOURCE,
                Columns.TEST_ACCURACY,
                Columns.TRAIN_ACCURACY,
                Columns.DATE));
        columns.addAll(RunTable.findVaryingSettings(rows));
        if (rows.stream().anyMatch(row -> row.getRun().getSummary().record().status() != RunStatus.FINISHED)) {
            columns.add(Columns.STATUS);
        }
        return columns;
    }

    ObservableValue<List<Column>> visibleColumnsProperty() {
        return visibleColumns;
    }

    void setVisible(Column column, boolean isVisible) {
        var shownColumns = new ArrayList<>(overrides.get().shownColumns);
        var hiddenColumns = new ArrayList<>(overrides.get().hiddenColumns);
        shownColumns.remove(column);
        hiddenColumns.remove(column);
        (isVisible ? shownColumns : hiddenColumns).add(column);
        overrides.set(new Overrides(shownColumns, hiddenColumns));
    }

    void resetColumns() {
        overrides.set(Overrides.NONE);
    }
}
