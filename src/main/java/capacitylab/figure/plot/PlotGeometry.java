package capacitylab.figure.plot;

import capacitylab.analysis.query.PlotData;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// The positions at which one drawing of a [PlotFigure] put its panels and points. A pixel is a position in the
/// coordinates of that drawing's graphics.
public record PlotGeometry(List<PanelArea> panels) {
    /// A point of the plot, and the pixel at its centre. The dot of a single run has a point with only that run.
    public record Hit(PlotData.Panel panel, PlotData.Series series, PlotData.Point point, Point2D pixel) {}

    /// The rectangle within one panel's axes.
    public static final class PanelArea {
        private final PanelLayout layout;
        private final Rectangle2D bounds;

        PanelArea(PanelLayout layout, Rectangle2D bounds) {
            this.layout = layout;
            this.bounds = bounds;
        }

        public Rectangle2D bounds() {
            return bounds.getBounds2D();
        }

        /// Returns the coordinates at `pixel`, in the units of [AxisOptions].
        public Point2D toData(Point2D pixel) {
            return new Point2D.Double(
                    layout.xScale().fromFraction((pixel.getX() - bounds.getX()) / bounds.getWidth()),
                    layout.yScale().fromFraction((bounds.getMaxY() - pixel.getY()) / bounds.getHeight()));
        }

        /// Returns the pixel at `coordinates`. This inverts [#toData].
        public Point2D toPixel(Point2D coordinates) {
            return new Point2D.Double(
                    bounds.getX() + bounds.getWidth() * layout.xScale().toFraction(coordinates.getX()),
                    bounds.getMaxY() - bounds.getHeight() * layout.yScale().toFraction(coordinates.getY()));
        }

        /// Returns whether `pixel` is within `margin` pixels of the bounds.
        private boolean isNear(Point2D pixel, double margin) {
            return bounds.intersects(pixel.getX() - margin, pixel.getY() - margin, 2 * margin, 2 * margin);
        }

        private Optional<Hit> findHit(Point2D pixel, double maxDistance) {
            Point2D coordinates = toData(pixel);
            return layout.streamMarks()
                    .filter(mark -> !layout.isHeatMap()
                            || (Math.abs(mark.position().getX() - coordinates.getX()) <= 0.5
                                    && Math.abs(mark.position().getY() - coordinates.getY()) <= 0.5))
                    .map(mark -> new Hit(layout.panel(), mark.series(), mark.point(), toPixel(mark.position())))
                    .filter(hit -> layout.isHeatMap()
                            ? bounds.contains(pixel)
                            : isNear(hit.pixel, 0.5) && hit.pixel.distance(pixel) <= maxDistance)
                    .min(Comparator.comparingDouble(hit -> hit.pixel.distance(pixel)));
        }
    }

    /// Returns the panel whose axes enclose `pixel`.
    public Optional<PanelArea> findPanel(Point2D pixel) {
        return panels.stream().filter(panel -> panel.bounds.contains(pixel)).findFirst();
    }

    /// Returns the heat map's cell at `pixel`, or else the nearest visible point within `maxDistance` pixels.
    public Optional<Hit> findHit(Point2D pixel, double maxDistance) {
        return panels.stream()
                .filter(panel -> panel.isNear(pixel, Math.max(1, maxDistance)))
                .flatMap(panel -> panel.findHit(pixel, maxDistance).stream())
                .min(Comparator.comparingDouble(hit -> hit.pixel.distance(pixel)));
    }
}
