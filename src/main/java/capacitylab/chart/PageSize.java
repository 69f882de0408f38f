package capacitylab.chart;

import capacitylab.error.UserFacingException;
import java.awt.geom.Rectangle2D;

/// A figure's size on paper, and its resolution in raster formats.
public record PageSize(double widthMillimetres, double heightMillimetres, int dpi) {
    public static final double MILLIMETRES_PER_INCH = 25.4;
    static final double POINTS_PER_MILLIMETRE = 72 / MILLIMETRES_PER_INCH;
    private static final double MAX_PIXELS = 150e6;

    /// Checks that the page can be rendered as an image.
    ///
    /// @throws UserFacingException if it has more than 150 million pixels
    public void requireRenderable() {
        if ((double) getWidthPixels() * getHeightPixels() > MAX_PIXELS) {
            throw new UserFacingException(
                    "The figure exceeds the limit of 150 million pixels. Reduce its width, height or DPI");
        }
    }

    public int getWidthPixels() {
        return toPixels(widthMillimetres);
    }

    public int getHeightPixels() {
        return toPixels(heightMillimetres);
    }

    /// Returns the page's bounds in points.
    public Rectangle2D getBounds() {
        return new Rectangle2D.Double(
                0, 0, widthMillimetres * POINTS_PER_MILLIMETRE, heightMillimetres * POINTS_PER_MILLIMETRE);
    }

    private int toPixels(double millimetres) {
        return (int) Math.round(millimetres / MILLIMETRES_PER_INCH * dpi);
    }
}
