package capacitylab.data.synthetic;

/// A 3×3 matrix whose columns are `x`, `y` and `z`. Angles are in radians.
record Matrix3(Vector3 x, Vector3 y, Vector3 z) {
    static Matrix3 createScale(double x, double y, double z) {
        return new Matrix3(new Vector3(x, 0, 0), new Vector3(0, y, 0), new Vector3(0, 0, z));
    }

    /// Returns the rotation by `yaw` about the vertical axis, then by `pitch` (top towards the viewer), then by
    /// `roll` (top to the left).
    static Matrix3 createRotation(double yaw, double pitch, double roll) {
        Vector3 yawVector = computeUnitVector(yaw);
        Vector3 pitchVector = computeUnitVector(pitch);
        Vector3 rollVector = computeUnitVector(roll);
        var yawMatrix = new Matrix3(
                new Vector3(yawVector.x(), 0, -yawVector.y()),
                new Vector3(0, 1, 0),
                new Vector3(yawVector.y(), 0, yawVector.x()));
        var pitchMatrix = new Matrix3(
                new Vector3(1, 0, 0),
                new Vector3(0, pitchVector.x(), pitchVector.y()),
                new Vector3(0, -pitchVector.y(), pitchVector.x()));
        var rollMatrix = new Matrix3(rollVector, new Vector3(-rollVector.y(), rollVector.x(), 0), new Vector3(0, 0, 1));
        return rollMatrix.multiplyBy(pitchMatrix).multiplyBy(yawMatrix);
    }

    /// Returns (cos, sin, 0) of `angle`. It uses `StrictMath`, because `Math` may differ in the last bit between
    /// platforms.
    private static Vector3 computeUnitVector(double angle) {
        return new Vector3(StrictMath.cos(angle), StrictMath.sin(angle), 0);
    }

    Vector3 multiplyBy(Vector3 v) {
        return x.multiplyBy(v.x()).addVector(y.multiplyBy(v.y())).addVector(z.multiplyBy(v.z()));
    }

    Matrix3 multiplyBy(Matrix3 other) {
        return new Matrix3(multiplyBy(other.x), multiplyBy(other.y), multiplyBy(other.z));
    }

    Matrix3 getTranspose() {
        return new Matrix3(
                new Vector3(x.x(), y.x(), z.x()), new Vector3(x.y(), y.y(), z.y()), new Vector3(x.z(), y.z(), z.z()));
    }

    Matrix3 computeInverse() {
        double factor = 1 / x.computeDotProduct(y.computeCrossProduct(z));
        Matrix3 adjugate = new Matrix3(y.computeCrossProduct(z), z.computeCrossProduct(x), x.computeCrossProduct(y))
                .getTranspose();
        return new Matrix3(adjugate.x.multiplyBy(factor), adjugate.y.multiplyBy(factor), adjugate.z.multiplyBy(factor));
    }
}
