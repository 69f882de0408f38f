package capacitylab.engine.gpu.cuda;

import capacitylab.engine.Precision;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.SlidingWindow;
import java.util.List;

/// Describes a [ConvolutionProblem] and its operands to cuDNN. Accumulation is in float32 for every data type.
record CudnnOperation(CheckedNativeLibrary api, Precision precision, ResourceScope scope) {
    private static final long INPUT_ID = 'x';
    private static final long FILTERS_ID = 'w';
    private static final long OUTPUT_ID = 'y';

    CudnnDescriptor createDescriptor(ConvolutionProblem problem) {
        // The descriptor's type, then its attributes: alpha, beta, the convolution, input, filters and output.
        List<CudaConstant> constants = switch (problem.pass()) {
            case FORWARD ->
                List.of(
                        CudaConstant.CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y);
            case INPUT_GRADIENT ->
                List.of(
                        CudaConstant.CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_BETA,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY);
            case WEIGHT_GRADIENT ->
                List.of(
                        CudaConstant.CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_BETA,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW,
                        CudaConstant.CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY);
        };
        int filterSize = problem.window().size();
        var filterShape =
                new FeatureMapShape(filterSize, filterSize, problem.input().channels());
        return CudnnDescriptor.createDescriptor(api, constants.get(0), scope)
                .setDescriptors(constants.get(3), describeWindow(problem.window()))
                .setDescriptors(constants.get(4), describeTensor(INPUT_ID, problem.imageCount(), problem.input()))
                .setDescriptors(
                        constants.get(5),
                        describeTensor(FILTERS_ID, problem.output().channels(), filterShape))
                .setDescriptors(constants.get(6), describeTensor(OUTPUT_ID, problem.imageCount(), problem.output()))
                .setFloat(constants.get(1), 1)
                .setFloat(constants.get(2), problem.accumulate() ? 1 : 0)
                .finaliseDescriptor();
    }

    CudnnDescriptor createDescriptor(ConvolutionProblem.Operands operands) {
        return CudnnDescriptor.createDescriptor(api, CudaConstant.CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR, scope)
                .setWords(
                        CudaConstant.CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS,
                        CudaConstant.CUDNN_TYPE_VOID_PTR,
                        operands.input(),
                        operands.filters(),
                        operands.output())
                .setLongs(CudaConstant.CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, INPUT_ID, FILTERS_ID, OUTPUT_ID)
                .setWords(
                        CudaConstant.CUDNN_ATTR_VARIANT_PACK_WORKSPACE,
                        CudaConstant.CUDNN_TYPE_VOID_PTR,
                        operands.workspace())
                .finaliseDescriptor();
    }

    private CudnnDescriptor describeWindow(SlidingWindow window) {
        return CudnnDescriptor.createDescriptor(api, CudaConstant.CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR, scope)
                .setEnum(
                        CudaConstant.CUDNN_ATTR_CONVOLUTION_COMP_TYPE,
                        CudaConstant.CUDNN_TYPE_DATA_TYPE,
                        CudaConstant.CUDNN_DATA_FLOAT.value)
                .setEnum(
                        CudaConstant.CUDNN_ATTR_CONVOLUTION_CONV_MODE,
                        CudaConstant.CUDNN_TYPE_CONVOLUTION_MODE,
                        CudaConstant.CUDNN_CROSS_CORRELATION.value)
                .setLongs(CudaConstant.CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 2)
                .setLongs(
                        CudaConstant.CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS,
                        window.paddingBefore(),
                        window.paddingBefore())
                .setLongs(
                        CudaConstant.CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, window.paddingAfter(), window.paddingAfter())
                .setLongs(CudaConstant.CUDNN_ATTR_CONVOLUTION_DILATIONS, 1, 1)
                .setLongs(CudaConstant.CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, window.stride(), window.stride())
                .finaliseDescriptor();
    }

    /// Creates a tensor descriptor. cuDNN lists dimensions as count, channels, height and width, regardless of
    /// their order in memory.
    private CudnnDescriptor describeTensor(long id, int count, FeatureMapShape shape) {
        CudaConstant type =
                precision == Precision.BF16 ? CudaConstant.CUDNN_DATA_BFLOAT16 : CudaConstant.CUDNN_DATA_FLOAT;
        long channelCount = shape.channels();
        return CudnnDescriptor.createDescriptor(api, CudaConstant.CUDNN_BACKEND_TENSOR_DESCRIPTOR, scope)
                .setEnum(CudaConstant.CUDNN_ATTR_TENSOR_DATA_TYPE, CudaConstant.CUDNN_TYPE_DATA_TYPE, type.value)
                .setLongs(CudaConstant.CUDNN_ATTR_TENSOR_DIMENSIONS, count, channelCount, shape.height(), shape.width())
                .setLongs(
                        CudaConstant.CUDNN_ATTR_TENSOR_STRIDES,
                        shape.getElementCount(),
                        1,
                        shape.width() * channelCount,
                        channelCount)
                .setLongs(CudaConstant.CUDNN_ATTR_TENSOR_UNIQUE_ID, id)
                .setLongs(CudaConstant.CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, ConvolutionProblem.ALIGNMENT_BYTES)
                .finaliseDescriptor();
    }
}
