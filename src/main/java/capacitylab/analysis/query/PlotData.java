package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.stats.IntervalType;
import capacitylab.stats.SampleAtX;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The numbers of a plot: panels of series of points, each in ascending order of its cells.
///
/// @param rows the runs that are plotted
/// @param notes sentences for the caption, about the runs that are left out and the settings that are not shown
public record PlotData(
        PlotQuery query, PlotLayout layout, List<Panel> panels, List<RunTable.Row> rows, List<String> notes) {
    private static final Comparator<List<Cell>> KEY_ORDER =
            (first, second) -> Arrays.compare(first.toArray(Cell[]::new), second.toArray(Cell[]::new));

    /// One pair of axes.
    ///
    /// @param key a cell for each of [PlotLayout#panel]
    public record Panel(List<Cell> key, List<Series> series) {}

    /// One line, or one row of a heat map. A channel that the layout does not use has [Cell#EMPTY].
    public record Series(Cell color, Cell style, Cell heatMapRow, List<Point> points) {}

    /// The values of the runs at one position.
    ///
    /// @param sample has the rank of `x`, and a value for each of `rows`
    public record Point(Cell x, SampleAtX sample, List<RunTable.Row> rows) {}

    /// Computes `query` over those of `rows` that pass its filters and have finished with a constant σ. A plot over
    /// epochs reads their metrics files.
    ///
    /// @throws UserFacingException if no run is left, or `query` cannot be plotted
    public static PlotData compute(List<RunTable.Row> rows, PlotQuery query) {
        var notes = new ArrayList<String>();
        List<RunTable.Row> includedRows = RunSelection.selectFinishedRows(rows, query.where(), notes);
        Column x = query.x().orElseGet(() -> PlotLayout.selectX(query, includedRows));
        boolean overEpochs = x.equals(Columns.EPOCH);
        if (!overEpochs
                && Stream.of(query.color(), query.style(), query.panel(), query.heatMapRows())
                        .anyMatch(Optional.of(Columns.EPOCH)::equals)) {
            throw new UserFacingException(
                    "epoch can only be on the x-axis. To show some epochs only, add a filter such as epoch=10");
        }
        List<Observation> allObservations =
                RunSelection.selectObservations(includedRows, query.y(), overEpochs, query.where());
        List<Observation> observations = overEpochs
                ? allObservations
                : allObservations.stream()
                        .filter(observation ->
                                !x.isNumeric() || !observation.getCell(x).isEmpty())
                        .toList();
        List<RunTable.Row> plottedRows =
                observations.stream().map(Observation::row).distinct().toList();
        if (plottedRows.isEmpty()) {
            throw new UserFacingException("No finished run has a value of both " + x + " and "
                    + query.y().getFirst());
        }
        if (plottedRows.size() < includedRows.size()) {
            notes.add("Left out: " + TextFormats.formatQuantity(includedRows.size() - plottedRows.size(), "run")
                    + " with no value on one of the axes.");
        }
        PlotLayout layout = PlotLayout.assignChannels(
                query, x, overEpochs ? Observation.collectObservations(plottedRows, query.y(), false) : observations);
        RunSelection.describeHiddenSettings(layout.covarying(), query.averageOver(), plottedRows, notes);
        return new PlotData(query, layout, groupObservations(observations, layout), plottedRows, List.copyOf(notes));
    }

    /// Returns what [#compute] does, or empty if no finished run has a value to plot yet.
    ///
    /// @param query has an x, and filters only columns within a run
    public static Optional<PlotData> computeIfAny(List<RunTable.Row> rows, PlotQuery query) {
        boolean overEpochs = query.x().equals(Optional.of(Columns.EPOCH));
        boolean hasValue = rows.stream()
                .filter(row -> row.getRun().getSummary().isIncludedInAnalysis())
                .anyMatch(row -> !RunSelection.selectObservations(List.of(row), query.y(), overEpochs, query.where())
                        .isEmpty());
        return hasValue ? Optional.of(compute(rows, query)) : Optional.empty();
    }

    /// Returns what a point's values are: "seeds", or "runs" if they also differ in a setting.
    public String getReplicateName() {
        return RunTable.findVaryingSettings(rows).stream().anyMatch(query.averageOver()::contains) ? "runs" : "seeds";
    }

    /// Returns a row for each point: its key columns, then `mean`, `lower`, `upper` and `run_count`. The bounds are
    /// empty for one run.
    public ExportTable toTable() {
        List<Column> keyColumns = layout.listKeyColumns();
        var tableRows = new ArrayList<List<Object>>();
        for (Panel panel : panels) {
            for (Series series : panel.series) {
                var cells = new HashMap<Column, Cell>();
                for (int i = 0; i < panel.key.size(); i++) {
                    cells.put(layout.panel().get(i), panel.key.get(i));
                }
                layout.color().ifPresent(column -> cells.put(column, series.color));
                layout.style().ifPresent(column -> cells.put(column, series.style));
                layout.heatMapRows().ifPresent(column -> cells.put(column, series.heatMapRow));
                for (Point point : series.points) {
                    cells.put(layout.x(), point.x);
                    Optional<IntervalType.Bounds> bounds = query.interval().computeBounds(point.sample);
                    tableRows.add(Stream.concat(
                                    keyColumns.stream()
                                            .map(column -> column.toCsvValue(cells.getOrDefault(column, Cell.EMPTY))),
                                    Stream.of(
                                            point.sample.computeMean(),
                                            bounds.<Object>map(IntervalType.Bounds::low)
                                                    .orElse(""),
                                            bounds.<Object>map(IntervalType.Bounds::high)
                                                    .orElse(""),
                                            point.rows.size()))
                            .toList());
                }
            }
        }
        return new ExportTable(
                Stream.concat(keyColumns.stream().map(Column::getKey), Stream.of("mean", "lower", "upper", "run_count"))
                        .toList(),
                tableRows);
    }

    private static List<Panel> groupObservations(List<Observation> observations, PlotLayout layout) {
        List<Optional<Column>> channels = List.of(layout.color(), layout.style(), layout.heatMapRows());
        return groupByKey(observations, layout.panel()).entrySet().stream()
                .map(panel -> new Panel(
                        panel.getKey(),
                        groupByKey(
                                        panel.getValue(),
                                        channels.stream()
                                                .flatMap(Optional::stream)
                                                .toList())
                                .values()
                                .stream()
                                .map(series -> {
                                    List<Cell> cells = channels.stream()
                                            .map(channel -> channel.map(series.getFirst()::getCell)
                                                    .orElse(Cell.EMPTY))
                                            .toList();
                                    return new Series(
                                            cells.get(0), cells.get(1), cells.get(2), createPoints(series, layout));
                                })
                                .toList()))
                .toList();
    }

    private static List<Point> createPoints(List<Observation> series, PlotLayout layout) {
        Column x = layout.x();
        Collection<List<Observation>> groups = layout.isScatter()
                ? series.stream().map(List::of).toList()
                : series.stream()
                        .collect(Collectors.groupingBy(observation ->
                                x.equals(Columns.EPOCH) ? observation.position() : observation.getCell(x)))
                        .values();
        return groups.stream()
                .map(group -> {
                    Cell cell = group.getFirst().getCell(x);
                    return new Point(
                            cell,
                            new SampleAtX(
                                    cell.rank(),
                                    group.stream().map(Observation::value).toList()),
                            group.stream().map(Observation::row).toList());
                })
                .sorted(Comparator.comparing(Point::x))
                .toList();
    }

    private static Map<List<Cell>, List<Observation>> groupByKey(List<Observation> observations, List<Column> columns) {
        var groups = new TreeMap<List<Cell>, List<Observation>>(KEY_ORDER);
        groups.putAll(
                observations.stream().collect(Collectors.groupingBy(observation -> observation.getCells(columns))));
        return groups;
    }
}
