package capacitylab.analysis.query;

import capacitylab.settings.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// The columns that each visual channel of a plot shows. A setting that varies among the runs, and that the query
/// neither assigns nor averages over, gets a free channel or else further panels. Runs are therefore never averaged by
/// accident.
///
/// @param covarying the settings that vary but need no channel, because other columns determine them
public record PlotLayout(
        Column x,
        Optional<Column> heatMapRows,
        Optional<Column> color,
        Optional<Column> style,
        List<Column> panel,
        List<Column> covarying) {
    /// The most values that are told apart by line style or by colour, unless the query says otherwise.
    private static final int MAX_STYLE_COUNT = 4;

    private static final int MAX_COLOR_COUNT = 10;

    /// The settings that a study derives from the number of images. They may change along a line.
    private static final Set<Column> DERIVED_SETTINGS =
            Set.of(Columns.getForSetting(Settings.EPOCHS), Columns.getForSetting(Settings.DECAY_EVERY));

    /// Returns the columns whose cells identify a point, without repetitions.
    public List<Column> listKeyColumns() {
        return Stream.of(Stream.of(x), heatMapRows.stream(), color.stream(), style.stream(), panel.stream())
                .flatMap(columns -> columns)
                .distinct()
                .toList();
    }

    /// Returns whether each point is one run, at the position of its metric `x`.
    public boolean isScatter() {
        return x.getRole() == Column.Role.METRIC && !x.equals(Columns.PARAMETERS);
    }

    /// Returns the setting with the most values among `rows`, preferring numbers, or the epoch if none has three.
    static Column selectX(PlotQuery query, List<RunTable.Row> rows) {
        if (query.usesDegradations()) {
            return Columns.LEVEL;
        }
        List<Column> assignedColumns = Stream.of(query.color(), query.style(), query.panel(), query.heatMapRows())
                .flatMap(Optional::stream)
                .toList();
        boolean needsSetting = query.heatMapRows().isPresent() || query.y().contains(Columns.PARAMETERS);
        return RunTable.findVaryingSettings(rows).stream()
                .filter(column -> !column.equals(Columns.SEED)
                        && !column.equals(Columns.CONDITION)
                        && !assignedColumns.contains(column)
                        && !query.averageOver().contains(column))
                .filter(column ->
                        needsSetting || RunTable.listValues(rows, column).size() > 2)
                .max(Comparator.<Column, Boolean>comparing(Column::isNumeric)
                        .thenComparing(column -> !DERIVED_SETTINGS.contains(column))
                        .thenComparingInt(
                                column -> RunTable.listValues(rows, column).size()))
                .orElse(needsSetting ? Columns.CONDITION : Columns.EPOCH);
    }

    /// Completes the channels of `query`.
    ///
    /// @param observations those that the plot shows; one for each run and metric is enough for a plot over epochs
    static PlotLayout assignChannels(PlotQuery query, Column x, List<Observation> observations) {
        boolean isHeatMap = query.heatMapRows().isPresent();
        Optional<Column> color = query.color().filter(_ -> !isHeatMap);
        Optional<Column> style = query.style().filter(_ -> !isHeatMap);
        var panel = new ArrayList<>(query.panel().stream().toList());
        var covarying = new ArrayList<Column>();
        var assignedColumns = new ArrayList<>(Stream.of(query.heatMapRows(), color, style, query.panel())
                .flatMap(Optional::stream)
                .toList());
        // Each degradation has its own unit of level, so even a single one is named in a heading.
        if (query.usesDegradations()
                && !x.equals(Columns.DEGRADATION)
                && !assignedColumns.contains(Columns.DEGRADATION)) {
            panel.add(Columns.DEGRADATION);
            assignedColumns.add(Columns.DEGRADATION);
        }
        boolean isScatter = new PlotLayout(x, Optional.empty(), color, style, panel, covarying).isScatter();
        for (Column column : listVaryingColumns(query, observations)) {
            if (column.equals(x) || assignedColumns.contains(column)) {
                continue;
            }
            boolean mayFollowX = x.equals(Columns.PARAMETERS)
                    ? isArchitectural(column)
                    : DERIVED_SETTINGS.contains(column) && x.getRole() == Column.Role.SETTING;
            if (isDetermined(
                    column,
                    mayFollowX
                            ? Stream.concat(assignedColumns.stream(), Stream.of(x))
                                    .toList()
                            : assignedColumns,
                    observations)) {
                covarying.add(column);
                continue;
            }
            long valueCount = observations.stream()
                    .map(observation -> observation.getCell(column))
                    .distinct()
                    .count();
            boolean prefersStyle =
                    column.equals(Columns.METRIC) || column.equals(Columns.getForSetting(Settings.BOTTLENECK));
            boolean fitsStyle = !isHeatMap && style.isEmpty() && valueCount <= MAX_STYLE_COUNT;
            boolean fitsColor = !isHeatMap && color.isEmpty() && (valueCount <= MAX_COLOR_COUNT || column.isNumeric());
            if (fitsStyle && (prefersStyle || !fitsColor)) {
                style = Optional.of(column);
            } else if (fitsColor) {
                color = Optional.of(column);
            } else if (!isScatter || column.getRole() == Column.Role.WITHIN_RUN) {
                panel.add(column);
            }
            assignedColumns.add(column);
        }
        return new PlotLayout(x, query.heatMapRows(), color, style, List.copyOf(panel), List.copyOf(covarying));
    }

    /// Returns whether `column` has one value wherever all of `determiningColumns` have. Observations to which it
    /// does not apply are ignored.
    static boolean isDetermined(Column column, List<Column> determiningColumns, List<Observation> observations) {
        var cellsByKey = new HashMap<List<Cell>, Cell>();
        for (Observation observation : observations) {
            Cell cell = observation.getCell(column);
            if (!isInapplicable(column, cell)
                    && !cellsByKey
                            .computeIfAbsent(observation.getCells(determiningColumns), _ -> cell)
                            .equals(cell)) {
                return false;
            }
        }
        return true;
    }

    /// Returns the columns that vary and are not averaged over, in the order in which they get a channel.
    static List<Column> listVaryingColumns(PlotQuery query, List<Observation> observations) {
        // The table knows which settings are constant, so that most need no pass over the observations.
        List<Column> varyingSettings = RunTable.findVaryingSettings(
                observations.stream().map(Observation::row).toList());
        return Stream.concat(
                        Stream.of(Columns.METRIC, Columns.DEGRADATION, Columns.CONDITION),
                        Stream.concat(Columns.SETTINGS.stream(), Stream.of(Columns.LEVEL)))
                .distinct()
                .filter(column ->
                        !column.equals(Columns.SEED) && !query.averageOver().contains(column))
                .filter(column -> column.findSetting().isPresent()
                        ? varyingSettings.contains(column)
                        : !isDetermined(column, List.of(), observations))
                .toList();
    }

    /// An empty cell of a registered setting follows from another setting. That of another column is a value in its
    /// own right: no pre-trained weights, or no degradation.
    static boolean isInapplicable(Column column, Cell cell) {
        return cell.isEmpty() && column.findSetting().isPresent();
    }

    private static boolean isArchitectural(Column column) {
        return column.equals(Columns.NETWORK) || column.equals(Columns.getForSetting(Settings.BOTTLENECK));
    }
}
