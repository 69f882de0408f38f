package capacitylab.engine.verify;

import capacitylab.data.ImageSource;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.gpu.ConvolutionProvider.Pass;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.Augmentation;
import capacitylab.network.Operation;
import capacitylab.network.SlidingWindow;
import capacitylab.random.GaussianGenerator;
import capacitylab.random.RandomKey;
import capacitylab.random.ReferenceGaussian;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/// Implements each kernel directly from its definition, in double precision.
final class ReferenceKernels implements Kernels {
    private final List<double[]> buffers = new ArrayList<>();
    private StepParameters stepParameters;

    private interface TapVisitor {
        void visitTap(int outputRow, int tap, int inputRow);
    }

    @Override
    public Tensor.Buffer allocateBuffer(long floatCount) {
        buffers.add(new double[(int) floatCount]);
        return new Tensor.Buffer(buffers.size() - 1, floatCount);
    }

    @Override
    public void writeTensor(Tensor tensor, float[] values) {
        fillTensor(tensor, (row, c) -> values[row * tensor.getChannelCount() + c]);
    }

    @Override
    public float[] readTensor(Tensor tensor) {
        float[] values = new float[tensor.getElementCount()];
        IntStream.range(0, values.length)
                .forEach(i -> values[i] =
                        (float) getValue(tensor, i / tensor.getChannelCount(), i % tensor.getChannelCount()));
        return values;
    }

    @Override
    public void setStepParameters(StepParameters parameters) {
        stepParameters = parameters;
    }

    @Override
    public Runnable prepareInput(Tensor images, Operation.Input input) {
        return () -> IntStream.range(0, images.imageCount()).forEach(batchIndex -> {
            double[] image = upscaleImage(
                    stepParameters.batch().indices().get(batchIndex),
                    images.shape().width());
            double mean = sumTerms(image.length, i -> image[i]) / image.length;
            double deviation = Math.sqrt(sumTerms(image.length, i -> Math.pow(image[i] - mean, 2)) / image.length);
            double[] means =
                    input.imagenetScaling() ? new double[] {0.485, 0.456, 0.406} : new double[] {mean, mean, mean};
            double[] deviations = input.imagenetScaling()
                    ? new double[] {0.229, 0.224, 0.225}
                    : new double[] {deviation, deviation, deviation};
            Arrays.setAll(image, i -> (image[i] - means[i % 3]) / deviations[i % 3]);
            double[] result = blurImage(augmentImage(image, input.augmentation(), batchIndex), input.blur());
            IntStream.range(0, image.length).forEach(i -> setValue(images.toFlat(), batchIndex, i, result[i]));
        });
    }

    @Override
    public Runnable prepareConvolution(Convolution convolution) {
        return () -> {
            fillTensor(convolution.output(), (_, _) -> 0);
            addProducts(convolution, Pass.FORWARD);
        };
    }

    @Override
    public Runnable prepareInputGradient(Convolution convolution, boolean accumulate) {
        return () -> {
            fillTensor(convolution.input(), (row, i) -> accumulate ? getValue(convolution.input(), row, i) : 0);
            addProducts(convolution, Pass.INPUT_GRADIENT);
        };
    }

    @Override
    public Runnable prepareWeightGradient(Convolution convolution) {
        return () -> {
            fillTensor(convolution.weights(), (_, _) -> 0);
            addProducts(convolution, Pass.WEIGHT_GRADIENT);
        };
    }

    @Override
    public Runnable prepareMoments(Tensor preActivations, Tensor mean, Tensor variance) {
        return () -> {
            fillTensor(
                    mean,
                    (_, c) -> sumTerms(preActivations.getRowCount(), row -> getValue(preActivations, row, c))
                            / preActivations.getRowCount());
            fillTensor(
                    variance,
                    (_, c) -> sumTerms(
                                    preActivations.getRowCount(),
                                    row -> Math.pow(getValue(preActivations, row, c) - getValue(mean, 0, c), 2))
                            / preActivations.getRowCount());
        };
    }

    @Override
    public Runnable prepareActivation(FusedActivation fused) {
        return () -> fillTensor(
                fused.output(),
                (row, c) -> fused.noiseBeforeActivation()
                        ? computeActivation(fused, row, c)
                        : applyNoise(fused, row, c, computeActivation(fused, row, c)));
    }

