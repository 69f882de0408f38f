package capacitylab.data.synthetic;

import java.util.List;

/// The axis-aligned bounding box of some parts, projected onto the image plane.
record BoundingBox(double left, double right, double bottom, double top) {
    static BoundingBox computeBounds(List<SolidInstance> parts) {
        return new BoundingBox(
                -computeMaxExtent(parts, -1, 0),
                computeMaxExtent(parts, 1, 0),
                -computeMaxExtent(parts, 0, -1),
                computeMaxExtent(parts, 0, 1));
    }

    private static double computeMaxExtent(List<SolidInstance> parts, double directionX, double directionY) {
        double maxExtent = Double.NEGATIVE_INFINITY;
        for (SolidInstance part : parts) {
            maxExtent = Math.max(maxExtent, part.computeExtent(directionX, directionY));
        }
        return maxExtent;
    }

    double getWidth() {
        return right - left;
    }

    double getHeight() {
        return top - bottom;
    }
}
