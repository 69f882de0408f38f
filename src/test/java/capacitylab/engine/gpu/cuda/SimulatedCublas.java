package capacitylab.engine.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Simulates cuBLAS's matrix product from its documented definition, with TF32 and bf16 rounding.
record SimulatedCublas(SimulatedCuda cuda) {
    void callFunction(CudaFunction function, Object[] arguments) {
        switch (function) {
            case cublasCreate_v2 -> cuda.createHandle(arguments[0], new HashMap<CudaFunction, Object[]>());
            case cublasSetStream_v2, cublasSetWorkspace_v2 ->
                getSettings(arguments[0]).put(function, arguments);
            case cublasGemmEx -> {
                Object[] workspace = getSettings(arguments[0]).get(CudaFunction.cublasSetWorkspace_v2);
                assertThat(cuda.resolveAddress(workspace[1], (long) workspace[2])
                                .byteSize())
                        .isPositive();
                cuda.enqueueTask(
                        getSettings(arguments[0]).get(CudaFunction.cublasSetStream_v2)[1],
                        () -> multiplyMatrices(arguments));
            }
            default -> throw new UnsupportedOperationException(function.name());
        }
    }

    /// Computes the column-major product C (m × n) = op(A) (m × k) × op(B) (k × n).
    private void multiplyMatrices(Object[] arguments) {
        int m = (int) arguments[3];
        int n = (int) arguments[4];
        int k = (int) arguments[5];
        boolean transposeA = arguments[1].equals(CudaConstant.CUBLAS_OP_T.value);
        boolean transposeB = arguments[2].equals(CudaConstant.CUBLAS_OP_T.value);
        assertThat(List.of(arguments[9], arguments[12], arguments[16]))
                .containsExactly(transposeA ? k : m, transposeB ? n : k, m);
        boolean isTf32 = arguments[17].equals(CudaConstant.CUBLAS_COMPUTE_32F_FAST_TF32.value);
        float[] left = getOperand(arguments[7], arguments[8], m * k, isTf32).readValues();
        float[] right = getOperand(arguments[10], arguments[11], k * n, isTf32).readValues();
        float[] sums = new float[m * n];
        for (int column = 0; column < n; column++) {
            for (int row = 0; row < m; row++) {
                for (int step = 0; step < k; step++) {
                    sums[column * m + row] += left[transposeA ? step + row * k : row + step * m]
                            * right[transposeB ? column + step * n : step + column * k];
                }
            }
        }
        getOperand(arguments[14], arguments[15], m * n, false)
                .writeScaledSum(sums, readScalar(arguments[6]), readScalar(arguments[13]));
    }

    private SimulatedOperand getOperand(Object address, Object type, int valueCount, boolean isTf32) {
        boolean isBf16 = type.equals(CudaConstant.CUDA_R_16BF.value);
        return new SimulatedOperand(cuda.resolveAddress(address, (isBf16 ? 2L : 4L) * valueCount), isBf16, isTf32);
    }

    private Map<CudaFunction, Object[]> getSettings(Object handle) {
        return cuda.resolveHandle(handle);
    }

    private static float readScalar(Object pointer) {
        return ((MemorySegment) pointer).get(ValueLayout.JAVA_FLOAT, 0);
    }
}
