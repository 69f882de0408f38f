/// Cancellation and progress of long operations. Start at [CancellationToken].
@NullMarked
package capacitylab.task;

import org.jspecify.annotations.NullMarked;
