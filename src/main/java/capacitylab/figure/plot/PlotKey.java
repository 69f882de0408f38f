package capacitylab.figure.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotData;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.LegendBuilder;
import capacitylab.chart.PlotPanel;
import java.awt.Color;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/// Names a plot's colours, patterns and intervals: at the ends of the lines if that is asked for and fits, and
/// otherwise in the legend.
final class PlotKey {
    private static final int MAX_LABELLED_PANEL_COUNT = 2;
    private static final int MAX_END_LABEL_COUNT = 7;
    private static final double MAX_END_LABEL_WIDTH_EMS = 10;

    private final PlotData data;
    private final SeriesEncoding encoding;
    private final List<PanelLayout> layouts;
    private final FigureTheme theme;

    /// The column whose values are at the ends of the lines: that of the colours, or else that of the patterns.
    private final Optional<Column> labelledColumn;

    private final double labelWidth;

    PlotKey(
            PlotData data,
            PlotSpecification specification,
            SeriesEncoding encoding,
            List<PanelLayout> layouts,
            FigureTheme theme) {
        this.data = data;
        this.encoding = encoding;
        this.layouts = layouts;
        this.theme = theme;
        Optional<Column> column = data.layout().color().or(data.layout()::style);
        List<Cell> cells = data.layout().color().isPresent() ? encoding.getColourCells() : encoding.getStyleCells();
        labelWidth = LineEndLabels.measureWidth(
                column.stream()
                        .flatMap(value -> cells.stream().map(value::describeCell))
                        .toList(),
                theme.getSmallFont());
        labelledColumn = column.filter(_ -> specification.labelsLineEnds()
                && drawsLines()
                && !layouts.getFirst().xScale().isCategorical()
                && layouts.size() <= MAX_LABELLED_PANEL_COUNT
                && cells.size() <= MAX_END_LABEL_COUNT
                && labelWidth <= MAX_END_LABEL_WIDTH_EMS * theme.getFontSize());
    }

    FigureTheme getTheme() {
        return theme;
    }

    /// Labels the first line of each colour in `axes`, at its last point within the x-axis' range.
    ///
    /// @return the width of the labels, or 0 if the legend names the lines
    double addEndLabels(PlotPanel axes, PanelLayout layout) {
        if (labelledColumn.isEmpty()) {
            return 0;
        }
        var labels = new LinkedHashMap<String, LineEndLabels.Label>();
        for (Cell style : encoding.getStyleCells()) {
            for (PlotData.Series series : layout.panel().series()) {
                List<PlotData.Point> points = layout.listDrawablePoints(series);
                if (series.style().equals(style) && !points.isEmpty()) {
                    PlotData.Point end = points.reversed().stream()
                            .filter(point -> layout.computeX(series, point)
                                    <= layout.xScale().upper())
                            .findFirst()
                            .orElse(points.getFirst());
                    labels.computeIfAbsent(
                            labelledColumn
                                    .get()
                                    .describeCell(data.layout().color().isPresent() ? series.color() : style),
                            text -> new LineEndLabels.Label(
                                    text,
                                    encoding.getColour(theme, series, end),
                                    layout.yScale().factor() * end.sample().computeMean()));
                }
            }
        }
        LineEndLabels.addTo(axes, List.copyOf(labels.values()));
        return labelWidth;
    }

    LegendBuilder createLegend() {
        var legend = new LegendBuilder(theme);
        if (layouts.getFirst().isHeatMap()) {
            return legend;
        }
        data.layout()
                .color()
                .filter(column -> !labelledColumn.equals(Optional.of(column)) && !encoding.usesColourBar())
                .ifPresent(column -> encoding.getColourCells()
                        .forEach(cell -> addEntry(
                                legend,
                                column.describeCell(cell),
                                encoding.getColour(theme, cell),
                                data.layout().style().equals(Optional.of(column))
                                        ? encoding.getPattern(cell)
                                        : LinePattern.SOLID)));
        // Lines of one colour can end at one point, so their patterns are in the legend as well.
        data.layout()
                .style()
                .ifPresent(column -> encoding.getStyleCells()
                        .forEach(cell -> addEntry(
                                legend, column.describeCell(cell), theme.getMutedColour(), encoding.getPattern(cell))));
        if (PanelLayouts.streamPoints(data.panels())
                .anyMatch(point -> point.rows().size() > 1)) {
            legend.addPatchEntry(
                    StringUtils.capitalize(data.query().interval().getTitle()) + " over " + data.getReplicateName(),
                    FigureTheme.applyOpacity(theme.getMutedColour(), 2 * FigureTheme.BAND_OPACITY));
        }
        boolean showsChance = data.panels().stream()
                .anyMatch(panel -> PanelLayouts.findChanceLevel(data, panel).isPresent());
        return showsChance ? legend.addChanceEntry() : legend;
    }

    private void addEntry(LegendBuilder legend, String label, Color colour, LinePattern pattern) {
        if (drawsLines() && data.layout().x().equals(Columns.EPOCH)) {
            legend.addLineEntry(label, colour, pattern.createStroke(theme));
        } else if (drawsLines()) {
            legend.addLineEntry(label, colour, pattern.createStroke(theme), pattern.createMarker(theme));
        } else {
            legend.addMarkerEntry(label, colour, pattern.createMarker(theme));
        }
    }

    private boolean drawsLines() {
        return !data.layout().isScatter()
                && Columns.isOrdered(data.layout().x())
                && data.panels().stream()
                        .flatMap(panel -> panel.series().stream())
                        .anyMatch(series -> series.points().size() > 1);
    }
}
