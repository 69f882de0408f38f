package capacitylab.chart;

import capacitylab.stats.SampleAtX;
import java.awt.Color;
import java.awt.Shape;
import java.awt.Stroke;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.util.List;

/// A series of means, with its style and legend labels.
///
/// @param name the legend label for its colour
/// @param variant the legend label for its style; if it is empty, the legend shows `name` in that style
public record PlotSeries(String name, Color colour, String variant, Style style, List<SampleAtX> points) {
    /// The stroke and marker of a series.
    public enum Style {
        SOLID,
        DASHED,
        /// Published results: a thin line with hollow circles.
        REFERENCE,
        /// A second set of published results: a thin line with hollow squares.
        SECOND_REFERENCE;

        boolean isReference() {
            return this == REFERENCE || this == SECOND_REFERENCE;
        }

        Stroke createStroke(FigureTheme theme) {
            return isReference() ? theme.createThinStroke() : theme.createLineStroke(this == DASHED, false);
        }

        Shape createMarker(FigureTheme theme) {
            double radius = theme.getFontSize() / (isReference() ? 4 : 4.5);
            return this == SECOND_REFERENCE
                    ? new Rectangle2D.Double(-radius, -radius, 2 * radius, 2 * radius)
                    : new Ellipse2D.Double(-radius, -radius, 2 * radius, 2 * radius);
        }
    }

    /// Returns a series with the same labels and style, and `newPoints`.
    public PlotSeries withPoints(List<SampleAtX> newPoints) {
        return new PlotSeries(name, colour, variant, style, newPoints);
    }

    String formatLabel() {
        return variant.isEmpty() ? name : name + ", " + variant;
    }
}
