/// The process that trains for the window, and the JSON messages on its standard streams. Start at [WorkerClient].
@NullMarked
package capacitylab.worker;

import org.jspecify.annotations.NullMarked;
