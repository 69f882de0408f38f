package capacitylab.engine.verify;

import capacitylab.data.Condition;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Kernels.Convolution;
import capacitylab.engine.plan.Kernels.FusedActivation;
import capacitylab.engine.plan.Kernels.FusedActivationGradients;
import capacitylab.engine.plan.Kernels.Pooling;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.Activation;
import capacitylab.network.Augmentation;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.NoisePhase;
import capacitylab.network.Operation;
import capacitylab.network.Operation.Noise.Kind;
import capacitylab.network.Optimizer;
import capacitylab.network.SlidingWindow;
import capacitylab.network.UpdateRule;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// One operation at one size, which is run on two [Kernels] implementations with the same inputs.
public final class KernelParityCase {

    private final String name;
    private final Consumer<KernelCheckFixture> operation;

    private KernelParityCase(String name, Consumer<KernelCheckFixture> operation) {
        this.name = name;
        this.operation = operation;
    }

    /// Returns cases for every operation, both at sizes that are multiples of the vector and tile sizes and at
    /// sizes that are not.
    public static List<KernelParityCase> createAllCases() {
        return Stream.of(
                        createConvolutionCases(3, 9, 3, 17, 3, 1),
                        createConvolutionCases(2, 8, 16, 32, 3, 2),
                        createConvolutionCases(2, 7, 5, 2, 5, 1),
                        createConvolutionCases(3, 8, 48, 32, 3, 1),
                        createConvolutionCases(5, 1, 300, 10, 1, 1),
                        createConvolutionCases(2, new FeatureMapShape(8, 8, 5), 6, new SlidingWindow(3, 2, 1, 1)),
                        createConvolutionCases(
                                9, new FeatureMapShape(6, 6, 19), 0, SlidingWindow.createWithSamePadding(3, 2, 6)),
                        createShortcutCases(Optional.of(Activation.RELU), Kind.MULTIPLICATIVE, false, 21),
                        createShortcutCases(Optional.of(Activation.RELU), Kind.MULTIPLICATIVE, true, 12),
                        createShortcutCases(Optional.of(Activation.SIGMOID), Kind.ADDITIVE, true, 21),
                        createShortcutCases(Optional.of(Activation.SIGMOID), Kind.DROPOUT, false, 20),
                        createShortcutCases(Optional.of(Activation.TANH), Kind.CORRELATED, true, 20),
                        createShortcutCases(Optional.of(Activation.LEAKY_RELU), Kind.POISSON, true, 21),
                        createActivationCases(
                                3,
                                new FeatureMapShape(3, 3, 48),
                                new Operation.ApplyActivation(Activation.RELU, 0.5f),
                                Kind.POISSON,
                                0.7),
                        createActivationCases(
                                5,
                                new FeatureMapShape(5, 5, 19),
                                new Operation.ApplyActivation(Activation.RELU),
                                Kind.CORRELATED,
                                0.7),
                        createShortcutCases(Optional.empty(), Kind.DROPOUT, false, 21),
                        createActivationCases(3, new FeatureMapShape(7, 7, 19), Activation.RELU, 0.7),
                        createActivationCases(4, new FeatureMapShape(32, 32, 2), Activation.SIGMOID, 0.1),
                        createActivationCases(5, new FeatureMapShape(1, 1, 64), Activation.RELU, 0),
                        createActivationCases(3, new FeatureMapShape(7, 7, 20), Activation.RELU, 0.7),
                        createPoolingCases(
                                2, new FeatureMapShape(8, 8, 11), SlidingWindow.createWithSamePadding(3, 2, 8), true),
                        createPoolingCases(2, new FeatureMapShape(7, 7, 16), SlidingWindow.ofUnpadded(2, 2), true),
                        createPoolingCases(2, new FeatureMapShape(8, 8, 5), SlidingWindow.ofUnpadded(7, 1), false),
                        createPoolingCases(2, new FeatureMapShape(6, 6, 4), SlidingWindow.ofUnpadded(5, 1), false),
                        createPoolingCases(2, new FeatureMapShape(9, 9, 3), new SlidingWindow(1, 1, -2, -3), false),
                        createOtherCases())
                .flatMap(List::stream)
                .toList();
    }

