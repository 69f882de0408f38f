package capacitylab.figure.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.format.TextFormats;
import capacitylab.run.RunResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Writes a plot's caption: what its runs share, what a point is, and what is left out.
final class PlotCaption {
    private PlotCaption() {}

    static String createCaption(PlotData data, List<PanelLayout> layouts) {
        List<RunTable.Row> rows = selectRepresentativeRows(data.rows());
        List<RunResult> results =
                rows.stream().map(row -> row.getRun().getSummary()).toList();
        var sentences = new ArrayList<String>();
        List<Cell> conditions = RunTable.listValues(rows, Columns.CONDITION);
        if (conditions.size() == 1) {
            sentences.add("Condition: " + conditions.getFirst().title() + ".");
        }
        sentences.add(CaptionBuilder.buildCaption(
                RunTable.listValues(rows, Columns.DATA).stream()
                        .map(Cell::title)
                        .collect(Collectors.joining(" and ")),
                results.stream().map(RunResult::getSettings).toList(),
                results,
                Set.of()));
        sentences.add(describePoints(data));
        // A filter of a setting shows in the axes or the shared settings, but these do not.
        data.query().where().stream()
                .filter(filter -> filter.column().getRole() == Column.Role.METRIC
                        || filter.column().getRole() == Column.Role.WITHIN_RUN)
                .map(PlotCaption::describeFilter)
                .forEach(sentences::add);
        sentences.addAll(data.notes());
        long hiddenCount = layouts.stream()
                .flatMapToLong(layout -> layout.panel().series().stream()
                        .mapToLong(series -> series.points().size()
                                - layout.listDrawablePoints(series).size()))
                .sum();
        if (hiddenCount > 0) {
            sentences.add("Not drawn: " + TextFormats.formatQuantity(hiddenCount, "point")
                    + " with no position on a logarithmic axis.");
        }
        return String.join(" ", sentences);
    }

    private static String describePoints(PlotData data) {
        IntSummaryStatistics counts = PanelLayouts.streamPoints(data.panels())
                .mapToInt(point -> point.rows().size())
                .summaryStatistics();
        String subject = data.layout().heatMapRows().isPresent() ? "A cell" : "A point";
        if (counts.getMax() == 1) {
            return subject + " is one run.";
        }
        return "%s is the mean of %s%d %s."
                .formatted(
                        subject,
                        counts.getMin() < counts.getMax() ? counts.getMin() + " to " : "",
                        counts.getMax(),
                        data.getReplicateName());
    }

    private static String describeFilter(RunFilter filter) {
        return "Only: %s %s %s."
                .formatted(
                        filter.column().getLabel(), filter.operator().getSymbol(), String.join(", ", filter.values()));
    }

    /// Returns a row for each value of each setting. They share and vary the same settings as all of `rows`, and are
    /// far fewer.
    private static List<RunTable.Row> selectRepresentativeRows(List<RunTable.Row> rows) {
        var representatives = new LinkedHashSet<RunTable.Row>();
        for (Column column : Columns.SETTINGS) {
            var cells = new HashSet<Cell>();
            for (RunTable.Row row : rows) {
                if (cells.add(row.getCell(column))) {
                    representatives.add(row);
                }
            }
        }
        return List.copyOf(representatives);
    }
}
