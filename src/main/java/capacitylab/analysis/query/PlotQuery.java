package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.stats.IntervalType;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/// The choices that determine a plot's numbers. It is stored as JSON, with each column as its key.
///
/// @param x empty to choose it from the settings that vary
/// @param y one or more metrics, which share an axis
/// @param heatMapRows if present, the plot is a heat map of `y` over `x` and this column
/// @param averageOver the settings that may differ among the runs of one point. The seed always may
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record PlotQuery(
        Optional<Column> x,
        List<Column> y,
        Optional<Column> color,
        Optional<Column> style,
        Optional<Column> panel,
        Optional<Column> heatMapRows,
        List<RunFilter> where,
        List<Column> averageOver,
        IntervalType interval) {
    /// Plots training accuracy, and leaves every other choice to [PlotLayout].
    public static final PlotQuery DEFAULT = new PlotQuery(
            Optional.empty(),
            List.of(Columns.TRAIN_ACCURACY),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            List.of(),
            IntervalType.RANGE);

    public PlotQuery {
        y = Objects.requireNonNullElse(y, List.<Column>of()).stream().distinct().toList();
        where = List.copyOf(Objects.requireNonNullElse(where, List.of()));
        averageOver = List.copyOf(Objects.requireNonNullElse(averageOver, List.of()));
        interval = Objects.requireNonNullElse(interval, IntervalType.RANGE);
        if (y.isEmpty() || !Columns.METRICS.containsAll(y)) {
            throw new UserFacingException("y must be among the metrics " + Columns.METRICS + ", but is " + y);
        }
        if (y.stream().map(Column::getScale).distinct().count() > 1) {
            throw new UserFacingException(
                    "The metrics " + y + " have different units, so they cannot share an axis. Plot them separately");
        }
        if (!Columns.SETTINGS.containsAll(averageOver)) {
            throw new UserFacingException("Only settings can be averaged over, but averageOver is " + averageOver);
        }
        if (Stream.of(x, color, style, panel, heatMapRows)
                .flatMap(Optional::stream)
                .anyMatch(Columns.DEGRADED_ACCURACY::equals)) {
            throw new UserFacingException(Columns.DEGRADED_ACCURACY + " can only be on the y-axis");
        }
    }

    public PlotQuery withX(Optional<Column> column) {
        return new PlotQuery(column, y, color, style, panel, heatMapRows, where, averageOver, interval);
    }

    public PlotQuery withY(List<Column> metrics) {
        return new PlotQuery(x, metrics, color, style, panel, heatMapRows, where, averageOver, interval);
    }

    public PlotQuery withColor(Optional<Column> column) {
        return new PlotQuery(x, y, column, style, panel, heatMapRows, where, averageOver, interval);
    }

    public PlotQuery withStyle(Optional<Column> column) {
        return new PlotQuery(x, y, color, column, panel, heatMapRows, where, averageOver, interval);
    }

    public PlotQuery withPanel(Optional<Column> column) {
        return new PlotQuery(x, y, color, style, column, heatMapRows, where, averageOver, interval);
    }

    public PlotQuery withHeatMapRows(Optional<Column> column) {
        return new PlotQuery(x, y, color, style, panel, column, where, averageOver, interval);
    }

    public PlotQuery withFilters(List<RunFilter> filters) {
        return new PlotQuery(x, y, color, style, panel, heatMapRows, filters, averageOver, interval);
    }

    public PlotQuery withAverageOver(List<Column> settings) {
        return new PlotQuery(x, y, color, style, panel, heatMapRows, where, settings, interval);
    }

    public PlotQuery withInterval(IntervalType type) {
        return new PlotQuery(x, y, color, style, panel, heatMapRows, where, averageOver, type);
    }

    /// Returns those of `rows` that pass the filters, whether or not they have finished.
    ///
    /// @throws UserFacingException if there are none
    public List<RunTable.Row> selectRows(List<RunTable.Row> rows) {
        return RunSelection.selectMatchingRows(rows, where);
    }

    /// Returns whether the plot shows the tests of degraded images.
    boolean usesDegradations() {
        return y.contains(Columns.DEGRADED_ACCURACY);
    }
}
