/// Compares an engine's kernels and training steps with a reference, and checks determinism. Start at
/// [StepParityCheck].
@NullMarked
package capacitylab.engine.verify;

import org.jspecify.annotations.NullMarked;
