package capacitylab.analysis.query;

import capacitylab.format.TextFormats;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/// One value of a [Column]. Cells sort by rank and then by text, with [#EMPTY] last.
///
/// @param text the value as a user would type it, and as a CSV file holds it
/// @param title the value as a figure or a table shows it
/// @param rank the value itself in a numeric column, and otherwise a position in the natural order
public record Cell(String text, String title, double rank) implements Comparable<Cell> {
    /// The cell of a setting that does not apply, or of a metric that was not measured.
    public static final Cell EMPTY = new Cell("", "", Double.NaN);

    private static final Comparator<Cell> ORDER = Comparator.comparingDouble(Cell::rank)
            .thenComparing(Cell::text, String.CASE_INSENSITIVE_ORDER)
            .thenComparing(Cell::text);

    static Cell ofNumber(double value) {
        String text = TextFormats.formatNumber(value);
        return new Cell(text, text, value);
    }

    static Cell ofText(String text) {
        return text.isEmpty() ? EMPTY : new Cell(text, text, 0);
    }

    public boolean isEmpty() {
        return text.isEmpty();
    }

    /// A table shares the cells of a setting among its rows, so most comparisons are of one instance.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Cell cell
                        && text.equals(cell.text)
                        && title.equals(cell.title)
                        && Double.compare(rank, cell.rank) == 0);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public int compareTo(Cell other) {
        return ORDER.compare(this, other);
    }
}