    /// Runs this case on both implementations, and returns the largest relative error of any tensor, including the
    /// inputs.
    public double measureError(Kernels candidate, Kernels reference) {
        List<float[]> actual = runOperation(candidate);
        List<float[]> expected = runOperation(reference);
        return IntStream.range(0, actual.size())
                .mapToDouble(i -> computeRelativeError(actual.get(i), expected.get(i)))
                .max()
                .orElseThrow();
    }

    @Override
    public String toString() {
        return name;
    }

    /// Returns the norm of the difference divided by the norm of `expected`, or infinity if the difference is NaN.
    static double computeRelativeError(float[] actual, float[] expected) {
        double squaredError = 0;
        double squaredNorm = Double.MIN_NORMAL;
        for (int i = 0; i < expected.length; i++) {
            double error = (double) actual[i] - expected[i];
            squaredError += error * error;
            squaredNorm += (double) expected[i] * expected[i];
        }
        return Double.isNaN(squaredError) ? Double.POSITIVE_INFINITY : Math.sqrt(squaredError / squaredNorm);
    }

    static List<KernelParityCase> createConvolutionCases(
            int imageCount, int imageSize, int inputChannels, int filterCount, int windowSize, int stride) {
        return createConvolutionCases(
                imageCount,
                new FeatureMapShape(imageSize, imageSize, inputChannels),
                filterCount,
                SlidingWindow.createWithSamePadding(windowSize, stride, imageSize));
    }

    /// Returns a case for each of the three passes.
    ///
    /// @param filterCount 0 for a depthwise convolution
    static List<KernelParityCase> createConvolutionCases(
            int imageCount, FeatureMapShape inputShape, int filterCount, SlidingWindow window) {
        int windowSize = window.size();
        Function<KernelCheckFixture, Convolution> factory = fixture -> new Convolution(
                window,
                filterCount == 0,
                fixture.createFeatureMap(imageCount, inputShape),
                fixture.createVector(windowSize * windowSize * inputShape.channels() * Math.max(1, filterCount)),
                fixture.createFeatureMap(
                        imageCount,
                        window.computeOutputShape(inputShape, filterCount == 0 ? inputShape.channels() : filterCount)));
        String nameSuffix = " of " + imageCount + " × " + inputShape
                + (filterCount == 0 ? ", depthwise, " : " to " + filterCount + " filters, ") + windowSize + "×"
                + windowSize + " /" + window.stride();
        return List.of(
                new KernelParityCase(
                        "convolution" + nameSuffix,
                        fixture -> fixture.kernels
                                .prepareConvolution(factory.apply(fixture))
                                .run()),
                new KernelParityCase("input gradient" + nameSuffix, fixture -> {
                    fixture.kernels
                            .prepareInputGradient(factory.apply(fixture), false)
                            .run();
                    fixture.kernels
                            .prepareInputGradient(factory.apply(fixture), true)
                            .run();
                }),
                new KernelParityCase(
                        "weight gradient" + nameSuffix,
                        fixture -> fixture.kernels
                                .prepareWeightGradient(factory.apply(fixture))
                                .run()));
    }

    static List<KernelParityCase> createActivationCases(
            int imageCount, FeatureMapShape shape, Activation activation, double sigma) {
        return createActivationCases(
                imageCount, shape, new Operation.ApplyActivation(activation), Kind.ADDITIVE, sigma);
    }

