package capacitylab.engine.gpu;

import capacitylab.data.ImageSource;
import capacitylab.data.transform.ImageStandardiser;
import capacitylab.engine.AlgorithmChoices;
import capacitylab.engine.Precision;
import capacitylab.engine.gpu.ConvolutionProvider.Pass;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.Augmentation;
import capacitylab.network.Operation;
import capacitylab.network.SlidingWindow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/// Implements each operation as launches of the kernels that OpenCL and CUDA share. Argument lists match the macros in
/// `src/main/kernels`.
public final class GpuKernels implements Kernels {
    private static final int PARTIAL_SUM_BUFFERS = 4;

    /// The task that this class's methods return. Its operation is created again for each image buffer.
    private final class PreparedOperation implements Runnable {
        private final Supplier<GpuOperation> operationSupplier;

        PreparedOperation(Supplier<GpuOperation> operationSupplier) {
            this.operationSupplier = operationSupplier;
        }

        @Override
        public void run() {
            prepareSequence(List.of(this)).run();
        }
    }

    private final GpuCommandQueue queue;
    private final boolean usesBf16;
    private final KernelLauncher launcher;
    private final GpuMemory memory;
    private final GpuStepParameters stepParameters;
    private final ScratchPool partialSumPool;
    private final ScratchPool blurPool;
    private final Map<Double, Tensor> blurWeightTensors = new HashMap<>();
    private final FusedActivationOperations activationOperations;
    private final ConvolutionProvider convolutionProvider;
    private List<GpuOperation> latestProgram = List.of();

    /// Opens a command queue on `gpu`, at the precision that [GpuDevice#resolvePrecision] returns for
    /// `requestedPrecision`.
    public GpuKernels(GpuDevice gpu, Precision requestedPrecision) {
        Precision precision = gpu.resolvePrecision(requestedPrecision);
        usesBf16 = precision == Precision.BF16;
        queue = gpu.openQueue(precision);
        try {
            launcher = new KernelLauncher(queue);
            memory = new GpuMemory(queue);
            stepParameters = new GpuStepParameters(queue);
            partialSumPool = new ScratchPool(queue, PARTIAL_SUM_BUFFERS);
            blurPool = new ScratchPool(queue, 1);
            activationOperations = new FusedActivationOperations(launcher, stepParameters.buffer, partialSumPool);
            convolutionProvider = queue.createConvolutionProvider(launcher, new TiledConvolutionProvider(launcher));
        } catch (RuntimeException e) {
            queue.close();
            throw e;
        }
    }

    @Override
    public Tensor.Buffer allocateBuffer(long floatCount) {
        return memory.allocateBuffer(floatCount, false);
    }

    @Override
    public Tensor.Buffer allocateFeatureMaps(long valueCount) {
        return memory.allocateBuffer(valueCount, usesBf16);
    }

    @Override
    public void writeTensor(Tensor tensor, float[] values) {
        memory.writeTensor(tensor, values);
    }

    @Override
    public float[] readTensor(Tensor tensor) {
        return memory.readTensor(tensor);
    }

    @Override
    public void copyBuffer(Tensor.Buffer source, Tensor.Buffer target) {
        memory.copyBuffer(source, target);
    }

    @Override
    public void setStepParameters(StepParameters parameters) {
        stepParameters.uploadParameters(parameters);
    }

    @Override
    public Runnable prepareInput(Tensor images, Operation.Input input) {
        float[] weights = input.computeBlurWeights();
        Tensor blurWeights = blurWeightTensors.computeIfAbsent(input.blur(), _ -> {
            Tensor tensor = Tensor.ofVector(allocateBuffer(weights.length), 0, weights.length);
            writeTensor(tensor, weights);
            return tensor;
        });
        ScratchPool.Buffer blurredRows =
                blurPool.acquireBuffer(weights.length == 1 ? 0 : 4L * images.getElementCount());
        return new PreparedOperation(() -> launcher.prepareGroups(
                        "gather_images",
                        images.imageCount(),
                        stepParameters.buffer,
                        stepParameters.getImageBuffer().pointer(),
                        stepParameters.getImageBuffer().imageSize(),
                        ImageSource.RandomPixels.MEANS,
                        ImageSource.RandomPixels.STANDARD_DEVIATIONS,
                        !input.imagenetScaling(),
                        ImageStandardiser.IMAGENET_MEANS,
                        ImageStandardiser.IMAGENET_STANDARD_DEVIATIONS,
                        images.shape().width(),
                        List.of(
                                input.augmentation().getMaxShift(images.shape().width()),
                                input.augmentation() == Augmentation.SHIFT_FLIP),
                        List.of(weights.length / 2, blurWeights, blurredRows),
                        images)
                .withOutputs(images)
                .withName("gather images"));
    }

