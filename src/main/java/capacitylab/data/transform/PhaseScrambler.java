package capacitylab.data.transform;

import capacitylab.random.RandomKey;
import capacitylab.random.UniformGenerator;
import java.util.Arrays;

/// Adds noise to the phase spectrum of a square grey image, and keeps its amplitude spectrum. The Fourier transform
/// is a matrix product, because image sizes such as 224 are not powers of two.
final class PhaseScrambler {
    private final int imageSize;
    private final double[] cosines;
    private final double[] sines;
    private double[][] real;
    private double[][] imaginary;

    private PhaseScrambler(double[] greyImage) {
        int size = (int) Math.sqrt(greyImage.length);
        imageSize = size;
        cosines = new double[size];
        sines = new double[size];
        Arrays.setAll(cosines, i -> StrictMath.cos(2 * Math.PI * i / size));
        Arrays.setAll(sines, i -> StrictMath.sin(2 * Math.PI * i / size));
        real = new double[size][];
        imaginary = new double[size][size];
        Arrays.setAll(real, row -> Arrays.copyOfRange(greyImage, row * size, (row + 1) * size));
    }

    /// Returns `greyImage` with the phase of each frequency shifted by an angle from U(−`maxDegrees`, `maxDegrees`).
    /// The mean and the Nyquist frequencies are unchanged. The result is not clipped.
    static double[] scramblePhases(double[] greyImage, double maxDegrees, RandomKey key) {
        var scrambler = new PhaseScrambler(greyImage);
        scrambler.transformImage(-1);
        scrambler.shiftPhases(Math.toRadians(maxDegrees), key.createGenerator());
        scrambler.transformImage(1);
        return Arrays.stream(scrambler.real)
                .flatMapToDouble(Arrays::stream)
                .map(value -> value / greyImage.length)
                .toArray();
    }

    /// Shifts the two frequencies of each conjugate pair by opposite angles, so that the image stays real.
    private void shiftPhases(double maxRadians, UniformGenerator random) {
        int maxFrequency = (imageSize - 1) / 2;
        for (int vertical = -maxFrequency; vertical <= 0; vertical++) {
            for (int horizontal = -maxFrequency; horizontal <= (vertical < 0 ? maxFrequency : -1); horizontal++) {
                double angle = maxRadians * (2 * random.nextDouble() - 1);
                double cosine = StrictMath.cos(angle);
                double sine = StrictMath.sin(angle);
                multiplyCoefficient(vertical, horizontal, cosine, sine);
                multiplyCoefficient(-vertical, -horizontal, cosine, -sine);
            }
        }
    }

    private void multiplyCoefficient(int vertical, int horizontal, double cosine, double sine) {
        int row = Math.floorMod(vertical, imageSize);
        int column = Math.floorMod(horizontal, imageSize);
        double realPart = real[row][column];
        real[row][column] = cosine * realPart - sine * imaginary[row][column];
        imaginary[row][column] = sine * realPart + cosine * imaginary[row][column];
    }

    /// Applies the unnormalised two-dimensional transform.
    ///
    /// @param exponentSign −1 for the forward transform, and 1 for the inverse
    private void transformImage(int exponentSign) {
        transformColumnsAndTranspose(exponentSign);
        transformColumnsAndTranspose(exponentSign);
    }

    private void transformColumnsAndTranspose(int exponentSign) {
        double[][] transposedReal = new double[imageSize][imageSize];
        double[][] transposedImaginary = new double[imageSize][imageSize];
        for (int frequency = 0; frequency < imageSize; frequency++) {
            double[] realSums = new double[imageSize];
            double[] imaginarySums = new double[imageSize];
            for (int row = 0; row < imageSize; row++) {
                double cosine = cosines[frequency * row % imageSize];
                double sine = exponentSign * sines[frequency * row % imageSize];
                double[] realRow = real[row];
                double[] imaginaryRow = imaginary[row];
                for (int column = 0; column < imageSize; column++) {
                    realSums[column] += cosine * realRow[column] - sine * imaginaryRow[column];
                    imaginarySums[column] += sine * realRow[column] + cosine * imaginaryRow[column];
                }
            }
            for (int column = 0; column < imageSize; column++) {
                transposedReal[column][frequency] = realSums[column];
                transposedImaginary[column][frequency] = imaginarySums[column];
            }
        }
        real = transposedReal;
        imaginary = transposedImaginary;
    }
}
