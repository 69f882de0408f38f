package capacitylab.analysis.yoked;

import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;

/// The standard deviations of the noise in a [YokedNetwork].
///
/// @param sigma of the noise in every hidden unit, from 0 to [#MAX_SIGMA]
/// @param inputNoise of the noise on the standardised image, from 0 to [#MAX_INPUT_NOISE]
public record YokedNoise(double sigma, double inputNoise) {
    public static final double MAX_SIGMA = 0.5;
    public static final double MAX_INPUT_NOISE = 5;
    public static final YokedNoise NONE = new YokedNoise(0, 0);

    /// One of the two kinds of noise.
    public enum Source {
        HIDDEN,
        INPUT;

        /// Returns the largest permitted standard deviation.
        public double getMaxLevel() {
            return this == HIDDEN ? MAX_SIGMA : MAX_INPUT_NOISE;
        }
    }

    public YokedNoise {
        Ranges.requireRange("sigma", sigma, 0, MAX_SIGMA);
        Ranges.requireRange("input noise", inputNoise, 0, MAX_INPUT_NOISE);
    }

    /// Returns a copy in which the level of `source` is `percent` % of its maximum.
    public YokedNoise withLevelPercent(Source source, long percent) {
        double level = percent * source.getMaxLevel() / 100;
        return source == Source.HIDDEN ? new YokedNoise(level, inputNoise) : new YokedNoise(sigma, level);
    }

    /// Returns the levels for a label, as in "σ = 0.1 and input noise 2". Input noise of 0 is omitted.
    public String describeLevels() {
        return "σ = " + TextFormats.formatNumber(sigma)
                + (inputNoise == 0 ? "" : " and input noise " + TextFormats.formatNumber(inputNoise));
    }
}
