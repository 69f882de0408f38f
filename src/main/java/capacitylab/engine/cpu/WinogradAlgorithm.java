package capacitylab.engine.cpu;

import capacitylab.engine.plan.Tensor;
import capacitylab.network.SlidingWindow;
import capacitylab.platform.MultiplyAdd;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Winograd's minimal filtering (Lavin and Gray, 2016). An output tile of a stride-1 convolution is Aᵀ [(G w Gᵀ) ⊙ (Bᵀ
/// x B)] A, which takes one multiplication for each of `inputTileSize` × `inputTileSize` planes.
final class WinogradAlgorithm {
    /// The interpolation points, excluding infinity. They are the multiples of 1/8 that amplify rounding errors
    /// least: for 3×3 filters, the error variance is a fifth of that of the conventional 0, ±1, ±2.
    private static final float[] FOUR_POINTS = {0, 1, -1};

    private static final float[] SIX_POINTS = {
        0, WinogradF4x3Transforms.A, -WinogradF4x3Transforms.A, WinogradF4x3Transforms.B, -WinogradF4x3Transforms.B
    };
    private static final float[] SEVEN_POINTS = {
        WinogradF3x5Transforms.A,
        -WinogradF3x5Transforms.A,
        WinogradF3x5Transforms.B,
        -WinogradF3x5Transforms.B,
        WinogradF3x5Transforms.C,
        -WinogradF3x5Transforms.C
    };

    private static final float[] EIGHT_POINTS = {0, 0.5f, -0.5f, 1.0f, -1.0f, 2.0f, -2.0f};

    private static final List<WinogradAlgorithm> ALGORITHMS = List.of(
            new WinogradAlgorithm(3, FOUR_POINTS, null, null, null),
            new WinogradAlgorithm(
                    3,
                    SIX_POINTS,
                    WinogradF4x3Transforms::transformInputLoop,
                    WinogradF4x3Transforms::transformOutputLoop,
                    WinogradF4x3Transforms::transformGradientLoop),
            new WinogradAlgorithm(4, SIX_POINTS, WinogradF4x3Transforms::transformInputLoop, null, null),
            new WinogradAlgorithm(5, SIX_POINTS, WinogradF4x3Transforms::transformInputLoop, null, null),
            new WinogradAlgorithm(
                    5,
                    SEVEN_POINTS,
                    MultiplyAdd.FUSED ? WinogradF3x5Transforms::transformInputLoop : null,
                    WinogradF3x5Transforms::transformOutputLoop,
                    WinogradF3x5Transforms::transformGradientLoop),
            new WinogradAlgorithm(6, EIGHT_POINTS, null, null, null),
            new WinogradAlgorithm(7, EIGHT_POINTS, null, null, null));

    /// The cost of transforming one channel, with and without an unrolled transform, in units of one filter's
    /// multiplication.
    private static final int UNROLLED_CHANNEL_COST = 12;

    private static final int CHANNEL_COST = 30;

    /// The cost of transforming one weight, in units of one tile's multiplication.
    private static final int WEIGHT_COST = 30;

    final int outputTileSize;
    final int filterSize;
    final int inputTileSize;
    final int planeCount;

    /// Bᵀ, G and Aᵀ, followed by the transposes that the weight gradient needs.
    final WinogradTransform inputTransform;

    final WinogradTransform weightTransform;
    final WinogradTransform outputTransform;
    final WinogradTransform outputGradientTransform;
    final WinogradTransform weightGradientTransform;
    private final int channelCost;

    private WinogradAlgorithm(
            int filterSize,
            float[] points,
            WinogradTransform.@Nullable ColumnTransform unrolledInput,
            WinogradTransform.@Nullable ColumnTransform unrolledOutput,
            WinogradTransform.@Nullable ColumnTransform unrolledGradient) {
        this.filterSize = filterSize;
        inputTileSize = points.length + 1;
        outputTileSize = inputTileSize - filterSize + 1;
        planeCount = inputTileSize * inputTileSize;
        channelCost = unrolledInput == null && inputTileSize > 4 ? CHANNEL_COST : UNROLLED_CHANNEL_COST;
        ToDoubleBiFunction<Integer, Integer> a =
                (point, power) -> evaluateMonomial(points, point, power, outputTileSize);
        ToDoubleBiFunction<Integer, Integer> g = (point, power) ->
                evaluateMonomial(points, point, power, filterSize) / multiplyDifferences(points, point);
        inputTransform = new WinogradTransform(
                inputTileSize,
                inputTileSize,
                (point, power) -> computeVanishingPolynomial(points, point)[power],
                unrolledInput);
        weightTransform = new WinogradTransform(inputTileSize, filterSize, g, null);
        outputTransform = new WinogradTransform(
                outputTileSize, inputTileSize, (power, point) -> a.applyAsDouble(point, power), unrolledOutput);
        outputGradientTransform = new WinogradTransform(inputTileSize, outputTileSize, a, unrolledGradient);
        weightGradientTransform =
                new WinogradTransform(filterSize, inputTileSize, (power, point) -> g.applyAsDouble(point, power), null);
    }

    /// Returns the cheapest algorithm for this convolution, or empty if direct convolution is cheaper.
    static Optional<WinogradAlgorithm> selectAlgorithm(SlidingWindow window, Tensor source, Tensor destination) {
        double directCost = (double) destination.getRowCount()
                * window.size()
                * window.size()
                * source.getChannelCount()
                * SimdOps.roundUpToVectors(destination.getChannelCount());
        return ALGORITHMS.stream()
                .filter(algorithm -> window.stride() == 1
                        && algorithm.filterSize == window.size()
                        && algorithm.estimateCost(source, destination) < directCost)
                .min(Comparator.comparingDouble(algorithm -> algorithm.estimateCost(source, destination)));
    }

    private double estimateCost(Tensor source, Tensor destination) {
        double tileCount = destination.imageCount()
                * Math.pow(Math.ceilDiv(destination.shape().width(), outputTileSize), 2);
        double productCount =
                (double) source.getChannelCount() * SimdOps.roundUpToVectors(destination.getChannelCount());
        return planeCount
                * ((tileCount + WEIGHT_COST) * productCount
                        + tileCount
                                * channelCost
                                * (SimdOps.roundUpToVectors(source.getChannelCount())
                                        + SimdOps.roundUpToVectors(destination.getChannelCount())));
    }

    /// Returns the point raised to `power`. At infinity, only the highest power is non-zero.
    private static double evaluateMonomial(float[] points, int point, int power, int powerCount) {
        return point < points.length ? StrictMath.pow(points[point], power) : power == powerCount - 1 ? 1 : 0;
    }

    private static double multiplyDifferences(float[] points, int point) {
        return IntStream.range(0, points.length)
                .filter(other -> other != point && point < points.length)
                .mapToDouble(other -> points[point] - points[other])
                .reduce(1, (a, b) -> a * b);
    }

    /// Returns the coefficients, in ascending order of power, of the polynomial whose roots are the other points.
    private static double[] computeVanishingPolynomial(float[] points, int point) {
        double[] coefficients = new double[points.length + 1];
        coefficients[0] = 1;
        for (int other = 0; other < points.length; other++) {
            for (int power = points.length; power >= 0 && other != point; power--) {
                coefficients[power] = (power == 0 ? 0 : coefficients[power - 1]) - points[other] * coefficients[power];
            }
        }
        return coefficients;
    }
}
