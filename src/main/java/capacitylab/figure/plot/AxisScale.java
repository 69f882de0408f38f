package capacitylab.figure.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/// The mapping of a column's values to an axis. A coordinate is a value in the unit that the axis shows.
///
/// @param categories the cells at the coordinates 0, 1, …; empty for a numeric axis
/// @param factor the coordinate of the value 1
record AxisScale(String label, List<Cell> categories, double factor, boolean logarithmic, double lower, double upper) {
    static final int MAX_CATEGORY_COUNT = 200;

    /// The space on each side of the data, as a fraction of their range.
    private static final double MARGIN = 0.04;

    /// Returns an axis with a position for each of `cells`, which are distinct and sorted.
    ///
    /// @throws UserFacingException if there are more than [#MAX_CATEGORY_COUNT]
    static AxisScale createCategorical(Column column, List<Cell> cells, AxisOptions options) {
        if (cells.size() > MAX_CATEGORY_COUNT) {
            throw new UserFacingException(
                    "%s has %d values, but an axis shows at most %d categories. Add a filter, or choose another column"
                            .formatted(column, cells.size(), MAX_CATEGORY_COUNT));
        }
        return new AxisScale(column.getLabel(), cells, 1, false, -0.5, cells.size() - 0.5).applyLimits(options);
    }

    /// Returns an axis that contains `values`, or their positive part if `logarithmic`.
    ///
    /// @throws UserFacingException if a logarithmic axis has no positive value
    static AxisScale createNumeric(
            String label, Column.Scale scale, DoubleStream values, boolean logarithmic, AxisOptions options) {
        boolean isFraction = scale == Column.Scale.FRACTION;
        double factor = isFraction ? 100 : 1;
        DoubleSummaryStatistics range = values.filter(value -> Double.isFinite(value) && (!logarithmic || value > 0))
                .map(value -> logarithmic ? Math.log(factor * value) : factor * value)
                .summaryStatistics();
        if (range.getCount() == 0) {
            throw new UserFacingException(
                    label + " has no value " + (logarithmic ? "above 0. Use a linear axis" : "that is finite"));
        }
        double margin = range.getMax() > range.getMin()
                ? MARGIN * (range.getMax() - range.getMin())
                : logarithmic ? 1 : Math.max(0.05, Math.abs(range.getMax()) / 10);
        double lower = range.getMin() - margin;
        double upper = range.getMax() + margin;
        return new AxisScale(
                        label + (isFraction ? " (%)" : ""),
                        List.of(),
                        factor,
                        logarithmic,
                        logarithmic ? Math.exp(lower) : lower,
                        logarithmic ? Math.exp(upper) : upper)
                .applyLimits(options);
    }

    boolean isCategorical() {
        return !categories.isEmpty();
    }

    /// Returns whether the value `value` has a position, which it lacks on a logarithmic axis unless it is positive.
    boolean canShow(double value) {
        return isCategorical() || (Double.isFinite(value) && (!logarithmic || value > 0));
    }

    double toCoordinate(Cell cell) {
        return isCategorical() ? Collections.binarySearch(categories, cell) : factor * cell.rank();
    }

    /// Returns the position of `coordinate`, which is 0 at [#lower] and 1 at [#upper].
    double toFraction(double coordinate) {
        return logarithmic
                ? Math.log(coordinate / lower) / Math.log(upper / lower)
                : (coordinate - lower) / (upper - lower);
    }

    /// Returns the coordinate at `fraction`. This inverts [#toFraction].
    double fromFraction(double fraction) {
        return logarithmic ? lower * Math.pow(upper / lower, fraction) : lower + fraction * (upper - lower);
    }

    /// Returns the title of each category within the range, by coordinate.
    NavigableMap<Double, String> listCategoryTicks() {
        var ticks = new TreeMap<Double, String>();
        for (int i = 0; i < categories.size(); i++) {
            ticks.put(
                    (double) i,
                    categories.get(i).isEmpty() ? "n/a" : categories.get(i).title());
        }
        return ticks.subMap(lower, true, upper, true);
    }

    /// Returns the densest series of round coordinates that has at most `maxCount` within the range, with their labels.
    NavigableMap<Double, String> listLogarithmicTicks(int maxCount) {
        int firstExponent = (int) Math.floor(Math.log10(lower));
        int lastExponent = (int) Math.ceil(Math.log10(upper));
        var ticks = new TreeMap<Double, String>();
        for (List<Integer> mantissas : List.of(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9), List.of(1, 2, 5), List.of(1))) {
            ticks.clear();
            for (int exponent = firstExponent; exponent <= lastExponent; exponent++) {
                for (int mantissa : mantissas) {
                    double tick = BigDecimal.valueOf(mantissa, -exponent).doubleValue();
                    if (tick >= lower && tick <= upper) {
                        ticks.put(
                                tick,
                                exponent < -4 || exponent > 6
                                        ? mantissa + "e" + exponent
                                        : exponent >= 0
                                                ? TextFormats.formatCount((long) tick)
                                                : TextFormats.formatNumber(tick));
                    }
                }
            }
            if (ticks.size() <= maxCount && (mantissas.size() <= 3 || upper < 10 * lower)) {
                break;
            }
        }
        return ticks;
    }

    /// A limit that a logarithmic axis cannot show is ignored, so that a zoomed axis can be made logarithmic.
    private AxisScale applyLimits(AxisOptions options) {
        double min = options.min().filter(this::canShow).orElse(lower);
        double max = options.max().filter(this::canShow).orElse(upper);
        if (min >= max) {
            throw new UserFacingException("The axis '%s' would run from %s to %s. Give both its min and its max"
                    .formatted(
                            label,
                            TextFormats.roundToSignificantDigits(min, 4),
                            TextFormats.roundToSignificantDigits(max, 4)));
        }
        return new AxisScale(label, categories, factor, logarithmic, min, max);
    }
}