    @Override
    public Runnable prepareActivationGradient(FusedActivation fused, FusedActivationGradients gradients) {
        int rowCount = fused.preActivations().getRowCount();
        ElementFunction gradient = (row, c) -> {
            double y = computeActivation(fused, row, c);
            double derivative = fused.activation()
                    .map(activation -> switch (activation.function()) {
                        case RELU -> y > 0 && y < activation.ceiling() ? 1.0 : 0.0;
                        case LEAKY_RELU -> y > 0 ? 1 : 0.01;
                        case TANH -> 1 - y * y;
                        case SIGMOID -> y * (1 - y);
                    })
                    .orElse(1.0);
            return getValue(fused.output(), row, c)
                    * derivative
                    * (fused.noise()
                                    .filter(noise -> noise.kind() == Operation.Noise.Kind.POISSON)
                                    .isPresent()
                            ? 1
                            : applyNoise(fused, row, c, 1) - applyNoise(fused, row, c, 0));
        };
        ElementFunction throughStatistics = (row, c) -> gradients
                .normGradients()
                .filter(_ -> gradients.throughStatistics())
                .map(normGradients -> (getValue(normGradients.shift(), 0, c)
                                + computeNormalised(fused, row, c) * getValue(normGradients.scale(), 0, c))
                        / rowCount)
                .orElse(0.0);
        return () -> {
            gradients.normGradients().ifPresent(normGradients -> {
                fillTensor(normGradients.shift(), (_, c) -> sumTerms(rowCount, row -> gradient.computeValue(row, c)));
                fillTensor(
                        normGradients.scale(),
                        (_, c) -> sumTerms(
                                rowCount, row -> gradient.computeValue(row, c) * computeNormalised(fused, row, c)));
            });
            gradients.shortcut().ifPresent(shortcut -> fillTensor(shortcut, gradient));
            fillTensor(
                    gradients.preActivations(),
                    (row, c) -> (gradients.accumulate() ? getValue(gradients.preActivations(), row, c) : 0)
                            + getValue(fused.norm().scale(), 0, c)
                                    / computeDeviation(fused, c)
                                    * (gradient.computeValue(row, c) - throughStatistics.computeValue(row, c)));
        };
    }

    @Override
    public Runnable preparePooling(Pooling pooling) {
        return () -> {
            fillTensor(pooling.output(), (_, _) -> pooling.argmaxIndices().isPresent() ? Double.NEGATIVE_INFINITY : 0);
            forEachTap(
                    pooling.window(),
                    pooling.input(),
                    pooling.output(),
                    (outputRow, _, inputRow) -> IntStream.range(
                                    0, pooling.input().getChannelCount())
                            .forEach(c -> {
                                if (pooling.argmaxIndices().isEmpty()) {
                                    addValue(
                                            pooling.output(),
                                            outputRow,
                                            c,
                                            getValue(pooling.input(), inputRow, c)
                                                    / Math.pow(pooling.window().size(), 2));
                                } else if (getValue(pooling.input(), inputRow, c)
                                        > getValue(pooling.output(), outputRow, c)) {
                                    setValue(pooling.output(), outputRow, c, getValue(pooling.input(), inputRow, c));
                                    setValue(pooling.argmaxIndices().get(), outputRow, c, inputRow);
                                }
                            }));
        };
    }

    @Override
    public Runnable preparePoolingGradient(Pooling pooling, boolean accumulate) {
        return () -> {
            fillTensor(pooling.input(), (row, c) -> accumulate ? getValue(pooling.input(), row, c) : 0);
            forEachTap(
                    pooling.window(),
                    pooling.input(),
                    pooling.output(),
                    (outputRow, _, inputRow) -> IntStream.range(
                                    0, pooling.input().getChannelCount())
                            .forEach(c -> {
                                double weight = pooling.argmaxIndices()
                                        .map(argmaxIndices ->
                                                getValue(argmaxIndices, outputRow, c) == inputRow ? 1.0 : 0)
                                        .orElse(Math.pow(pooling.window().size(), -2));
                                addValue(
                                        pooling.input(),
                                        inputRow,
                                        c,
                                        weight * getValue(pooling.output(), outputRow, c));
                            }));
        };
    }

