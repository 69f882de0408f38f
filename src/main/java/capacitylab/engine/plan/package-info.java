/// Fuses a graph into operations over [Kernels], and plans their order, the backward pass and the buffers. Start at
/// [PlannedEngine].
@NullMarked
package capacitylab.engine.plan;

import org.jspecify.annotations.NullMarked;
