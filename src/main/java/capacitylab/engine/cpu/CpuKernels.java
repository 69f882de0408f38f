package capacitylab.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.Tensor;
import capacitylab.network.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Implements the kernels on the CPU's cores, with its widest vectors.
public final class CpuKernels implements Kernels {
    private final OffHeapAllocator allocator = new OffHeapAllocator();
    /// Scratch memory for one operation at a time: packed weights or partial sums.
    private final OffHeapAllocator.ScratchBuffer sharedScratch = allocator.new ScratchBuffer();

    private final SpinningThreadPool threadPool;
    private final ConvolutionFactory convolutionFactory;
    private @Nullable StepParameters stepParameters;

    public CpuKernels(int threadCount) {
        threadPool = new SpinningThreadPool(threadCount, allocator);
        convolutionFactory = new ConvolutionFactory(threadPool, allocator, sharedScratch);
    }

    /// Checks that `byteCount` bytes can be allocated.
    ///
    /// @throws UserFacingException if this machine has too little memory
    public static void requireMemory(long byteCount) {
        OffHeapAllocator.requireMemory(byteCount);
    }

    /// Returns the width in bits of the SIMD vectors that the kernels use on this machine.
    public static int getVectorBits() {
        return SimdOps.VECTOR_BYTES * Byte.SIZE;
    }

    @Override
    public Tensor.Buffer allocateBuffer(long floatCount) {
        return new Tensor.Buffer(allocator.allocateFloats(floatCount), floatCount);
    }

    @Override
    public void writeTensor(Tensor tensor, float[] values) {
        MemorySegment.copy(
                values, 0, SimdOps.ADDRESS_SPACE, JAVA_FLOAT, SimdOps.getAddress(tensor), tensor.getElementCount());
    }

    @Override
    public float[] readTensor(Tensor tensor) {
        return SimdOps.ADDRESS_SPACE
                .asSlice(SimdOps.getAddress(tensor), 4L * tensor.getElementCount())
                .toArray(JAVA_FLOAT);
    }

    @Override
    public void copyBuffer(Tensor.Buffer source, Tensor.Buffer target) {
        MemorySegment.copy(
                SimdOps.ADDRESS_SPACE,
                source.handle(),
                SimdOps.ADDRESS_SPACE,
                target.handle(),
                source.floatCount() * Float.BYTES);
    }

    @Override
    public void setStepParameters(StepParameters parameters) {
        stepParameters = parameters;
    }

    @Override
    public Runnable prepareInput(Tensor images, Operation.Input input) {
        return () -> threadPool.runTasks(images.imageCount(), (batchIndex, workspace) -> {
            float[] image = workspace.getImageBuffer(images.shape().getElementCount());
            getStepParameters().batch().readImage(batchIndex, image, input, workspace.gaussian);
            MemorySegment.copy(
                    image,
                    0,
                    SimdOps.ADDRESS_SPACE,
                    JAVA_FLOAT,
                    SimdOps.getAddress(images.toFlat(), batchIndex, 0),
                    image.length);
        });
    }

    @Override
    public Runnable prepareConvolution(Convolution convolution) {
        return convolution.depthwise()
                ? DepthwiseConvolutionKernel.prepareForward(threadPool, convolution)
                : convolutionFactory.prepareForward(convolution);
    }

    @Override
    public Runnable prepareInputGradient(Convolution convolution, boolean accumulate) {
        return convolution.depthwise()
                ? DepthwiseConvolutionKernel.prepareInputGradient(threadPool, convolution, accumulate)
                : prepareSequence(convolutionFactory.prepareInputGradient(convolution, accumulate));
    }

    @Override
    public Runnable prepareWeightGradient(Convolution convolution) {
        return convolution.depthwise()
                ? DepthwiseConvolutionKernel.prepareWeightGradient(threadPool, sharedScratch, convolution)
                : convolutionFactory.prepareWeightGradient(convolution);
    }

    @Override
    public Runnable prepareMoments(Tensor preActivations, Tensor mean, Tensor variance) {
        return new MeanVarianceKernel(
                new ChannelwisePass(threadPool, sharedScratch, preActivations), preActivations, mean, variance);
    }

    @Override
    public Runnable prepareActivation(FusedActivation fusedActivation) {
        var kernel = new FusedNormActivationKernel(
                new ChannelwisePass(threadPool, sharedScratch, fusedActivation.preActivations()), fusedActivation);
        return () -> kernel.runForward(getStepParameters().batch());
    }

    @Override
    public Runnable prepareActivationGradient(FusedActivation fusedActivation, FusedActivationGradients gradients) {
        var kernel = new FusedNormActivationKernel(
                new ChannelwisePass(threadPool, sharedScratch, fusedActivation.preActivations()), fusedActivation);
        return () -> kernel.runBackward(getStepParameters().batch(), gradients);
    }

    @Override
    public Runnable preparePooling(Pooling pooling) {
        return new PoolingKernel(threadPool, pooling)::runForward;
    }

    @Override
    public Runnable preparePoolingGradient(Pooling pooling, boolean accumulate) {
        var kernel = new PoolingKernel(threadPool, pooling);
        return () -> kernel.runBackward(accumulate);
    }

    @Override
    public Runnable prepareLoss(Loss loss) {
        var kernel = new SoftmaxCrossEntropyKernel(loss);
        return () -> kernel.computeLoss(
                getStepParameters().batch(), getStepParameters().firstFlagIndex());
    }

    @Override
    public Runnable prepareRunningAverage(Tensor average, Tensor value) {
        return () -> {
            float weight = getStepParameters().averageWeight();
            for (int i = 0; i < average.getElementCount(); i++) {
                long address = SimdOps.getAddress(average, 0, i);
                float decayedAverage = weight == 1 ? 0 : (1 - weight) * SimdOps.loadFloat(address);
                SimdOps.storeFloat(
                        address, decayedAverage + weight * SimdOps.loadFloat(SimdOps.getAddress(value, 0, i)));
            }
        };
    }

    @Override
    public Runnable prepareWeightUpdate(WeightUpdate update) {
        var kernel = new WeightUpdateKernel(threadPool, update);
        return () -> kernel.applyUpdate(getStepParameters().update());
    }

    @Override
    public void close() {
        threadPool.close();
        allocator.close();
    }

    private StepParameters getStepParameters() {
        return Objects.requireNonNull(stepParameters);
    }
}
