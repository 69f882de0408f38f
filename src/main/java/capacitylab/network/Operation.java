package capacitylab.network;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/// The operations that engines implement.
public sealed interface Operation {
    /// The image, which is standardised, augmented and blurred, in that order.
    ///
    /// @param augmentation applies in training only
    /// @param blur the standard deviation of a Gaussian blur with zeros outside the image, in pixels
    record Input(boolean imagenetScaling, Augmentation augmentation, double blur) implements Operation {
        /// Returns the operation that is applied outside training.
        public Input withoutAugmentation() {
            return new Input(imagenetScaling, Augmentation.NONE, blur);
        }

        /// Returns the blur's one-dimensional filter. It has an odd length, sums to 1, and is cut at four standard
        /// deviations, as SciPy's is.
        public float[] computeBlurWeights() {
            int radius = (int) (4 * blur + 0.5);
            double[] densities = IntStream.rangeClosed(-radius, radius)
                    .mapToDouble(
                            distance -> distance == 0 ? 1 : StrictMath.exp(-0.5 * distance * distance / (blur * blur)))
                    .toArray();
            double sum = Arrays.stream(densities).sum();
            float[] weights = new float[densities.length];
            for (int i = 0; i < weights.length; i++) {
                weights[i] = (float) (densities[i] / sum);
            }
            return weights;
        }
    }

    /// An operation with weights. The bias is omitted before a batch norm, which would cancel it.
    sealed interface Weighted extends Operation {
        ParameterSpec weights();

        Optional<ParameterSpec> bias();
    }

    /// A two-dimensional convolution. If `depthwise` is true, each channel has a separate filter.
    record Convolution(SlidingWindow window, boolean depthwise, ParameterSpec weights, Optional<ParameterSpec> bias)
            implements Weighted {}

    /// A dense layer's matrix product with its flattened input.
    record FullyConnected(ParameterSpec weights, Optional<ParameterSpec> bias) implements Weighted {}

    /// Batch normalisation.
    ///
    /// @param statisticsName the prefix of the names of the stored means and variances that evaluation uses
    /// @param fixed whether training also uses the stored statistics, and never updates them
    record BatchNorm(double epsilon, ParameterSpec scale, ParameterSpec shift, String statisticsName, boolean fixed)
            implements Operation {
        public String getMeanName() {
            return statisticsName + ".mean";
        }

        public String getVarianceName() {
            return statisticsName + ".variance";
        }
    }

    /// Applies `function` to each element.
    ///
    /// @param ceiling the upper bound of a ReLU; infinite if there is none, and for every other function
    record ApplyActivation(Activation function, float ceiling) implements Operation {
        public ApplyActivation(Activation function) {
            this(function, Float.POSITIVE_INFINITY);
        }

        public boolean hasCeiling() {
            return Float.isFinite(ceiling);
        }

        /// Returns the function's value at `input`, for plots. The engines have their own kernels.
        public double apply(double input) {
            return switch (function) {
                case RELU -> Math.clamp(input, 0, ceiling);
                case LEAKY_RELU -> input < 0 ? Activation.LEAKY_SLOPE * input : input;
                case SIGMOID -> 1 / (1 + Math.exp(-input));
                case TANH -> Math.tanh(input);
            };
        }
    }

    /// Gaussian noise or dropout.
    ///
    /// @param stream the index of this layer's random stream
    /// @param amount the standard deviation, or the dropped fraction; empty to use the step's σ
    record Noise(int stream, Kind kind, Optional<Double> amount, NoisePhase phase) implements Operation {
        /// The random stream of the noise on the image, which no hidden layer uses.
        public static final int INPUT_STREAM = -1;

        /// The way in which random samples are combined with the input; see [NoiseType].
        public enum Kind {
            ADDITIVE,
            MULTIPLICATIVE,
            DROPOUT,
            POISSON,
            CORRELATED;

            /// Returns whether the noise multiplies the gradient. Other kinds pass it on unchanged.
            public boolean scalesGradient() {
                return switch (this) {
                    case MULTIPLICATIVE, DROPOUT -> true;
                    case ADDITIVE, POISSON, CORRELATED -> false;
                };
            }
        }

        /// Returns `amount`, or the step's `sigma` if `amount` is empty.
        public float resolveAmount(float sigma) {
            return amount.map(Double::floatValue).orElse(sigma);
        }
    }

    /// Max or average pooling. A maximum ignores the padding, and average pooling is never padded.
    record Pool(boolean max, SlidingWindow window) implements Operation {}

    /// Crops a feature map.
    ///
    /// @param window has size 1 and negative padding; with zero padding the operation is a copy
    record Crop(SlidingWindow window) implements Operation {}

    /// Concatenates its inputs along the channel axis.
    record Concatenate() implements Operation {}

    /// Adds its two inputs element by element.
    record Add() implements Operation {}
}
