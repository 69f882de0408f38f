/// The CUDA runtime: the driver, NVRTC, cuDNN and cuBLAS, from the user's installation of CUDA 12 or 13. Start at
/// [CudaDevice].
@NullMarked
package capacitylab.engine.gpu.cuda;

import org.jspecify.annotations.NullMarked;
