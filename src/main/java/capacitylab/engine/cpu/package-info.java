/// The kernels for any CPU, written with the Vector API over off-heap memory. Most time is spent in
/// `GemmMicroKernel`. Start at [CpuKernels].
@NullMarked
package capacitylab.engine.cpu;

import org.jspecify.annotations.NullMarked;
