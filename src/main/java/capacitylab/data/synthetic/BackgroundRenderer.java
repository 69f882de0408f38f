package capacitylab.data.synthetic;

import java.util.ArrayList;
import java.util.List;

/// Renders a desaturated landscape with the object's shadow. It is independent of the class, so it carries no
/// information about the label. Positions are in pixels from the bottom left corner.
final class BackgroundRenderer {
    private final RgbColour zenithColour;
    private final RgbColour hazeColour;
    private final RgbColour groundColour;
    private final double horizonY;
    private final double horizonSlope;
    private final List<Patch> distantPatches = new ArrayList<>();
    private final List<Patch> nearPatches = new ArrayList<>();

    /// A coloured ellipse that is most opaque at its centre. A greater `sharpness` narrows the gradient at its
    /// edge.
    private record Patch(double x, double y, double width, double height, RgbColour colour, double sharpness) {
        double computeCoverage(double pointX, double pointY) {
            double u = (pointX - x) / width;
            double v = (pointY - y) / height;
            return sharpness * (1 - u * u - v * v);
        }
    }

    BackgroundRenderer(RandomSampler random, BoundingBox objectBounds) {
        double hue = random.nextBoolean(0.6) ? random.nextUniform(0.5, 0.68) : random.nextUniform(0, 1);
        double brightness = random.nextBoolean(0.2) ? random.nextUniform(0.28, 0.5) : random.nextUniform(0.75, 1);
        zenithColour = RgbColour.fromHsv(hue, random.nextUniform(0.3, 0.6), brightness);
        hazeColour = RgbColour.fromHsv(
                hue + random.nextSymmetric(0.15), random.nextUniform(0.15, 0.4), Math.min(0.95, brightness + 0.12));
        groundColour = RgbColour.fromHsv(
                random.nextUniform(0.05, 0.6),
                random.nextUniform(0.25, 0.55),
                brightness * random.nextUniform(0.6, 0.9) + 0.08);
        horizonY = random.nextUniform(7, 20);
        horizonSlope = random.nextSymmetric(0.2);
        for (int i = 0; i < 2; i++) {
            RgbColour cloudColour =
                    hazeColour.interpolateTo(RgbColour.WHITE, brightness * random.nextUniform(0.3, 0.9));
            distantPatches.add(new Patch(
                    random.nextUniform(0, 32),
                    random.nextUniform(18, 32),
                    random.nextUniform(4, 9),
                    random.nextUniform(2, 4),
                    cloudColour,
                    2));
        }
        for (int i = 0; i < 2; i++) {
            RgbColour hillColour = groundColour
                    .multiplyBy(random.nextUniform(0.6, 1))
                    .interpolateTo(zenithColour, random.nextUniform(0.2, 0.6));
            distantPatches.add(new Patch(
                    random.nextUniform(0, 32),
                    horizonY - 3,
                    random.nextUniform(6, 16),
                    random.nextUniform(5, 12),
                    hillColour,
                    4));
        }
        for (int i = 0; i < 5; i++) {
            nearPatches.add(createDistractor(random));
        }
        double centreX = objectBounds.left() + objectBounds.getWidth() / 2;
        nearPatches.add(new Patch(
                centreX,
                objectBounds.bottom() + 1.5,
                0.5 * objectBounds.getWidth(),
                3,
                groundColour.multiplyBy(0.5),
                1));
    }

    /// Returns a small ellipse in the sky or on the ground, so that not every small bright shape belongs to the
    /// object.
    private Patch createDistractor(RandomSampler random) {
        double radius = random.nextUniform(1.5, 3.5);
        double x = random.nextUniform(0, 32);
        double y = random.nextUniform(0, 32);
        double stretch = y < horizonY ? 1.4 : 1;
        return new Patch(
                x,
                y,
                radius * stretch,
                radius / stretch,
                random.nextColour().interpolateTo(groundColour, 0.35),
                radius / 2);
    }

    RgbColour getColourAt(double x, double y) {
        double heightAboveHorizon = y - horizonY - horizonSlope * (x - 16);
        RgbColour landColour = groundColour.multiplyBy(1 + heightAboveHorizon / 80);
        RgbColour sceneryColour = heightAboveHorizon < -0.5
                ? landColour
                : overlayPatches(hazeColour.interpolateTo(zenithColour, heightAboveHorizon / 16), distantPatches, x, y)
                        .interpolateTo(landColour, 0.5 - heightAboveHorizon);
        return overlayPatches(sceneryColour, nearPatches, x, y);
    }

    private static RgbColour overlayPatches(RgbColour baseColour, List<Patch> patches, double x, double y) {
        RgbColour colour = baseColour;
        for (Patch patch : patches) {
            double coverage = patch.computeCoverage(x, y);
            if (coverage > 0) {
                colour = colour.interpolateTo(patch.colour(), coverage);
            }
        }
        return colour;
    }
}
