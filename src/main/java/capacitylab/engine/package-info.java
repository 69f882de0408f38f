/// The interface through which a graph is trained and evaluated on any device. Start at [TrainingEngine].
@NullMarked
package capacitylab.engine;

import org.jspecify.annotations.NullMarked;