    static List<KernelParityCase> createActivationCases(
            int imageCount, FeatureMapShape shape, Operation.ApplyActivation activation, Kind kind, double sigma) {
        var noise = new Operation.Noise(5, kind, Optional.empty(), NoisePhase.ALWAYS);
        return createActivationCases(
                " of " + imageCount + " × " + shape + ", "
                        + activation.function().getTitle() + (activation.hasCeiling() ? " with a ceiling, " : ", ")
                        + kind,
                fixture -> {
                    fixture.setStepParameters(imageCount, Condition.RANDOM_PIXELS, sigma, 0);
                    // The mean is far from zero, to expose a numerically unstable variance.
                    Tensor preActivations = fixture.createFeatureMap(imageCount, shape, 20);
                    return new FusedActivation(
                            preActivations,
                            fixture.createNorm(preActivations),
                            Optional.empty(),
                            Optional.of(activation),
                            Optional.of(noise),
                            false,
                            fixture.createSlice(imageCount, shape));
                },
                (fixture, fusedActivation) -> new FusedActivationGradients(
                        computeForwardOutput(fixture, fusedActivation),
                        Optional.of(fixture.createNormGradients(shape)),
                        true,
                        fusedActivation.preActivations(),
                        false,
                        Optional.empty()));
    }

    /// Returns cases that read from a slice and have a shortcut and a per-layer noise amount. Without an
    /// activation, the batch statistics are treated as constants.
    static List<KernelParityCase> createShortcutCases(
            Optional<Activation> activation, Kind kind, boolean noiseFirst, int channels) {
        var shape = new FeatureMapShape(5, 5, channels);
        var noise = new Operation.Noise(2, kind, Optional.of(0.3), NoisePhase.ALWAYS);
        return createActivationCases(
                " of " + channels + " channels with a shortcut, "
                        + activation.map(Activation::getTitle).orElse("linear") + ", " + kind
                        + (noiseFirst ? " first" : ""),
                fixture -> {
                    fixture.setStepParameters(5, Condition.RANDOM_PIXELS, 0.9, 0);
                    Tensor preActivations = fixture.createSlice(5, shape);
                    return new FusedActivation(
                            preActivations,
                            fixture.createNorm(preActivations),
                            Optional.of(fixture.createFeatureMap(5, shape)),
                            activation.map(Operation.ApplyActivation::new),
                            Optional.of(noise),
                            noiseFirst,
                            fixture.createFeatureMap(5, shape));
                },
                (fixture, fusedActivation) -> new FusedActivationGradients(
                        computeForwardOutput(fixture, fusedActivation),
                        activation.map(_ -> fixture.createNormGradients(shape)),
                        activation.isPresent(),
                        fixture.createSlice(5, shape),
                        true,
                        Optional.of(fixture.createFeatureMap(5, shape))));
    }

    private static List<KernelParityCase> createActivationCases(
            String nameSuffix,
            Function<KernelCheckFixture, FusedActivation> factory,
            BiFunction<KernelCheckFixture, FusedActivation, FusedActivationGradients> gradientFactory) {
        return List.of(
                new KernelParityCase(
                        "batch norm and noise" + nameSuffix,
                        fixture -> fixture.kernels
                                .prepareActivation(factory.apply(fixture))
                                .run()),
                new KernelParityCase("batch norm's gradient" + nameSuffix, fixture -> {
                    FusedActivation fusedActivation = factory.apply(fixture);
                    fixture.kernels
                            .prepareActivationGradient(fusedActivation, gradientFactory.apply(fixture, fusedActivation))
                            .run();
                    fixture.clearTensor(fusedActivation.output());
                }));
    }

    /// Runs the forward pass of `fused` into a new slice, and returns it.
    private static Tensor computeForwardOutput(KernelCheckFixture fixture, FusedActivation fused) {
        Tensor output =
                fixture.createSlice(fused.output().imageCount(), fused.output().shape());
        fixture.kernels
                .prepareActivation(new FusedActivation(
                        fused.preActivations(),
                        fused.norm(),
                        fused.shortcut(),
                        fused.activation(),
                        fused.noise(),
                        fused.noiseBeforeActivation(),
                        output))
                .run();
        return output;
    }

