/// The OpenCL 1.2 runtime, which needs only a graphics driver. Start at [OpenClDevice].
@NullMarked
package capacitylab.engine.gpu.opencl;

import org.jspecify.annotations.NullMarked;
