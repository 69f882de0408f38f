package capacitylab.figure.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotData;
import capacitylab.chart.FigureTheme;
import capacitylab.data.Condition;
import capacitylab.error.UserFacingException;
import capacitylab.format.KeywordEnum;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.settings.Settings;
import java.awt.Color;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// The colour, line pattern and label of each series of a plot. Conditions and activations have the colours that they
/// have in every figure, ordered values have a sequential palette, and a bottleneck or a training metric is dashed.
final class SeriesEncoding {
    /// The most colours that a legend lists. A numeric column with more values has a colour bar.
    static final int MAX_COLOUR_COUNT = 10;

    /// The part of the sequential palette that lines use. The rest is too close to the background.
    private static final double LINE_PALETTE_FRACTION = 0.7;

    private static final Column BOTTLENECK = Columns.getForSetting(Settings.BOTTLENECK);

    private final PlotData data;
    private final List<Cell> colourCells;
    private final List<Cell> styleCells;
    private final boolean hasOneConditionPerPoint;

    /// @throws UserFacingException if there are too many line patterns to tell apart
    SeriesEncoding(PlotData data) {
        this.data = data;
        colourCells = listCells(PlotData.Series::color, Comparator.naturalOrder());
        styleCells = listCells(
                PlotData.Series::style,
                Comparator.comparing(this::prefersDash).thenComparing(Comparator.naturalOrder()));
        hasOneConditionPerPoint = !data.query().averageOver().contains(Columns.CONDITION);
        data.layout()
                .style()
                .ifPresent(column -> requireCount(column, styleCells.size(), LinePattern.values().length, "styles"));
    }

    /// @throws UserFacingException if there are too many colours to tell apart, and they do not stand for numbers
    void requireDistinctColours() {
        data.layout()
                .color()
                .filter(column -> !column.isNumeric())
                .ifPresent(column -> requireCount(column, colourCells.size(), MAX_COLOUR_COUNT, "colours"));
    }

    /// Returns the cells of the colour channel in ascending order, or only [Cell#EMPTY] if it is unused.
    List<Cell> getColourCells() {
        return colourCells;
    }

    /// Returns the cells of the style channel, the solid one first.
    List<Cell> getStyleCells() {
        return styleCells;
    }

    /// Returns whether colours are proportional to their values, and need a colour bar.
    boolean usesColourBar() {
        return colourCells.size() > MAX_COLOUR_COUNT
                && data.layout().color().orElseThrow().isNumeric();
    }

    /// Returns the cells of the colour channel that have a value.
    List<Cell> listColourValues() {
        return colourCells.stream().filter(cell -> !cell.isEmpty()).toList();
    }

    /// Returns the colour of `series` at `point`, which is its condition's if the colour channel is unused.
    Color getColour(FigureTheme theme, PlotData.Series series, PlotData.Point point) {
        if (data.layout().color().isPresent()) {
            return getColour(theme, series.color());
        }
        return hasOneConditionPerPoint
                ? theme.getConditionColour(
                        point.rows()
                                .getFirst()
                                .getRun()
                                .getSummary()
                                .getSettings()
                                .getCondition(),
                        false)
                : theme.getTextColour();
    }

    /// Returns the colour of `cell`, which is one of the colour channel.
    Color getColour(FigureTheme theme, Cell cell) {
        Column column = data.layout().color().orElseThrow();
        if (cell.isEmpty()) {
            return theme.getMutedColour();
        }
        if (column.equals(Columns.CONDITION)) {
            return theme.getConditionColour(KeywordEnum.parse(Condition.class, column.getKey(), cell.text()), false);
        }
        if (column.equals(Columns.getForSetting(Settings.ACTIVATION))) {
            return theme.selectColour(
                    theme.getActivationColour(KeywordEnum.parse(Activation.class, column.getKey(), cell.text())),
                    (int) cell.rank());
        }
        List<Cell> values = listColourValues();
        if (usesColourBar()) {
            double min = values.getFirst().rank();
            return theme.getScaleColour((cell.rank() - min) / (values.getLast().rank() - min));
        }
        double start = theme.getTextColour().getRed() > 127 ? 1 - LINE_PALETTE_FRACTION : 0;
        return Columns.isOrdered(column) && values.size() > 1
                ? theme.getScaleColour(start + LINE_PALETTE_FRACTION * values.indexOf(cell) / (values.size() - 1))
                : theme.getSeriesColour(values.indexOf(cell));
    }

    /// Returns the pattern of `cell`, which is one of the style channel.
    LinePattern getPattern(Cell cell) {
        int firstIndex = prefersDash(styleCells.getFirst()) && styleCells.size() < LinePattern.values().length ? 1 : 0;
        return List.of(LinePattern.values()).get(firstIndex + styleCells.indexOf(cell));
    }

    /// Returns the phrase that the colour of `series` at `point` stands for in a study's legend and table.
    String describeColour(PlotData.Series series, PlotData.Point point) {
        return data.layout()
                .color()
                .map(column -> column.isNumeric()
                        ? column.describeCell(series.color())
                        : series.color().title())
                .orElseGet(
                        () -> point.rows().getFirst().getCell(Columns.CONDITION).title());
    }

    /// Returns the phrase that the pattern of `series` stands for in a study's legend and table, such as "training", or
    /// empty text if the plot has one pattern.
    String describeStyle(PlotData.Series series) {
        return data.layout()
                .style()
                .filter(_ -> styleCells.size() > 1)
                .map(column -> column.equals(Columns.METRIC)
                        ? StringUtils.substringBefore(series.style().title(), " ")
                                .toLowerCase(Locale.ROOT)
                        : column.describeCell(series.style()))
                .orElse("");
    }

    /// Returns the phrases that identify `series`, or empty text if the plot has only one series a panel.
    String describeSeries(PlotData.Series series) {
        return Stream.of(
                        data.layout().color().map(column -> column.describeCell(series.color())),
                        data.layout().style().map(column -> column.describeCell(series.style())),
                        data.layout().heatMapRows().map(column -> column.describeCell(series.heatMapRow())))
                .flatMap(Optional::stream)
                .distinct()
                .collect(Collectors.joining(", "));
    }

    private boolean prefersDash(Cell cell) {
        return data.layout()
                .style()
                .filter(column -> column.equals(BOTTLENECK)
                        ? !cell.text().equals(Bottleneck.NONE.toString())
                        : column.equals(Columns.METRIC) && cell.text().startsWith("train_"))
                .isPresent();
    }

    private List<Cell> listCells(Function<PlotData.Series, Cell> channel, Comparator<Cell> order) {
        return data.panels().stream()
                .flatMap(panel -> panel.series().stream())
                .map(channel)
                .distinct()
                .sorted(order)
                .toList();
    }

    private static void requireCount(Column column, int count, int maxCount, String channelName) {
        if (count > maxCount) {
            throw new UserFacingException(
                    "%s has %d values, but a plot shows at most %d %s. Add a filter, or put it on the x-axis or in panels"
                            .formatted(column, count, maxCount, channelName));
        }
    }
}
