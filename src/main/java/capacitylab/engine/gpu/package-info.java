/// The host side of the GPU kernels in `src/main/kernels`, shared by the `opencl` and `cuda` runtimes. Start at
/// [GpuKernels].
@NullMarked
package capacitylab.engine.gpu;

import org.jspecify.annotations.NullMarked;
