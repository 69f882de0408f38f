package capacitylab.ui.results.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.GroupComparison;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.error.UserFacingException;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.Observable;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableMap;

/// Holds the choices of a comparison of groups, and recomputes it in the background while it is [#active].
final class ComparisonModel {
    /// How a comparison treats a column that differs within its groups.
    sealed interface Remedy {
        record Average() implements Remedy {}

        record SelectValue(Cell value) implements Remedy {}
    }

    /// A column that differs within the groups, before any remedy.
    ///
    /// @param remedy empty if none is chosen, or the chosen value is not among `values`
    /// @param needsRemedy whether it still prevents the comparison
    record MixedColumn(Column column, List<Cell> values, Optional<Remedy> remedy, boolean needsRemedy) {}

    /// Everything that the pane shows.
    ///
    /// @param by the column that defines the groups, whether it was chosen or automatic
    record State(
            List<Column> varyingSettings,
            Optional<Column> by,
            List<MixedColumn> mixedColumns,
            Outcome<GroupComparison> comparison) {
        /// Returns sentences about the runs that the comparison includes.
        String describeScope() {
            String selectedValues = mixedColumns.stream()
                    .flatMap(mixed -> mixed.remedy.orElse(null) instanceof Remedy.SelectValue(Cell value)
                            ? Stream.of(mixed.column.describeCell(value))
                            : Stream.empty())
                    .collect(Collectors.joining("; "));
            return Stream.concat(
                            selectedValues.isEmpty() ? Stream.empty() : Stream.of("Only: " + selectedValues + "."),
                            comparison.value().stream().flatMap(result -> result.notes().stream()))
                    .collect(Collectors.joining(" "));
        }
    }

    final BooleanProperty active = new SimpleBooleanProperty();

    /// Empty to use the varying setting that has the fewest values.
    final ObjectProperty<Optional<Column>> groupBy = new SimpleObjectProperty<>(Optional.empty());

    final ObjectProperty<Column> metric = new SimpleObjectProperty<>(Columns.TRAIN_ACCURACY);
    final ObservableMap<Column, Remedy> remedies = FXCollections.observableHashMap();
    final ObjectProperty<State> state =
            new SimpleObjectProperty<>(new State(List.of(), Optional.empty(), List.of(), Outcome.ofMessage("")));

    ComparisonModel(ObservableValue<List<RunTable.Row>> rows, InputStore inputStore, NotificationModel notifications) {
        inputStore.bindOptional("results.compare.by", Column.class, groupBy);
        inputStore.bind("results.compare.metric", metric);
        var executor = BackgroundExecutor.createSerial(notifications::showError);
        Runnable update = () -> {
            if (active.get()) {
                List<RunTable.Row> currentRows = rows.getValue();
                Optional<Column> by = groupBy.get();
                Column currentMetric = metric.get();
                Map<Column, Remedy> currentRemedies = Map.copyOf(remedies);
                executor.runLatest(() -> computeState(currentRows, by, currentMetric, currentRemedies), state::set);
            }
        };
        Stream.<ObservableValue<?>>of(active, rows, groupBy, metric)
                .forEach(input -> input.subscribe((_, _) -> update.run()));
        ((Observable) remedies).subscribe(update);
    }

    /// Averages over every setting that still prevents the comparison.
    void averageOverRemainingSettings() {
        state.get().mixedColumns.stream()
                .filter(mixed -> mixed.needsRemedy && mixed.column.getRole() == Column.Role.SETTING)
                .forEach(mixed -> remedies.put(mixed.column, new Remedy.Average()));
    }

    private static State computeState(
            List<RunTable.Row> rows, Optional<Column> chosenBy, Column metric, Map<Column, Remedy> remedies) {
        List<Column> varyingSettings = ColumnMenus.listVaryingSettings(rows);
        Optional<Column> by = chosenBy.or(() -> varyingSettings.stream()
                .min(Comparator.comparingInt(
                        column -> RunTable.listValues(rows, column).size())));
        var mixedColumns = new ArrayList<MixedColumn>();
        Outcome<GroupComparison> comparison = Outcome.compute(() -> {
            Column groupColumn = by.orElseThrow(() -> new UserFacingException(
                    "A comparison needs runs that differ in a setting. Include more runs in the table"));
            mixedColumns.addAll(listMixedColumns(rows, groupColumn, metric, remedies));
            String unresolvedLabels = mixedColumns.stream()
                    .filter(MixedColumn::needsRemedy)
                    .map(mixed -> mixed.column.getLabel())
                    .collect(Collectors.joining(", "));
            if (!unresolvedLabels.isEmpty()) {
                throw new UserFacingException("The runs of a group also differ in: " + unresolvedLabels
                        + ". Choose one value of each on the left, or average over it");
            }
            return GroupComparison.compute(
                    rows, groupColumn, metric, createFilters(mixedColumns), listAveragedColumns(mixedColumns));
        });
        return new State(varyingSettings, by, List.copyOf(mixedColumns), comparison);
    }

    private static List<MixedColumn> listMixedColumns(
            List<RunTable.Row> rows, Column by, Column metric, Map<Column, Remedy> remedies) {
        List<MixedColumn> columns =
                GroupComparison.findMixedColumns(rows, by, metric, List.of(), List.of()).entrySet().stream()
                        .map(entry -> new MixedColumn(
                                entry.getKey(),
                                entry.getValue(),
                                Optional.ofNullable(remedies.get(entry.getKey()))
                                        .filter(remedy -> !(remedy instanceof Remedy.SelectValue(Cell value))
                                                || entry.getValue().contains(value)),
                                false))
                        .toList();
        // The selected values may exclude every run. The comparison reports that, and their controls must remain.
        Map<Column, List<Cell>> unresolvedColumns = Outcome.compute(() -> GroupComparison.findMixedColumns(
                        rows, by, metric, createFilters(columns), listAveragedColumns(columns)))
                .value()
                .orElse(Map.of());
        return columns.stream()
                .map(mixed -> new MixedColumn(
                        mixed.column, mixed.values, mixed.remedy, unresolvedColumns.containsKey(mixed.column)))
                .toList();
    }

    /// Returns filters that exclude the values that are not selected. A run to which a setting does not apply passes.
    private static List<RunFilter> createFilters(List<MixedColumn> columns) {
        return columns.stream()
                .flatMap(mixed -> mixed.remedy.orElse(null) instanceof Remedy.SelectValue(Cell selectedValue)
                        ? Stream.of(new RunFilter(
                                mixed.column,
                                RunFilter.Operator.NOT_EQUAL,
                                mixed.values.stream()
                                        .filter(value -> !value.equals(selectedValue))
                                        .map(Cell::text)
                                        .toList()))
                        : Stream.empty())
                .toList();
    }

    private static List<Column> listAveragedColumns(List<MixedColumn> columns) {
        return columns.stream()
                .filter(mixed -> mixed.remedy.orElse(null) instanceof Remedy.Average)
                .map(MixedColumn::column)
                .toList();
    }
}
