package capacitylab.data.synthetic;

/// A point or a direction in space; y is up.
record Vector3(double x, double y, double z) {
    Vector3 addVector(Vector3 other) {
        return new Vector3(x + other.x, y + other.y, z + other.z);
    }

    Vector3 multiplyBy(double factor) {
        return new Vector3(x * factor, y * factor, z * factor);
    }

    double computeDotProduct(Vector3 other) {
        return x * other.x + y * other.y + z * other.z;
    }

    Vector3 computeCrossProduct(Vector3 other) {
        return new Vector3(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
    }

    Vector3 toUnitVector() {
        return multiplyBy(1 / Math.sqrt(computeDotProduct(this)));
    }
}