    @Override
    public Runnable prepareConvolution(Convolution convolution) {
        return prepareConvolution("convolution", Pass.FORWARD, convolution, false);
    }

    @Override
    public Runnable prepareInputGradient(Convolution convolution, boolean accumulate) {
        return prepareConvolution("input gradient", Pass.INPUT_GRADIENT, convolution, accumulate);
    }

    @Override
    public Runnable prepareWeightGradient(Convolution convolution) {
        return prepareConvolution("weight gradient", Pass.WEIGHT_GRADIENT, convolution, false);
    }

    @Override
    public Runnable prepareMoments(Tensor preActivations, Tensor mean, Tensor variance) {
        return wrapOperation(
                "batch statistics: " + preActivations.shape(),
                activationOperations.prepareMoments(preActivations, mean, variance));
    }

    @Override
    public Runnable prepareActivation(FusedActivation fusedActivation) {
        return wrapOperation(
                "activation and noise: " + fusedActivation.preActivations().shape(),
                activationOperations.prepareForward(fusedActivation));
    }

    @Override
    public Runnable prepareActivationGradient(FusedActivation fusedActivation, FusedActivationGradients gradients) {
        return wrapOperation(
                "activation gradient: " + fusedActivation.preActivations().shape(),
                activationOperations.prepareBackward(fusedActivation, gradients));
    }

    @Override
    public Runnable preparePooling(Pooling pooling) {
        return wrapOperation(
                "pooling: " + pooling.input().shape(),
                preparePooling("pool_forward", pooling, pooling.output(), List.of())
                        .withOutputs(pooling.argmaxIndices().stream().toArray(Tensor[]::new)));
    }

    @Override
    public Runnable preparePoolingGradient(Pooling pooling, boolean accumulate) {
        return wrapOperation(
                "pooling gradient: " + pooling.input().shape(),
                preparePooling("pool_backward", pooling, pooling.input(), List.of(accumulate)));
    }

    @Override
    public Runnable prepareLoss(Loss loss) {
        Tensor logits = loss.logits();
        return wrapOperation(
                "loss",
                launcher.prepareGroups(
                                "compute_loss",
                                1,
                                List.of(
                                        stepParameters.buffer,
                                        logits.imageCount(),
                                        logits.getChannelCount(),
                                        logits,
                                        loss.bias()),
                                List.of(
                                        loss.lossSums(),
                                        loss.correctFlags(),
                                        loss.logitGradient(),
                                        loss.biasGradient()))
                        .withOutputs(
                                logits,
                                loss.lossSums(),
                                loss.correctFlags(),
                                loss.logitGradient(),
                                loss.biasGradient()));
    }

    @Override
    public Runnable prepareRunningAverage(Tensor average, Tensor value) {
        return wrapOperation(
                "statistics update",
                launcher.prepareThreads(
                                "update_running_average",
                                average.getElementCount(),
                                stepParameters.buffer,
                                average.getElementCount(),
                                average,
                                value)
                        .withOutputs(average));
    }

    @Override
    public Runnable prepareWeightUpdate(WeightUpdate update) {
        String kernelName = switch (update.rule().optimizer()) {
            case SGD -> "apply_sgd_update";
            case ADAM -> "apply_adam_update";
        };
        int weightCount = update.weights().getElementCount();
        List<Tensor> secondMoment = update.secondMoment().stream().toList();
        return wrapOperation(
                "weight update",
                launcher.prepareThreads(
                                kernelName,
                                weightCount,
                                List.of(stepParameters.buffer, weightCount, update.decayedCount(), (float)
                                        update.rule().weightDecay()),
                                List.of(update.weights(), update.gradient(), update.velocity(), secondMoment))
                        .withOutputs(update.weights(), update.velocity())
                        .withOutputs(secondMoment.toArray(Tensor[]::new)));
    }

