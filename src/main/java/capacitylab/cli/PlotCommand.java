package capacitylab.cli;

import capacitylab.api.RunCollection;
import capacitylab.chart.CaptionMode;
import capacitylab.chart.FigurePreset;
import capacitylab.chart.FigureStyle;
import capacitylab.error.UserFacingException;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.format.KeywordEnum;
import capacitylab.platform.AppDirectories;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The `plot` command, which plots any metric against any setting, or draws saved figures again.
@Command(
        name = "plot",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Plots a metric of finished runs against a setting or the epoch, with means over seeds.")
final class PlotCommand implements Runnable {
    private final AppDirectories home;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "Experiments' directories, or directories that contain them.")
    private List<Path> directories = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "FILE",
            required = true,
            description = "A .png, .svg, .pdf or .tiff figure, a .csv table of its numbers, or a .json saved figure.")
    private Path outputFile;

    @ArgGroup(validate = false, heading = "What to plot:%n")
    private @Nullable PlotOptions plotOptions;

    @Option(
            names = "--figure",
            paramLabel = "FILE",
            description = "Draws a saved figure (.png or .json) again. Several become one figure with lettered parts.")
    private List<Path> figureFiles = new ArrayList<>();

    @Option(names = "--preset", paramLabel = "NAME", description = "single-column, double-column or slide.")
    private @Nullable String preset;

    @Option(names = "--width", paramLabel = "MM", description = "The figure's width; 180 mm by default.")
    private @Nullable Double width;

    @Option(names = "--height", paramLabel = "MM", description = "The figure's height; by default what it needs.")
    private @Nullable Double height;

    @Option(names = "--dpi", paramLabel = "N", description = "The resolution of a PNG or TIFF.")
    private @Nullable Integer dpi;

    @Option(names = "--title", paramLabel = "TEXT", description = "A title above the figure.")
    private @Nullable String title;

    @Option(names = "--caption", paramLabel = "MODE", description = "on-figure, off or text-file.")
    private @Nullable String caption;

    PlotCommand(AppDirectories home) {
        this.home = home;
    }

    @Override
    public void run() {
        if (!figureFiles.isEmpty() && plotOptions != null) {
            throw new UserFacingException(
                    "--figure draws a saved plot unchanged, so it cannot be combined with options such as --x or --where");
        }
        List<SavedFigure> savedFigures =
                figureFiles.stream().map(SavedFigure::read).toList();
        List<Path> paths = directories.isEmpty()
                ? savedFigures.stream()
                        .flatMap(figure -> figure.listExistingDirectories().stream())
                        .toList()
                : directories;
        if (paths.isEmpty() && savedFigures.isEmpty()) {
            throw new UserFacingException("Name at least one experiment's directory, or a saved figure with --figure");
        }
        PrintWriter err = spec.commandLine().getErr();
        var runs = new RunCollection(paths, home);
        runs.listErrors().forEach(err::println);
        List<SavedPlot> plots = savedFigures.isEmpty()
                ? List.of(runs.bindPlot(Optional.ofNullable(plotOptions)
                        .orElseGet(PlotOptions::new)
                        .toSpecification()))
                : savedFigures.stream()
                        .flatMap(figure -> figure.plots().stream())
                        .toList();
        FigureStyle style = savedFigures.isEmpty()
                ? FigureStyle.DEFAULT
                : savedFigures.getFirst().style();
        runs.saveFigure(SavedFigure.of(plots, applyStyleOptions(style)), outputFile)
                .forEach(err::println);
    }

    private FigureStyle applyStyleOptions(FigureStyle initialStyle) {
        FigureStyle style = preset == null
                ? initialStyle
                : KeywordEnum.parse(FigurePreset.class, "--preset", preset).applyTo(initialStyle);
        style = width == null ? style : style.withWidth(width);
        style = height == null ? style : style.withHeight(Optional.of(height));
        style = dpi == null ? style : style.withDpi(dpi);
        style = title == null ? style : style.withTitle(title);
        return caption == null ? style : style.withCaption(KeywordEnum.parse(CaptionMode.class, "--caption", caption));
    }
}
