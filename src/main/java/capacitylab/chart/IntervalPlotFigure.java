package capacitylab.chart;

import capacitylab.io.csv.ExportTable;
import capacitylab.stats.IntervalType;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/// A grid of panels that plot means with intervals, with one legend and caption.
public abstract class IntervalPlotFigure implements Figure {
    /// The maximum number of panels that are drawn. The exported table includes the others too.
    public static final int MAX_PANELS = 24;

    /// The theme of the latest [#createContent] call.
    protected FigureTheme theme = FigureTheme.PRINT;

    protected final IntervalType interval;

    /// The plural noun for the replicates that an interval summarises, such as "seeds".
    private final String replicateName;

    protected IntervalPlotFigure(IntervalType interval, String replicateName) {
        this.interval = interval;
        this.replicateName = replicateName;
    }

    /// Returns at least one panel. Each call creates new panels, since a plot holds state while it is drawn.
    protected abstract List<IntervalPlotPanel> createPanels();

    /// Returns the caption that is drawn below the legend.
    protected abstract String createCaption();

    /// Returns the number of columns in a grid of `panelCount` panels.
    protected int countColumns(int panelCount) {
        return PanelGrid.countColumns(panelCount);
    }

    /// Returns the height of each of `panelCount` panels, as a multiple of the default height.
    protected double getHeightFactor(int panelCount) {
        return 1;
    }

    /// Adds legend entries for elements other than the series.
    protected void addExtraLegendEntries(LegendBuilder legend) {
        legend.addChanceEntry();
    }

    @Override
    public synchronized FigureContent createContent(FigureTheme contentTheme) {
        theme = contentTheme;
        List<IntervalPlotPanel> allPanels = createPanels();
        List<IntervalPlotPanel> visiblePanels = allPanels.subList(0, Math.min(allPanels.size(), MAX_PANELS));
        return new FigureContent(
                visiblePanels.stream()
                        .map(panel -> Panel.fromPlot(
                                theme, panel.getPlotPanel().getPlot(), getHeightFactor(visiblePanels.size())))
                        .toList(),
                countColumns(visiblePanels.size()),
                createLegend(visiblePanels.stream()
                        .flatMap(panel -> panel.listSeries().stream())
                        .toList()),
                createCaption() + PanelGrid.describeTruncation(visiblePanels.size(), allPanels.size()));
    }

    @Override
    public ExportTable toTable() {
        return new ExportTable(
                List.of("panel", "line", "along", "x", "mean", "low", "high", "interval", "n"),
                createPanels().stream()
                        .flatMap(IntervalPlotPanel::createTableRows)
                        .toList());
    }

    private LegendBuilder createLegend(List<PlotSeries> seriesList) {
        var legend = new LegendBuilder(theme);
        seriesList.stream()
                .filter(series -> series.variant().isEmpty())
                .forEach(series -> legend.addLineEntry(series.name(), series.colour(), series.style()));
        seriesList.forEach(series -> legend.addLineEntry(series.name(), series.colour(), PlotSeries.Style.SOLID));
        seriesList.stream()
                .filter(series ->
                        !series.variant().isEmpty() && !series.points().isEmpty())
                .sorted(Comparator.comparing(PlotSeries::style))
                .forEach(series -> legend.addLineEntry(
                        StringUtils.capitalize(series.variant()), theme.getMutedColour(), series.style()));
        if (seriesList.stream()
                .flatMap(series -> series.points().stream())
                .anyMatch(point -> point.values().size() > 1)) {
            legend.addPatchEntry(
                    StringUtils.capitalize(interval.getTitle()) + " over " + replicateName,
                    FigureTheme.applyOpacity(theme.getMutedColour(), 2 * FigureTheme.BAND_OPACITY));
        }
        addExtraLegendEntries(legend);
        return legend;
    }
}
