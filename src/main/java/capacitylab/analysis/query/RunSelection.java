package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/// Selects the runs and values of a plot or a comparison, and describes what the result does not show.
final class RunSelection {
    private static final int MAX_LISTED_VALUES = 12;

    private RunSelection() {}

    /// Returns the rows that pass `filters`.
    ///
    /// @throws UserFacingException if there are none
    static List<RunTable.Row> selectMatchingRows(List<RunTable.Row> rows, List<RunFilter> filters) {
        List<RunTable.Row> matchingRows = rows;
        for (RunFilter filter : filters) {
            List<RunTable.Row> previousRows = matchingRows;
            matchingRows = RunFilter.selectRows(previousRows, List.of(filter));
            if (matchingRows.isEmpty()) {
                throw new UserFacingException("No run passes the filter %s. The values of %s are: %s"
                        .formatted(
                                filter,
                                filter.column(),
                                formatValues(RunTable.listValues(previousRows, filter.column()))));
            }
        }
        return matchingRows;
    }

    /// Returns the rows that pass `filters` and are included in analyses, and adds a sentence to `notes` if some that
    /// pass are not.
    ///
    /// @throws UserFacingException if there are none
    static List<RunTable.Row> selectFinishedRows(List<RunTable.Row> rows, List<RunFilter> filters, List<String> notes) {
        List<RunTable.Row> matchingRows = selectMatchingRows(rows, filters);
        List<RunTable.Row> includedRows = matchingRows.stream()
                .filter(row -> row.getRun().getSummary().isIncludedInAnalysis())
                .toList();
        if (includedRows.isEmpty()) {
            throw new UserFacingException("None of these runs has finished with a constant σ");
        }
        if (includedRows.size() < matchingRows.size()) {
            notes.add("Left out: " + TextFormats.formatQuantity(matchingRows.size() - includedRows.size(), "run")
                    + " that diverged, did not finish, or had a change of σ in training.");
        }
        return includedRows;
    }

    /// Returns the values of `metrics` that pass those of `filters` that test a column within a run. A filter of the
    /// epoch selects points of the curves.
    ///
    /// @throws UserFacingException if a filter selects several epochs, and `overEpochs` is not set
    static List<Observation> selectObservations(
            List<RunTable.Row> rows, List<Column> metrics, boolean overEpochs, List<RunFilter> filters) {
        List<RunFilter> innerFilters = filters.stream()
                .filter(filter -> filter.column().getRole() == Column.Role.WITHIN_RUN)
                .toList();
        boolean selectsEpochs =
                innerFilters.stream().anyMatch(filter -> filter.column().equals(Columns.EPOCH));
        List<Observation> observations =
                Observation.collectObservations(rows, metrics, overEpochs || selectsEpochs).stream()
                        .filter(observation -> innerFilters.stream()
                                .allMatch(filter -> filter.acceptsCell(observation.getCell(filter.column()))))
                        .toList();
        if (selectsEpochs && !overEpochs && !PlotLayout.isDetermined(Columns.EPOCH, List.of(), observations)) {
            throw new UserFacingException(
                    "A filter of the epoch must select one epoch, as epoch=10 does, unless epoch is on the x-axis");
        }
        return observations;
    }

    /// Adds a sentence to `notes` for the `covarying` settings, and one for those of `averageOver` that vary.
    static void describeHiddenSettings(
            List<Column> covarying, List<Column> averageOver, List<RunTable.Row> rows, List<String> notes) {
        if (!covarying.isEmpty()) {
            notes.add("The groups also differ in: " + formatLabels(covarying) + ".");
        }
        List<Column> averagedColumns = averageOver.isEmpty()
                ? List.of()
                : RunTable.findVaryingSettings(rows).stream()
                        .filter(averageOver::contains)
                        .toList();
        if (!averagedColumns.isEmpty()) {
            notes.add("Averaged over: " + formatLabels(averagedColumns) + ".");
        }
    }

    private static String formatLabels(List<Column> columns) {
        return columns.stream()
                .map(column -> column.getLabel().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
    }

    private static String formatValues(List<Cell> cells) {
        return cells.isEmpty()
                ? "none"
                : cells.stream().limit(MAX_LISTED_VALUES).map(Cell::text).collect(Collectors.joining(", "))
                        + (cells.size() > MAX_LISTED_VALUES ? " and others" : "");
    }
}
