package capacitylab.engine.gpu.cuda;

import static capacitylab.engine.gpu.cuda.CheckedNativeLibrary.OUT;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import capacitylab.engine.Precision;
import capacitylab.engine.gpu.cuda.ConvolutionProblem.Algorithm;
import capacitylab.engine.gpu.cuda.ConvolutionProblem.Operands;
import java.lang.foreign.MemorySegment;

/// Computes dense layers and 1×1 convolutions with cuBLAS. cuBLAS is column-major, so each matrix appears transposed:
/// the input as channels × rows, the output as filters × rows, and the staged weights as channels × filters.
final class CublasDenseOps {
    static final String ALGORITHM_NAME = "cuBLAS";

    /// NVIDIA recommends this size for Hopper, and less for earlier GPUs.
    private static final long WORKSPACE_BYTES = 32 << 20;

    private record Matrix(long address, int leadingDimension, CudaConstant operation) {
        Matrix transpose() {
            return new Matrix(address, leadingDimension, CudaConstant.CUBLAS_OP_T);
        }
    }

    private final CudaStream stream;
    private final CheckedNativeLibrary api;
    private final long handle;

    CublasDenseOps(CudaStream stream) {
        this.stream = stream;
        api = stream.gpu.cublas;
        handle = stream.resources.registerHandle(
                api, api.callForResult(CudaFunction.cublasCreate_v2, OUT), CudaFunction.cublasDestroy_v2);
        api.callFunction(CudaFunction.cublasSetStream_v2, handle, stream.handle);
    }

    /// Returns the cuBLAS algorithm for `problem`.
    ///
    /// @param problem a [matrix product][ConvolutionProblem#isMatrixProduct]
    Algorithm createAlgorithm(ConvolutionProblem problem) {
        int rowCount = problem.imageCount() * problem.input().getPixelCount();
        int channelCount = problem.input().channels();
        int filterCount = problem.output().channels();
        return new Algorithm() {
            @Override
            public String getName() {
                return ALGORITHM_NAME;
            }

            @Override
            public long getWorkspaceBytes() {
                return WORKSPACE_BYTES;
            }

            @Override
            public Runnable bindOperands(Operands operands, ResourceScope scope) {
                var x = new Matrix(operands.input(), channelCount, CudaConstant.CUBLAS_OP_N);
                var y = new Matrix(operands.output(), filterCount, CudaConstant.CUBLAS_OP_N);
                var w = new Matrix(operands.filters(), channelCount, CudaConstant.CUBLAS_OP_N);
                Runnable product = switch (problem.pass()) {
                    case FORWARD ->
                        prepareProduct(filterCount, rowCount, channelCount, w.transpose(), x, y, problem.accumulate());
                    case INPUT_GRADIENT ->
                        prepareProduct(channelCount, rowCount, filterCount, w, y, x, problem.accumulate());
                    case WEIGHT_GRADIENT ->
                        prepareProduct(channelCount, filterCount, rowCount, x, y.transpose(), w, problem.accumulate());
                };
                // With a dedicated workspace, a product allocates nothing inside a graph and is
                // deterministic when others run concurrently.
                return () -> {
                    api.callFunction(CudaFunction.cublasSetWorkspace_v2, handle, operands.workspace(), WORKSPACE_BYTES);
                    product.run();
                };
            }
        };
    }

    private Runnable prepareProduct(int m, int n, int k, Matrix a, Matrix b, Matrix c, boolean accumulate) {
        MemorySegment alpha = stream.arena.allocateFrom(JAVA_FLOAT, 1);
        MemorySegment beta = stream.arena.allocateFrom(JAVA_FLOAT, accumulate ? 1 : 0);
        CudaConstant dataType = stream.precision == Precision.BF16 ? CudaConstant.CUDA_R_16BF : CudaConstant.CUDA_R_32F;
        return () -> api.callFunction(
                CudaFunction.cublasGemmEx,
                handle,
                a.operation,
                b.operation,
                m,
                n,
                k,
                alpha,
                a.address,
                dataType,
                a.leadingDimension,
                b.address,
                dataType,
                b.leadingDimension,
                beta,
                c.address,
                dataType,
                c.leadingDimension,
                stream.precision == Precision.TF32
                        ? CudaConstant.CUBLAS_COMPUTE_32F_FAST_TF32
                        : CudaConstant.CUBLAS_COMPUTE_32F,
                CudaConstant.CUBLAS_GEMM_DEFAULT);
    }
}
