package capacitylab.data.synthetic;

/// A display-encoded RGB colour with channels from 0 to 1. As a texture, it is uniform.
record RgbColour(double red, double green, double blue) implements SurfaceTexture {
    static final RgbColour WHITE = new RgbColour(0.97, 0.97, 0.97);
    static final RgbColour BLACK = new RgbColour(0.07, 0.07, 0.09);

    /// Converts from hue, saturation and value.
    ///
    /// @param hue in turns of the colour wheel, from red through green and blue; values outside 0 to 1 wrap around
    static RgbColour fromHsv(double hue, double saturation, double value) {
        return new RgbColour(
                value * (1 - saturation * computeHueFalloff(hue)),
                value * (1 - saturation * computeHueFalloff(hue - 1.0 / 3)),
                value * (1 - saturation * computeHueFalloff(hue - 2.0 / 3)));
    }

    /// Returns 0 within a sixth of a turn of a primary colour, rising linearly to 1 at a third of a turn.
    private static double computeHueFalloff(double hueOffset) {
        return Math.min(1, Math.max(0, 6 * Math.abs(hueOffset - Math.floor(hueOffset + 0.5)) - 1));
    }

    RgbColour multiplyBy(double factor) {
        return new RgbColour(red * factor, green * factor, blue * factor);
    }

    /// Interpolates linearly to `other`. `weight` is clamped to 0–1, so a signed distance produces an anti-aliased
    /// edge.
    RgbColour interpolateTo(RgbColour other, double weight) {
        double clampedWeight = weight < 0 ? 0 : weight > 1 ? 1 : weight;
        return new RgbColour(
                red + clampedWeight * (other.red - red),
                green + clampedWeight * (other.green - green),
                blue + clampedWeight * (other.blue - blue));
    }

    @Override
    public RgbColour getColourAt(Vector3 point) {
        return this;
    }
}