    /// Returns a task that runs `operations` as one program. A launch captures the address of the images, so
    /// training and test images each get their own program.
    @Override
    public Runnable prepareSequence(List<Runnable> operations) {
        var programs = new HashMap<GpuStepParameters.ImageBuffer, Runnable>();
        return () -> programs.computeIfAbsent(stepParameters.getImageBuffer(), _ -> {
                    latestProgram = convolutionProvider.completeProgram(operations.stream()
                            .map(operation -> ((PreparedOperation) operation).operationSupplier.get())
                            .toList());
                    return queue.createProgram(latestProgram);
                })
                .run();
    }

    @Override
    public Optional<AlgorithmChoices> getAlgorithmChoices() {
        return convolutionProvider.getAlgorithmChoices();
    }

    /// Times each operation of the most recently prepared program in isolation. This overwrites all tensors.
    ///
    /// @return each operation's name and duration in seconds, in program order. A name is the operation's kind,
    ///     followed by a colon and its size if it has one
    public List<Map.Entry<String, Double>> profileLatestProgram() {
        return latestProgram.stream()
                .map(operation -> Map.entry(operation.name(), queue.measureSeconds(operation)))
                .toList();
    }

    @Override
    public void close() {
        queue.close();
    }

    private Runnable wrapOperation(String name, GpuOperation operation) {
        GpuOperation namedOperation = operation.withName(name);
        return new PreparedOperation(() -> namedOperation);
    }

    private Runnable prepareConvolution(String kind, Pass pass, Convolution convolution, boolean accumulate) {
        SlidingWindow window = convolution.window();
        return wrapOperation(
                "%s: %s to %s, size %s"
                        .formatted(
                                kind,
                                convolution.input().shape(),
                                convolution.output().shape(),
                                window.size()),
                convolution.depthwise()
                        ? prepareDepthwise(pass, convolution, accumulate).withOutputs(pass.selectResult(convolution))
                        : convolutionProvider.preparePass(pass, convolution, accumulate));
    }

    private GpuOperation prepareDepthwise(Pass pass, Convolution convolution, boolean accumulate) {
        Tensor input = convolution.input();
        Tensor weights = convolution.weights();
        Tensor output = convolution.output();
        SlidingWindow window = convolution.window();
        List<Object> arguments = List.of(
                List.of(
                        input.imageCount(),
                        input.shape().width(),
                        output.shape().width(),
                        input.getChannelCount()),
                List.of(window.size(), window.stride(), window.paddingBefore()),
                List.of(input, weights, output));
        return switch (pass) {
            case FORWARD -> launcher.prepareThreads("depthwise_forward", output.getElementCount(), arguments);
            case INPUT_GRADIENT ->
                launcher.prepareThreads("depthwise_backward", input.getElementCount(), arguments, accumulate);
            case WEIGHT_GRADIENT ->
                new ColumnGrid(launcher, output.getRowCount(), weights.getElementCount(), 1)
                        .prepareSum(partialSumPool, "sum_depthwise", arguments, "finish_depthwise", List.of(weights));
        };
    }

    private GpuOperation preparePooling(String kernelName, Pooling pooling, Tensor result, List<?> extraArguments) {
        Tensor input = pooling.input();
        Tensor output = pooling.output();
        SlidingWindow window = pooling.window();
        int vectorWidth = KernelLauncher.selectVectorWidth(List.of(input, output));
        return launcher.prepareThreads(
                        kernelName + "_x" + vectorWidth,
                        result.getElementCount() / vectorWidth,
                        input.imageCount(),
                        List.of(
                                new Divisor(input.shape().width()),
                                new Divisor(output.shape().width())),
                        List.of(new Divisor(input.getChannelCount()), window.size(), new Divisor(window.stride())),
                        List.of(window.paddingBefore(), pooling.argmaxIndices().isPresent()),
                        List.of(input, pooling.argmaxIndices().orElse(output), output, output.pitch()),
                        extraArguments)
                .withOutputs(result);
    }
}