    @Override
    public Runnable prepareLoss(Loss loss) {
        Tensor logits = loss.logits();
        ElementFunction probability = (row, k) -> Math.exp(getValue(logits, row, k))
                / sumTerms(logits.getChannelCount(), j -> Math.exp(getValue(logits, row, j)));
        return () -> {
            fillTensor(logits, (row, k) -> getValue(logits, row, k) + getValue(loss.bias(), 0, k));
            fillTensor(
                    loss.logitGradient(),
                    (row, k) -> (probability.computeValue(row, k)
                                    - (k == stepParameters.batch().getLabel(row) ? 1 : 0))
                            / logits.getRowCount());
            fillTensor(
                    loss.biasGradient(),
                    (_, k) -> sumTerms(logits.getRowCount(), row -> getValue(loss.logitGradient(), row, k)));
            for (int batchIndex = 0; batchIndex < logits.getRowCount(); batchIndex++) {
                int row = batchIndex;
                double labelProbability =
                        probability.computeValue(row, stepParameters.batch().getLabel(row));
                addValue(loss.lossSums(), 0, row, -Math.log(labelProbability));
                setValue(
                        loss.correctFlags(),
                        0,
                        stepParameters.firstFlagIndex() + row,
                        IntStream.range(0, logits.getChannelCount())
                                        .allMatch(k -> probability.computeValue(row, k) <= labelProbability)
                                ? 1
                                : 0);
            }
        };
    }

    @Override
    public Runnable prepareRunningAverage(Tensor average, Tensor value) {
        return () -> fillTensor(
                average,
                (_, i) -> (1 - stepParameters.averageWeight()) * getValue(average, 0, i)
                        + stepParameters.averageWeight() * getValue(value, 0, i));
    }

    @Override
    public Runnable prepareWeightUpdate(WeightUpdate update) {
        Tensor weights = update.weights();
        Tensor velocity = update.velocity();
        ElementFunction gradient = (_, i) -> getValue(update.gradient(), 0, i)
                + (i < update.decayedCount() ? update.rule().weightDecay() * getValue(weights, 0, i) : 0);
        return () -> {
            UpdateStep step = stepParameters.update();
            switch (update.rule().optimizer()) {
                case SGD -> {
                    fillTensor(
                            velocity,
                            (_, i) -> step.momentum() * getValue(velocity, 0, i)
                                    - step.learningRate() * gradient.computeValue(0, i));
                    fillTensor(weights, (_, i) -> getValue(weights, 0, i) + getValue(velocity, 0, i));
                }
                case ADAM -> {
                    Tensor squares = update.secondMoment().orElseThrow();
                    int time = step.stepIndex() + 1;
                    fillTensor(velocity, (_, i) -> 0.9 * getValue(velocity, 0, i) + 0.1 * gradient.computeValue(0, i));
                    fillTensor(
                            squares,
                            (_, i) ->
                                    0.999 * getValue(squares, 0, i) + 0.001 * Math.pow(gradient.computeValue(0, i), 2));
                    fillTensor(
                            weights,
                            (_, i) -> getValue(weights, 0, i)
                                    - step.learningRate()
                                            * getValue(velocity, 0, i)
                                            / (1 - Math.pow(0.9, time))
                                            / (Math.sqrt(getValue(squares, 0, i) / (1 - Math.pow(0.999, time)))
                                                    + 1e-8));
                }
            }
        };
    }

    @Override
    public void close() {
        buffers.clear();
    }

    private interface ElementFunction {
        double computeValue(int row, int channel);
    }

    /// For each input value, weight and output value that `convolution` connects, adds the product of two to the
    /// third, which `pass` selects.
    private void addProducts(Convolution convolution, Pass pass) {
        int channelCount = convolution.input().getChannelCount();
        int filterCount = convolution.depthwise() ? 1 : convolution.output().getChannelCount();
        double[] input = getBuffer(convolution.input());
        double[] weights = getBuffer(convolution.weights());
        double[] output = getBuffer(convolution.output());
        forEachTap(convolution.window(), convolution.input(), convolution.output(), (outputRow, tap, inputRow) -> {
            for (int c = 0; c < channelCount; c++) {
                int x = getIndex(convolution.input(), inputRow, c);
                int w = getIndex(convolution.weights(), 0, (tap * channelCount + c) * filterCount);
                int y = getIndex(convolution.output(), outputRow, convolution.depthwise() ? c : 0);
                for (int f = 0; f < filterCount; f++) {
                    if (pass == Pass.FORWARD) {
                        output[y + f] += input[x] * weights[w + f];
                    } else if (pass == Pass.INPUT_GRADIENT) {
                        input[x] += output[y + f] * weights[w + f];
                    } else {
                        weights[w + f] += output[y + f] * input[x];
                    }
                }
            }
        });
    }

