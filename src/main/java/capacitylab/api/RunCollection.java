package capacitylab.api;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.GroupComparison;
import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunCatalog;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.chart.FigureStyle;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.platform.AppDirectories;
import java.nio.file.Path;
import java.util.List;

/// The runs of any number of experiments at one point in time, to plot and compare. Instances are immutable.
public final class RunCollection {
    private final List<RunTable.Row> rows;
    private final List<String> errors;

    /// Reads the experiments at `paths` or directly within them, and the archives of runs among `paths`. The runs have
    /// the names, tags and notes that the window stored in `home`.
    ///
    /// @throws UserFacingException if a path has no experiment
    public RunCollection(List<Path> paths, AppDirectories home) {
        RunCatalog.Snapshot snapshot = RunCatalog.readPaths(paths, home);
        rows = snapshot.rows();
        errors = snapshot.errors();
    }

    /// Returns a message for each run that cannot be read, and that plots and comparisons therefore omit.
    public List<String> listErrors() {
        return errors;
    }

    /// Returns the numbers of the plot that `query` describes.
    ///
    /// @throws UserFacingException if no finished run passes its filters
    public PlotData computePlot(PlotQuery query) {
        return PlotData.compute(rows, query);
    }

    /// Saves the plot of `specification`, as the `plot` command does. The extension of `file` selects the format, and a
    /// PNG embeds what [#saveFigure] needs to draw it again.
    ///
    /// @throws UserFacingException if the plot cannot be drawn or the file cannot be written
    public void savePlot(PlotSpecification specification, FigureStyle style, Path file) {
        saveFigure(SavedFigure.of(List.of(bindPlot(specification)), style), file);
    }

    /// Returns `specification` with the IDs of the runs that pass its filters, as one part of a [SavedFigure].
    ///
    /// @throws UserFacingException if no run passes
    public SavedPlot bindPlot(PlotSpecification specification) {
        return SavedPlot.of(specification, rows);
    }

    /// Saves `figure` as PNG, SVG, PDF, TIFF, CSV or JSON, by the extension of `file`.
    ///
    /// @return the plots' notes about the runs that they leave out and the settings that they do not show
    /// @throws UserFacingException if one of its runs is not in this collection, or it cannot be drawn or written
    public List<String> saveFigure(SavedFigure figure, Path file) {
        return figure.export(rows, file);
    }

    /// Compares `metric` between the values of the setting `by`, as the `compare` command does.
    ///
    /// @param filters each as `--where` takes it, such as `sigma=0.5`
    /// @param averageOver the keys of the settings that may differ within a group
    /// @throws UserFacingException if there are fewer than two groups, or a group's runs differ in another setting
    public GroupComparison compareGroups(String by, String metric, List<String> filters, List<String> averageOver) {
        return GroupComparison.compute(
                rows,
                Columns.getByKey(by),
                Columns.getByKey(metric),
                filters.stream().map(RunFilter::parse).toList(),
                averageOver.stream().map(Column::parse).toList());
    }
}
