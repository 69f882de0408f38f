package capacitylab.data.synthetic;

import java.util.Arrays;
import java.util.List;

/// Renders parts by orthographic ray casting from +z. Their positions are in pixels from the bottom left corner.
///
/// Each pixel has four samples. A part is tested only against the samples in its bounding box, and a sample is shaded
/// only once its nearest part is known.
final class RayCaster {
    interface BackgroundFunction {
        RgbColour getColourAt(double x, double y);
    }

    private static final int SAMPLES_PER_PIXEL = 4;

    /// The sample offsets within a pixel, for rotated-grid supersampling. Near-horizontal and near-vertical edges
    /// get four coverage levels, compared with two on a square grid.
    private static final double[] SAMPLE_X = {0.375, 0.875, 0.125, 0.625};

    private static final double[] SAMPLE_Y = {0.125, 0.375, 0.625, 0.875};

    private final double[] depths;
    private final byte[] nearestPartIndices;
    private final int imageSize;
    private final List<LocalRays> rays;

    /// The view rays in the local coordinates of one part's solid, where its equations are simple.
    private record LocalRays(
            SolidInstance part, Vector3 origin, Vector3 right, Vector3 up, Vector3 direction, Matrix3 normalMatrix) {
        static LocalRays computeForPart(SolidInstance part) {
            Matrix3 inverse = part.linearMap().computeInverse();
            Vector3 origin = inverse.multiplyBy(part.centre().multiplyBy(-1));
            return new LocalRays(
                    part, origin, inverse.x(), inverse.y(), inverse.z().multiplyBy(-1), inverse.getTranspose());
        }

        Vector3 getSampleOrigin(int column, int row, int sample) {
            return origin.addVector(right.multiplyBy(column + SAMPLE_X[sample]))
                    .addVector(up.multiplyBy(row + SAMPLE_Y[sample]));
        }
    }

    RayCaster(List<SolidInstance> parts, int imageSize) {
        this.imageSize = imageSize;
        depths = new double[imageSize * imageSize * SAMPLES_PER_PIXEL];
        nearestPartIndices = new byte[imageSize * imageSize * SAMPLES_PER_PIXEL];
        rays = parts.stream().map(LocalRays::computeForPart).toList();
        Arrays.fill(depths, ConvexSolid.NO_HIT);
        for (int i = 0; i < rays.size(); i++) {
            tracePart(i);
        }
    }

    private void tracePart(int partIndex) {
        LocalRays partRays = rays.get(partIndex);
        ConvexSolid solid = partRays.part().solid();
        BoundingBox bounds = BoundingBox.computeBounds(List.of(partRays.part()));
        for (int row = Math.max(0, (int) bounds.bottom()); row < imageSize && row < bounds.top(); row++) {
            for (int column = Math.max(0, (int) bounds.left());
                    column < imageSize && column < bounds.right();
                    column++) {
                for (int sample = 0; sample < SAMPLES_PER_PIXEL; sample++) {
                    int index = (row * imageSize + column) * SAMPLES_PER_PIXEL + sample;
                    double depth =
                            solid.intersectRay(partRays.getSampleOrigin(column, row, sample), partRays.direction());
                    if (depth < depths[index]) {
                        depths[index] = depth;
                        nearestPartIndices[index] = (byte) partIndex;
                    }
                }
            }
        }
    }

    void renderImage(BackgroundFunction background, DirectionalLight light, byte[] out, int offset) {
        for (int row = 0; row < imageSize; row++) {
            for (int column = 0; column < imageSize; column++) {
                RgbColour colour = shadePixel(column, row, background.getColourAt(column + 0.5, row + 0.5), light);
                int pixelOffset = offset + ((imageSize - 1 - row) * imageSize + column) * 3;
                out[pixelOffset] = toByte(colour.red());
                out[pixelOffset + 1] = toByte(colour.green());
                out[pixelOffset + 2] = toByte(colour.blue());
            }
        }
    }

    private RgbColour shadePixel(int column, int row, RgbColour backgroundColour, DirectionalLight light) {
        double red = 0;
        double green = 0;
        double blue = 0;
        for (int sample = 0; sample < SAMPLES_PER_PIXEL; sample++) {
            int index = (row * imageSize + column) * SAMPLES_PER_PIXEL + sample;
            RgbColour colour = backgroundColour;
            if (depths[index] < ConvexSolid.NO_HIT) {
                LocalRays partRays = rays.get(nearestPartIndices[index]);
                Vector3 point = partRays.getSampleOrigin(column, row, sample)
                        .addVector(partRays.direction().multiplyBy(depths[index]));
                Vector3 normal = partRays.normalMatrix()
                        .multiplyBy(partRays.part().solid().computeNormal(point));
                colour = light.shadeSurface(partRays.part().texture().getColourAt(point), normal.toUnitVector());
            }
            red += colour.red();
            green += colour.green();
            blue += colour.blue();
        }
        return new RgbColour(red / SAMPLES_PER_PIXEL, green / SAMPLES_PER_PIXEL, blue / SAMPLES_PER_PIXEL);
    }

    private static byte toByte(double value) {
        return (byte) Math.min(255, Math.max(0, (int) (255 * value + 0.5)));
    }
}