    private static void forEachTap(SlidingWindow window, Tensor input, Tensor output, TapVisitor visitor) {
        int inputSize = input.shape().width();
        int outputSize = output.shape().width();
        for (int outputRow = 0; outputRow < output.getRowCount(); outputRow++) {
            for (int tap = 0; tap < window.size() * window.size(); tap++) {
                int y = outputRow / outputSize % outputSize * window.stride()
                        - window.paddingBefore()
                        + tap / window.size();
                int x = outputRow % outputSize * window.stride() - window.paddingBefore() + tap % window.size();
                if (y >= 0 && y < inputSize && x >= 0 && x < inputSize) {
                    visitor.visitTap(
                            outputRow, tap, (outputRow / outputSize / outputSize * inputSize + y) * inputSize + x);
                }
            }
        }
    }

    private double computeDeviation(FusedActivation fused, int c) {
        return Math.sqrt(getValue(fused.norm().variance(), 0, c) + fused.norm().epsilon());
    }

    private double computeNormalised(FusedActivation fused, int row, int c) {
        return (getValue(fused.preActivations(), row, c) - getValue(fused.norm().mean(), 0, c))
                / computeDeviation(fused, c);
    }

    private double computeActivation(FusedActivation fused, int row, int c) {
        double preActivation = computeNormalised(fused, row, c)
                        * getValue(fused.norm().scale(), 0, c)
                + getValue(fused.norm().shift(), 0, c)
                + fused.shortcut().map(shortcut -> getValue(shortcut, row, c)).orElse(0.0);
        double x = fused.noiseBeforeActivation() ? applyNoise(fused, row, c, preActivation) : preActivation;
        return fused.activation()
                .map(activation -> switch (activation.function()) {
                    case RELU -> Math.clamp(x, 0, activation.ceiling());
                    case LEAKY_RELU -> Math.max(x, 0.01 * x);
                    case TANH -> Math.tanh(x);
                    case SIGMOID -> 1 / (1 + Math.exp(-x));
                })
                .orElse(x);
    }

    private double applyNoise(FusedActivation fused, int row, int c, double value) {
        int element = row * fused.preActivations().getChannelCount() + c;
        RandomKey key = stepParameters.batch().noiseKey();
        return fused.noise()
                .map(noise -> {
                    double amount = noise.resolveAmount(stepParameters.batch().sigma());
                    return switch (noise.kind()) {
                        case ADDITIVE -> value + amount * ReferenceGaussian.computeSample(key, noise.stream(), element);
                        case MULTIPLICATIVE ->
                            value * (1 + amount * ReferenceGaussian.computeSample(key, noise.stream(), element));
                        case POISSON ->
                            value
                                    + amount
                                            * ReferenceGaussian.computeSample(key, noise.stream(), element)
                                            * Math.sqrt(Math.abs(value));
                        case CORRELATED ->
                            value
                                    + amount
                                            * ReferenceGaussian.computeSample(
                                                    key,
                                                    noise.stream(),
                                                    row
                                                                    / fused.preActivations()
                                                                            .shape()
                                                                            .getPixelCount()
                                                                    * fused.preActivations()
                                                                            .getChannelCount()
                                                            + c);
                        case DROPOUT ->
                            ReferenceGaussian.computeUniform(key, noise.stream(), element) < amount
                                    ? 0
                                    : value / (1 - amount);
                    };
                })
                .orElse(value);
    }

