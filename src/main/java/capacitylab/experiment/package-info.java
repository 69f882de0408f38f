/// The definition of an experiment, and its expansion into runs. Start at [Experiment].
@NullMarked
package capacitylab.experiment;

import org.jspecify.annotations.NullMarked;
