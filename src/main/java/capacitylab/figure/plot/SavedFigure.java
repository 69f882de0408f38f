package capacitylab.figure.plot;

import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.RunTable;
import capacitylab.chart.CompositeFigure;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.FigureWithMetadata;
import capacitylab.error.UserFacingException;
import capacitylab.io.json.JsonFiles;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import tools.jackson.databind.JsonNode;

/// Everything that draws a figure again from its runs. It is stored as JSON, and embedded in the figure's PNG.
///
/// @param plots the parts of the figure, which are lettered if there are several
public record SavedFigure(int format, List<SavedPlot> plots, FigureStyle style) {
    public static final int MAX_PLOT_COUNT = 26;

    public SavedFigure {
        plots = List.copyOf(JsonFiles.requireField("plots", plots));
        style = Objects.requireNonNullElse(style, FigureStyle.DEFAULT);
        if (plots.isEmpty() || plots.size() > MAX_PLOT_COUNT) {
            throw new UserFacingException(
                    "A figure must have 1 to " + MAX_PLOT_COUNT + " plots, but has " + plots.size());
        }
    }

    /// Returns a figure in the current format.
    public static SavedFigure of(List<SavedPlot> plots, FigureStyle style) {
        return new SavedFigure(JsonFiles.FORMAT_VERSION, plots, style);
    }

    /// Returns whether `json`, the metadata of a PNG, is a saved figure and not an experiment.
    public static boolean isSavedFigure(JsonNode json) {
        return json.has("plots");
    }

    /// Returns whether `pngFile` embeds a saved figure, and not an experiment or nothing.
    ///
    /// @throws UserFacingException if the file is unreadable, too large or corrupt
    public static boolean isEmbeddedIn(Path pngFile) {
        return readEmbeddedJson(pngFile).isPresent();
    }

    /// Reads a JSON file, or a PNG of [#createFigure]. Each plot's directories are resolved against the directory of
    /// `file`. A PNG has only their names, so one that is not there is looked for next to that directory.
    ///
    /// @throws UserFacingException if the file is unreadable or invalid, or is a PNG that embeds no saved figure
    public static SavedFigure read(Path file) {
        boolean isPng = FilenameUtils.getExtension(file.toString()).equalsIgnoreCase("png");
        JsonNode json = isPng
                ? readEmbeddedJson(file)
                        .orElseThrow(
                                () -> new UserFacingException(
                                        file
                                                + " contains no plot. Select an unmodified PNG that the Results view or the plot command saved"))
                : JsonFiles.read(file);
        SavedFigure figure = JsonFiles.bindTree(file.toString(), json, SavedFigure.class);
        Path parent = Objects.requireNonNull(file.toAbsolutePath().normalize().getParent());
        return of(
                figure.plots.stream()
                        .map(plot -> new SavedPlot(
                                plot.specification(),
                                plot.directories().stream()
                                        .map(directory -> resolveDirectory(parent, directory))
                                        .toList(),
                                plot.runs()))
                        .toList(),
                isPng ? FigureWithMetadata.readStyle(file).orElse(figure.style) : figure.style);
    }

    /// Replaces `file` atomically with this figure's JSON, which has the directories' full paths.
    public void write(Path file) {
        JsonFiles.write(file, this);
    }

    public SavedFigure withStyle(FigureStyle newStyle) {
        return of(plots, newStyle);
    }

    /// Returns those of the plots' directories that exist.
    public List<Path> listExistingDirectories() {
        return plots.stream()
                .flatMap(plot -> plot.directories().stream())
                .distinct()
                .map(Path::of)
                .filter(Files::exists)
                .toList();
    }

    /// Returns the figure of the saved runs among `rows`. Its PNG embeds this, without anything private.
    ///
    /// @throws UserFacingException if a saved run is not among `rows`, or a plot cannot be drawn
    public Figure createFigure(List<RunTable.Row> rows) {
        return composeFigure(computeData(rows));
    }

    /// Writes the figure of the saved runs among `rows` to `file`, in the format that its extension names: an
    /// [ExportFormat], or JSON for this record. The table of a single plot has no limit on its panels or lines.
    ///
    /// @return the notes of the plots' data
    /// @throws UserFacingException as [#createFigure] does, or if `file` cannot be written
    public List<String> export(List<RunTable.Row> rows, Path file) {
        List<PlotData> data = computeData(rows);
        if (FilenameUtils.getExtension(file.toString()).equalsIgnoreCase("json")) {
            write(file);
        } else if (ExportFormat.fromFile(file) == ExportFormat.CSV && data.size() == 1) {
            data.getFirst().toTable().writeCsv(file);
        } else {
            ExportFormat.fromFile(file).saveFigure(composeFigure(data), style, file);
        }
        return data.stream().flatMap(plot -> plot.notes().stream()).distinct().toList();
    }

    private List<PlotData> computeData(List<RunTable.Row> rows) {
        return plots.stream()
                .map(plot -> PlotData.compute(
                        plot.selectRows(rows), plot.specification().query()))
                .toList();
    }

    private Figure composeFigure(List<PlotData> data) {
        List<Figure> parts = IntStream.range(0, plots.size())
                .<Figure>mapToObj(index ->
                        new PlotFigure(data.get(index), plots.get(index).specification()))
                .toList();
        return new FigureWithMetadata(
                parts.size() == 1 ? parts.getFirst() : new CompositeFigure(parts),
                () -> of(plots.stream().map(SavedPlot::toShareablePlot).toList(), style));
    }

    private static Optional<JsonNode> readEmbeddedJson(Path pngFile) {
        return FigureWithMetadata.readMetadata(pngFile).filter(SavedFigure::isSavedFigure);
    }

    private static String resolveDirectory(Path parent, String directory) {
        try {
            Path path = parent.resolve(directory);
            return Stream.of(path, parent.resolveSibling(directory))
                    .filter(Files::exists)
                    .findFirst()
                    .orElse(path)
                    .normalize()
                    .toString();
        } catch (InvalidPathException e) {
            throw new UserFacingException("A saved figure's directory is not a valid path: " + e.getReason(), e);
        }
    }
}
