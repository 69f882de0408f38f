package capacitylab.figure.plot;

import capacitylab.analysis.query.PlotQuery;
import capacitylab.io.json.JsonFiles;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Objects;

/// The choices that determine a plot of given runs. It is stored as JSON.
///
/// @param showsRuns whether each run of a mean is also drawn as a dot
/// @param labelsLineEnds whether lines are labelled at their ends, where the labels fit, instead of in the legend
public record PlotSpecification(
        PlotQuery query,
        AxisOptions xAxis,
        AxisOptions yAxis,
        @JsonSetter(nulls = Nulls.AS_EMPTY) boolean showsRuns,
        @JsonSetter(nulls = Nulls.AS_EMPTY) boolean labelsLineEnds) {
    public PlotSpecification {
        JsonFiles.requireField("query", query);
        xAxis = Objects.requireNonNullElse(xAxis, AxisOptions.AUTOMATIC);
        yAxis = Objects.requireNonNullElse(yAxis, AxisOptions.AUTOMATIC);
    }

    /// Returns the plot of `query` with automatic axes, no dots for runs, and lines labelled at their ends.
    public static PlotSpecification of(PlotQuery query) {
        return new PlotSpecification(query, AxisOptions.AUTOMATIC, AxisOptions.AUTOMATIC, false, true);
    }

    public PlotSpecification withQuery(PlotQuery newQuery) {
        return new PlotSpecification(newQuery, xAxis, yAxis, showsRuns, labelsLineEnds);
    }

    public PlotSpecification withXAxis(AxisOptions options) {
        return new PlotSpecification(query, options, yAxis, showsRuns, labelsLineEnds);
    }

    public PlotSpecification withYAxis(AxisOptions options) {
        return new PlotSpecification(query, xAxis, options, showsRuns, labelsLineEnds);
    }

    public PlotSpecification withRunsShown(boolean isShown) {
        return new PlotSpecification(query, xAxis, yAxis, isShown, labelsLineEnds);
    }

    public PlotSpecification withLineEndsLabelled(boolean isLabelled) {
        return new PlotSpecification(query, xAxis, yAxis, showsRuns, isLabelled);
    }
}
