/// The Bench view, in which the user constrains a network, trains it and watches its curves. Start at [BenchView].
@NullMarked
package capacitylab.ui.bench;

import org.jspecify.annotations.NullMarked;