    /// Returns the image at `index`, upscaled to `targetSize`. Interpolation is bilinear, or nearest-neighbour for
    /// random pixels.
    private double[] upscaleImage(int index, int targetSize) {
        ImageSource source = stepParameters.batch().data().getImages();
        int sourceSize = source.getImageSize();
        float[] sourcePixels = new float[3 * sourceSize * sourceSize];
        source.readImage(index, sourcePixels, new GaussianGenerator());
        ElementFunction weight = (targetIndex, sourceIndex) -> source instanceof ImageSource.RandomPixels
                ? (targetIndex * sourceSize / targetSize == sourceIndex ? 1 : 0)
                : Math.max(
                        0,
                        1
                                - Math.abs(Math.clamp(
                                                (targetIndex + 0.5) * sourceSize / targetSize - 0.5, 0, sourceSize - 1)
                                        - sourceIndex));
        return IntStream.range(0, 3 * targetSize * targetSize)
                .mapToDouble(i -> sumTerms(
                        sourceSize * sourceSize,
                        sourceIndex -> weight.computeValue(i / 3 / targetSize, sourceIndex / sourceSize)
                                * weight.computeValue(i / 3 % targetSize, sourceIndex % sourceSize)
                                * sourcePixels[3 * sourceIndex + i % 3]))
                .toArray();
    }

    private double[] augmentImage(double[] image, Augmentation augmentation, int batchIndex) {
        int size = (int) Math.sqrt(image.length / 3.0);
        long bits = stepParameters
                .batch()
                .noiseKey()
                .deriveChild((-2L << 32) + batchIndex)
                .bits();
        int maxShift = augmentation == Augmentation.NONE ? 0 : 2;
        long shiftX = (bits & 0xFFFFFFFFL) / 256 % (2 * maxShift + 1) - maxShift;
        long shiftY = (bits >>> 32) / 256 % (2 * maxShift + 1) - maxShift;
        return IntStream.range(0, image.length)
                .mapToDouble(i -> {
                    int x = (int) (i / 3 % size + shiftX);
                    int y = (int) (i / 3 / size + shiftY);
                    int column = augmentation == Augmentation.SHIFT_FLIP && bits % 2 != 0 ? size - 1 - x : x;
                    return Math.min(x, y) < 0 || Math.max(x, y) >= size ? 0 : image[(y * size + column) * 3 + i % 3];
                })
                .toArray();
    }

    /// Convolves with a two-dimensional Gaussian, without separating it.
    private static double[] blurImage(double[] image, double deviation) {
        if (deviation == 0) {
            return image;
        }
        int size = (int) Math.sqrt(image.length / 3.0);
        int radius = (int) Math.round(4 * deviation);
        double[] weights = IntStream.rangeClosed(0, Math.max(size, radius))
                .mapToDouble(distance -> distance > radius ? 0 : Math.exp(-Math.pow(distance / deviation, 2) / 2))
                .toArray();
        double total = Math.pow(2 * Arrays.stream(weights).sum() - 1, 2);
        return IntStream.range(0, image.length)
                .mapToDouble(i -> sumTerms(
                                size * size,
                                pixel -> weights[Math.abs(pixel / size - i / 3 / size)]
                                        * weights[Math.abs(pixel % size - i / 3 % size)]
                                        * image[3 * pixel + i % 3])
                        / total)
                .toArray();
    }

    private static double sumTerms(int count, IntToDoubleFunction term) {
        return IntStream.range(0, count).mapToDouble(term).sum();
    }

    private void fillTensor(Tensor tensor, ElementFunction function) {
        for (int i = 0; i < tensor.getElementCount(); i++) {
            setValue(
                    tensor,
                    i / tensor.getChannelCount(),
                    i % tensor.getChannelCount(),
                    function.computeValue(i / tensor.getChannelCount(), i % tensor.getChannelCount()));
        }
    }

    private double[] getBuffer(Tensor tensor) {
        return buffers.get((int) tensor.buffer().handle());
    }

    private static int getIndex(Tensor tensor, int row, int channel) {
        return (int) tensor.offset() + row * tensor.pitch() + channel;
    }

    private double getValue(Tensor tensor, int row, int channel) {
        return getBuffer(tensor)[getIndex(tensor, row, channel)];
    }

    private void setValue(Tensor tensor, int row, int channel, double value) {
        getBuffer(tensor)[getIndex(tensor, row, channel)] = value;
    }

    private void addValue(Tensor tensor, int row, int channel, double value) {
        setValue(tensor, row, channel, getValue(tensor, row, channel) + value);
    }
}