    static List<KernelParityCase> createPoolingCases(
            int imageCount, FeatureMapShape inputShape, SlidingWindow window, boolean isMax) {
        FeatureMapShape outputShape = window.computeOutputShape(inputShape, inputShape.channels());
        return List.of(new KernelParityCase(
                (isMax ? "max" : "average") + " pool of " + imageCount + " × " + inputShape + ", " + window,
                fixture -> {
                    Optional<Tensor> argmaxIndices = isMax
                            ? Optional.of(fixture.createUncomparedTensor(imageCount, outputShape))
                            : Optional.empty();
                    Supplier<Pooling> factory = () -> new Pooling(
                            window,
                            fixture.createFeatureMap(imageCount, inputShape),
                            argmaxIndices,
                            fixture.createSlice(imageCount, outputShape));
                    fixture.kernels.preparePooling(factory.get()).run();
                    fixture.kernels.preparePoolingGradient(factory.get(), false).run();
                    fixture.kernels.preparePoolingGradient(factory.get(), true).run();
                }));
    }

    private static List<KernelParityCase> createOtherCases() {
        var logitShape = new FeatureMapShape(1, 1, 10);
        return List.of(
                createGatherCase(Condition.NATURAL, 32, Augmentation.NONE, 0, false),
                createGatherCase(Condition.NATURAL, 45, Augmentation.NONE, 0, true),
                createGatherCase(Condition.NATURAL, 32, Augmentation.SHIFT, 0, false),
                createGatherCase(Condition.NATURAL, 33, Augmentation.SHIFT_FLIP, 0.35, false),
                createGatherCase(Condition.RANDOM_PIXELS, 32, Augmentation.NONE, 9, false),
                createGatherCase(Condition.RANDOM_PIXELS, 32, Augmentation.NONE, 0, false),
                createGatherCase(Condition.RANDOM_PIXELS, 45, Augmentation.NONE, 0, false),
                new KernelParityCase("loss", fixture -> {
                    fixture.setStepParameters(37, Condition.RANDOM_PIXELS, 0, 0);
                    fixture.kernels
                            .prepareLoss(new Kernels.Loss(
                                    fixture.createFeatureMap(37, logitShape, 90),
                                    fixture.createVector(10),
                                    fixture.createVector(37),
                                    fixture.createVector(50),
                                    fixture.createFeatureMap(37, logitShape),
                                    fixture.createVector(10)))
                            .run();
                }),
                new KernelParityCase("running average update", fixture -> {
                    fixture.setStepParameters(2, Condition.RANDOM_PIXELS, 0, 0.25f);
                    fixture.kernels
                            .prepareRunningAverage(fixture.createVector(301), fixture.createVector(301))
                            .run();
                }),
                createUpdateCase(Optimizer.SGD),
                createUpdateCase(Optimizer.ADAM));
    }

    private static KernelParityCase createUpdateCase(Optimizer optimizer) {
        int length = 20_003;
        return new KernelParityCase(optimizer.getTitle() + " update", fixture -> {
            fixture.setStepParameters(2, Condition.RANDOM_PIXELS, 0, 0);
            fixture.kernels
                    .prepareWeightUpdate(new Kernels.WeightUpdate(
                            new UpdateRule(optimizer, 0.4),
                            17_001,
                            fixture.createVector(length),
                            fixture.createVector(length),
                            fixture.createVector(length),
                            optimizer == Optimizer.ADAM
                                    ? Optional.of(fixture.createVector(length, 0))
                                    : Optional.empty()))
                    .run();
        });
    }

    private static KernelParityCase createGatherCase(
            Condition condition, int imageSize, Augmentation augmentation, double blur, boolean imagenetScaling) {
        return new KernelParityCase(
                "gathering " + condition.getKeyword() + " images at " + imageSize + ", augmentation "
                        + augmentation.getKeyword() + ", blur " + blur,
                fixture -> {
                    fixture.setStepParameters(3, condition, 0, 0);
                    fixture.kernels
                            .prepareInput(
                                    fixture.createFeatureMap(3, new FeatureMapShape(imageSize, imageSize, 3)),
                                    new Operation.Input(imagenetScaling, augmentation, blur))
                            .run();
                });
    }

    private List<float[]> runOperation(Kernels kernels) {
        var fixture = new KernelCheckFixture(kernels);
        operation.accept(fixture);
        return fixture.readResults();
    }
}
