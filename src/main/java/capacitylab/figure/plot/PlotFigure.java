package capacitylab.figure.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.RunTable;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureContent;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.Panel;
import capacitylab.chart.PanelGrid;
import capacitylab.chart.PlotPanel;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jfree.chart.ui.RectangleInsets;

/// Draws any [PlotData]: lines with their intervals, categories with bars, a scatter plot or a heat map, in panels that
/// share their axes. Instances are immutable, and may be drawn on any thread.
public final class PlotFigure implements Figure {
    /// The width of a panel relative to its height that the screen's grid aims for.
    private static final double SCREEN_ASPECT_RATIO = 1.4;

    private final PlotData data;
    private final PlotSpecification specification;
    private final SeriesEncoding encoding;
    private final List<PanelLayout> layouts;

    /// Creates the figure of `data`, which was computed from the query of `specification`.
    ///
    /// @throws UserFacingException if there are more than 24 panels, 100 lines in a panel, 200 categories, 10
    ///     colours that are not numbers or 5 styles, or if an axis' options leave it no range
    public PlotFigure(PlotData data, PlotSpecification specification) {
        this.data = data;
        this.specification = specification;
        encoding = new SeriesEncoding(data);
        encoding.requireDistinctColours();
        PanelLayouts.requireLegibleCounts(data);
        layouts = PanelLayouts.createLayouts(data, specification, encoding);
    }

    /// Returns the figure of `specification` over `rows`.
    ///
    /// @throws UserFacingException as [PlotData#compute] and the constructor do
    public static PlotFigure compute(List<RunTable.Row> rows, PlotSpecification specification) {
        return new PlotFigure(PlotData.compute(rows, specification.query()), specification);
    }

    public PlotData getData() {
        return data;
    }

    public PlotSpecification getSpecification() {
        return specification;
    }

    /// Returns whether the x-axis is logarithmic, by the specification's choice or automatically.
    public boolean isXLogarithmic() {
        return layouts.getFirst().xScale().logarithmic();
    }

    /// Returns sentences that state what the runs share, what a point is, and what is left out.
    public String createCaption() {
        return PlotCaption.createCaption(data, layouts);
    }

    @Override
    public FigureContent createContent(FigureTheme theme) {
        var key = new PlotKey(data, specification, encoding, layouts, theme);
        return new FigureContent(
                List.copyOf(createDrawnPanels(key, false)),
                PanelGrid.countColumns(layouts.size()),
                key.createLegend(),
                createCaption());
    }

    /// Returns the table of [PlotData#toTable].
    @Override
    public ExportTable toTable() {
        return data.toTable();
    }

    /// Returns each panel's axes and series, however many, for a figure that adds its own legend and overlays.
    public static List<IntervalPlotPanel> createIntervalPanels(
            PlotData data, PlotSpecification specification, FigureTheme theme) {
        var encoding = new SeriesEncoding(data);
        return PanelLayouts.createLayouts(data, specification, encoding).stream()
                .map(new PanelBuilder(data, encoding, theme)::buildPanel)
                .toList();
    }

    /// Fills `area` with the panels and the legend, without a caption or a background.
    ///
    /// @return where the panels and points were drawn
    public PlotGeometry drawOnScreen(Graphics2D graphics, Rectangle2D area, FigureTheme theme) {
        var key = new PlotKey(data, specification, encoding, layouts, theme);
        List<DrawnPanel> panels = createDrawnPanels(key, true);
        double idealColumnCount = Math.sqrt(panels.size() * area.getWidth() / area.getHeight() / SCREEN_ASPECT_RATIO);
        int rowCount = Math.ceilDiv(panels.size(), Math.clamp(Math.round(idealColumnCount), 1, panels.size()));
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        double margin = theme.getFontSize() / 3;
        new FigureContent(List.copyOf(panels), Math.ceilDiv(panels.size(), rowCount), key.createLegend(), "")
                .drawPanels(
                        graphics,
                        new RectangleInsets(margin, margin, margin, margin).createInsetRectangle(area),
                        theme);
        return new PlotGeometry(
                panels.stream().flatMap(panel -> panel.findArea().stream()).toList());
    }

    /// Returns lines of text that name the series, position, mean, interval and run count of `hit`.
    public String describeHit(PlotGeometry.Hit hit) {
        PlotData.Point point = hit.point();
        Column x = data.layout().x();
        return Stream.of(
                        encoding.describeSeries(hit.series()),
                        data.layout().isScatter()
                                ? x.getLabel() + ": " + formatValue(x, point.x().rank())
                                : x.describeCell(point.x()),
                        PanelLayouts.getMetricLabel(data) + ": "
                                + formatMetric(point.sample().computeMean()),
                        data.query()
                                .interval()
                                .computeBounds(point.sample())
                                .map(bounds -> "%s %s, %s: %s to %s"
                                        .formatted(
                                                TextFormats.formatCount(
                                                        point.rows().size()),
                                                data.getReplicateName(),
                                                data.query().interval().getTitle(),
                                                formatMetric(bounds.low()),
                                                formatMetric(bounds.high())))
                                .orElseGet(() -> "One run, seed "
                                        + point.rows()
                                                .getFirst()
                                                .getRun()
                                                .getSummary()
                                                .getSettings()
                                                .getSeed()))
                .filter(line -> !line.isEmpty())
                .collect(Collectors.joining("\n"));
    }

    private List<DrawnPanel> createDrawnPanels(PlotKey key, boolean isOnScreen) {
        FigureTheme theme = key.getTheme();
        var builder = new PanelBuilder(data, encoding, theme);
        var panels = new ArrayList<DrawnPanel>();
        for (PanelLayout layout : layouts) {
            PlotPanel axes = builder.buildPanel(layout).getPlotPanel();
            // Stroking a marker takes longer than filling it, and a plot can have a marker for every run.
            axes.getRenderer().setDrawOutlines(false);
            double labelWidth = key.addEndLabels(axes, layout);
            Panel panel = Panel.fromPlot(theme, axes.getPlot());
            if (layout.isHeatMap()) {
                AxisScale scale = PanelLayouts.createHeatMapScale(data);
                axes.getPlot().addAnnotation(new HeatMapCells(layout, scale, theme));
                panel = panel.withColourBar(theme, scale.label(), scale.lower(), scale.upper());
            } else if (encoding.usesColourBar()) {
                List<Cell> values = encoding.listColourValues();
                panel = panel.withColourBar(
                        theme,
                        data.layout().color().orElseThrow().getLabel(),
                        values.getFirst().rank(),
                        values.getLast().rank());
            }
            // The screen cannot grow in height, so its panels become narrower instead.
            double minWidthEms = isOnScreen ? 0 : panel.getMinWidthEms() + labelWidth / theme.getFontSize();
            panels.add(new DrawnPanel(panel, layout, minWidthEms));
        }
        return panels;
    }

    private String formatMetric(double value) {
        return formatValue(data.query().y().getFirst(), value);
    }

    private static String formatValue(Column column, double value) {
        return column.getScale() == Column.Scale.FRACTION
                ? TextFormats.formatPercent(value)
                : TextFormats.formatNumber(
                        Math.abs(value) < 1000 ? TextFormats.roundToSignificantDigits(value, 4) : Math.rint(value));
    }
}
