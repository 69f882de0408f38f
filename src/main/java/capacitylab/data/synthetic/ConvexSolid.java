package capacitylab.data.synthetic;

/// A convex solid inside the cube from -1 to 1. Every ray intersection has a closed form, which makes rendering fast.
sealed interface ConvexSolid {
    double NO_HIT = Double.POSITIVE_INFINITY;

    ConvexSolid SPHERE = new Sphere(-1);
    ConvexSolid DOME = new Sphere(0);
    ConvexSolid CYLINDER = new Cone(1);
    ConvexSolid CONE = new Cone(0);
    ConvexSolid BOX = new Frustum(1, 1);
    ConvexSolid WEDGE = new Frustum(0, 1);

    /// Returns the smallest t, of either sign, at which `origin + t * direction` is inside the solid, or `NO_HIT`.
    double intersectRay(Vector3 origin, Vector3 direction);

    /// Returns the outward normal at a surface point. It is not normalised.
    Vector3 computeNormal(Vector3 point);

    /// Returns the maximum dot product of `direction` with any point of the solid.
    double computeSupport(Vector3 direction);

    /// The part of the unit sphere above `minY`.
    record Sphere(double minY) implements ConvexSolid {
        @Override
        public double intersectRay(Vector3 origin, Vector3 direction) {
            return intersectQuadric(
                    direction.computeDotProduct(direction),
                    origin.computeDotProduct(direction),
                    origin.computeDotProduct(origin) - 1,
                    minY,
                    origin,
                    direction);
        }

        @Override
        public Vector3 computeNormal(Vector3 point) {
            return point.y() < minY + 1e-6 ? new Vector3(0, -1, 0) : point;
        }

        @Override
        public double computeSupport(Vector3 d) {
            double length = Math.sqrt(d.computeDotProduct(d));
            return d.y() >= minY * length
                    ? length
                    : minY * d.y() + Math.sqrt((1 - minY * minY) * (d.x() * d.x() + d.z() * d.z()));
        }
    }

    /// A truncated cone with radius 1 at the bottom and `topRadius` at the top.
    record Cone(double topRadius) implements ConvexSolid {
        @Override
        public double intersectRay(Vector3 origin, Vector3 direction) {
            double radius = computeHalfWidth(topRadius, origin.y());
            double radiusRate = computeSlope(topRadius) * direction.y();
            double a = direction.x() * direction.x() + direction.z() * direction.z() - radiusRate * radiusRate;
            double b = origin.x() * direction.x() + origin.z() * direction.z() - radius * radiusRate;
            double c = origin.x() * origin.x() + origin.z() * origin.z() - radius * radius;
            return intersectQuadric(a, b, c, -1, origin, direction);
        }

        @Override
        public Vector3 computeNormal(Vector3 p) {
            return isOnCap(p)
                    ? new Vector3(0, p.y(), 0)
                    : new Vector3(p.x(), -computeSlope(topRadius) * computeHalfWidth(topRadius, p.y()), p.z());
        }

        @Override
        public double computeSupport(Vector3 d) {
            double radialLength = Math.sqrt(d.x() * d.x() + d.z() * d.z());
            return Math.max(radialLength - d.y(), topRadius * radialLength + d.y());
        }
    }

    /// A rectangular frustum with half-widths of 1 at the bottom and `topX` and `topZ` at the top.
    record Frustum(double topX, double topZ) implements ConvexSolid {
        @Override
        public double intersectRay(Vector3 origin, Vector3 direction) {
            double entryT = -NO_HIT;
            double exitT = NO_HIT;
            for (int face = 0; face < 6; face++) {
                double sign = face % 2 == 0 ? 1 : -1;
                double topHalfWidth = face < 2 ? 1 : face < 4 ? topX : topZ;
                double originCoordinate = face < 2 ? origin.y() : face < 4 ? origin.x() : origin.z();
                double directionComponent = face < 2 ? direction.y() : face < 4 ? direction.x() : direction.z();
                double approachRate = sign * directionComponent - computeSlope(topHalfWidth) * direction.y();
                double t =
                        (computeHalfWidth(topHalfWidth, origin.y()) - sign * originCoordinate) / Math.abs(approachRate);
                if (approachRate < 0) {
                    entryT = Math.max(entryT, -t);
                } else {
                    exitT = Math.min(exitT, t);
                }
            }
            return entryT <= exitT ? entryT : NO_HIT;
        }

        @Override
        public Vector3 computeNormal(Vector3 p) {
            if (isOnCap(p)) {
                return new Vector3(0, p.y(), 0);
            }
            return Math.abs(p.x()) - computeHalfWidth(topX, p.y()) > Math.abs(p.z()) - computeHalfWidth(topZ, p.y())
                    ? new Vector3(p.x() < 0 ? -1 : 1, -computeSlope(topX), 0)
                    : new Vector3(0, -computeSlope(topZ), p.z() < 0 ? -1 : 1);
        }

        @Override
        public double computeSupport(Vector3 d) {
            double x = Math.abs(d.x());
            double z = Math.abs(d.z());
            return Math.max(x + z - d.y(), topX * x + topZ * z + d.y());
        }
    }

    /// Returns the smallest t with a t² + 2 b t + c ≤ 0 at which the ray is also between the heights `minY` and 1.
    private static double intersectQuadric(
            double a, double b, double c, double minY, Vector3 origin, Vector3 direction) {
        double discriminant = b * b - a * c;
        if (discriminant < 0) {
            return NO_HIT;
        }
        double t = (-b - Math.sqrt(discriminant)) / a;
        double height = origin.y() + t * direction.y();
        if (height >= minY && height <= 1) {
            return t;
        }
        double capT = ((direction.y() > 0 ? minY : 1) - origin.y()) / direction.y();
        return (a * capT + 2 * b) * capT + c <= 0 ? capT : NO_HIT;
    }

    private static boolean isOnCap(Vector3 point) {
        return Math.abs(point.y()) > 1 - 1e-6;
    }

    private static double computeSlope(double topHalfWidth) {
        return (topHalfWidth - 1) / 2;
    }

    private static double computeHalfWidth(double topHalfWidth, double height) {
        return 1 + computeSlope(topHalfWidth) * (height + 1);
    }
}
