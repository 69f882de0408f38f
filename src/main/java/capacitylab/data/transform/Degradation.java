package capacitylab.data.transform;

import capacitylab.format.KeywordEnum;
import capacitylab.random.RandomKey;
import capacitylab.random.UniformGenerator;
import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;

/// An image degradation that is applied only in testing, as Geirhos et al. (2018) define it. It acts on the greyscale
/// image, so the result is grey at every level.
public enum Degradation implements KeywordEnum {
    /// Adds noise from U(−level, level).
    UNIFORM("Uniform noise"),
    /// Turns a pixel black or white, each with probability level / 2.
    SALT_AND_PEPPER("Salt and pepper"),
    /// Blurs with a Gaussian whose standard deviation is `level` pixels.
    LOW_PASS("Low-pass filter"),
    /// Subtracts that Gaussian blur from the image, so a higher level degrades the image less.
    HIGH_PASS("High-pass filter"),
    /// Scales the difference from mid-grey by `level`, so level 1 is the original contrast.
    CONTRAST("Contrast"),
    /// Shifts the phase of each spatial frequency by an angle from U(−level, level), in degrees.
    PHASE_SCRAMBLING("Phase scrambling"),
    /// Rotates the image anticlockwise by `level` degrees.
    ROTATION("Rotation");

    private final String title;

    Degradation(String title) {
        this.title = title;
    }

    /// Returns the degradation whose keyword is `text`.
    @JsonCreator
    public static Degradation parse(String text) {
        return KeywordEnum.parse(Degradation.class, "degradation", text);
    }

    @Override
    public String getTitle() {
        return title;
    }

    /// Returns the unit of the level, or an empty string.
    public String getUnit() {
        return switch (this) {
            case UNIFORM, SALT_AND_PEPPER, CONTRAST -> "";
            case LOW_PASS, HIGH_PASS -> "px";
            case PHASE_SCRAMBLING, ROTATION -> "degrees";
        };
    }

    /// Returns the title, followed by the unit of the level if it has one.
    public String getAxisLabel() {
        return getUnit().isEmpty() ? title : title + " (" + getUnit() + ")";
    }

    /// Returns the highest valid level. The lowest is 0.
    public double getMaxLevel() {
        return switch (this) {
            case UNIFORM, SALT_AND_PEPPER, CONTRAST -> 1;
            case LOW_PASS, HIGH_PASS -> 64;
            case PHASE_SCRAMBLING -> 180;
            case ROTATION -> 360;
        };
    }

    /// Returns the level at `fraction` of the range that studies test by default, rounded to two decimals. At
    /// `fraction` 0 the image is only turned grey.
    public double computeLevel(double fraction) {
        double level = switch (this) {
            case UNIFORM, SALT_AND_PEPPER -> 0.5 * fraction;
            case LOW_PASS, HIGH_PASS -> 4.5 * fraction;
            case CONTRAST -> 1 - 0.99 * fraction;
            case PHASE_SCRAMBLING -> Math.round(180 * fraction);
            case ROTATION -> 15 * Math.round(18 * fraction);
        };
        return Math.round(100 * level) / 100.0;
    }

    /// Returns a degraded copy of `image`. For a given `key`, every level uses the same random samples, so a
    /// higher level strengthens the same noise.
    ///
    /// @param image red, green and blue values from 0 to 1; must be square for a filter, phase scrambling or
    ///     rotation
    public float[] degradeImage(float[] image, double level, RandomKey key) {
        double[] greyImage = new double[image.length / 3];
        Arrays.setAll(greyImage, i -> 0.2125 * image[3 * i] + 0.7154 * image[3 * i + 1] + 0.0721 * image[3 * i + 2]);
        double[] degraded = level == 0 && this != CONTRAST
                ? greyImage
                : switch (this) {
                    case UNIFORM ->
                        applyPixelNoise(greyImage, key, (value, sample) -> value + level * (2 * sample - 1));
                    case SALT_AND_PEPPER ->
                        applyPixelNoise(
                                greyImage,
                                key,
                                (value, sample) -> sample < level / 2 ? 0 : sample >= 1 - level / 2 ? 1 : value);
                    case LOW_PASS -> GaussianFilters.applyLowPass(greyImage, level);
                    case HIGH_PASS -> GaussianFilters.applyHighPass(greyImage, level);
                    case CONTRAST ->
                        Arrays.stream(greyImage)
                                .map(value -> 0.5 + level * (value - 0.5))
                                .toArray();
                    case PHASE_SCRAMBLING -> PhaseScrambler.scramblePhases(greyImage, level, key);
                    case ROTATION -> ImageRotator.rotateImage(greyImage, level);
                };
        float[] result = new float[image.length];
        for (int i = 0; i < greyImage.length; i++) {
            Arrays.fill(result, 3 * i, 3 * i + 3, (float) Math.clamp(degraded[i], 0, 1));
        }
        return result;
    }

    private static double[] applyPixelNoise(double[] greyImage, RandomKey key, DoubleBinaryOperator noiseFunction) {
        UniformGenerator random = key.createGenerator();
        double[] result = new double[greyImage.length];
        Arrays.setAll(result, i -> noiseFunction.applyAsDouble(greyImage[i], random.nextDouble()));
        return result;
    }
}
