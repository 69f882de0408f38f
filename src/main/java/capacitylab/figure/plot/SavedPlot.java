package capacitylab.figure.plot;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;

/// A plot of a fixed set of runs.
///
/// @param directories the experiment directories that had the runs when the plot was saved
/// @param runs the runs' IDs, which identify them in any directory
public record SavedPlot(PlotSpecification specification, List<String> directories, List<String> runs) {
    public SavedPlot {
        JsonFiles.requireField("specification", specification);
        directories = List.copyOf(Objects.requireNonNullElse(directories, List.of()));
        runs = List.copyOf(JsonFiles.requireField("runs", runs));
        if (runs.isEmpty()) {
            throw new UserFacingException("A saved plot must list at least one run");
        }
    }

    /// Returns the plot of those of `rows` that pass the filters of `specification`. Filters of tags, notes and other
    /// descriptions are not kept: they are private and can change, and the runs' IDs replace them.
    ///
    /// @throws UserFacingException if no row passes
    public static SavedPlot of(PlotSpecification specification, List<RunTable.Row> rows) {
        PlotQuery query = specification.query();
        List<RunTable.Row> selectedRows = query.selectRows(rows);
        List<RunFilter> keptFilters = query.where().stream()
                .filter(filter -> filter.column().getRole() != Column.Role.DESCRIPTION)
                .toList();
        return new SavedPlot(
                specification.withQuery(query.withFilters(keptFilters)),
                selectedRows.stream()
                        .map(row -> row.getRun().getSource().path())
                        .distinct()
                        .map(path -> path.toAbsolutePath().toString())
                        .toList(),
                selectedRows.stream()
                        .map(row -> row.getRun().getId())
                        .distinct()
                        .toList());
    }

    /// Returns those of `rows` that are this plot's runs.
    ///
    /// @throws UserFacingException if a run is missing, since the plot's means would differ without it
    public List<RunTable.Row> selectRows(List<RunTable.Row> rows) {
        Set<String> ids = Set.copyOf(runs);
        List<RunTable.Row> selectedRows =
                rows.stream().filter(row -> ids.contains(row.getRun().getId())).toList();
        long foundCount = selectedRows.stream()
                .map(row -> row.getRun().getId())
                .distinct()
                .count();
        if (foundCount < ids.size()) {
            throw new UserFacingException(
                    "The figure has %s, of which %d cannot be found. Open or name their directories: %s"
                            .formatted(
                                    TextFormats.formatQuantity(ids.size(), "run"),
                                    ids.size() - foundCount,
                                    directories.stream()
                                            .map(FilenameUtils::getName)
                                            .collect(Collectors.joining(", "))));
        }
        return selectedRows;
    }

    /// Returns this plot with its directories' names instead of their paths.
    SavedPlot toShareablePlot() {
        return new SavedPlot(
                specification,
                directories.stream().map(FilenameUtils::getName).distinct().toList(),
                runs);
    }
}
