/// Atomic file replacement, and the resources in the jar. Start at [AtomicFiles].
@NullMarked
package capacitylab.io.file;

import org.jspecify.annotations.NullMarked;
