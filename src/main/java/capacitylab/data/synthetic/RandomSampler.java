package capacitylab.data.synthetic;

import java.util.function.DoubleSupplier;

/// Samples the random parameters of one image. Reordering any two calls changes the data set.
record RandomSampler(DoubleSupplier uniform) {
    double nextUniform(double min, double max) {
        return min + (max - min) * uniform.getAsDouble();
    }

    /// Returns a uniform sample from `-limit` to `limit`.
    double nextSymmetric(double limit) {
        return nextUniform(-limit, limit);
    }

    boolean nextBoolean(double probability) {
        return uniform.getAsDouble() < probability;
    }

    RgbColour nextVividColour() {
        return nextVividColour(0, 1);
    }

    RgbColour nextVividColour(double minHue, double maxHue) {
        return RgbColour.fromHsv(nextUniform(minHue, maxHue), nextUniform(0.55, 0.88), nextUniform(0.75, 1));
    }

    RgbColour nextColour() {
        return nextBoolean(0.4) ? nextPaleColour() : nextVividColour();
    }

    RgbColour nextPaleColour() {
        return RgbColour.fromHsv(nextUniform(0, 1), nextUniform(0.03, 0.3), nextUniform(0.92, 1));
    }
}
