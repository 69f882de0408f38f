package capacitylab.data.transform;

import java.util.Arrays;

/// Rotates a square grey image about its centre.
final class ImageRotator {
    private ImageRotator() {}

    /// Returns `greyImage` rotated anticlockwise by `degrees`, with bilinear interpolation. Pixels outside the image
    /// count as [GaussianFilters#BACKGROUND_LEVEL].
    static double[] rotateImage(double[] greyImage, double degrees) {
        int imageSize = (int) Math.sqrt(greyImage.length);
        double centre = (imageSize - 1) / 2.0;
        double cosine = StrictMath.cos(Math.toRadians(degrees));
        double sine = StrictMath.sin(Math.toRadians(degrees));
        double[] result = new double[greyImage.length];
        Arrays.setAll(result, i -> {
            double x = i % imageSize - centre;
            double y = Math.floorDiv(i, imageSize) - centre;
            return interpolatePixel(
                    greyImage, imageSize, centre + cosine * x - sine * y, centre + sine * x + cosine * y);
        });
        return result;
    }

    private static double interpolatePixel(double[] image, int imageSize, double x, double y) {
        int left = (int) Math.floor(x);
        int top = (int) Math.floor(y);
        double sum = 0;
        for (int row = top; row <= top + 1; row++) {
            for (int column = left; column <= left + 1; column++) {
                boolean isInside = Math.min(row, column) >= 0 && Math.max(row, column) < imageSize;
                sum += (1 - Math.abs(x - column))
                        * (1 - Math.abs(y - row))
                        * (isInside ? image[row * imageSize + column] : GaussianFilters.BACKGROUND_LEVEL);
            }
        }
        return sum;
    }
}
