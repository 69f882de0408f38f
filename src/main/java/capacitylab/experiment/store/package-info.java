/// An experiment's directory: its files, its locks and snapshots of its runs. Start at [ExperimentDirectory].
@NullMarked
package capacitylab.experiment.store;

import org.jspecify.annotations.NullMarked;
